local WIDTH, HEIGHT = 48, 32
local function preceding(i, size) return i == 1 and size or i - 1 end
local function following(i, size) return i == size and 1 or i + 1 end

local function next_row(above, row, below, dug)
  local result = {}
  for x = 1, WIDTH do
    if x == dug then
      result[x] = 1
    else
      local west, east = preceding(x, WIDTH), following(x, WIDTH)
      local around = above[west] + above[x] + above[east] + row[west] + row[east] + below[west] + below[x] + below[east]
      result[x] = (around == 3 or (around == 2 and row[x] == 1)) and 1 or 0
    end
  end
  return result
end

local rows = {}
for y = 1, HEIGHT do
  rows[y] = {}
  for x = 1, WIDTH do rows[y][x] = (x * x * 7 + y * y * 13 + x * y) % 11 < 4 and 1 or 0 end
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local grown, alive = {}, 0
  for y = 1, HEIGHT do
    local dug = y == left % HEIGHT + 1 and left * 7 % WIDTH + 1 or 0
    grown[y] = next_row(rows[preceding(y, HEIGHT)], rows[y], rows[following(y, HEIGHT)], dug)
  end
  for y = 1, HEIGHT do
    local row = grown[y]
    for x = 1, WIDTH do alive = alive + row[x] end
  end
  rows, checksum = grown, (checksum * 3 + alive) % 1000003
end
print(string.format("%.0f", checksum))
