"""Rubrics in the formats that people have, and their scores."""

from .files import read_rubric
from .scoring import Item, Rubric, Score

__all__ = ["Item", "Rubric", "Score", "read_rubric"]
