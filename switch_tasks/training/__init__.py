"""Teaching a small model from run folders. Only `examples`, `settings`, `folder` and `export` work without torch."""
