local sqrt, sin, cos, floor = math.sqrt, math.sin, math.cos, math.floor

local function newHerd(seed)
  local herd = {}
  for i = 1, 30 do
    local angle, radius = i * 2.4 + seed, 3 + i * 0.5
    herd[i] = { x = cos(angle) * radius, y = sin(angle) * radius, vx = 0, vy = 0 }
  end
  return herd
end

local function repel(dx, dy, radius)
  local d = sqrt(dx * dx + dy * dy)
  if d < radius then return dx / d * (radius - d), dy / d * (radius - d) end
  return 0, 0
end

local herd, checksum = newHerd(0), 0
for tick = 1, tonumber((...)) do
  local dogX, dogY = cos(tick * 0.07) * 16, sin(tick * 0.07) * 11
  local midX, midY = 0, 0
  for i = 1, #herd do midX, midY = midX + herd[i].x, midY + herd[i].y end
  midX, midY = midX / #herd, midY / #herd
  for i = 1, #herd do
    local sheep, pushX, pushY = herd[i], 0, 0
    for j = 1, #herd do
      if j ~= i then
        local other = herd[j]
        local dx, dy = sheep.x - other.x, sheep.y - other.y
        local d = sqrt(dx * dx + dy * dy)
        if d < 4 then pushX, pushY = pushX + dx / d * (4 - d), pushY + dy / d * (4 - d) end
      end
    end
    local fearX, fearY = repel(sheep.x - dogX, sheep.y - dogY, 12)
    sheep.vx = sheep.vx * 0.6 + (midX - sheep.x) * 0.01 + (pushX + fearX) * 0.05
    sheep.vy = sheep.vy * 0.6 + (midY - sheep.y) * 0.01 + (pushY + fearY) * 0.05
  end
  local spread = 0
  for i = 1, #herd do
    local sheep = herd[i]
    sheep.x, sheep.y = sheep.x + sheep.vx, sheep.y + sheep.vy
    local dx, dy = sheep.x - midX, sheep.y - midY
    spread = spread + sqrt(dx * dx + dy * dy)
  end
  if tick % 40 == 0 then herd = newHerd(tick) end
  checksum = (checksum * 31 + floor(spread * 10)) % 1000003
end
print(checksum)
