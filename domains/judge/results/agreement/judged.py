"""Each labelled item of a run, beside the verdict that it got."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from switch_tasks import CaseRecord, InputError, Run
from switch_tasks.toolkit.files import file_hash

from ..labels import Graded, Label, Place, case_folder, case_labels, graded_items, rubric_files

FIRST_EVIDENCE = 5
_BULKY = ("evidence", "moves", "read")
_SHARED_WORDS = 8  # so many in a row make two quotes the same place


@dataclass(frozen=True)
class Judged:
    case: str
    source: str
    """The same for each repeat of a case."""
    item: str
    graded: Graded
    """The outcome's item, less its evidence."""
    label: Label
    page_hit: bool | None
    """Whether the first evidence includes a labelled page. None unless the item is labelled met, with a page."""
    quote_hit: bool | None
    """The same for a labelled quote."""

    @property
    def criterion(self) -> str:
        return str(self.graded.get("criterion", ""))

    @property
    def category(self) -> str | None:
        return self.graded.get("category")

    @property
    def verdict(self) -> str:
        """The model's own, or `failed` for a case with no outcome."""
        return str(self.graded.get("verdict", "failed"))

    @property
    def right(self) -> bool:
        return self.label.agrees_with(self.graded)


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
        if not (origin := record.origin()):
            found.notes["Not started, so not scored"].append(record.id)
            continue
        labels = case_labels(record)
        if not labels:
            at_hand = record.row() is not None or case_folder(record)
            found.notes["No labels" if at_hand else "Files moved, so no labels"].append(record.id)
            continue
        if _rubric_changed(record):
            found.notes["Rubric changed since the run, so its labels may not fit"].append(record.id)
        items = graded_items(record) or {id: {} for id in labels}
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
            f"{run.location} has nothing to score.{why} Add labels to its cases, or review verdicts in the viewer."
        )
    return found


def _rubric_changed(record: CaseRecord) -> bool:
    result = record.result()
    if result is None or record.row() is not None:
        return False
    known = (path for path in rubric_files(case_folder(record)) if path.name in result.files)
    return any(result.files[path.name] != file_hash(path) for path in known)


def _judged(case: str, source: str, id: str, item: Graded, label: Label) -> Judged:
    shown = [Place.model_validate(piece) for piece in item.get("evidence", [])[:FIRST_EVIDENCE]]
    wanted = label.evidence if label.met else []
    pairs = [(place, piece) for place in wanted for piece in shown if _same_file(place, piece)]
    page_hit = any(place.page and place.page == piece.page for place, piece in pairs)
    quote_hit = any(place.quote and _overlap(place.quote, piece.quote or "") for place, piece in pairs)
    return Judged(
        case=case,
        source=source,
        item=id,
        graded={name: value for name, value in item.items() if name not in _BULKY},
        label=label,
        page_hit=page_hit if any(place.page for place in wanted) else None,
        quote_hit=quote_hit if any(place.quote for place in wanted) else None,
    )


def _same_file(place: Place, piece: Place) -> bool:
    return not place.file or place.file.removeprefix("answer/") == (piece.file or "").removeprefix("answer/")


def _overlap(labelled: str, quoted: str) -> bool:
    words, text = re.findall(r"\w+", labelled.casefold()), " ".join(["", *re.findall(r"\w+", quoted.casefold()), ""])
    starts = range(max(len(words) - _SHARED_WORDS, 0) + 1)
    return any(f" {' '.join(words[start : start + _SHARED_WORDS])} " in text for start in starts)
