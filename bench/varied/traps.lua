local queue, head, tail, handlers = {}, 1, 0, { Walk = {}, Sprung = {}, Harm = {} }
local function on(name, handler) table.insert(handlers[name], handler) end
local function emit(message)
  tail = tail + 1
  queue[tail] = message
end

local kinds, traps = { [0] = "fire", "frost", "spike" }, {}
for i = 1, 12 do traps[i] = { every = 5 + i * 2, kind = kinds[i % 3], power = 4 + i * 5 % 17 } end
local hero = { left = tonumber((...)), hp = 100, falls = 0, gold = 0 }

on("Walk", function()
  local left = hero.left
  if left == 0 then return print(hero.hp .. " " .. hero.falls .. " " .. hero.gold) end
  for i = 1, #traps do
    local trap = traps[i]
    if left % trap.every == 0 then
      return emit({ name = "Sprung", power = trap.power, kind = trap.kind, warded = hero.gold % 4 == 0 })
    end
  end
  hero.left, hero.gold = left - 1, hero.gold + left % 5
  emit({ name = "Walk" })
end)

on("Sprung", function(message)
  local amount = message.power
  if message.warded then amount = math.floor(amount / 3)
  elseif message.kind == "fire" then amount = amount * 2
  elseif message.kind == "frost" then amount = amount + 3 end
  emit({ name = "Harm", amount = amount })
end)

on("Sprung", function(message)
  if message.kind ~= "fire" then return end
  for i = 1, #traps do
    local trap = traps[i]
    if trap.kind == "frost" and (hero.left + hero.gold) % (trap.every * 1999) == 0 then print("thaw" .. trap.every) end
  end
end)

on("Harm", function(message)
  if message.amount >= hero.hp then
    hero.hp, hero.falls, hero.gold = 100, hero.falls + 1, hero.gold - message.amount
  else
    hero.hp = hero.hp - message.amount
  end
  hero.left = hero.left - 1
  emit({ name = "Walk" })
end)

emit({ name = "Walk" })
while head <= tail do
  local message = queue[head]
  queue[head], head = nil, head + 1
  local listeners = handlers[message.name]
  for i = 1, #listeners do listeners[i](message) end
end
