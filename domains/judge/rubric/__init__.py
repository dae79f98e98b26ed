"""Rubrics in the formats that people have, and their scores."""

from .files import read_rubric, rubric_from
from .items import Bounds, Check, Item, Level, Need, Number, Unit
from .scoring import Rubric, Score, Verdict

__all__ = [
    "Bounds",
    "Check",
    "Item",
    "Level",
    "Need",
    "Number",
    "Rubric",
    "Score",
    "Unit",
    "Verdict",
    "read_rubric",
    "rubric_from",
]
