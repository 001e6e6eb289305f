local min, max = math.min, math.max
local roles = { [0] = "knight", "rogue", "priest" }

local function set_hp(fighter, hp)
  fighter.hp = min(max(hp, 0), 100)
  fighter.pace = (fighter.id * 7 + fighter.hp) % 23
end

local function recruit(id)
  local fighter = { id = id, role = roles[id % 3], hp = 0, poison = 0, pace = 0 }
  set_hp(fighter, 60 + id * 3)
  return fighter
end

local function blow(attacker, target, luck)
  return max(1, (attacker.role == "knight" and 14 or 9) + luck - (target.role == "knight" and 5 or 0))
end

local function quicker(a, b) return a.pace * 16 + a.id > b.pace * 16 + b.id end

local acting, waiting = {}, {}
for i = 1, 6 do acting[i], waiting[i] = recruit(i), recruit(i + 6) end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local attackers = {}
  for i = 1, #acting do attackers[i] = acting[i] end
  table.sort(attackers, quicker)

  local target, healing, total = waiting[1], 0, 0
  for i = 1, #waiting do
    local fighter = waiting[i]
    if fighter.hp < target.hp then target = fighter end
    if fighter.role == "priest" and fighter.hp > 30 then healing = healing + 1 end
  end

  for i = 1, #waiting do
    local fighter = waiting[i]
    if fighter == target then
      local damage = 0
      for j = 1, 3 do
        local attacker = attackers[j]
        damage = damage + blow(attacker, fighter, (left * attacker.id) % 6)
        if attacker.role == "rogue" then fighter.poison = 3 end
      end
      set_hp(fighter, fighter.hp - damage)
    else
      set_hp(fighter, fighter.hp + healing - fighter.poison * 2)
      fighter.poison = max(0, fighter.poison - 1)
    end
    if fighter.hp == 0 then waiting[i] = recruit(fighter.id) end
    total = total + waiting[i].hp
  end
  acting, waiting, checksum = waiting, acting, (checksum * 3 + total) % 1000003
end
print(string.format("%.0f", checksum))
