local floor = math.floor
local function goals(side, other, luck)
  return floor((side.skill * 3 + (luck + side.id * 31 + other.id * 17) % 97) / 45)
end
local function points(lead) return lead > 0 and 3 or lead == 0 and 1 or 0 end

local clubs, standings, checksum = {}, {}, 0
for i, name in ipairs({ "Ashby", "Brill", "Colne", "Deal", "Ely", "Frome", "Goole", "Hythe", "Ince", "Jarrow" }) do
  clubs[i] = { id = i, name = name, skill = 10 + i * 2 }
end

local function credit(name, lead) standings[name] = standings[name] + points(lead) * 1000 + lead end
local function above(a, b) return standings[a.name] * 16 + a.id > standings[b.name] * 16 + b.id end

for year = tonumber((...)), 1, -1 do
  for i = 1, #clubs do standings[clubs[i].name] = 0 end
  for i = 1, #clubs do
    for j = 1, #clubs do
      if i ~= j then
        local home, away = clubs[i], clubs[j]
        local lead = goals(home, away, year * 7) - goals(away, home, year * 11)
        credit(home.name, lead)
        credit(away.name, -lead)
      end
    end
  end
  table.sort(clubs, above)
  for place, club in ipairs(clubs) do club.skill = 10 + place + floor(club.skill / 3) end
  checksum = (checksum * 31 + standings[clubs[1].name] + clubs[10].id) % 1000003
end
print(checksum .. " " .. clubs[1].name)
