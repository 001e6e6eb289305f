local function gem(n) return (n * n * 7 + n * 13) % 10007 % 5 + 1 end
local board = {}

local function triple(x, y, dx, dy)
  if x - dx < 1 or x + dx > 8 or y - dy < 1 or y + dy > 8 then return false end
  local colour = board[x][y]
  return board[x - dx][y - dy] == colour and board[x + dx][y + dy] == colour
end

local function matched(x, y)
  return triple(x, y, 1, 0) or triple(x - 1, y, 1, 0) or triple(x + 1, y, 1, 0)
    or triple(x, y, 0, 1) or triple(x, y - 1, 0, 1) or triple(x, y + 1, 0, 1)
end

local function refill(column, seed)
  for y = #column + 1, 8 do column[y] = gem(seed + y) end
  return column
end

for x = 1, 8 do board[x] = refill({}, x * 8) end
local checksum = 0
for left = tonumber((...)), 1, -1 do
  local hammer, cleared, after = 9 + left * 29 % 64, 0, {}
  for x = 1, 8 do
    local column, count = {}, 0
    for y = 1, 8 do
      if x * 8 + y ~= hammer and not matched(x, y) then
        count = count + 1
        column[count] = board[x][y]
      end
    end
    cleared = cleared + 8 - count
    if count <= 1 then print("sweep" .. x) end
    after[x] = refill(column, (left * 67 + x * 8) % 10007)
  end
  board = after
  checksum = (checksum * 31 + cleared * cleared + board[4][4]) % 1000003
end
print(checksum)
