"""Fits the embedded model's two linear probes, and prints how they do on examples that they were not fitted to.

python -m benchmarks.probes

It takes 20 to 40 minutes of CPU. Raise ADAPTER_VERSION afterwards. A model wrote and labelled the examples, and none
comes from a set that the judge is measured on:

- verdicts.jsonl has tasks with two answers each. A criterion is `[text, kind, first meets it, second meets it]`.
  Nearly all are met by just one answer, so that a criterion's wording gives nothing away.
- kinds.tsv has further criteria, each with its kind.
"""

import asyncio
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from switch_tasks.deciders.embedded import kinds, opinions
from switch_tasks.deciders.embedded.premises import State

HERE = Path(__file__).parent
PROBES = Path(kinds.__file__).with_name("probes")
TASKS = [json.loads(line) for line in (HERE / "verdicts.jsonl").read_text(encoding="utf-8").splitlines()]
KIND_OF = {"ban": "avoids", "quality": "throughout", "reference": "reference"}
FOLDS = 4
RIDGE, DECAY = 1.0, 3e-5
LOG_ODDS = 8
"""What a difference of 1 in the label stands for."""


def graded() -> Iterator[tuple[opinions.Message, int, int]]:
    """Each message, with its label and the number of its task."""
    for number, task in enumerate(TASKS):
        for side, answer in enumerate(task["answers"]):
            state = State({"task": task["task"], "reference": task.get("reference"), "answer": answer})
            for criterion, _, *labels in task["rubric"]:
                asked = state.asked(f"From `answer`: {criterion}")
                yield opinions.message(state, asked, asked.paragraphs, criterion), labels[side], number


def ridge(x: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Weights, then a constant. There are more features than examples, so it is solved for the examples."""
    mean, spread = x.mean(axis=0), x.std(axis=0) * x.shape[1] ** 0.5
    x = (x - mean) / spread
    weights = np.linalg.solve(x @ x.T + RIDGE * np.eye(len(x)), labels - labels.mean()) @ x / spread
    return LOG_ODDS * np.append(weights, labels.mean() - 0.5 - mean @ weights)


def softmax_regression(x: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """By gradient descent with momentum."""
    wanted = np.eye(len(kinds.KINDS), dtype=x.dtype)[labels]
    weights, speed = np.zeros((2, x.shape[1], wanted.shape[1]), x.dtype)
    for _ in range(500):
        odds = np.exp(x @ (weights + 0.95 * speed))
        speed = 0.95 * speed - 2 * (x.T @ (odds / odds.sum(axis=1, keepdims=True) - wanted) / len(x) + DECAY * weights)
        weights = weights + speed
    return weights


def fit(name: str, x: np.ndarray, labels: np.ndarray, groups: np.ndarray, solve: Callable, guess: Callable) -> None:
    folds = [groups % FOLDS == fold for fold in range(FOLDS)]
    right = sum((guess(x[fold], solve(x[~fold], labels[~fold])) == labels[fold]).sum() for fold in folds)
    print(f"{name}: {right:,} of {len(x):,} right in cross-validation")
    np.save(PROBES / f"{name}.npy", solve(x, labels).astype(np.float32))


async def fit_kinds() -> None:
    examples = [line.split("\t") for line in (HERE / "kinds.tsv").read_text(encoding="utf-8").splitlines()]
    examples += [[KIND_OF.get(kind, "says"), text] for task in TASKS for text, kind, *_ in task["rubric"]]
    x = np.array(await asyncio.gather(*(kinds.features(text) for _, text in examples)))
    labels = np.array([kinds.KINDS.index(kind) for kind, _ in examples])
    fit("kinds", x, labels, np.arange(len(x)), softmax_regression, lambda x, weights: (x @ weights).argmax(axis=1))


def fit_verdicts() -> None:
    messages, labels, tasks = zip(*graded(), strict=True)
    x = np.reshape(opinions.state_reader()(messages), (len(messages), -1))
    fit("verdicts", x, np.array(labels), np.array(tasks), ridge, lambda x, weights: x @ weights[:-1] + weights[-1] > 0)


asyncio.run(fit_kinds())
fit_verdicts()
