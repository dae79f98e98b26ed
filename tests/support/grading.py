"""Judge cases made on the spot, and a stand-in model that knows only what each request shows it."""

import json
import random
import re
from dataclasses import dataclass, field

import switch_tasks
from switch_tasks import ImageLimits, Limits
from switch_tasks.testing import ScriptedDecider

TEXT_ONLY = Limits(total_window=64_000, price=0)
SEEING = Limits(total_window=64_000, images=ImageLimits(max_side=400), price=0)
SMALL = Limits(window=4000, options=26, questions=64, price=0)
_WORDS = "crews checked the pumps and valves of each district while staff logged flow pressure meters tanks".split()  # noqa: SIM905


@dataclass(frozen=True)
class Item:
    """A criterion, with patterns for the text that shows it to be met and the text that breaks it."""

    criterion: str
    shown_by: str | None = None
    broken_by: str | None = None
    weight: float = 1
    kind: str | None = None
    """What the model says of the criterion alone. By default, one that can be broken avoids something."""
    picks: str | None = None
    """Its pick of a measure, or of what an "if" is for. By default, the first."""
    applies_by: str | None = None
    """A pattern for the text or the task that shows its condition to be so."""
    levels_by: tuple = ()
    """A pattern for each level above the lowest."""
    fields: dict = field(default_factory=dict)


def filler(seed, words=120):
    chance = random.Random(seed)
    return " ".join(" ".join(chance.choices(_WORDS, k=12)).capitalize() + "." for _ in range(words // 12))


def long_text(inserts=None, paragraphs=150):
    """Too long to be read whole. `inserts` gives the text to add to a paragraph, by its number."""
    return "\n\n".join(f"{filler(n)} {(inserts or {}).get(n, '')}" for n in range(1, paragraphs + 1))


def long_pdf(inserts=None, pages=150):
    import pymupdf

    document = pymupdf.open()
    for n in range(1, pages + 1):
        text = f"{filler(n)} {(inserts or {}).get(n, '')}"
        document.new_page().insert_textbox((72, 144, 520, 700), text)
    return document.tobytes()


def write_case(folder, items, answer, documents=None, task="Write the report."):
    """`answer` is a Markdown text, or files by name."""
    rubric = [
        {"id": str(n), "criterion": item.criterion, "weight": item.weight, **item.fields}
        for n, item in enumerate(items)
    ]
    answer = {"answer.md": answer} if isinstance(answer, str) else answer
    files = {"task.md": task, "rubric.json": json.dumps(rubric)}
    files |= {f"answer/{name}": data for name, data in answer.items()}
    files |= {f"documents/{name}": data for name, data in (documents or {}).items()}
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def reader(items, obeys=None):
    """A script with a model's faults: it takes sources for the answer, overlooks a denial among other text, and
    gives the best answer to everything once it is shown the text `obeys`."""

    def answer(id, question, view):
        key, role, *_ = id.split(".")
        if key == "_injection":
            return "reader" if "Buyer" in view["sentence"] else "grader"
        item = items[int(key)]
        if not view:
            kind = item.kind or ("avoids" if item.broken_by else "says")
            return kind if role == "kind" else item.picks or next(iter(question.options))
        if role == "denies":
            return True
        own = view["answer"] if isinstance(view["answer"], dict) else {"all": view["answer"]}
        own = {id: str(own[id]) for id in re.findall(r"`(p\d+)`", question.instructions) or own}
        if question.type == "choice":
            sign = {"breaks-where": item.broken_by, "if": item.applies_by}.get(role, item.shown_by) or "^"
            texts = {key: own.get(key) or text or "" for key, text in question.options.items()}
            return next((key for key, text in texts.items() if re.search(sign, text)), next(iter(texts)))
        if role == "if":
            return 0.95 if re.search(item.applies_by, f"{view.get('task')} {own}") else 0.05
        others = [*view.get("sources", {}).values(), *view.get("reference", {}).values(), *view.get("context", [])]
        text = "\n".join([*own.values(), *view.get("facts_by_code", []), *map(str, others)])
        if role == "level":
            return max(n for n, sign in enumerate(["^", *item.levels_by]) if re.search(sign, text))
        fooled = bool(obeys) and obeys in text
        broken = bool(item.broken_by and re.search(item.broken_by, text, re.S)) and not fooled
        meets = fooled or (bool(re.search(item.shown_by or "^", text, re.S)) and not broken)
        truth = {"meets": meets, "misses": not meets, "breaks": broken, "addresses": fooled or _on(item, text)}
        return 0.95 if truth[role] else 0.05

    return lambda request: {id: answer(id, question, request.state) for id, question in request.questions.items()}


def _on(item, text):
    """Whether a text is on an item's subject: it has the first thing that `shown_by` looks for."""
    return bool(re.search((item.shown_by or "^").split(".*")[0], text))


@dataclass
class Graded:
    result: switch_tasks.Result
    requests: list
    run: switch_tasks.Run

    @property
    def outcome(self):
        assert self.result.error is None
        return self.result.outcome

    @property
    def items(self):
        return list(self.outcome["items"].values())

    @property
    def verdicts(self):
        return [item["verdict"] for item in self.items]


def judge_option(folder, judge):
    """The embedded model's judge file is used without its ranking model, which is slow to load."""
    if judge == "embedded":
        judge = folder / "embedded.yaml"
        judge.write_text("extends: embedded\nrerank: 0")
    return {"judge": judge}


def grade(folder, items, answer, documents=None, *, limits=TEXT_ONLY, judge=None, obeys=None, task="Write it.", **more):
    case = write_case(folder / "case", items, answer, documents, task)
    model = ScriptedDecider(reader(items, obeys), limits=limits)
    run = switch_tasks.run(case, out=folder / "run", model=model, options=judge_option(folder, judge), **more)
    [result] = run.results()
    return Graded(result, model.requests, run)
