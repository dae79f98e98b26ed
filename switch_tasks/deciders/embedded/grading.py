"""How far a text bears a statement out, as log-odds.

A small entailment model reads every paragraph, and a large one reads the best of them again.
Entailment is stricter than people are about detail, and laxer about the subject. So a paragraph
gains by matching the statement better than the others do, and by having its rarer words, unless
it says the opposite. The weights were fitted on the sets of docs/benchmarks.md.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

from .models import Scorer
from .premises import State
from .statements import statements_in

REREAD = 2
"""How many paragraphs the large model reads."""
CLEAR = 6.0
"""Beyond these log-odds the small model's word is enough."""
LARGE_SHARE = 2 / 3
MATCH_WEIGHT, BEST_MATCH = 0.5, 9.0
COVERAGE_WEIGHT, USUAL_COVERAGE = 4.0, 0.44
DETAILED = 20
"""A statement of fewer words has less detail to forgive."""
JOINED = 3
"""A long statement may rest on several lines, so the best matches are also read as one."""
LONG = 14
TEMPERATURE = 2.5
"""The models are surer than they are right."""
NOTHING = -20.0
WHOLE_WORDS, EXCERPT = 900, 5

_ELABORATION = re.compile(r",\s+(?:\w{3,}ing|such as|which|thereby|particularly|especially|specifically)\b")


class Finding(NamedTuple):
    odds: float
    statement: str
    """The one that is least borne out."""
    best: list[str]
    """The paragraphs that come nearest to bearing the statement out, in their own order."""


@dataclass(frozen=True)
class Grader:
    small: Scorer
    large: Scorer | None
    matcher: Scorer

    @property
    def strongest(self) -> Scorer:
        return self.large or self.small

    async def finding(self, state: State, paragraphs: Sequence[str], text: str) -> Finding:
        """Whether the paragraphs bear out everything that `text` says or asks."""
        if not paragraphs:
            return Finding(NOTHING, text, [])
        return min([await self._requirement(state, paragraphs, wordings) for wordings in statements_in(text)])

    async def denies(self, paragraphs: Sequence[str], statement: str) -> bool:
        denial = f"It is not true that {statement}"
        return any(odds > 0 for odds in await self.strongest((text, denial) for text in paragraphs))

    async def excerpt(self, paragraphs: Sequence[str], text: str) -> list[str]:
        """All of the paragraphs if an instruction model can read them in good time, or else the best matches."""
        if sum(len(each.split()) for each in paragraphs) <= WHOLE_WORDS:
            return list(paragraphs)
        return await self.best(paragraphs, text, EXCERPT)

    async def screen(self, paragraphs: Sequence[str], wordings: Sequence[str]) -> list[float]:
        """A quick figure for each paragraph."""
        return await self._screened(paragraphs, wordings, await self._usual_match(paragraphs, wordings))

    async def _screened(self, paragraphs: Sequence[str], wordings: Sequence[str], usual: float) -> list[float]:
        entailed = await _mean(self.small, paragraphs, wordings)
        bonuses = await self._bonuses(paragraphs, wordings, usual)
        return [odds + bonus for odds, bonus in zip(entailed, bonuses, strict=True)]

    async def _requirement(self, state: State, paragraphs: Sequence[str], wordings: list[str]) -> Finding:
        usual = await self._usual_match(paragraphs, wordings)
        screened = await self._screened(paragraphs, wordings, usual)
        best = sorted(zip(screened, paragraphs, strict=True), reverse=True)[:REREAD]
        readings = [(text, wordings) for odds, text in best if odds > -CLEAR]
        if best[0][0] < CLEAR and len(wordings[0].split()) >= LONG:
            gist = _ELABORATION.split(wordings[0])[0].rstrip(".") + "."
            readings.append((await self._joined(paragraphs, wordings[0]), list(dict.fromkeys([*wordings, gist]))))
        odds = best[0][0] if not readings else NOTHING
        for text, said in readings:
            odds = max(odds, await self._reread(state, text, said, usual))
            if odds > CLEAR / 2:
                break
        chosen = {text for _, text in best}
        return Finding(odds / TEMPERATURE, wordings[0], [text for text in dict.fromkeys(paragraphs) if text in chosen])

    async def _reread(self, state: State, text: str, wordings: list[str], usual: float) -> float:
        [odds], [bonus] = await _mean(self.small, [text], wordings), await self._bonuses([text], wordings, usual)
        if self.large and odds + bonus > -CLEAR:
            odds += LARGE_SHARE * (max(await self.large((text, said) for said in wordings)) - odds)
        bonus += COVERAGE_WEIGHT * (fmean(state.coverage(said, text) for said in wordings) - USUAL_COVERAGE)
        return odds if odds < 0 <= odds + bonus and await self.denies([text], wordings[0]) else odds + bonus

    async def _usual_match(self, paragraphs: Sequence[str], wordings: Sequence[str]) -> float:
        """Where every paragraph shares the statement's words, sharing them shows nothing."""
        return median(await _mean(self.matcher, paragraphs, wordings, flipped=True)) if len(paragraphs) > 1 else 0

    async def _bonuses(self, paragraphs: Sequence[str], wordings: Sequence[str], usual: float) -> list[float]:
        matches = await _mean(self.matcher, paragraphs, wordings, flipped=True)
        weight = MATCH_WEIGHT * min(1, max(len(said.split()) for said in wordings) / DETAILED)
        return [weight * min(max(match - usual, 0), BEST_MATCH) for match in matches]

    async def _joined(self, paragraphs: Sequence[str], statement: str) -> str:
        lines = list(
            dict.fromkeys(line for text in await self.best(paragraphs, statement) for line in text.split("\n"))
        )
        return "\n".join(await self.best(lines, statement))

    async def best(self, texts: Sequence[str], statement: str, count: int = JOINED) -> list[str]:
        """The best matches, in their own order."""
        matches = await self.matcher((statement, text) for text in texts)
        return [texts[index] for index in sorted(sorted(range(len(texts)), key=lambda i: -matches[i])[:count])]


async def _mean(score: Scorer, texts: Sequence[str], wordings: Sequence[str], *, flipped: bool = False) -> list[float]:
    """For each text, its mean score over the wordings."""
    scores = await score((said, text) if flipped else (text, said) for text in texts for said in wordings)
    return [fmean(scores[start : start + len(wordings)]) for start in range(0, len(scores), len(wordings))]
