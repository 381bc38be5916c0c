-- What the engine's own interface lacks: a start at the commander, units' health, and word of the time limit.
-- luacheck: globals DrawScreenEffects GameFrame GameOver, read globals Engine gl
local SECOND, MINUTE = 30, 1800

-- Without a window nobody can close the engine, and it writes its demo only when it quits.
if Engine.buildFlags:find("Headless") then
  local overAt = math.huge
  function GameOver()
    overAt = Spring.GetGameFrame()
    Spring.Echo("The game ended in frame " .. overAt)
  end
  function GameFrame(frame)
    if frame == overAt + SECOND then -- the bots report the result meanwhile
      Spring.SendCommands("quitforce")
    end
  end
  return
end

local lastFrame = tonumber(Spring.GetModOptions().cbr_last_frame) or math.huge
local WELCOME = {
  "Destroy the enemy commander, and keep your own.",
  "Start with mines on the metal plates, a solar array and a factory. Shift+Esc opens the menu.",
  "The engine calls it cheating that the bot's recorder sees the whole map. Its army does not.",
}
local WHITE, BLUE = "\255\255\255\255", "\255\150\210\255"
local GREEN, RED = "\255\130\255\130", "\255\255\110\090"
local hasStarted, isOver = false, false

local function startAtCommander()
  local commander = not Spring.GetSpectatingState() and Spring.GetTeamUnits(Spring.GetMyTeamID())[1]
  if commander then
    local x, y, z = Spring.GetUnitPosition(commander)
    Spring.SelectUnitArray({ commander })
    Spring.SendCommands("viewta")
    Spring.SetCameraState({ px = x, py = y, pz = z, height = 900 }, 0)
  end
end

function GameFrame()
  if not hasStarted then
    hasStarted = true
    Spring.SendCommands("ctrlpanel menu.txt")
    startAtCommander()
  end
end

function GameOver()
  isOver = true
end

local function notice(frame)
  local left = lastFrame - frame
  if left <= 0 then
    return {
      "Time is up, and the match counts as cut short. The bot no longer adapts.",
      "Play on, or leave with Shift+Esc. --max-minutes sets a longer limit.",
    }
  elseif frame < 20 * SECOND then
    return WELCOME
  elseif left <= 5 * MINUTE then
    return { string.format("%d:%02d to the time limit", math.floor(left / MINUTE), math.floor(left / SECOND) % 60) }
  end
  return {}
end

-- This engine draws text only through its buffer, and at fractions of the screen.
local function write(text, x, y, size)
  gl.Text(text, x, y, size, "coNB")
end

local function condition(unit)
  local health, most, _, _, built = Spring.GetUnitHealth(unit)
  if health and built < 1 then
    return BLUE .. math.floor(100 * built) .. "%"
  elseif health and health < most then
    return (health < most / 2 and RED or GREEN) .. math.max(math.ceil(100 * health / most), 0) .. "%"
  end
end

function DrawScreenEffects(width, height)
  for _, unit in ipairs(Spring.GetVisibleUnits(-1, 30, false) or {}) do
    local label = condition(unit)
    if label then
      local x, y, z = Spring.GetUnitViewPosition(unit)
      x, y = Spring.WorldToScreenCoords(x, y + Spring.GetUnitHeight(unit), z - Spring.GetUnitRadius(unit))
      write(label, x / width, y / height, 14)
    end
  end
  for row, line in ipairs(isOver and {} or notice(Spring.GetGameFrame())) do
    write(WHITE .. line, 0.62, 0.14 - 0.03 * row, 17)
  end
  gl.DrawBufferedText()
end
