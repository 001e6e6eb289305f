local floor = math.floor
local queue, head, tail, handlers = {}, 1, 0, { Call = {}, Bid = {}, Sold = {}, Settle = {} }
local function on(name, handler) table.insert(handlers[name], handler) end
local function emit(message)
  tail = tail + 1
  queue[tail] = message
end

local left, fees, bidders = tonumber((...)), 0, {}
for i = 1, 6 do bidders[i] = { id = i, taste = 7 + i * 6, raise = 5 + i * 3 } end
local function limit(bidder, lot) return lot.worth + lot.id * bidder.taste % 60 end

on("Call", function()
  if left == 0 then return print(fees) end
  local lot = { id = left, worth = 40 + left * 53 % 160 }
  emit({ name = "Bid", lot = lot, price = lot.worth - 20, leader = 0 })
end)

on("Bid", function(bid)
  local lot, price, leader = bid.lot, bid.price, bid.leader
  for i = 1, #bidders do
    local b = bidders[i]
    if b.id ~= leader and price + b.raise <= limit(b, lot) then
      return emit({ name = "Bid", lot = lot, price = price + b.raise, leader = b.id })
    end
  end
  emit({ name = "Sold", lot = lot, price = price, rare = lot.worth > 150, member = leader % 2 == 0 })
end)

on("Sold", function(sale)
  if not sale.rare then return end
  for i = 1, #bidders do
    if limit(bidders[i], sale.lot) == sale.price and sale.lot.id % 499 == 0 then print("tie" .. bidders[i].id) end
  end
end)

on("Sold", function(sale)
  local price = sale.price
  local fee = sale.member and floor(price / 20) or sale.rare and 10 + floor(price / 8) or floor(price / 10)
  emit({ name = "Settle", fee = fee })
end)

on("Settle", function(message)
  left, fees = left - 1, fees + message.fee
  emit({ name = "Call" })
end)

emit({ name = "Call" })
while head <= tail do
  local message = queue[head]
  queue[head], head = nil, head + 1
  local listeners = handlers[message.name]
  for i = 1, #listeners do listeners[i](message) end
end
