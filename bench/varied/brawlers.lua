local function enter(b, state, frames, cost)
  local stamina = b.stamina - cost
  if stamina < 0 then stamina = 0 elseif stamina > 60 then stamina = 60 end
  b.state, b.frames, b.stamina, b.winded = state, frames, stamina, stamina < 12
  return b
end

local function decide(b, rival, whim)
  if b.winded then enter(b, "idle", 3, -9)
  elseif rival == "windup" and whim % 3 > 0 then enter(b, "guard", 4, 2)
  elseif whim % 5 < 3 then enter(b, "windup", 2 + whim % 4, 10)
  else enter(b, "idle", 1, -4) end
end

local function advance(b, rival, whim)
  local state = b.state
  if rival == "strike" and state ~= "guard" and state ~= "stunned" then enter(b, "stunned", 5, 6)
  elseif b.frames > 0 then b.frames = b.frames - 1
  elseif state == "windup" then enter(b, "strike", 0, 3)
  elseif state == "strike" then enter(b, "recover", rival == "guard" and 6 or 2, 0)
  else decide(b, rival, whim) end
end

local reds, blues, checksum = {}, {}, 0
for i = 1, 20 do
  reds[i] = enter({ stamina = i * 4 }, "idle", i % 4, 0)
  blues[i] = enter({ stamina = 70 - i * 3 }, "guard", i % 7, 0)
end

for left = tonumber((...)), 1, -1 do
  local mark = 0
  for i = 1, #reds do
    local red, blue = reds[i], blues[i]
    local redState, redStamina = red.state, red.stamina
    advance(red, blue.state, left * 7 + blue.stamina)
    advance(blue, redState, left * 11 + redStamina)
    mark = mark + blue.stamina + (red.state == "stunned" and 1 or 0)
  end
  checksum = (checksum * 31 + mark) % 1000003
end
print(checksum)
