"""Yes or no: entailment, and for the default model an instruction model's opinion beside it.

The two err on different items, so their sum beats each. The weights were fitted on the probe's own examples, left
out in turn, and on the tuning half of the sets in docs/benchmarks.md.
"""

from dataclasses import dataclass

from ...questions.kinds import BoolQuestion
from ...toolkit.sentences import sentences
from . import opinions
from .grading import Grader
from .models import similarities
from .negations import opposite
from .premises import Asked, State
from .statements import reported, statement

ENTAILMENT_WEIGHT, OPINION_WEIGHT, FLATTERY = 0.7, 0.55, 0.2
UNENTAILED = -1.6
"""The most that a lack of entailment counts against an opinion: much is done or implied without being said."""
SETTLED = (-3.5, 2.0)
"""Outside these log-odds of entailment the instruction model seldom changes the verdict, and is not asked."""
LENIENCY = 0.8
"""People pass more than strictly follows. That is for a text read whole, not for passages picked for their words."""
MANNER = "The response is clear, helpful, polite and well written."
MANNER_FROM, MANNER_TO = 0.15, 0.3
"""A statement this near to MANNER is about how a text is written. No text entails that of itself."""
SPECIFIC = "This is about a specific fact or topic."
UNSHOWN = -0.3
"""What the lack of entailment counts for, for a manner of writing."""
BREACH = 0.7
"""A passage that merely does not show a manner has not broken it."""
STANDARDS = ("reference", "sources")
"""Beside a field of such a name, a statement is taken to compare the named fields with it."""
ONE_SENTENCE = 0.6
"""The most that one sentence can show about that."""


@dataclass(frozen=True)
class Verifier:
    grader: Grader
    instructed: bool

    async def log_odds(self, state: State, question: BoolQuestion) -> float:
        """A description of yes or no that is a whole statement counts as much as the question does.

        After a lead-in such as "Check this claim:", the descriptions speak of the claim and not of the state.
        """
        asked = state.asked(question.instructions)
        if asked.lead_in.startswith("Against "):
            return await self._broken(state, asked)
        odds = [await self._true(state, asked, asked.text)]
        for description, sign in (question.if_true, 1), (question.if_false, -1):
            if description and not asked.lead_in and len(description.split()) > 2:
                odds.append(sign * await self._true(state, asked, description))
        return sum(odds) / len(odds)

    async def _true(self, state: State, asked: Asked, text: str) -> float:
        if banned := opposite(text):
            return -await self._present(state, asked, banned)
        standard = [each for name in STANDARDS if name not in asked.names for each in state.field(name)]
        if standard and asked.names and asked.paragraphs:
            return await self._agrees(state, asked, standard)
        return await self._borne_out(state, asked, asked.paragraphs, text)

    async def _agrees(self, state: State, asked: Asked, standard: list[str]) -> float:
        """No text entails that it agrees with another. So the other is asked about its most relevant sentence."""
        said = [each for text in asked.paragraphs for each in sentences(text)]
        [claim] = await self.grader.best(said, asked.text, 1)
        found = await self.grader.finding(state, standard, claim)
        odds = min(max(found.odds, -ONE_SENTENCE), ONE_SENTENCE)
        if self.instructed:
            evidence = await self.grader.excerpt(asked.paragraphs, asked.text)
            odds += await _opinion(state, asked, evidence, asked.text)
        return odds

    async def _broken(self, state: State, asked: Asked) -> float:
        if banned := opposite(asked.text):
            return await self._present(state, asked, banned)
        # What contradicts a statement is on its subject, so the best matches will do.
        nearest = await self.grader.excerpt(asked.paragraphs, asked.text)
        if self.instructed and await self._manner(asked.text):
            return -await _opinion(state, asked, nearest, asked.text) - BREACH
        denied = await self.grader.finding(state, nearest, f"It is not true that {statement(asked.text)}")
        return ENTAILMENT_WEIGHT * denied.odds

    async def _present(self, state: State, asked: Asked, banned: str) -> float:
        """Beside "This report names no customer", a model overlooks the customer's name, so that is left out."""
        texts = (" ".join(each for each in sentences(text) if not opposite(each)) for text in asked.paragraphs)
        return await self._borne_out(state, asked, list(filter(None, texts)), banned)

    async def _borne_out(self, state: State, asked: Asked, paragraphs: list[str], text: str) -> float:
        found = await self.grader.finding(state, paragraphs, text)
        if not paragraphs:
            return found.odds
        entailed, manner = ENTAILMENT_WEIGHT * found.odds, await self._manner(text)
        searching = asked.lead_in.startswith("In ")
        fact, style = entailed + (0 if searching else LENIENCY), max(entailed, UNSHOWN)
        # Among picked passages, an opinion on a fact adds nothing to entailment.
        if self.instructed and found.odds < SETTLED[1] and (manner or (not searching and found.odds > SETTLED[0])):
            evidence = found.best if searching else await self.grader.excerpt(paragraphs, text)
            style = await _opinion(state, asked, evidence, text)
            fact = fact if searching else max(entailed, UNENTAILED) + LENIENCY + style
        odds = fact + manner * (style - fact)
        # What says the opposite has all the right words, and fools the lenient.
        return entailed if entailed < 0 <= odds and await self.grader.denies(found.best, found.statement) else odds

    async def _manner(self, text: str) -> float:
        """From 0 for a fact to 1 for a manner of writing."""
        [nearness] = await similarities(MANNER, [statement(text)])
        if nearness <= MANNER_FROM or reported(text):
            return 0
        [specific] = await self.grader.strongest([(text, SPECIFIC)])
        return 0 if specific > 0 else min((nearness - MANNER_FROM) / (MANNER_TO - MANNER_FROM), 1)


async def _opinion(state: State, asked: Asked, evidence: list[str], criterion: str) -> float:
    return OPINION_WEIGHT * await opinions.holds(state, asked, evidence, criterion) - FLATTERY
