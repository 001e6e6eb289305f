local length = utf8 and utf8.len or function(text) return select(2, text:gsub("[^\128-\191]", "")) end
local script = {
  "Grüß dich, @hero ! Für @gold Münzen gehört @item dir, sonst zieh weiter nach @town .",
  "Привет, @hero ! В городе @town за @item дают @gold золотых монет.",
  "Écoute, @hero : à @town on échange déjà @item contre @gold écus sonnants.",
  "@hero さん、 @town では @item が @gold ゴールド で 売られて います 。",
  "Well met, @hero ! Bring @item to @town and @gold crowns are yours.",
}
local heroes, towns = { "Åsa", "Jürgen", "Мирослава", "ひかり" }, { "Łódź", "Αθήνα", "São Tomé" }
local items = { "⚔Excalibur", "l'élixir", "竜の鱗", "rope", "🔑key" }

local function layout(template, facts)
  local lines, line, width = {}, nil, 0
  for word in template:gmatch("[^ ]+") do
    if word:sub(1, 1) == "@" then word = tostring(facts[word:sub(2)]) end
    local size = length(word)
    if not line then
      line, width = word, size
    elseif width + 1 + size <= 22 then
      line, width = line .. " " .. word, width + 1 + size
    else
      lines[#lines + 1] = line
      line, width = word, size
    end
  end
  lines[#lines + 1] = line
  return lines
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local facts = { hero = heroes[left % 4 + 1], town = towns[left % 3 + 1],
    item = items[math.floor(left / 7) % 5 + 1], gold = left * 37 % 2500 }
  local lines, shape = layout(script[left % 5 + 1], facts), 0
  for i = 1, #lines do shape = shape * 23 + length(lines[i]) end
  checksum = (checksum * 31 + shape) % 1000003
end
print(checksum)
