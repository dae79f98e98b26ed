"""The judge in the viewer: the rubric beside the document, with each verdict's evidence marked on its page."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from switch_tasks import CaseRecord, InputError, Outcome, Result, Reviewable, ViewedCase, ViewerPart

from ..results.labels import case_labels
from .evidence import Evidence

LABELS = {"met": {"met": True}, "unmet": {"met": False}}


class JudgePart(ViewerPart):
    assets = tuple(
        Path(__file__).with_name(name)
        for name in ("page.js", "strip.js", "reader.js", "rubric.js", "rubric.css", "reader.css")
    )

    def columns(self, record: CaseRecord, result: Result) -> dict[str, int]:
        items = (result.outcome or {})["items"]
        with suppress(InputError):  # The case's own screen says what is wrong with its labels.
            if labels := {id: label.met for id, label in case_labels(record).items() if id in items}:
                opposite = {True: "unmet", False: "met"}
                return {"Disagreements": sum(items[id]["verdict"] == opposite[met] for id, met in labels.items())}
        return {}

    def case(self, case: ViewedCase) -> Any:
        if case.outcome is None:
            return None
        evidence = Evidence(case)
        return {
            "items": evidence.items,
            "files": evidence.names,
            "labelsFault": evidence.labels_fault,
            "unreadable": case.outcome["unreadable"],
            "planted": case.outcome["planted"],
        }

    def attachment(self, case: ViewedCase, name: str) -> Any:
        if case.outcome is not None and re.fullmatch(r"[a-z]+(-[0-9]{1,9})+", name):
            kind, *numbers = name.split("-")
            match kind, list(map(int, numbers)):
                case "file", [file]:
                    return Evidence(case).outline(file)
                case "text", [file]:
                    return Evidence(case).text(file)
                case "image", [file, page]:
                    return Evidence(case).image(file, page)
        return super().attachment(case, name)

    def attachments(self, case: ViewedCase) -> Iterator[str]:
        """Every page's text, but images only of the pages that a verdict's best quote or a label points to."""
        if case.outcome is None:
            return
        evidence = Evidence(case)
        for file in range(len(evidence.names)):
            yield f"file-{file}"
            with suppress(InputError):
                outline = evidence.outline(file)
                yield f"text-{file}"
                yield from (f"image-{file}-{page}" for page in outline["exported"])

    def reviewable(self, outcome: Outcome) -> list[Reviewable]:
        return [
            Reviewable(id, item["criterion"], LABELS, item["verdict"], abs(2 * item["p"] - 1))
            if item["verdict"] in LABELS
            else Reviewable(id, item["criterion"], LABELS, None, 0)
            for id, item in outcome["items"].items()
        ]
