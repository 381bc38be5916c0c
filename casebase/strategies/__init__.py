"""Where strategies come from: files, named styles, and random draws."""
