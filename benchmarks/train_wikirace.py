"""Teach a student from shortest paths, and race it on the 100 Wikispeedia pairs."""

import random
import time
from collections.abc import Iterator

from switch_domains.wikirace.graph import load_graph
from switch_tasks import run
from switch_tasks.training.train import train

from .measuring import Row, fresh
from .wikirace import GRAPH, pairs_in, raced, races

LESSONS = 5000


def lessons() -> list[dict[str, str]]:
    """Random races, none of which ends at a target of the test's pairs or the tuning pairs."""
    links, chance = load_graph(GRAPH).links, random.Random(0)
    tested = {pair["target"] for tuning in (False, True) for pair in pairs_in(tuning=tuning)}
    starts = [title for title, targets in links.items() if targets]
    # Where a random link leads, since people too race to articles that are much linked.
    targets = [target for each in links.values() for target in each if target not in tested]
    return [{"start": chance.choice(starts), "target": chance.choice(targets)} for _ in range(LESSONS)]


def rows() -> Iterator[Row]:
    teacher, model, started = fresh(), fresh(), time.process_time()
    run(races(lessons()), out=teacher, model=f"shortest/{GRAPH}")
    train(teacher, out=model)
    seconds = round(time.process_time() - started)
    yield raced(f"local/{model}") | {"Model": "the student", "CPU seconds to teach and train": seconds}
