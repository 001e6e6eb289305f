local function sector(n)
  local ground = n % 4 == 0 and "gravel" or n % 7 == 0 and "ice" or "tarmac"
  return { span = 300 + 7 * (n % 83), bend = n % 120, ground = ground }
end

local function slip(car, ground)
  if ground == "gravel" then return 0.12 elseif ground == "tarmac" then return 0 end
  return car.studs and 0.08 or 0.35
end

local function sectorTime(car, part)
  local time = car.pace * (part.span / 100) * (1 + slip(car, part.ground))
  if part.bend >= 30 then time = time + 1.3 * (part.bend / 45) * (1 - car.handling) end
  return time
end

local function faster(a, b) return a.time < b.time end

local cars = {}
for i = 1, 16 do
  cars[i] = { id = i, pace = 2.9 + 0.0137 * (i * 7 % 16), handling = (20 + i * 11 % 45) / 100, studs = i % 3 == 0 }
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local route, results = {}, {}
  for i = 1, 12 do route[i] = sector((left * 131 + i * i * 29) % 9973) end
  for i = 1, #cars do
    local car, time = cars[i], 0
    for j = 1, #route do time = time + sectorTime(car, route[j]) end
    results[i] = { id = car.id, time = time }
  end
  table.sort(results, faster)
  local cutoff, points = results[1].time * 1.07, 0
  for i = 1, 3 do points = points * 17 + results[i].id end
  for i = 1, #results do
    if results[i].time <= cutoff then points = points + 1 end
  end
  checksum = (checksum * 31 + points + math.floor(cutoff)) % 1000003
end
print(checksum)
