local goods, bulk = { "coal", "flax", "gold", "iron", "leather", "wood" }, { 1, 1, 3, 2, 1, 2 }
local book = {
  { name = "sword", price = 61, needs = { iron = 5, leather = 1, coal = 3 } },
  { name = "bow", price = 43, needs = { wood = 6, flax = 3 } },
  { name = "shield", price = 52, needs = { wood = 4, iron = 2, leather = 2 } },
  { name = "ring", price = 90, needs = { gold = 7, coal = 2 } },
  { name = "tunic", price = 47, needs = { flax = 6, leather = 3 } },
  { name = "torch", price = 14, needs = { wood = 1, coal = 2 } },
}
local stock, costs, purse = {}, {}, 0
for _, item in ipairs(goods) do stock[item] = 4 end

local function affordable(recipe)
  for item, amount in pairs(recipe.needs) do
    if stock[item] < amount then return false end
  end
  return true
end

local function profit(recipe)
  local total = recipe.price
  for item, amount in pairs(recipe.needs) do total = total - amount * costs[item] end
  return total
end

for left = tonumber((...)), 1, -1 do
  for i = 1, 6 do costs[goods[i]] = 2 + (left * i + i * i) % 7 end
  for i = 1, 4 do
    local item = goods[(left * 37 + i * 11) % 101 % 6 + 1]
    stock[item] = math.min(40, stock[item] + i)
  end
  local space = 0
  for i = 1, 6 do space = space + stock[goods[i]] * bulk[i] end
  purse = purse - math.floor(space / 10)
  local best, bestProfit
  for i = 1, #book do
    if affordable(book[i]) then
      local gain = profit(book[i])
      if not best or gain > bestProfit then best, bestProfit = book[i], gain end
    end
  end
  if best then
    for item, amount in pairs(best.needs) do stock[item] = stock[item] - amount end
    purse = purse + bestProfit
  end
end
local held = 0
for _, amount in pairs(stock) do held = held + amount end
print(purse .. " " .. held)
