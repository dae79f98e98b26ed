"""Among other text, models read past a sentence that denies a claim. So it is found by code and shown alone."""

from collections.abc import Iterable

from switch_tasks.toolkit.terms import terms

from ..passages.excerpts import NEGATION, Excerpt

SHARED_TERMS = 0.6


def likely_denial(claim: str, parts: Iterable[Excerpt]) -> str:
    """The negative sentence that has most of the claim's own words, if any has enough."""
    if NEGATION.search(claim):
        return ""
    wanted = set(terms(claim))
    negative = (each for part in parts for each in part.negative_sentences)
    shared, sentence = max(((len(wanted & held), text) for text, held in negative), default=(0, ""))
    return sentence if shared >= max(2, len(wanted) * SHARED_TERMS) else ""
