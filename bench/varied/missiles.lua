local sin, cos, sqrt, atan2 = math.sin, math.cos, math.sqrt, math.atan2 or math.atan

local function launch(m)
  m.x, m.y, m.noseX, m.noseY, m.fuel = m.id * 3 - 60, -90, 0, 1, 60 + m.id
  return m
end

local function nearest(drones, m)
  local best, bestSquare = nil, math.huge
  for i = 1, #drones do
    local drone = drones[i]
    local dx, dy = drone.x - m.x, drone.y - m.y
    local square = dx * dx + dy * dy
    if square < bestSquare then best, bestSquare = drone, square end
  end
  return best, sqrt(bestSquare)
end

local function fly(m, target)
  local dx, dy = target.x + target.courseX * 4 - m.x, target.y + target.courseY * 4 - m.y
  local length = sqrt(dx * dx + dy * dy)
  dx, dy = dx / length, dy / length
  local turn = atan2(m.noseX * dy - m.noseY * dx, m.noseX * dx + m.noseY * dy)
  if turn > 0.2 then turn = 0.2 elseif turn < -0.2 then turn = -0.2 end
  local c, s = cos(turn), sin(turn)
  m.noseX, m.noseY = m.noseX * c - m.noseY * s, m.noseX * s + m.noseY * c
  m.x, m.y, m.fuel = m.x + m.noseX * 2.5, m.y + m.noseY * 2.5, m.fuel - 1
end

local salvo, drones = {}, { {}, {}, {}, {}, {} }
for id = 1, 40 do salvo[id] = launch({ id = id, hits = 0 }) end
for left = tonumber((...)), 1, -1 do
  for i = 1, 5 do
    local drone, phase, radius = drones[i], i * 1.3 - left * 0.02, 20 + i * 9
    local c, s = cos(phase), sin(phase)
    drone.x, drone.y, drone.courseX, drone.courseY = c * radius, s * radius, -s, c
  end
  for i = 1, #salvo do
    local m = salvo[i]
    local target, distance = nearest(drones, m)
    if distance < 3 then
      m.hits = m.hits + 1
      launch(m)
    elseif m.fuel == 0 then
      launch(m)
    else
      fly(m, target)
    end
  end
end
local hits, spread = 0, 0
for _, m in ipairs(salvo) do hits, spread = hits + m.hits * m.id, spread + (m.x + m.y) end
print(hits .. " " .. math.floor(spread + 0.25))
