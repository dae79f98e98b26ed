"""One question of each kind, for testing clients and servers."""

import io

import PIL.Image

from switch_tasks import (
    BoolAnswer,
    BoolQuestion,
    ChoiceAnswer,
    ChoiceQuestion,
    Image,
    Request,
    ScoreAnswer,
    ScoreQuestion,
)

STATE = {"ticket": "Disk full on db-2"}
QUESTIONS = {
    "page": BoolQuestion("Must someone be paged?", "Now", "It can wait"),
    "team": ChoiceQuestion("Who owns it?", {"infra": "Servers", "app": None}),
    "sev": ScoreQuestion("How bad?", ["minor", "degraded", "outage"]),
}
REQUEST = Request(STATE, QUESTIONS)
ANSWERS = {
    "page": BoolAnswer(0.8),
    "team": ChoiceAnswer("infra", {"infra": 0.95, "app": 0.05}),
    "sev": ScoreAnswer([0.0, 0.8, 0.2]),
}
WIRE_QUESTIONS = {
    "page": {
        "type": "noul",
        "instructions": "Must someone be paged?",
        "criteria": {"true": "Now", "false": "It can wait"},
    },
    "team": {"type": "choice", "instructions": "Who owns it?", "criteria": {"infra": "Servers", "app": None}},
    "sev": {"type": "score", "instructions": "How bad?", "criteria": ["minor", "degraded", "outage"]},
}
WIRE_BODY = {"model": "jev-latest", "state": STATE, "questions": WIRE_QUESTIONS}
WIRE_REPLY = {
    "model": "jev-1.14.0",
    "usage": {"input_tokens": 350, "output_tokens": 60},
    "answers": {
        "page": {"type": "noul", "noul": 0.8},
        "team": {"type": "choice", "choice": "infra", "confidence": 0.9, "probabilities": {"infra": 0.95, "app": 0.05}},
        "sev": {"type": "score", "score": 1.2, "probabilities": {"0": 0, "1": 0.8, "2": 0.2}, "novelty": 1},
    },
}


def picture(width=300, height=300):
    data = io.BytesIO()
    PIL.Image.new("RGB", (width, height), "teal").save(data, "png")
    return Image(data.getvalue())


def showing(*images):
    return Request([image.placeholder for image in images], QUESTIONS, {image.placeholder: image for image in images})


async def ask(decider, request=REQUEST):
    await decider.open()
    try:
        return await decider.decide(request)
    finally:
        await decider.close()
