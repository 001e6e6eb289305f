local floor, min = math.floor, math.min

local function clamp(value, low, high)
  return value < low and low or value > high and high or value
end

local function set(plant, water, soil, growth)
  water, soil, growth = clamp(water, 0, 100), clamp(soil, 0, 60), clamp(growth, 0, 200)
  plant.water, plant.soil, plant.growth = water, soil, growth
  plant.wilting, plant.vigour, plant.ripe = water < 20, floor(min(water, soil * 2) / 10), growth == 200
  return plant
end

local function seedling(thirst, soil) return set({ thirst = thirst }, 55, soil, 0) end

local function tend(plant, sun, can, compost)
  local wilting, vigour = plant.wilting, plant.vigour
  set(plant, plant.water - plant.thirst * sun + (wilting and can or 0), plant.soil - floor(vigour / 3) + compost,
    plant.growth + (wilting and -4 or vigour * sun))
end

local pots, coins, wilted = {}, 0, 0
for n = 1, 16 do pots[n] = seedling(n % 5 + 2, n * 5) end
for left = tonumber((...)), 1, -1 do
  local sun = left * left % 11 % 3 + 1
  local can = left % 7 == 0 and 0 or 60 + left % 50
  local compost = left % 12 == 0 and 25 or 0
  for n = 1, #pots do
    local plant = pots[n]
    if plant.ripe then
      coins = coins + 5 + plant.vigour
      pots[n] = seedling(plant.thirst, plant.soil - 10)
    else
      tend(plant, sun, can, compost)
      if plant.wilting then wilted = wilted + 1 end
    end
  end
end

local growth = 0
for n = 1, #pots do growth = growth + pots[n].growth end
print(coins .. " " .. wilted .. " " .. growth)
