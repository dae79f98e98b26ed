"""Compare a Word file with its original among the task's documents."""

from .showing import Telling


class Compare(Telling):
    name = "compare"
    text = "Compare the Word file with its original"
