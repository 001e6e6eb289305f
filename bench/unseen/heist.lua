local floor = math.floor
local queue, head, tail = {}, 1, 0
local handlers = { Turn = {}, Noise = {}, Search = {}, Spotted = {} }
local NONE, STEPS, GLASS = {}, { steps = true }, { glass = true }
local TIPTOE, DRILL = { steps = true, muffled = true }, { drill = true, muffled = true }
local GUARD, ARMED, DOG = { guard = true }, { guard = true, armed = true }, { dog = true }

local function emit(message)
  tail = tail + 1
  queue[tail] = message
end

local function on(name, matching, without, run)
  table.insert(handlers[name], { matching = matching, without = without, run = run })
end

local function noise(tags, room, volume, left, heat, loot)
  emit { name = "Noise", tags = tags, room = room, volume = volume, left = left, heat = heat, loot = loot }
end

local function search(tags, room, effort, turn)
  emit { name = "Search", tags = tags, room = room, effort = effort, turn = turn }
end

on("Turn", nil, nil, function(m)
  local left, heat, loot = m.left, m.heat, m.loot
  local room, move = left * left % 211 % 40 + 1, left * 7 % 23
  if left == 0 then print(loot .. " " .. heat)
  elseif move < 9 then noise(STEPS, room, move + 1, left, heat, loot)
  elseif move < 14 then noise(TIPTOE, room, move, left, heat, loot)
  elseif move < 20 then noise(GLASS, room, move - 6, left, heat, loot + room)
  else noise(DRILL, room, move, left, heat, loot + 90) end
end)

on("Noise", nil, "muffled", function(m)
  if m.volume + floor(m.heat / 10) > 6 then search(GUARD, m.room, floor(m.volume / 4), m.left) end
end)

on("Noise", "steps", nil, function(m)
  if m.room % 3 == 0 then search(DOG, m.room, 3, m.left) end
end)

on("Noise", "drill", nil, function(m)
  if m.room > 20 then search(ARMED, m.room, 2, m.left) end
end)

on("Noise", nil, nil, function(m)
  emit { name = "Turn", tags = NONE, left = m.left - 1, heat = floor((m.heat * 7 + m.volume * 4) / 8), loot = m.loot }
end)

on("Search", nil, nil, function(m)
  if (m.turn * 31 + m.room * 17) % 20011 == m.effort then emit { name = "Spotted", tags = NONE, room = m.room } end
end)

on("Search", "guard", "armed", function(m)
  if m.effort > 0 then search(GUARD, m.room % 40 + 1, m.effort - 1, m.turn) end
end)

on("Search", "dog", nil, function(m)
  if (m.room + m.turn) % 4 == 0 then search(ARMED, m.room, 1, m.turn) end
end)

on("Spotted", nil, nil, function(m) print("seen" .. m.room) end)

emit { name = "Turn", tags = NONE, left = tonumber((...)), heat = 0, loot = 0 }
while head <= tail do
  local message = queue[head]
  queue[head], head = nil, head + 1
  local list, tags = handlers[message.name], message.tags
  for i = 1, #list do
    local handler = list[i]
    local matching, without = handler.matching, handler.without
    if (not matching or tags[matching]) and not (without and tags[without]) then handler.run(message) end
  end
end
