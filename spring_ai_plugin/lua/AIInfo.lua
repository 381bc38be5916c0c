return {
  { key = "shortName", value = "AdaptiveAAI" },
  { key = "version", value = "1" },
  { key = "name", value = "AdaptiveAAI" },
  { key = "description", value = "AAI that adapts while it plays. Its options set how hard it is to beat." },
  { key = "loadSupported", value = "no" },
  { key = "interfaceShortName", value = "C" },
  { key = "interfaceVersion", value = "0.1" },
}
