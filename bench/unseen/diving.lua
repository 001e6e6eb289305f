local floor = math.floor
local kits = {
  { tank = 2400, fins = 0.05, reserve = 0.25, bag = 0.60 },
  { tank = 3000, fins = 0.12, reserve = 0.20, bag = 0.45 },
  { tank = 1900, fins = 0.22, reserve = 0.15, bag = 0.85 },
}
local route = {
  { span = 42, heading = 10, dip = 0.4 }, { span = 65, heading = 95, dip = 0.9 },
  { span = 28, heading = 170, dip = 1 }, { span = 77, heading = 290, dip = 0.6 },
}

local function pressure(depth) return 1 + depth / 10.3 end
local function safetyStop(depth) return depth > 30 and 180 or depth > 18 and 60 or 0 end

local function drag(turn)
  if turn > 135 and turn < 225 then return 0.35 end
  if turn < 45 or turn > 315 then return -0.15 end
  return 0.05
end

local function legAir(leg, depth, current, gear)
  return leg.span / 0.83 * (1 + drag((leg.heading - current) % 360)) * (1 - gear.fins) * pressure(depth * leg.dip)
end

local gold, aborted, worked = 0, 0, 0
for left = tonumber((...)), 1, -1 do
  local gear = kits[left % 3 + 1]
  local depth, current = 8 + 0.7 * (left * 13 % 59), 7 * (left % 103) + 0.5
  local travel = 0
  for i = 1, #route do travel = travel + legAir(route[i], depth, current, gear) end
  local bottom = (gear.tank * (1 - gear.reserve) - travel * 2 - safetyStop(depth)) / pressure(depth)
  if bottom < 90 then
    aborted = aborted + 1
  else
    local fee = 0.08 + (depth > 25 and 0.07 or 0)
    gold, worked = gold + floor(bottom * gear.bag * (1 - fee)), worked + bottom
  end
end
print(gold .. " " .. aborted .. " " .. floor(worked / 3600))
