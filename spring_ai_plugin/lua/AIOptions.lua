-- A lobby sends every option, also those left alone. The default `auto` therefore stands for "not set".
local AUTO = { key = "auto", name = "As the service says", desc = "Follow the options of `spring-cbr serve`" }

return {
  {
    key = "goal", name = "Goal", desc = "What the bot tries to achieve", type = "list", def = "auto",
    items = {
      AUTO,
      { key = "win", name = "Win", desc = "Play to win" },
      { key = "tie", name = "Even game", desc = "Hold the fitness near the target" },
      { key = "lose", name = "Lose", desc = "Play on, but lose" },
    },
  },
  {
    key = "target", name = "Difficulty of an even game", desc = "The fitness to hold", type = "list", def = "auto",
    items = {
      AUTO,
      { key = "-20", name = "Very easy", desc = "Keeps you far ahead" },
      { key = "-10", name = "Easy", desc = "Keeps you a two-to-one favourite" },
      { key = "0", name = "Level", desc = "Keeps the match level" },
      { key = "10", name = "Hard", desc = "Keeps the bot a two-to-one favourite" },
      { key = "20", name = "Very hard", desc = "Keeps the bot far ahead" },
    },
  },
  {
    key = "service", name = "Service address", type = "string", def = "127.0.0.1:5927",
    desc = "Where `spring-cbr serve` listens, as HOST:PORT",
  },
  {
    key = "keys", name = "Key file", type = "string", def = "",
    desc = "The service's client.key; needed when the service is on another machine",
  },
}
