local floor, min = math.floor, math.min
local goods = { "amber", "cloth", "dates", "furs", "indigo", "salt", "silk", "tea" }
local usual = { amber = 80, cloth = 24, dates = 9, furs = 55, indigo = 63, salt = 12, silk = 97, tea = 31 }

local function quoted(price, town, day) return floor(price * (70 + (price * town * 13 + day * 7) % 61) / 100) end
local function better(a, b)
  if a.saving ~= b.saving then return a.saving > b.saving end
  return a.good < b.good
end

local cargo, prices, purse = {}, {}, 500
for day = tonumber((...)), 1, -1 do
  local deals = {}
  for good, normal in pairs(usual) do
    local price = quoted(normal, day % 7 + 1, day)
    prices[good] = price
    if price < normal then
      deals[#deals + 1] = { good = good, price = price, saving = floor((normal - price) * 1000 / normal) }
    end
  end
  for good, amount in pairs(cargo) do
    if prices[good] > usual[good] then purse, cargo[good] = purse + amount * prices[good], nil end
  end
  table.sort(deals, better)
  for i = 1, min(3, #deals) do
    local deal = deals[i]
    local held = cargo[deal.good] or 0
    local amount = min(floor(200 / deal.price), 30 - held)
    purse, cargo[deal.good] = purse - amount * deal.price, held + amount
  end
end
print(purse)
for _, good in ipairs(goods) do
  if (cargo[good] or 0) > 0 then print(good .. ":" .. cargo[good]) end
end
