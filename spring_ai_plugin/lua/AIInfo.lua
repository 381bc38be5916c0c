return {
  { key = "shortName", value = "AdaptiveAAI" },
  { key = "version", value = "1" },
  { key = "name", value = "AdaptiveAAI" },
  { key = "description", value = "AAI that adapts while it plays. Start `spring-cbr serve` first." },
  { key = "loadSupported", value = "no" },
  { key = "interfaceShortName", value = "C" },
  { key = "interfaceVersion", value = "0.1" },
}
