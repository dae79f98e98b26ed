"""The examples of runs as System One JSON Lines, for tuning a model elsewhere."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic_core import to_json

from ..authoring.examples import Example
from ..deciders.base import Reply, Request
from ..deciders.service.systemone import SystemOne
from ..serving.wire import write_reply
from .examples import Lesson


def lines(lessons: Iterable[Lesson]) -> Iterator[bytes]:
    """One for each view: a request's `state` and `questions`, the `answers` to learn, and where they came from."""
    for lesson in lessons:
        for examples in _by_view(lesson.examples):
            yield to_json(_line(lesson, examples), inf_nan_mode="null") + b"\n"


def _by_view(examples: list[Example]) -> Iterator[dict[str, Example]]:
    views: dict[bytes, dict[str, Example]] = {}
    for example in examples:
        view = to_json([example.step, example.state])
        if example.id in views.get(view, ()):
            yield views.pop(view)
        views.setdefault(view, {})[example.id] = example
    yield from views.values()


def _line(lesson: Lesson, examples: dict[str, Example]) -> dict[str, Any]:
    first, teacher = next(iter(examples.values())), lesson.run.info.model.id
    request = Request(first.state, {id: example.question for id, example in examples.items()}, first.images)
    reply = Reply({id: example.answer for id, example in examples.items()}, teacher)
    return SystemOne().body(teacher, request, "assets") | {
        "answers": write_reply(request, reply)["answers"],
        "labelled": [id for id, example in examples.items() if example.label],
        "run": lesson.run.name,
        "case": lesson.case,
        "step": first.step,
    }
