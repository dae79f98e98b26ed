"""From what was read to each item's verdict, and the case's outcome."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from switch_tasks import Outcome

from .case import Case, Criterion, Unread
from .checks import bans_to_check
from .state import Grading, Progress

UNKNOWN = 0.5
"""The probability given to an undecided item."""


def outcome(case: Case, state: Grading) -> Outcome:
    size = sum(len(case.parts[id].text) for id in case.of_kind("text", "planted"))
    items = {case.criteria[item.number].item.id: _item(case, item, size) for item in state.items}
    picked = (did for item in state.items for move in item.moves for did in move.did)
    return {
        **case.rubric.score({id: item["verdict"] for id, item in items.items()}).model_dump(),
        "items": items,
        "files": [{"file": document.name, "pages": document.page_count} for document in case.documents],
        "share_read": _share(case, {id for item in state.items for id in (*item.read, *item.swept)}, size),
        "searched": sorted({did.removeprefix("search ") for did in picked if did.startswith("search ")}),
        "unreadable": [{"file": each.file, "part": each.what or None, "reason": each.reason} for each in case.unread],
        "planted": _quotes(case, case.of_kind("planted")),
    }


def _item(case: Case, item: Progress, size: int) -> dict[str, Any]:
    criterion = case.criteria[item.number]
    verdict, p, reason = _verdict(case, criterion, item)
    broken = (item.breach or 0) >= case.judge.threshold
    read = {*item.read, *item.swept}
    return {
        "verdict": verdict,
        "p": round(p, 4),
        "evidence": _quotes(case, (item.breaches if broken else item.evidence or item.breaches)[: case.judge.evidence]),
        **criterion.item.model_dump(exclude={"id"}),
        "reason": reason,
        "shown_by_evidence": broken or (verdict == "met" and bool(item.evidence)),
        "share_read": 1.0 if criterion.counts and not (read or None in criterion.counts) else _share(case, read, size),
        "read": _pages(case, read),
        "moves": [{"step": m.step, "did": m.did, "read": _pages(case, m.read), "p": m.p} for m in item.moves],
        "key": criterion.key,
    }


def _verdict(case: Case, criterion: Criterion, item: Progress) -> tuple[str, float, str | None]:
    """The reason quotes no document."""
    pairs = zip(criterion.counts, criterion.demands.lengths, strict=True)
    counted = " ".join(f"Counted {count:,} {length.unit}s." for count, length in pairs if count is not None) or None
    if case.is_empty:
        return "unmet", 0, "The answer is empty."
    if (item.breach or 0) >= case.judge.threshold:
        return "unmet", item.p, "A part of the answer goes against it."
    if criterion.wrong_length and not _missing(case.unread, figures=False):
        return "unmet", 0, counted
    if doubt := _beyond_the_model(case, criterion) or _doubt(case, criterion, item):
        return "undecided", UNKNOWN, doubt
    return "met" if item.p >= case.judge.threshold else "unmet", item.p, counted


def _beyond_the_model(case: Case, criterion: Criterion) -> str | None:
    if criterion.demands.visual and not case.sees:
        return "It is about how the answer looks, and the model is shown no images."
    if criterion.demands.visual and not case.whole(criterion):
        why = next((document.why_no_page_images for document in case.documents), None)
        return f"It is about how the answer looks, and no page can be shown: {why or 'there is none'}."
    if None in criterion.counts and "count" not in case.judge.choices:
        return "It sets a length, and it is not clear what to count."
    return None


def _doubt(case: Case, criterion: Criterion, item: Progress) -> str | None:
    """Why finding nothing, for or against, does not settle the item."""
    demands, seen = criterion.demands, {*item.read, *item.swept}
    if item.queue or (item.suspects and not item.swept):
        return "The case reached its step limit."
    failing = item.p < case.judge.threshold
    if (failing or item.support is None or demands.bans or demands.lengths) and (
        missing := _missing(case.unread, figures=demands.pictorial or bool(demands.bans and not failing))
    ):
        return missing
    if item.support is None and (criterion.claim or (demands.bans and item.breach is None)):
        return "The answer has no text to check."
    if not failing:
        unchecked = demands.bans and not seen.issuperset(
            id for id in case.whole(criterion) if case.parts[id].kind != "planted"
        )
        if unchecked and len(bans_to_check(case, criterion)) < len(demands.bans):
            return "It is about the whole answer, which is more than this model can weigh at once."
        return "Not all of the answer was checked." if unchecked else None
    if demands.pictorial and not case.sees and any(document.pictures for document in case.documents):
        return "The text does not show it. A picture may, and the model is shown no images."
    if any(id not in seen for id in case.unseen if (picture := case.parts[id].picture) and picture.scan):
        return "Some scanned pages were not looked at."
    if "sources" in demands.needs and "sources" not in case.judge.choices:
        return "It compares the answer with its sources, which this judge file does not read."
    return None


def _missing(unread: list[Unread], *, figures: bool) -> str | None:
    names = [each.name for each in unread if figures or not each.figure]
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f"It may depend on what could not be read: {', '.join(names[:3])}{more}." if names else None


def _share(case: Case, ids: set[str], size: int) -> float:
    """Of the answer's text or, where it has none, of its images. Rounded down, so that 1 means all."""
    if not size:
        return len(ids.intersection(case.unseen)) * 1000 // max(1, len(case.unseen)) / 1000
    return (
        sum(len(part.text) for id in ids if (part := case.parts[id]).kind in ("text", "planted"))
        * 10_000
        // size
        / 10_000
    )


def _quotes(case: Case, ids: Iterable[str]) -> list[dict[str, Any]]:
    parts = (case.parts[id] for id in ids)
    return [{"file": part.file, "page": part.page, "quote": part.text, "kind": part.kind} for part in parts]


def _pages(case: Case, ids: Iterable[str]) -> dict[str, list[int]]:
    """By file. A source's name starts with its folder."""
    pages: dict[str, set[int]] = defaultdict(set)
    for part in (case.parts[id] for id in ids):
        pages[f"documents/{part.file}" if part.kind == "source" else part.file].update([part.page] if part.page else [])
    return {file: sorted(pages[file]) for file in sorted(pages)}
