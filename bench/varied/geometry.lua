local sqrt, sin, cos, floor = math.sqrt, math.sin, math.cos, math.floor
local FAR = 250

local spheres = {}
for i = 1, 40 do
  spheres[i] = {
    centre = { x = (i * 37) % 101 - 50.25, y = (i * 61) % 103 - 51.5, z = (i % 5) * 0.75 - 1.5 },
    radius = 2.5 + (i % 7) * 0.5,
  }
end

local function hit(ball, eye, ray)
  local centre = ball.centre
  local x, y, z = centre.x - eye.x, centre.y - eye.y, centre.z - eye.z
  local along = x * ray.x + y * ray.y + z * ray.z
  local slack = ball.radius * ball.radius - (x * x + y * y + z * z) + along * along
  if along > 0 and slack > 0 then return along - sqrt(slack) end
  return FAR
end

local function nearest(eye, ray)
  local best = FAR
  for i = 1, #spheres do
    local reach = hit(spheres[i], eye, ray)
    if reach < best then best = reach end
  end
  return best
end

local function heading(turn)
  local x, y, z = cos(turn), sin(turn), 0.02
  local size = sqrt(x * x + y * y + z * z)
  return { x = x / size, y = y / size, z = z / size }
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local eye, total = { x = 20 * cos(left * 0.013), y = 20 * sin(left * 0.017), z = 0.1 }, 0
  for i = 1, 24 do total = total + nearest(eye, heading(i * 0.26 + left * 0.01)) end
  checksum = (checksum * 3 + floor(total)) % 1000003
end
print(string.format("%.0f", checksum))
