"""The viewer: what a model saw and chose, as a page on loopback or as a static copy."""
