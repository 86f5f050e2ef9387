-- Port of tokens.asc.
local ITEMS, ROUNDS = 200, 900
local sub = string.sub

local function scan(text)
  local depth, hash = 2, 0
  for i = 1, #text do
    local c = sub(text, i, i)
    if c == "{" or c == "[" then depth = depth + 1
    elseif c == "}" or c == "]" then depth = depth - 1
    elseif c == "," then hash = (hash * 31 + depth) % 1000003
    elseif sub(text, i, i + 3) == "true" then hash = hash + 7
    elseif sub(text, i, i + 3) == "null" then hash = hash + 11 end
  end
  return hash
end

local text = ""
for i = 0, ITEMS - 1 do
  text = text .. string.format("{name: item%d, tags: [true, null], weight: %d},", i, i * 7)
end
local sum = 0
for round = 0, ROUNDS - 1 do sum = (sum + scan(sub(text, round + 1))) % 1000003 end
print(string.format("tokens %d", sum))
