local WIDTH, HEIGHT, WATER, FLAME, MATURE = 20, 14, 100, 50, 12
local winds = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } }
local floor, min = math.floor, math.min

local land, spare = {}, {}
for y = 1, HEIGHT do
  land[y], spare[y] = {}, {}
  for x = 1, WIDTH do land[y][x] = (x * x + y * 5) % 13 == 0 and WATER or (x * 7 + y * y) % MATURE end
end

local function fire(x, y)
  local row = land[y]
  return row and row[x] == FLAME and 1 or 0
end

local function heat(x, y, wind)
  return fire(x - 1, y) + fire(x + 1, y) + fire(x, y - 1) + fire(x, y + 1) + fire(x - wind[1], y - wind[2])
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local wind = winds[floor(left / 5) % 4 + 1]
  local boltX, boltY = left * 7 % WIDTH + 1, left * left % 31 % HEIGHT + 1
  local burning = 0
  for y = 1, HEIGHT do
    local row, out = land[y], spare[y]
    for x = 1, WIDTH do
      local tile = row[x]
      if tile == WATER then
        out[x] = WATER
      elseif tile == FLAME then
        out[x] = 0
      elseif (x == boltX and y == boltY) or tile + 3 * heat(x, y, wind) > MATURE + 4 then
        out[x], burning = FLAME, burning + 1
      else
        out[x] = min(tile + 1, MATURE)
      end
    end
  end
  land, spare = spare, land
  checksum = (checksum * 31 + burning) % 1000003
end

local trees = 0
for y = 1, HEIGHT do
  for x = 1, WIDTH do
    if land[y][x] == MATURE then trees = trees + 1 end
  end
end
print(checksum .. " " .. trees)
