return {
  flash = {
    groundflash = { flashsize = 24, flashalpha = 0.8, ttl = 5, color = { 1, 0.7, 0.3 } },
  },
}
