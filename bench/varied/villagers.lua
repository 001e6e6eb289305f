local floor = math.floor
local function clamp(n, low, high) return n < low and low or n > high and high or n end

local function setNeeds(v, hunger, energy)
  v.hunger, v.energy = clamp(hunger, 0, 100), clamp(energy, 0, 100)
  v.mood = floor((v.energy + 100 - v.hunger) / 2)
end

local function nextTask(v, night)
  if v.task == "eat" then return v.hunger > 10 and "eat" or "chat" end
  if v.task == "sleep" then return v.energy < 95 and "sleep" or "work" end
  if v.hunger > 80 then return "eat" end
  if v.energy < 15 or (night and v.energy < 60) then return "sleep" end
  return v.mood < 40 and "chat" or "work"
end

local function effect(task, id)
  if task == "work" then return 4 + id % 4, -3 - id % 5 end
  if task == "eat" then return -30, 2 end
  if task == "sleep" then return 2, 14 end
  return 3, -1
end

local folk, checksum = {}, 0
for i = 1, 50 do
  folk[i] = { id = i, task = "work" }
  setNeeds(folk[i], i * 13 % 90, 30 + i * 2)
end

for left = tonumber((...)), 1, -1 do
  local night, output, asleep = left % 24 < 7, 0, 0
  for i = 1, #folk do
    local v = folk[i]
    v.task = nextTask(v, night)
    local hunger, energy = effect(v.task, v.id)
    setNeeds(v, v.hunger + hunger, v.energy + energy)
    if v.task == "work" then output = output + v.mood elseif v.task == "sleep" then asleep = asleep + 1 end
  end
  checksum = (checksum * 31 + output + asleep * 7) % 1000003
end
print(checksum)
