local abs = math.abs
local function clamp(n, low, high) return n < low and low or n > high and high or n end

local function aura(n)
  return { stat = n % 3 > 0 and "attack" or "stride", bonus = (n % 47 - 15) / 100,
    remaining = 1 + 0.5 * (n % 19), centre = n % 40, radius = 5 + n % 11 }
end

local function statsOf(hero, auras)
  local attack, stride = hero.attack, hero.stride
  for i = 1, #auras do
    local a = auras[i]
    if abs(a.centre - hero.at) <= a.radius then
      if a.stat == "attack" then attack = attack + attack * a.bonus else stride = stride + stride * a.bonus end
    end
  end
  attack, stride = clamp(attack, 1, 150), clamp(stride, 1, 9)
  return { attack = attack, stride = stride, threat = attack * (stride / 3) }
end

local party, auras, checksum = {}, {}, 0
for i = 1, 8 do party[i] = { at = 4.5 * i, attack = 40.137 + i * 9, stride = 3.21 + 0.4 * i } end
for left = tonumber((...)), 1, -1 do
  for i = #auras, 1, -1 do
    local a = auras[i]
    a.remaining = a.remaining - 0.5
    if a.remaining <= 0 then table.remove(auras, i) end
  end
  auras[#auras + 1] = aura(left * 7919 % 10007)
  local threat = 0
  for i = 1, #party do threat = threat + statsOf(party[i], auras).threat end
  checksum = (checksum * 31 + math.floor(threat)) % 1000003
end
print(checksum)
