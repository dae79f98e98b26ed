"""Each labelled item of a run, beside the verdict that it got."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from switch_tasks import InputError, Result, Run
from switch_tasks.toolkit.files import file_hash

from ...rubric import read_rubric
from ..labels import Label, Place, case_folder, case_labels

FIRST_EVIDENCE = 5
_SHARED_WORDS = 8  # so many in a row make two quotes the same place


@dataclass(frozen=True)
class Judged:
    case: str
    source: str
    """The same for each repeat of a case."""
    item: str
    criterion: str
    category: str | None
    label: Label
    verdict: str
    """`met`, `unmet`, `undecided`, or `failed` for a case with no outcome."""
    p: float | None
    page_hit: bool | None
    """Whether the first evidence includes a labelled page. None unless the item is labelled met, with a page."""
    quote_hit: bool | None
    """The same for a labelled quote."""

    @property
    def right(self) -> bool:
        return self.verdict == ("met" if self.label.met else "unmet")


@dataclass
class Labelled:
    items: list[Judged] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    """What keeps a figure from being whole, and the cases or items that it concerns."""


def labelled_verdicts(run: Run) -> Labelled:
    if run.info.domain.name != "judge":
        raise InputError(f"{run.location} is a {run.info.domain.name} run, and only a judge's verdicts have labels.")
    found = Labelled()
    for record in run.cases():
        result, folder, labels = record.result(), case_folder(record), case_labels(record)
        if not (origin := record.origin()):
            found.notes["Not started, so not scored"].append(record.id)
            continue
        if not labels:
            found.notes["No labels" if folder else "Files moved, so no labels"].append(record.id)
            continue
        if folder and result and _rubric_changed(folder, result):
            found.notes["Rubric changed since the run, so its labels may not fit"].append(record.id)
        items = result.outcome["items"] if result and result.outcome else _failed_items(folder, labels)
        for id, label in labels.items():
            if id in items:
                found.items.append(_judged(record.id, origin[0], id, items[id], label))
            else:
                found.notes["Labels that match no rubric item"].append(f"{record.id}/{id}")
        for id in items.keys() - labels.keys():
            found.notes["Items without a label"].append(f"{record.id}/{id}")
    if not found.items:
        why = "".join(f" {note}: {min(names)}." for note, names in found.notes.items())
        raise InputError(
            f"{run.location} has nothing to score.{why} Add labels.json, or review verdicts in the viewer."
        )
    return found


def _rubrics(folder: Path | None) -> Iterator[Path]:
    return (path for path in (folder.iterdir() if folder else ()) if path.stem.lower() == "rubric")


def _rubric_changed(folder: Path, result: Result) -> bool:
    return any(result.files.get(path.name, hash) != hash for path in _rubrics(folder) for hash in [file_hash(path)])


def _failed_items(folder: Path | None, labels: dict[str, Label]) -> dict[str, dict[str, Any]]:
    for path in _rubrics(folder):
        with suppress(InputError):  # a bad rubric may be why the case failed
            return {item.id: item.model_dump() for item in read_rubric(path).items}
    return {id: {} for id in labels}


def _judged(case: str, source: str, id: str, item: dict[str, Any], label: Label) -> Judged:
    shown = [Place.model_validate(piece) for piece in item.get("evidence", [])[:FIRST_EVIDENCE]]
    wanted = label.evidence if label.met else []
    pairs = [(place, piece) for place in wanted for piece in shown if _same_file(place, piece)]
    page_hit = any(place.page and place.page == piece.page for place, piece in pairs)
    quote_hit = any(place.quote and _overlap(place.quote, piece.quote or "") for place, piece in pairs)
    return Judged(
        case=case,
        source=source,
        item=id,
        criterion=item.get("criterion", ""),
        category=item.get("category"),
        label=label,
        verdict=item.get("verdict", "failed"),
        p=item.get("p"),
        page_hit=page_hit if any(place.page for place in wanted) else None,
        quote_hit=quote_hit if any(place.quote for place in wanted) else None,
    )


def _same_file(place: Place, piece: Place) -> bool:
    return not place.file or place.file.removeprefix("answer/") == (piece.file or "").removeprefix("answer/")


def _overlap(labelled: str, quoted: str) -> bool:
    words, text = re.findall(r"\w+", labelled.casefold()), " ".join(["", *re.findall(r"\w+", quoted.casefold()), ""])
    starts = range(max(len(words) - _SHARED_WORDS, 0) + 1)
    return any(f" {' '.join(words[start : start + _SHARED_WORDS])} " in text for start in starts)
