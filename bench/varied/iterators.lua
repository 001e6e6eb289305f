local abs = math.abs
local ships, speeds = {}, {}
for i = 1, 30 do ships[i], speeds[i] = (i * 83) % 400, i % 7 + 1 end

local checksum = 0
for left = tonumber((...)), 1, -1 do
  local shots = {}
  for i = 1, 20 do shots[i] = (i * i + left * 11) % 400 end
  for i = 1, #ships do ships[i] = (ships[i] + speeds[i]) % 400 end

  local grazes = 0
  for i = 1, #shots do
    local shot = shots[i]
    for j = 1, #ships do
      if abs(shot - ships[j]) < 6 then grazes = grazes + 1 end
    end
  end

  local afloat, direct, missed = {}, 0, 0
  for i = 1, #ships do afloat[ships[i]] = (afloat[ships[i]] or 0) + 1 end
  for i = 1, #shots do
    local shot = shots[i]
    if (afloat[shot] or 0) > 0 then
      afloat[shot], direct = afloat[shot] - 1, direct + shot
    else
      missed = missed + 1
    end
  end

  local score = 0
  for name, points in pairs({ direct = direct, grazes = grazes, missed = missed }) do score = score + #name * points end
  checksum = (checksum * 3 + score) % 1000003
end
print(string.format("%.0f", checksum))
