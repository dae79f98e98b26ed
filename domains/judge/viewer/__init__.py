"""The judge in the viewer: the rubric beside the document, with each verdict's evidence marked on its page."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from switch_tasks import CaseRecord, InputError, Outcome, Result, Reviewable, ViewedCase, ViewerPart

from ..labels import case_labels
from .shelf import Shelf

LABELS = {"met": {"met": True}, "unmet": {"met": False}}


class JudgePart(ViewerPart):
    assets = tuple(
        Path(__file__).with_name(name) for name in ("page.js", "reader.js", "rubric.js", "rubric.css", "reader.css")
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
        shelf = Shelf(case)
        return {
            "items": shelf.items,
            "files": shelf.names,
            "labelsFault": shelf.labels_fault,
            "unreadable": case.outcome["unreadable"],
            "planted": case.outcome["planted"],
        }

    def attachment(self, case: ViewedCase, name: str) -> Any:
        if case.outcome is not None:
            with suppress(ValueError):
                kind, *numbers = name.split("-")
                match kind, list(map(int, numbers)):
                    case "file", [file]:
                        return Shelf(case).outline(file)
                    case "text", [file, page]:
                        return Shelf(case).text(file, page)
                    case "image", [file, page]:
                        return Shelf(case).image(file, page)
        return super().attachment(case, name)

    def attachments(self, case: ViewedCase) -> Iterator[str]:
        """Every page's text, but images only of the pages that a verdict or a label points to."""
        shelf = Shelf(case) if case.outcome else None
        for file in range(len(shelf.names)) if shelf else ():
            yield f"file-{file}"
            with suppress(InputError):
                outline = self.attachment(case, f"file-{file}")
                yield from (f"text-{file}-{page}" for page in range(1, outline["pages"] + 1))
                yield from (f"image-{file}-{page}" for page in outline["cited"] if outline["hasImages"])

    def reviewable(self, outcome: Outcome) -> list[Reviewable]:
        return [
            Reviewable(id, item["criterion"], LABELS, item["verdict"], abs(2 * item["p"] - 1))
            if item["verdict"] in LABELS
            else Reviewable(id, item["criterion"], LABELS, None, 0)
            for id, item in outcome["items"].items()
        ]
