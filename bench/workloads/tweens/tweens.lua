-- Port of tweens.asc.

local TWEENS, SPRITES, FRAMES = 64, 32, 60000
local ONCE, REVERSE = 1, 3

local floor = math.floor
local started, seed = 0, 1

local function nextRandom(bound)
  seed = seed * 2027 % 1048573
  return seed % bound
end

local function ease(easing, t)
  local rest = 1.0 - t
  if easing == 1 then return t
  elseif easing == 2 then return t * t
  elseif easing == 3 then return 1.0 - rest * rest
  elseif easing == 4 then
    if t < 0.5 then return 2.0 * t * t end
    return 1.0 - 2.0 * rest * rest
  elseif easing == 5 then return t * t * t
  elseif easing == 6 then return 1.0 - rest * rest * rest
  elseif easing == 7 then return t * t * (3.0 - 2.0 * t)
  end
  if t < 1.0 then return 0.0 end
  return 1.0
end

local function isPlaying(self)
  return self.target ~= false
end

local function start(self, target)
  self.target = target
  self.property = nextRandom(4) + 1
  self.easing = nextRandom(8) + 1
  self.style = nextRandom(3) + 1
  self.from = nextRandom(16) + 0.0
  self.to = nextRandom(16) + 0.0
  self.elapsed = 0
  self.step = 4 * (nextRandom(4) + 1)
  self.rounds = 0
  started = started + 1
end

local function step(self)
  self.elapsed = self.elapsed + self.step
  if self.elapsed > 256 then self.elapsed = 256 end
  local progress = ease(self.easing, self.elapsed / 256.0)
  local value = floor((self.from + (self.to - self.from) * progress) * 16.0)

  local target, property = self.target, self.property
  if property == 1 then target.x = value
  elseif property == 2 then target.y = value
  elseif property == 3 then target.transparency = value % 101
  else target.scaling = value + 5
  end

  if self.elapsed < 256 then return end
  self.elapsed = 0
  self.rounds = self.rounds + 1
  if self.style == ONCE or self.rounds == 3 then
    self.target = false
  elseif self.style == REVERSE then
    self.from, self.to = self.to, self.from
  end
end

local sprites, tweens = {}, {}
for i = 1, SPRITES do sprites[i] = {x = 0, y = 0, transparency = 0, scaling = 0} end
for i = 1, TWEENS do tweens[i] = {target = false} end

local hash = 0
for frame = 0, FRAMES - 1 do
  for i = 1, TWEENS do
    local tween = tweens[i]
    if isPlaying(tween) then step(tween) else start(tween, sprites[nextRandom(SPRITES) + 1]) end
  end
  local shown = sprites[frame % SPRITES + 1]
  hash = (hash * 31 + shown.x + shown.y + shown.transparency + shown.scaling) % 1000003
end
print(string.format("tweens %d %d", started, hash))
