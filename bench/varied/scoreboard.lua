local floor, format, rep = math.floor, string.format, string.rep
local length = utf8 and utf8.len or function(text) return select(2, text:gsub("[^\128-\191]", "")) end
local names = { "Zoë", "Björn", "Владимир", "さくら", "Íñigo", "Łucja", "Αθηνά", "李小龙", "Max", "Çağrı", "민준", "Renée" }

local function padded(text, width) return text .. rep("·", width - length(text)) end
local function grouped(n) return n < 1000 and tostring(n) or format("%d,%03d", floor(n / 1000), n % 1000) end
local function higher(a, b) return a.score > b.score end

local function row(place, player)
  return format("%d. %s %s ⏱%d:%02d %s", place, padded(player.name, 12), grouped(player.score),
    floor(player.time / 60), player.time % 60, rep("★", floor(player.score / 20000)))
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local players, rows, marks = {}, {}, 0
  for i = 1, 12 do
    players[i] = { name = names[i], score = (left * 7919 + i * 30011) % 99991, time = (left * 13 + i * 97) % 1800 }
  end
  table.sort(players, higher)
  for place = 1, 8 do
    rows[place] = row(place, players[place])
    if rows[place]:find("★★★", 1, true) then marks = marks + 1000 end
  end
  checksum = (checksum * 31 + marks + length(table.concat(rows, "│"))) % 1000003
end
print(checksum)
