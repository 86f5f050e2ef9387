-- Port of vectors.asc.
local BIRDS, FRAMES = 200, 300
local floor, ceil = math.floor, math.ceil

local function quotient(a, b) return a >= 0 and floor(a / b) or ceil(a / b) end
local function plus(a, b) return { x = a.x + b.x, y = a.y + b.y } end
local function minus(a, b) return { x = a.x - b.x, y = a.y - b.y } end
local function over(a, divisor) return { x = quotient(a.x, divisor), y = quotient(a.y, divisor) } end
local function dot(a, b) return a.x * b.x + a.y * b.y end

local at = {}

local function steer(bird)
  local push = { x = 0, y = 0 }
  for other = 1, BIRDS do
    local gap = minus(at[bird], at[other])
    if dot(gap, gap) < 9000 then push = plus(push, over(gap, 4)) end
  end
  at[bird] = plus(minus(at[bird], over(at[bird], 16)), over(push, 8))
end

for i = 0, BIRDS - 1 do at[i + 1] = { x = i * 37 % 640 - 320, y = i * 91 % 400 - 200 } end
for _ = 1, FRAMES do
  for bird = 1, BIRDS do steer(bird) end
end
local sum = 0
for i = 1, BIRDS do sum = sum + dot(at[i], at[i]) end
print(string.format("vectors %d", sum))
