local elements = { "fire", "frost", "shock" }
local function element(n) return elements[n % 3 + 1] end

local function rack(kind, count, salt)
  local items = {}
  for i = 1, count do
    items[i] = { name = kind .. i, power = 5 + i * salt % 23, weight = 2 + i * salt % 9, element = element(i + salt) }
  end
  return items
end

local function rating(weapon, armour, charm, foe)
  return weapon.power * (weapon.element == foe.weakness and 3 or 2)
    + armour.power * (armour.element == foe.attack and 2 or 1)
    + (charm.element == weapon.element and charm.power or 0)
end

local weapons, armours, charms, tally = rack("blade", 7, 7), rack("mail", 5, 11), rack("charm", 4, 13), {}
for left = tonumber((...)), 1, -1 do
  local foe = { weakness = element(left), attack = element(math.floor(left / 3)) }
  local budget, best, bestScore = 12 + left * 7 % 13, nil, -1
  for i = 1, #weapons do
    local w = weapons[i]
    for j = 1, #armours do
      local a = armours[j]
      for k = 1, #charms do
        local c = charms[k]
        if w.weight + a.weight + c.weight <= budget then
          local score = rating(w, a, c, foe)
          if score > bestScore then best, bestScore = w.name, score end
        end
      end
    end
  end
  tally[best] = (tally[best] or 0) + bestScore
end
for _, weapon in ipairs(weapons) do
  if tally[weapon.name] then print(weapon.name .. "=" .. tally[weapon.name]) end
end
