local floor, abs, max = math.floor, math.abs, math.max
local SIDE, REACH = 48, 6
local worth = { chest = 25, bush = 2, wall = 0, grass = 1 }

local tiles = {}
for i = 1, SIDE * SIDE do
  local n = (i * i * 31 + i * 17) % 1009
  tiles[i] = n % 11 == 0 and "wall" or n % 37 == 1 and "chest" or n % 7 == 2 and "bush" or "grass"
end

local function tileAt(x, y) return tiles[y * SIDE + x + 1] end
local function along(delta, i, steps) return floor((2 * delta * i + steps) / (2 * steps)) end
local function inside(x, y) return x >= 0 and x < SIDE and y >= 0 and y < SIDE end

local function visible(scout, dx, dy)
  if dx * dx + dy * dy > REACH * REACH or not inside(scout.x + dx, scout.y + dy) then return false end
  local steps = max(abs(dx), abs(dy))
  for i = 1, steps - 1 do
    if tileAt(scout.x + along(dx, i, steps), scout.y + along(dy, i, steps)) == "wall" then return false end
  end
  return true
end

local scout, checksum = { x = 5, y = 9 }, 0
for _ = 1, tonumber((...)) do
  local score = 0
  for dy = -REACH, REACH do
    for dx = -REACH, REACH do
      if visible(scout, dx, dy) then score = score + worth[tileAt(scout.x + dx, scout.y + dy)] end
    end
  end
  scout.x, scout.y = (scout.x + 1) % SIDE, (scout.y + score % 3) % SIDE
  checksum = (checksum * 31 + score) % 1000003
end
print(checksum)
