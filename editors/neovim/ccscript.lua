-- AGS Script in Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
vim.filetype.add({ extension = { asc = "ags", ash = "ags" }, filename = { ["agsdefns.sh"] = "ags" } })

vim.api.nvim_create_autocmd("FileType", {
  pattern = "ags",
  callback = function()
    vim.bo.commentstring = "// %s"
    vim.bo.comments = ":///,://,s1:/*,mb:*,ex:*/"
    vim.bo.shiftwidth = 2
    vim.bo.expandtab = true
    vim.bo.cindent = true
  end,
})

-- C's colours fit, and the language server adds to them.
vim.api.nvim_create_autocmd("Syntax", { pattern = "ags", command = "runtime! syntax/c.vim" })

vim.lsp.config("ccscript", { cmd = { "ccs", "lsp" }, filetypes = { "ags" }, root_markers = { "Game.agf", ".git" } })
vim.lsp.enable("ccscript")

-- Debugging needs the plugin nvim-dap.
local has_dap, dap = pcall(require, "dap")
if has_dap then
  local cwd = "${workspaceFolder}"
  dap.adapters.ccs = { type = "executable", command = "ccs", args = { "debug" } }
  dap.configurations.ags = {
    { type = "ccs", request = "launch", name = "This script or test", program = "${file}", cwd = cwd },
    { type = "ccs", request = "launch", name = "Play the game", program = "Game.agf", command = "play", cwd = cwd },
    { type = "ccs", request = "attach", name = "Attach to a running game", cwd = cwd },
  }
end
