"""Simulated years of nights, with planted regressions, gaps and noise, put to the nightly alarm's own logic."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from switch_tasks.analysis.history import History, alerts
from switch_tasks.analysis.regressions import TaskScore

NIGHTS, CRITERIA = 365, 10
THRESHOLD = MAX_LOST = 0.02
FALL, DRIFT = 0.05, 0.002
EPISODE = 45
"""Every so many nights something is planted, and later mended."""
NOISES = {"Same answers": (0.05, 0), "New answers": (1, 0), "New answers, shared shift": (1, 0.005)}


@dataclass(frozen=True)
class Suite:
    tasks: int
    redrawn: float
    """The share of verdicts that are drawn anew each night: all if answers are, a few if only the judge varies."""
    shared: float = 0.0
    """The standard deviation of a shift that all of a night's tasks share."""


def planted(night: int) -> float:
    """How far the true score is below its usual level. Every fourth episode is a slow drift, the others a step."""
    episode, day = divmod(night, EPISODE)
    if episode % 4 == 3:
        return DRIFT * max(day - 4, 0) if day < 40 else 0
    return FALL if 25 <= day < 35 else 0


def year(suite: Suite, seed: int) -> Counter[str]:
    chance, history, counts = random.Random(seed), History(), Counter[str]()
    skills = [chance.uniform(0.45, 0.9) for _ in range(suite.tasks)]
    # Evenly spread, so that lowering every task's skill by 5 points lowers the score by 5 points.
    draws = [[(n + chance.random()) / CRITERIA for n in range(CRITERIA)] for _ in skills]
    folder, waited, is_told = "cases", 0, False
    for night in range(NIGHTS):
        fall, shift, luck = planted(night), chance.gauss(0, suite.shared), chance.random()
        is_cancelled, is_halved = luck < 0.03, 0.03 <= luck < 0.06
        finishing = chance.random() if is_cancelled else 0.5 if is_halved else 0.997
        folder = f"moved{night}__cases" if chance.random() < 0.01 else folder
        tonight = {}
        for task, skill in enumerate(skills):
            verdicts = (chance.random() if chance.random() < suite.redrawn else draw for draw in draws[task])
            value = sum(draw < skill - fall + shift for draw in verdicts) / CRITERIA
            tonight[f"{folder}__{task}"] = TaskScore(value) if chance.random() < finishing else TaskScore(None, False)
        scores = {"all": tonight}
        history.follow(scores)
        if is_cancelled:
            history.add_unchecked(str(night), scores)
            continue
        (checks,) = history.check(scores, THRESHOLD, MAX_LOST)
        history.add_checked(str(night), scores, [checks])
        is_alert = bool(alerts([checks.last, checks.baseline]))
        if not fall:
            waited, is_told = 0, False
            counts["quiet"] += 1
            counts["false alarms"] += is_alert
            counts["past the threshold"] += checks.last.paired.change.value < -THRESHOLD
            continue
        kind = "drifts" if night // EPISODE % 4 == 3 else "falls"
        counts[kind] += not waited
        waited += 1
        if is_alert and not is_told:
            is_told = True
            counts[f"{kind} caught"] += 1
            counts[f"{kind} caught at once"] += waited == 1
            counts[f"{kind}, tenths of a point"] += round(1000 * fall)
    return counts


def rows(seeds: range = range(2000, 2010)) -> Iterator[dict[str, object]]:
    """A year for each seed. The alarm was designed on seeds below 2000."""
    for noise, (redrawn, shared) in NOISES.items():
        for tasks in 24, 100, 200, 500:
            counts = sum((year(Suite(tasks, redrawn, shared), seed) for seed in seeds), Counter[str]())
            depth = counts["drifts, tenths of a point"] / max(counts["drifts caught"], 1) / 10
            yield {
                "Noise": noise,
                "Tasks": tasks,
                "Falls caught at once": f"{counts['falls caught at once']} of {counts['falls']}",
                "Within 10 nights": counts["falls caught"],
                "Drifts caught": f"{counts['drifts caught']} of {counts['drifts']}, at {depth:.1f} points",
                "False alarms": f"{counts['false alarms'] / counts['quiet']:.1%}",
                "By the threshold alone": f"{counts['past the threshold'] / counts['quiet']:.1%}",
            }
