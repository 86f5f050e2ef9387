-- Port of typewriter.asc.

local SPEECHES = 50000

local byte, char, format, gsub, sub = string.byte, string.char, string.format, string.gsub, string.sub
local SPACE = byte(" ")

local lines = {
  "I can't use the NAME with that, and I would rather not try.",
  "It's a NAME. Somebody has scratched a map into it.",
  "Locked.",
  "Give me the NAME and nobody gets their feelings hurt!",
  "The last time that I touched a NAME, it took three days to get the smell out.",
  "Nice NAME. Is it for sale?",
}
local rows, widths = {}, {}
for code = 1, 127 do widths[code] = 4 + code % 5 end

local function textWidth(text)
  local width = 0
  for i = 1, #text do width = width + widths[byte(text, i)] end
  return width
end

local function wrap(text, limit)
  local count, row, start = 0, "", 1
  for i = 1, #text + 1 do
    if i > #text or byte(text, i) == SPACE then
      local word = sub(text, start, i - 1)
      start = i + 1
      if row == "" then
        row = word
      elseif textWidth(row) + textWidth(word) + widths[SPACE] > limit then
        count = count + 1
        rows[count] = row
        row = word
      else
        row = row .. " " .. word
      end
    end
  end
  rows[count + 1] = row
  return count + 1
end

local hash = 0
for speech = 0, SPEECHES - 1 do
  local name = format("key no. %d", speech % 1000)
  local text = gsub(lines[speech % #lines + 1], "NAME", name)
  for row = 1, wrap(text, 100 + speech % 60) do
    local typed, whole = "", rows[row]
    for i = 1, #whole do typed = typed .. char(byte(whole, i)) end
    if sub(typed, -1) == "." then hash = hash + 1 end
    hash = (hash * 31 + #typed) % 1000003
  end
end
print(format("typewriter %d", hash))
