local floor, max = math.floor, math.max
local function dish(name, price, flavour, needs)
  return { name = name, price = price, flavour = flavour, needs = needs }
end
local mains = {
  dish("stew", 9, { 4, 0, 1, 3 }, { "beef", "onion" }),
  dish("trout", 11, { 2, 1, 3, 1 }, { "fish", "lemon" }),
  dish("curry", 8, { 2, 5, 1, 2 }, { "rice", "onion", "chilli" }),
  dish("pie", 7, { 3, 1, 0, 4 }, { "flour", "beef", "butter" }),
}
local sides = {
  dish("pilaf", 3, { 1, 1, 0, 2 }, { "rice", "butter" }),
  dish("salad", 4, { 0, 0, 4, 0 }, { "lemon", "onion" }),
  dish("roll", 2, { 1, 0, 0, 1 }, { "flour" }),
  dish("relish", 3, { 0, 3, 2, 0 }, { "chilli", "lemon" }),
}
local goods = { "beef", "onion", "fish", "lemon", "rice", "chilli", "flour", "butter" }

local function appeal(meal, tastes)
  local flavour, total = meal.flavour, 0
  for i = 1, #flavour do total = total + flavour[i] * tastes[i] end
  return total - meal.price
end

local function plate(main, side)
  local price, flavour, needs = main.price + side.price, {}, {}
  for i = 1, #main.flavour do flavour[i] = main.flavour[i] + side.flavour[i] end
  for i = 1, #main.needs do needs[main.needs[i]] = true end
  for i = 1, #side.needs do
    local good = side.needs[i]
    if needs[good] then price = price - 1 else needs[good] = true end
  end
  return { price = price, flavour = flavour, needs = needs }
end

local function inStock(meal, stock)
  for good in pairs(meal.needs) do
    if not stock[good] then return false end
  end
  return true
end

local takings, unused = 0, 0
for left = tonumber((...)), 1, -1 do
  local stock, menu = {}, {}
  for i = 1, #goods do stock[goods[i]] = true end
  stock[goods[left * left % 13 % 8 + 1]], stock[goods[left % 8 + 1]] = nil, nil
  for m = 1, #mains do
    for s = 1, #sides do
      local meal = plate(mains[m], sides[s])
      if inStock(meal, stock) then menu[#menu + 1] = meal end
    end
  end
  for seat = 1, 5 do
    local n = left + seat * 17
    local tastes = { n % 5, n * 3 % 7 - 2, n * 5 % 11 - 4, n % 3 }
    local order, best = nil, -math.huge
    for i = 1, #menu do
      local score = appeal(menu[i], tastes)
      if score > best then order, best = menu[i], score end
    end
    takings = takings + order.price + max(0, floor(best / 4))
    for good in pairs(order.needs) do stock[good] = nil end
  end
  for _ in pairs(stock) do unused = unused + 1 end
end
print(takings .. " " .. unused)
