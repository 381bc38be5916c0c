-- SpringLobby shows options of every other type before the lists, and those by key.
-- All of these are lists, so Difficulty comes first.
-- A lobby sends every option, also those left alone. The default `auto` therefore stands for "not set".
local AUTO = { key = "auto", name = "Automatic", desc = "Leave it to the service" }

local function numbers(first, last, step, items)
  for number = first, last, step do
    local text = tostring(number)
    items[#items + 1] = { key = text, name = text, desc = text }
  end
  return items
end

return {
  {
    key = "difficulty", name = "Difficulty", desc = "How hard the bot is to beat", type = "list", def = "auto",
    items = {
      { key = "auto", name = "Automatic", desc = "Finds your level over your matches" },
      { key = "beginner", name = "Beginner", desc = "For a first match" },
      { key = "easy", name = "Easy", desc = "Slow to grow, and careless" },
      { key = "normal", name = "Normal", desc = "Halfway to its best" },
      { key = "hard", name = "Hard", desc = "Close to its best" },
      { key = "expert", name = "Expert", desc = "The best that it can play" },
    },
  },
  {
    key = "strength", name = "Difficulty as a number", desc = "In place of the named level", type = "list",
    def = "auto", items = numbers(0, 100, 5, { AUTO }),
  },
  {
    key = "play_out", name = "Play out after (minutes)", type = "list", def = "auto",
    desc = "Until when the bot holds a tie, or spares your commander",
    items = numbers(0, 60, 5, { AUTO, { key = "9999", name = "Never", desc = "For the whole match" } }),
  },
  {
    key = "sight", name = "Sight", desc = "What the bot sees when it chooses a strategy", type = "list", def = "auto",
    items = {
      AUTO,
      { key = "own", name = "Its own", desc = "Only what its team sees or has seen" },
      { key = "all", name = "The whole map", desc = "It looks through the fog of war" },
    },
  },
  {
    key = "memory", name = "Memory", desc = "Whether the bot learns from its matches against you", type = "list",
    def = "auto",
    items = {
      AUTO,
      { key = "on", name = "On", desc = "It remembers you by name" },
      { key = "off", name = "Off", desc = "It neither uses nor adds to its memory" },
    },
  },
  {
    key = "resign", name = "Resign", desc = "Whether the bot gives up a hopeless match against you", type = "list",
    def = "on",
    items = {
      { key = "on", name = "On", desc = "You need not hunt for its last building" },
      { key = "off", name = "Off", desc = "It plays to the end" },
    },
  },
  {
    key = "team_play", name = "Team play", desc = "Whether the bot works with its allies", type = "list", def = "on",
    items = {
      { key = "on", name = "On", desc = "It helps, shares, and answers your marks on the map" },
      { key = "off", name = "Off", desc = "It plays as if it were alone" },
    },
  },
  {
    key = "goal", name = "Goal", desc = "In place of a difficulty", type = "list", def = "auto",
    items = {
      AUTO,
      { key = "win", name = "Win", desc = "Play to win" },
      { key = "tie", name = "Even game", desc = "Hold the lead that is chosen below" },
      { key = "lose", name = "Lose", desc = "Play on, but lose" },
    },
  },
  {
    key = "target", name = "Lead to hold", desc = "In place of a difficulty", type = "list", def = "auto",
    items = {
      AUTO,
      { key = "-20", name = "You far ahead", desc = "A fitness of -20" },
      { key = "-10", name = "You ahead", desc = "Keeps you a two-to-one favourite" },
      { key = "0", name = "Level", desc = "Keeps the match level" },
      { key = "10", name = "The bot ahead", desc = "Keeps the bot a two-to-one favourite" },
      { key = "20", name = "The bot far ahead", desc = "A fitness of +20" },
    },
  },
  {
    key = "wait_ms", name = "Wait for the service (ms)", type = "list", def = "1000",
    desc = "The longest wait for an answer. With 0, the opening may come a few seconds late",
    items = numbers(0, 5000, 500, {}),
  },
}
