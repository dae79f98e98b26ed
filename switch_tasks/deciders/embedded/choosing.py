"""Scores for a choice's options, or for a score's levels."""

import math
import re
from dataclasses import dataclass
from statistics import fmean

from ...questions.kinds import ChoiceQuestion, ScoreQuestion
from ...toolkit.sentences import sentences
from . import opinions
from .grading import NOTHING, TEMPERATURE, Grader
from .kinds import KINDS, kind_odds
from .models import embedder, similarities
from .negations import opposite
from .premises import State
from .statements import reported, statements_in

SHARPNESS = 20.0
"""Turns cosines into log-odds."""
FEW, MANY = 12, 64
PARAGRAPHS = 3
"""How many paragraphs, the nearest to an option, are read against it."""
UNFIT, NEARNESS, FIRST = -4.0, 4.0, 1.0
"""For a question with no state, in log-odds: the least that entailment counts, a cosine of 1, and being first."""
TOP_LEAN, LEVEL_TEMPERATURE = 2.2, 2.0
"""On a criterion's scale, entailment favours the top level by so many log-odds, and is too sure."""
HEIGHT, SPREAD, FIT = 0.7, 0.2, 0.3
"""How fast meeting the top level lifts an answer up a scale, the variance of that, and what a level's own fit adds."""

_WHICH = re.compile(r"(?:which|what) (\w+ (?:is|are|has|have|\w+s) [^?]+)\?", re.I)


@dataclass(frozen=True)
class Chooser:
    grader: Grader
    instructed: bool

    async def log_odds(self, state: State, question: ChoiceQuestion | ScoreQuestion) -> list[float]:
        if isinstance(question, ScoreQuestion):
            return await self._levels(state, question)
        words, topic = question.instructions, question.instructions.partition(": ")[2]
        if topic and all(fields := [state.field(key) for key in question.options]):
            return await _by_support(self.grader, fields, topic)
        options = [f"{key}: {text}" if text else key for key, text in question.options.items()]
        if topic and tuple(question.options) == KINDS:
            return await kind_odds(topic)
        if not state.paragraphs and len(options) <= FEW:
            return await _by_topic(self.grader, topic or words, [text or key for key, text in question.options.items()])
        if "`" not in words and ((quoting := state.quoted_in(words)) or topic):
            return await _by_likeness(sentences(words) if quoting else [topic], options)
        asked = state.asked(words)
        return await _classified(self.grader, asked.paragraphs, asked.text, options)

    async def _levels(self, state: State, question: ScoreQuestion) -> list[float]:
        """After a lead-in, the question is a criterion, and its levels run from worst to best."""
        asked = state.asked(question.instructions)
        heights = [level / (len(question.levels) - 1) for level in range(len(question.levels))]
        if asked.lead_in and self.instructed:
            evidence = await self.grader.excerpt(asked.paragraphs, asked.text)
            described = (f"{asked.text.rstrip('.')}: {level}" for level in question.levels)
            fits = [await opinions.holds(state, asked, evidence, each) for each in described]
            reached = (1 + math.tanh(HEIGHT * fits[-1] / 2)) / 2
            return [FIT * fit - (height - reached) ** 2 / SPREAD for fit, height in zip(fits, heights, strict=True)]
        odds = await _classified(self.grader, asked.paragraphs, asked.text, question.levels)
        if not asked.lead_in:
            return odds
        return [(each - TOP_LEAN * height) / LEVEL_TEMPERATURE for each, height in zip(odds, heights, strict=True)]


async def _by_topic(grader: Grader, topic: str, descriptions: list[str]) -> list[float]:
    """Which description fits the topic itself. Where none does, the first has the benefit of the doubt."""
    said = [f"{text.rstrip('.')}." for text in descriptions]
    premises = [topic]
    if banned := opposite(topic):
        premises.append(f"The text must never do this, and must leave it out: {banned}")
    elif fact := reported(topic):
        premises.append(f"The text must state a fact: {fact}")
    entailed = [await grader.strongest((text, each) for each in said) for text in premises]
    cosines = await similarities(topic, said)
    odds = [max(*each, UNFIT) + NEARNESS * cosine for cosine, *each in zip(cosines, *entailed, strict=True)]
    return [odds[0] + FIRST, *odds[1:]]


async def _by_likeness(about: list[str], options: list[str]) -> list[float]:
    """Each sentence counts alike, since in one embedding a long one drowns out a short one."""
    by_sentence = [await similarities(sentence, options) for sentence in about]
    return [SHARPNESS * fmean(cosines) for cosines in zip(*by_sentence, strict=True)]


async def _by_support(grader: Grader, fields: list[list[str]], claim: str) -> list[float]:
    """For options that are parts of the state: how far each bears the claim out, or breaks it if it is a ban."""
    paragraphs = [text for field in fields for text in field]
    wordings = statements_in(opposite(claim) or claim)[0]
    odds = dict(zip(paragraphs, await grader.screen(paragraphs, wordings), strict=True))
    return [max(odds[text] for text in field) / TEMPERATURE for field in fields]


async def _classified(grader: Grader, paragraphs: list[str], question: str, options: list[str]) -> list[float]:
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
