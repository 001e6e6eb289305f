-- LuaJIT has no utf8 library, so a glyph is a lead byte with its continuation bytes.
local GLYPH = "[^\128-\191][\128-\191]*"

local words, wide = {}, {}
for word in ("héros blessé Größe Straße дракон атакует 勇者 魔法使い ξίφος ασπίδα 🔥🔥 ⚔️ añejo coração gold orc"):gmatch("[^ ]+") do
  words[#words + 1] = word
end
for glyph in ("勇者魔法使い🔥"):gmatch(GLYPH) do wide[glyph] = true end

local function censored(word)
  if word:find("ß", 1, true) or word:sub(1, #"др") == "др" then
    return word:match(GLYPH) .. "…" .. word:match(GLYPH .. "$")
  end
  return word
end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local said = { "«" }
  for i = 1, 24 do said[i + 1] = words[(i * i * 3 + i * left + left) % 16 + 1] end
  local clean = { "»" }
  for word in table.concat(said, " "):gmatch("[^ ]+") do clean[#clean + 1] = censored(word) end

  local columns, pauses, i = 0, 0, 0
  for glyph in table.concat(clean, " "):gmatch(GLYPH) do
    i, columns = i + 1, columns + (wide[glyph] and 2 or 1)
    if glyph == "…" then pauses = pauses + i end
  end
  checksum = (checksum * 3 + columns + pauses) % 1000003
end
print(string.format("%.0f", checksum))
