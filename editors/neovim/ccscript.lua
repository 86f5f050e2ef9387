-- AGS Script in Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/.
local autocmd = vim.api.nvim_create_autocmd

vim.filetype.add({
  extension = { asc = "ags", ash = "ags" },
  filename = { ["agsdefns.sh"] = "ags", ["Game.agf"] = "agf" },
})

autocmd("FileType", {
  pattern = "ags",
  callback = function()
    vim.bo.commentstring = "// %s"
    vim.bo.comments = ":///,://,s1:/*,mb:*,ex:*/"
    vim.bo.shiftwidth = 2
    vim.bo.expandtab = true
    vim.bo.cindent = true
    vim.bo.makeprg = "ccs"
    vim.bo.errorformat = "%f:%l:%c: %t%*[a-z][%*[a-z0-9-]]: %m,%[ ]%#%f:%l: %t%*[a-z][%*[a-z0-9-]]: %m"
  end,
})

-- Without "fuzzy", Neovim drops what the server matched in another case. The AGS Editor ends
-- Game.agf without a line end.
autocmd("FileType", { pattern = { "ags", "agf" }, command = "setlocal completeopt+=fuzzy nofixendofline" })

-- C's colours fit, and the language server adds to them.
autocmd("Syntax", { pattern = "ags", command = "runtime! syntax/c.vim" })
autocmd("Syntax", { pattern = "agf", command = "runtime! syntax/xml.vim" })

local function read(path)
  return vim.fn.filereadable(path) == 1 and table.concat(vim.fn.readfile(path), "\n") or ""
end

-- The code page in which `ccs build` reads a game's file, or nil.
local function code_page(file)
  local folder = vim.fs.root(file, "Game.agf")
  if not folder then return nil end
  local function page(name) return name and not name:lower():find("^utf") and name or nil end
  local project = read(folder .. "/Game.agf")
  local set = ("\n" .. read(folder .. "/ccs.ini")):match("\n%s*encoding%s*=%s*([%w_-]+)")
  local declared = project:match("^[^>]*encoding%s*=%s*[\"']([%w_-]+)")
  if file:find("%.agf$") then return page(declared or set) end
  if set then return page(set) end
  local chosen = page(project:match("<GameTextEncoding>([%w_-]+)") or declared)
  return chosen and (page(declared) or chosen)
end

autocmd({ "BufReadPre", "BufNewFile" }, {
  pattern = { "*.asc", "*.ash", "Game.agf" },
  callback = function(event)
    local page = code_page(event.match)
    if not page then return end
    if event.event == "BufNewFile" then
      vim.bo.fileencoding = page
      return
    end
    -- The option is global. Latin-1 keeps the bytes of a file that does not fit its code page.
    local usual = vim.o.fileencodings
    vim.o.fileencodings = "ucs-bom," .. page .. ",latin1"
    autocmd("BufReadPost", { once = true, callback = function() vim.o.fileencodings = usual end })
  end,
})

vim.lsp.config("ccscript", {
  cmd = { "ccs", "lsp" },
  filetypes = { "ags", "agf" },
  root_markers = { "Game.agf", ".git" },
  init_options = { opensInGameEncoding = true },
})
vim.lsp.enable("ccscript")

-- Debugging needs the plugin nvim-dap.
local has_dap, dap = pcall(require, "dap")
if has_dap then
  local function cwd() return vim.fs.root(0, "Game.agf") or vim.fn.getcwd() end
  dap.adapters.ccs = { type = "executable", command = "ccs", args = { "debug" } }
  dap.configurations.ags = {
    { type = "ccs", request = "launch", name = "This script or test", program = "${file}", cwd = cwd },
    { type = "ccs", request = "launch", name = "The game under the stand-in", program = "Game.agf", cwd = cwd,
      args = { "--frames", "2400" } },
    { type = "ccs", request = "launch", name = "Play the game", program = "Game.agf", command = "play", cwd = cwd },
    { type = "ccs", request = "attach", name = "Attach to a running game", cwd = cwd },
  }
  dap.configurations.agf = vim.list_slice(dap.configurations.ags, 2)
end
