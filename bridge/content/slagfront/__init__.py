"""The bundled game: its unit table, its Lua rules and the generator of its archive."""
