-- Port of raycast.asc.

local SIDE, WIDTH, HEIGHT, FRAMES, ONE = 24, 160, 100, 2400, 1024

local abs, floor = math.abs, math.floor
local map, screen = {}, {}
local seed = 1

local function nextRandom(bound)
  seed = seed * 2027 % 1048573
  return seed % bound
end

local function clamp(value, low, high)
  if value < low then return low end
  if value > high then return high end
  return value
end

-- AGS Script's division rounds towards zero.
local function truncate(value)
  return value < 0 and -floor(-value) or floor(value)
end

local function drawColumn(column, cellX, cellY, rayX, rayY)
  local deltaX = floor(ONE * ONE / (abs(rayX) + 1))
  local deltaY = floor(ONE * ONE / (abs(rayY) + 1))
  local sideX, sideY = floor(deltaX / 2), floor(deltaY / 2)
  local stepX, stepY = rayX < 0 and -1 or 1, rayY < 0 and -1 or 1

  local distance, wall = 0, 0
  while wall == 0 do
    if sideX < sideY then
      distance = sideX
      sideX = sideX + deltaX
      cellX = cellX + stepX
    else
      distance = sideY
      sideY = sideY + deltaY
      cellY = cellY + stepY
    end
    wall = map[cellY * SIDE + cellX]
  end

  local half = clamp(floor(HEIGHT * ONE / (2 * distance)), 1, 50)
  local shade = clamp(255 - floor(distance / 64), 16, 255)
  for y = 50 - half, 50 + half - 1 do
    screen[y * WIDTH + column] = wall * 256 + shade - y % 4
  end
end

for y = 0, SIDE - 1 do
  for x = 0, SIDE - 1 do
    local isEdge = x == 0 or y == 0 or x == SIDE - 1 or y == SIDE - 1
    map[y * SIDE + x] = (isEdge or nextRandom(12) == 0) and nextRandom(4) + 1 or 0
  end
end
for i = 0, WIDTH * HEIGHT - 1 do screen[i] = 0 end

local hash = 0
for frame = 0, FRAMES - 1 do
  local cellX = nextRandom(SIDE - 2) + 1
  local cellY = nextRandom(SIDE - 2) + 1
  local facingX = nextRandom(2 * ONE) - ONE
  local facingY = ONE - abs(facingX)
  if frame % 2 == 0 then facingY = -facingY end
  for column = 0, WIDTH - 1 do
    local across = column - 80
    drawColumn(column, cellX, cellY, facingX * 2 - truncate(facingY * across / 64),
      facingY * 2 + truncate(facingX * across / 64))
  end
  for i = frame % 97, WIDTH * HEIGHT - 1, 97 do hash = (hash * 31 + screen[i]) % 1000003 end
end
print(string.format("raycast %d", hash))
