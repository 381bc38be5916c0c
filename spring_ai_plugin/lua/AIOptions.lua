return {
  {
    key = "goal", name = "Goal", desc = "What the bot tries to achieve", type = "list", def = "win",
    items = {
      { key = "win", name = "Win", desc = "Play to win" },
      { key = "tie", name = "Even game", desc = "Hold the fitness near the target" },
      { key = "lose", name = "Lose", desc = "Play on, but lose" },
    },
  },
  {
    key = "target", name = "Difficulty of an even game", type = "number", def = 0, min = -30, max = 30, step = 1,
    desc = "The fitness to hold: 0 is level, 10 makes the bot a two-to-one favourite, -10 makes you one",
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
