"""The models that `train` writes. Importing this loads no torch."""

TRAINED_MARK = "switch_tasks.json"
WORKSHOP_SUFFIX = ".training"
"""Added to a model folder's name for its checkpoints, until it is finished."""
