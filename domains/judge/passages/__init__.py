"""An answer in the pieces that a model is shown."""
