"""WikiRace: from one article to another by links alone, on Wikipedia or on an offline graph."""

from .domain import WikiRace

__all__ = ["WikiRace"]
