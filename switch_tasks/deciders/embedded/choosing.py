"""Scores for a choice's options, or for a score's levels."""

import re
from statistics import fmean

from ...toolkit.sentences import sentences
from .grading import NOTHING, TEMPERATURE, Grader
from .models import embedder, similarities
from .premises import State
from .statements import statements_in

SHARPNESS = 20.0
"""Turns cosines into log-odds."""
FEW, MANY = 12, 64
PARAGRAPHS = 3
"""How many paragraphs, the nearest to an option, are read against it."""

_WHICH = re.compile(r"(?:which|what) (\w+ (?:is|are|has|have|\w+s) [^?]+)\?", re.I)


async def option_scores(grader: Grader, state: State, question: str, options: dict[str, str | None]) -> list[float]:
    topic = question.partition(": ")[2]
    if topic and all(fields := [state.field(key) for key in options]):
        return await _by_support(grader, fields, topic)
    texts = [f"{key}: {text}" if text else key for key, text in options.items()]
    if "`" not in question and ((quoting := state.quoted_in(question)) or topic):
        return await _by_likeness(sentences(question) if quoting else [topic], texts)
    return await classified(grader, *state.read_for(question), texts)


async def _by_likeness(about: list[str], options: list[str]) -> list[float]:
    """Each sentence counts alike, since in one embedding a long one drowns out a short one."""
    by_sentence = [await similarities(sentence, options) for sentence in about]
    return [SHARPNESS * fmean(cosines) for cosines in zip(*by_sentence, strict=True)]


async def _by_support(grader: Grader, fields: list[list[str]], claim: str) -> list[float]:
    """For options that are parts of the state: how far each bears the claim out."""
    paragraphs = [text for field in fields for text in field]
    odds = dict(zip(paragraphs, await grader.screen(paragraphs, statements_in(claim)[0]), strict=True))
    return [max(odds[text] for text in field) / TEMPERATURE for field in fields]


async def classified(grader: Grader, paragraphs: list[str], question: str, options: list[str]) -> list[float]:
    """How well each option suits the paragraphs. Embeddings rank them all; entailment weighs a short list."""
    import numpy as np

    paragraphs = paragraphs or [question]
    cosines = np.array(await embedder()(options)) @ np.array(await embedder()(paragraphs)).T
    scores = cosines.max(axis=1) * SHARPNESS / 2
    listed = np.argsort(-scores)[:MANY]
    weighed = np.zeros(len(listed))
    if which := _WHICH.fullmatch(question):
        weighed += await grader.small((options[index], f"This {which[1]}.") for index in listed)
    if len(options) <= FEW:
        nearest = np.argsort(-cosines, axis=1)[:, :PARAGRAPHS]
        odds = await grader.small(
            (paragraphs[near], said)
            for index in listed
            for near in nearest[index]
            for said in (f"{question} {options[index]}", f"This text is about {options[index]}.")
        )
        weighed += np.reshape(odds, (len(listed), -1, 2)).mean(axis=2).max(axis=1) / 2
    scores[listed] += weighed - weighed.min() - NOTHING
    return [float(score) for score in scores]
