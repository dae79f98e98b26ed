"""1,000 short answers by 10 criteria at a stand-in for a chat endpoint, beside Inspect AI's grader and autorubric."""

import json
import random
import resource
import sys
from collections.abc import Iterator

import httpx

from .measuring import PEERS, PEERS_PYTHON, PROGRAM, ROOT, Row, background, free_port, fresh, timed

ANSWERS, AT_ONCE = 1000, 64
TOPICS = [
    "opening hours", "refund policy", "delivery time", "warranty", "contact address",
    "order number", "cause of the delay", "next step", "price", "return label",
]  # fmt: skip


def rows() -> Iterator[Row]:
    port, dataset = free_port(), fresh() / "rows.jsonl"
    url = f"http://127.0.0.1:{port}"
    dataset.write_text("\n".join(json.dumps(_row(number)) for number in range(ANSWERS)))
    ours = [*PROGRAM, "run", dataset, "--inline", "--model", "chat/model", "--base-url", url, "--concurrency", AT_ONCE]
    sides = {
        "Questions share a request, as at hosted providers": [*ours, "--out", "run", "--limit", "prompt_cache=false"],
        "One question a request, as at your own server": [*ours, "--out", "run"],
        "Inspect AI, `model_graded_qa`": [PEERS_PYTHON, PEERS / "chat_inspect.py", url, dataset, AT_ONCE],
        "autorubric": [PEERS_PYTHON, PEERS / "chat_autorubric.py", url, dataset, AT_ONCE],
    }
    patient = httpx.Client(transport=httpx.HTTPTransport(retries=8))
    with background([sys.executable, ROOT / "benchmarks" / "chat_stand_in.py", port]), patient:
        patient.get(f"{url}/used")
        for side, command in sides.items():
            before = _children_cpu()
            seconds = timed(command, {"SWITCH_TASKS_CACHE": str(fresh())}).seconds
            used = patient.get(f"{url}/used").json()
            yield {
                "": side,
                "Requests": f"{used['requests']:,}",
                "Input tokens": f"{used['tokens']:,}",
                "Whole command, s": round(seconds, 1),
                "Its CPU, s": round(_children_cpu() - before, 1),
            }


def _row(number: int) -> dict[str, object]:
    chance = random.Random(number)
    told = [f"You will find the {topic} on page {chance.randint(1, 99)} of our letter." for topic in TOPICS]
    return {
        "id": str(number),
        "task": f"Reply to the customer who asks why order {number} has not arrived.",
        "answer": " ".join(["Thank you for writing to us.", *chance.sample(told, 5)]),
        "rubric": [{"criterion": f"Tells the customer the {topic}"} for topic in TOPICS],
    }


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
