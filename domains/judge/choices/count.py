"""Count words, since models count badly."""

from .showing import Telling


class Count(Telling):
    name = "count"
    text = "Count the words of each file and section"
