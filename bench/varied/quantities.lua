local floor, min, max = math.floor, math.min, math.max

local turrets = {}
for i = 1, 60 do
  turrets[i] = {
    range = 40 + (i % 9) * 5,
    reload = 2 + (i % 4) * 0.5,
    bearing = i * 47,
    optics = i % 2 == 0 and 0.125 or 0.25,
    crew = i % 3 == 0 and 0.5 or 0.0625,
  }
end

local function reach(gun, fog) return gun.range * (1 + gun.optics) * (1 - fog) end
local function delay(gun, gap) return min(max(gun.reload * (1 - gun.crew) + (gap > 45 and 0.25 or 0), 1.25), 3) end
local function facing(gun, turn) return (gun.bearing + turn) % 360 < 200 end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local fog = left % 5 == 0 and 0.375 or 0.03125
  local gap, turn = 20 + left % 40, left * 7
  local waiting, cover = 0, 0
  for i = 1, #turrets do
    local gun = turrets[i]
    if facing(gun, turn) and reach(gun, fog) >= gap then waiting = waiting + delay(gun, gap) end
  end
  for i = 1, #turrets do cover = cover + reach(turrets[i], fog) * 0.75 end
  checksum = (checksum * 3 + floor(waiting * 16 + cover)) % 1000003
end
print(string.format("%.0f", checksum))
