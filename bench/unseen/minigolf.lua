local FRAME, POST_RADIUS = 0.05, 0.45
local sqrt, sin, cos, floor, max = math.sqrt, math.sin, math.cos, math.floor, math.max
local posts = { { x = 3, y = 1.1 }, { x = 4.2, y = -0.9 }, { x = 5.5, y = 0.4 }, { x = 6.8, y = -1.7 },
  { x = 7.1, y = 1.9 } }
local cup = { x = 8.5, y = 0.2 }

local function bounce(x, y, vx, vy)
  for i = 1, #posts do
    local post = posts[i]
    local dx, dy = x - post.x, y - post.y
    local gap = sqrt(dx * dx + dy * dy)
    if gap < POST_RADIUS and vx * dx + vy * dy < 0 then
      local nx, ny = dx / gap, dy / gap
      local push = 1.8 * (vx * nx + vy * ny)
      return vx - nx * push, vy - ny * push
    end
  end
  return vx, vy
end

local holed, points = 0, 0
for left = tonumber((...)), 1, -1 do
  local aim, power = (left * 37 % 101 - 50) / 110, 4.5 + left % 17 * 0.2
  local x, y, vx, vy = 0, 0, cos(aim) * power, sin(aim) * power
  while true do
    local dx, dy = x - cup.x, y - cup.y
    local gap = sqrt(dx * dx + dy * dy)
    if gap < 0.3 then
      holed = holed + 1
      break
    elseif vx * vx + vy * vy < 0.09 then
      points = points + max(0, 20 - floor(gap * 4))
      break
    end
    vx, vy = bounce(x, y, vx, vy)
    vx, vy = vx * 0.97 + 0.004 * sin(y), vy * 0.97 + 0.003 * cos(x * 0.7)
    x, y = x + vx * FRAME, y + vy * FRAME
  end
end
print(holed .. " " .. points)
