"""The Spring engine: finding it, building the plugin, and running one process."""
