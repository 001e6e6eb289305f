local floor = math.floor
local factions = { "army", "clergy", "farmers", "guilds", "nobles", "sailors" }
local provinces = { "coast", "delta", "fens", "heath", "isles", "march", "vale" }

local function ballot(n)
  return { province = provinces[n % 7 + 1], faction = factions[n * n % 101 % 6 + 1], weight = n * 11 % 9 + 1 }
end

local favour, terms, checksum = {}, {}, 0
for left = tonumber((...)), 1, -1 do
  local ballots, votes = {}, {}
  for seat = 1, 24 do
    local b = ballot((left * 53 + seat * 19) % 9973)
    ballots[seat] = b
    votes[b.faction] = (votes[b.faction] or 0) + b.weight + floor((favour[b.province] or 0) / 8)
  end
  local winner, most, standing = nil, -1, 0
  for faction, count in pairs(votes) do
    standing = standing + 1
    if count > most or (count == most and faction < winner) then winner, most = faction, count end
  end
  for province, amount in pairs(favour) do favour[province] = floor(amount * 7 / 8) end
  for seat = 1, #ballots do
    local b = ballots[seat]
    if b.faction == winner then favour[b.province] = (favour[b.province] or 0) + b.weight end
  end
  local total = 0
  for _, amount in pairs(favour) do total = total + amount end
  terms[winner] = (terms[winner] or 0) + 1
  checksum = (checksum * 31 + most + standing + total) % 1000003
end

local line = { checksum }
for _, faction in ipairs(factions) do
  if terms[faction] then line[#line + 1] = faction .. ":" .. terms[faction] end
end
print(table.concat(line, " "))
