"""Rubrics in the formats that people have, and their scores.

`files` turns every format into lists and dicts: JSON and YAML by `markup`, tables by `tables`, and typed text by
`outline` and `checklists`. `trees` finds the items in those, and `fields` makes each an `Item`.
"""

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
