local BUBBLE = 22
local phrases = { "grüß dich @Zoë", "du  volltrottel /wave", "привет всем, идём в подземелье", "ну ты дурак /angry",
  "こんにちは @Søren 準備 できた？", "ばかやろう /laugh", "à gauche,  imbéciles !", "¿dónde está el dragón?",
  "καλή τύχη @美咲 /heart", "need 3 more for the raid", "gg 🎉🎉 well played" }
local players = { "Zoë", "Søren", "美咲", "Дмитрий", "João" }
local emotes = { ["/wave"] = "👋", ["/angry"] = "😠", ["/laugh"] = "😂", ["/heart"] = "💖" }
local insults = { "trottel", "дурак", "ばか", "imbécile" }
local byte, find = string.byte, string.find

-- LuaJIT has no utf8 library.
local length = utf8 and utf8.len or function(text)
  local count = 0
  for i = 1, #text do
    local b = byte(text, i)
    if b < 128 or b >= 192 then count = count + 1 end
  end
  return count
end

local function shown(word)
  local emote = emotes[word]
  if emote then return emote end
  for i = 1, #insults do
    if find(word, insults[i], 1, true) then
      return word:match("^.[\128-\191]*") .. ("★"):rep(length(word) - 1)
    end
  end
  return word
end

local mentions, checksum = 0, 0
for left = tonumber((...)), 1, -1 do
  local typed = phrases[left % 11 + 1] .. " " .. phrases[left * left % 97 % 11 + 1]
  local lines = { "«" .. players[left % 5 + 1] .. "·" .. left % 1000 .. "»" }
  local width = length(lines[1])
  for raw in typed:gmatch("[^ \t\n]+") do
    local word = shown(raw)
    local size = length(word)
    if word:sub(1, 1) == "@" then mentions = mentions + 1 end
    if width + 1 + size <= BUBBLE then
      lines[#lines], width = lines[#lines] .. " " .. word, width + 1 + size
    else
      lines[#lines + 1], width = word, size
    end
  end
  for i = 1, #lines do checksum = (checksum * 31 + length(lines[i])) % 1000003 end
end
print(mentions .. " " .. checksum)
