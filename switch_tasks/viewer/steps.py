"""A step as the page shows it: each request's view beside its answers, and what the step did to the state."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

from ..authoring.viewed_case import ViewedCase
from ..questions.answers import Answer, BoolAnswer, ChoiceAnswer, ScoreAnswer
from ..questions.kinds import BoolQuestion, ChoiceQuestion, Question
from ..runs.edits import Edit, edited
from ..runs.journal import Exchange
from ..runs.trace import StepRecord
from .trees import tree


def timeline(case: ViewedCase) -> list[dict[str, Any]]:
    """Each step's name and least confidence. A step that was asked but never ended comes last, with neither."""
    steps: list[dict[str, Any]] = [
        {"name": step.name, "confidence": round(min((a.confidence for a in step.answers.values()), default=1), 3)}
        for step in case.steps
    ]
    if not (case.result and case.result.ended == "done") and len(steps) + 1 in case.exchanges:
        steps.append({"name": "not finished", "confidence": None})
    return steps


def shown_step(case: ViewedCase, number: int) -> dict[str, Any]:
    exchanges = case.exchanges.get(number, [])
    if number > len(case.steps):
        return {"requests": [_request(each) for each in exchanges], "settled": [], "cuts": [], "changes": None}
    step = case.steps[number - 1]
    order = {id: place for place, id in enumerate(step.questions)}
    # Requests are logged as replies arrive. Put errors first, then the rounds of a pick, then the domain's order.
    exchanges = sorted(exchanges, key=lambda e: (e.reply is not None, order.get(next(iter(e.questions), ""), -1)))
    sent = {id: question for exchange in exchanges if exchange.reply for id, question in exchange.questions.items()}
    view_cuts = {cut for exchange in exchanges for cut in exchange.cuts}
    return {
        "requests": [_request(exchange) for exchange in exchanges if exchange.error or exchange.key in step.requests],
        "settled": [_question(id, q, step.answers[id]) for id, q in step.questions.items() if sent.get(id) != q],
        "cuts": [cut for cut in step.cuts if cut not in view_cuts],
        "changes": list(_changes(case.state(number - 1), step)),
    }


def decision(answer: Answer | None) -> str | int | None:
    """What an answer comes to: a key, yes or no, or the likeliest level."""
    match answer:
        case BoolAnswer(p):
            return "yes" if p >= 0.5 else "no"
        case ChoiceAnswer(choice):
            return choice
        case ScoreAnswer(probabilities):
            return probabilities.index(max(probabilities))
    return None


def _request(exchange: Exchange) -> dict[str, Any]:
    answers = exchange.reply.answers if exchange.reply else {}
    return {
        "view": tree(exchange.state, exchange.images),
        "questions": [_question(id, q, answers.get(id)) for id, q in exchange.questions.items()],
        "cuts": exchange.cuts,
        "error": exchange.error,
        "cached": exchange.cached,
        "tokens": exchange.usage.input_tokens,
        "seconds": round(exchange.seconds, 3),
    }


def _question(id: str, question: Question, answer: Answer | None) -> dict[str, Any]:
    texts: dict[Any, str | None]
    if isinstance(question, BoolQuestion):
        texts = {"yes": question.if_true, "no": question.if_false}
    else:
        texts = question.options if isinstance(question, ChoiceQuestion) else dict(enumerate(question.levels))
    probabilities, chosen = _probabilities(answer), decision(answer)
    return {
        "id": id,
        "type": question.type,
        "instructions": question.instructions,
        "by": answer and answer.by,
        "stated": answer and answer.stated,
        "options": [
            {"key": str(key), "text": text, "p": probabilities.get(key), "chosen": key == chosen}
            for key, text in texts.items()
        ],
    }


def _probabilities(answer: Answer | None) -> dict[Any, float]:
    match answer:
        case BoolAnswer(p):
            return {"yes": p, "no": 1 - p}
        case ChoiceAnswer(_, probabilities):
            return probabilities
        case ScoreAnswer(levels):
            return dict(enumerate(levels))
    return {}


def _changes(state: dict[str, Any], step: StepRecord) -> Iterator[dict[str, Any]]:
    for edit in step.edits:
        change = {side: tree(value) for side, value in _sides(state, edit).items()}
        yield {"path": ".".join(map(str, edit.path)) or "state", **change}
        state = edited(state, [edit])


def _sides(state: dict[str, Any], edit: Edit) -> dict[str, Any]:
    try:
        old: Any = reduce(getitem, edit.path, state)  # type: ignore[arg-type]
    except KeyError:
        return {"added": edit.value}
    if edit.action == "keep":
        return {"removed": old[: edit.value[0]] + old[edit.value[1] :]}
    if edit.action == "set" and old not in (None, [], {}, ""):
        return {"removed": old, "added": edit.value}
    return {"removed": old} if edit.action == "remove" else {"added": edit.value}
