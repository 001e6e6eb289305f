local items = {}
for item in ("ore wood hide herb gem bone silk salt coal iron wax rope clay wool flax amber"):gmatch("%S+") do
  items[#items + 1] = item
end

local stock, checksum = {}, 0
for left = tonumber((...)), 1, -1 do
  local drops = {}
  for i = 1, 50 do
    drops[i] = {
      item = items[(i * i + left * 5) % 16 + 1],
      amount = (i + left) % 9 + 1,
      rarity = (i * left) % 7 == 0 and "rare" or i % 3 == 0 and "fine" or "plain",
    }
  end
  for i = 1, #drops do
    local loot = drops[i]
    stock[loot.item] = (stock[loot.item] or 0) + loot.amount
  end

  local piles = {}
  for i = 1, #drops do
    local loot = drops[i]
    local pile = piles[loot.rarity]
    if not pile then pile = {}; piles[loot.rarity] = pile end
    pile[#pile + 1] = loot
  end
  local best = 0
  for _, pile in pairs(piles) do
    local most = 0
    for i = 1, #pile do
      if pile[i].amount > most then most = pile[i].amount end
    end
    best = best + most * #pile
  end

  local held = 0
  for item, amount in pairs(stock) do
    if amount < 300 then held = held + amount else stock[item] = nil end
  end
  checksum = (checksum * 3 + best + held) % 1000003
end
print(string.format("%.0f", checksum))
