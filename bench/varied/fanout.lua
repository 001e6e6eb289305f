local pending, count = {}, 0
local function emit(name, a, b, c)
  count = count + 1
  pending[count] = { name, a, b, c }
end

local handlers = {
  ConsoleOut = { function(value) print(string.format("%.0f", value)) end },
  Frame = {
    function(left, world)
      if left == 0 then return emit("ConsoleOut", #world.guards) end
      for slot = 1, 12 do emit("Noise", world, (left * 31 + slot * 167) % 2000 + 1, left) end
      emit("Frame", left - 1, world)
    end,
  },
  Noise = {
    function(world, id, frame)
      if world.guards[id].hearing > 40 then emit("Alert", world, id, frame) end
    end,
    function(world, id, frame)
      if (world.guards[id].post * 13 + frame) % 150001 == 0 then emit("ConsoleOut", id) end
    end,
    function(world, id, frame)
      if world.guards[id].morale < world.alarm then emit("Alert", world, id % 2000 + 1, frame) end
    end,
  },
  Alert = {
    function(world, id, frame)
      if (world.guards[id].post * frame) % 50021 == 1 then emit("ConsoleOut", frame) end
    end,
  },
}

local guards = {}
for i = 1, 2000 do guards[i] = { post = (i * 7919) % 10007, hearing = i % 50, morale = i % 97 } end
emit("Frame", tonumber((...)), { guards = guards, alarm = 17 })

local spare = {}
while count > 0 do
  local queue, size = pending, count
  pending, spare, count = spare, queue, 0
  for i = 1, size do
    local message = queue[i]
    local list = handlers[message[1]]
    for j = 1, #list do list[j](message[2], message[3], message[4]) end
  end
end
