"""The judge in the viewer: the rubric beside the document, with each verdict's evidence marked on its page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from switch_tasks import CaseRecord, InputError, Outcome, Reviewable, ViewedCase, ViewerPart

from ..results.labels import given_labels
from . import items
from .evidence import Evidence, shown_block
from .materials import TASK, graded

SCRIPTS = ("find.js", "page.js", "strip.js", "context.js", "reader.js", "rubric.js")


class JudgePart(ViewerPart):
    assets = tuple(Path(__file__).with_name(name) for name in (*SCRIPTS, "rubric.css", "reader.css"))

    def case(self, case: ViewedCase) -> Any:
        if case.outcome is None:
            return None
        evidence, answerers = Evidence(case), items.answerers(case)
        return {
            "items": [
                items.shown_item(id, item, evidence.labels.get(id), answerers.get(item["key"], []))
                | {"quotes": evidence.quotes[id]}
                for id, item in evidence.items.items()
            ],
            "files": evidence.names,
            "answerFiles": len(evidence.answer),
            "context": list(_context(case)),
            "labelsFault": evidence.labels_fault,
            **{name: case.outcome.get(name, []) for name in ("unreadable", "planted", "left_out", "notes")},
        }

    def attachment(self, case: ViewedCase, name: str) -> Any:
        if case.outcome is not None and re.fullmatch(r"[a-z]+(-[0-9]{1,9})*", name):
            kind, *numbers = name.split("-")
            match kind, list(map(int, numbers)):
                case "file", [file]:
                    return Evidence(case).outline(file)
                case "text", [file]:
                    return Evidence(case).text(file)
                case "image", [file, page]:
                    return Evidence(case).image(file, page)
                case "task", []:
                    return graded(case, case.stale()).task()
                case "reference", []:
                    documents = graded(case, case.stale()).reference()
                    return [shown_block(block, each.name) for each in documents for block in each.blocks]
        return super().attachment(case, name)

    def attachments(self, case: ViewedCase) -> Iterator[str]:
        """Every page's text, but images only of the pages that a verdict's best quote or a label points to."""
        if case.outcome is None:
            return
        yield from _context(case)
        evidence = Evidence(case)
        for file in range(len(evidence.names)):
            yield f"file-{file}"
            with suppress(InputError):
                outline = evidence.outline(file)
                yield f"text-{file}"
                yield from (f"image-{file}-{page}" for page in outline["exported"])

    def reviewable(self, outcome: Outcome) -> list[Reviewable]:
        return [items.reviewable(id, item) for id, item in outcome["items"].items()]

    def labels(self, record: CaseRecord, outcome: Outcome) -> dict[str, str]:
        with suppress(InputError):  # The case's own screen says what is wrong with its labels.
            labels = given_labels(record)
            return {id: items.label_word(item, labels[id]) for id, item in outcome["items"].items() if id in labels}
        return {}


def _context(case: ViewedCase) -> Iterator[str]:
    """The attachments that stand around the answer."""
    materials = graded(case, case.stale())
    return (roles[0] for roles in (TASK, ("reference",)) if materials.has(*roles))
