"""Stand-ins for a model, for testing domains and harnesses."""

from .scripted import ScriptedDecider, at_random

__all__ = ["ScriptedDecider", "at_random"]
