"""Outcomes as rows, Markdown and summaries."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import shorten
from typing import Any

from switch_tasks import Outcome, Result
from switch_tasks.toolkit.markdown import escape_markdown, markdown_table
from switch_tasks.toolkit.sentences import sentences
from switch_tasks.toolkit.terms import terms

QUOTE = 120
LISTED = 5
"""The most files or notes that a summary names."""
_RARE = ("partial", "not applicable")
_MARKS = ("doubtful", "corrected")
_UNSHOWN = {"met": "Nothing against it", "not applicable": "Nothing that it applies to"}


def value(outcome: Outcome) -> float | None:
    """None if no item applies. Older outcomes then have a score of 1, so the items are looked at."""
    applies = any(item["weight"] and item["verdict"] != "not applicable" for item in outcome["items"].values())
    return float(outcome["score"]) if applies else None


def headline(outcome: Outcome) -> str:
    if value(outcome) is None:
        return "no score: no item applies"
    counts = _counts(outcome)
    graded = len(outcome["items"]) - counts["not applicable"]
    said = [f"{counts['met']} of {graded} met"]
    said += (f"{counts[name]} {name}" for name in (*_RARE, "undecided", *_MARKS) if counts[name])
    if left_out := len(outcome.get("left_out", ())):
        said.append(f"{left_out} {'file' if left_out == 1 else 'files'} left out")
    return f"score {_bounds(outcome['score'], outcome['score_max'])}: {', '.join(said)}"


def _counts(outcome: Outcome) -> Counter[str]:
    items = outcome["items"].values()
    return Counter(
        [*(item["verdict"] for item in items), *(mark for item in items for mark in _MARKS if item.get(mark))]
    )


def rows(outcome: Outcome) -> list[dict[str, Any]]:
    return [
        {
            "item": id,
            "verdict": item["verdict"],
            "level": item.get("level"),
            "doubt": "doubtful" if item.get("doubtful") else None,
            "corrected": _correction(item),
            "p": None if _is_overruled(item) else round(_probability(item), 2),
            "weight": int(item["weight"]) if item["weight"] % 1 == 0 else item["weight"],
            "category": item.get("category"),
            "criterion": item["criterion"],
        }
        | _grounds(item)
        for id, item in outcome["items"].items()
    ]


def _probability(item: dict[str, Any]) -> float:
    """That it is met; or, beside a level, that it has that level."""
    return float(item["p"] if item.get("level") is None else item["confidence"])


def _standing(item: dict[str, Any], whose: str = "") -> str:
    """The verdict, with its level if it has one. `whose` is "model_" for the one that a reviewer replaced."""
    verdict, level = item[f"{whose}verdict"], item.get(f"{whose}level")
    return str(verdict) if level is None else f"{verdict} ({level:g} of {item['levels'][-1]['score']:g})"


def _is_overruled(item: dict[str, Any]) -> bool:
    return bool(item.get("corrected")) and _standing(item) != _standing(item, "model_")


def _correction(item: dict[str, Any]) -> str | None:
    if _is_overruled(item):
        return f"by a person; the model said {_standing(item, 'model_')}"
    return "confirmed by a person" if item.get("corrected") else None


def example(item: dict[str, Any]) -> str:
    """What the verdict rests on, in a line. Where that is an absence, it adds what the answer does say."""
    where, quote = _grounds(item).values()
    if quote or _is_overruled(item) or not item["evidence"]:
        return ": ".join(filter(None, [where, quote]))
    return f"{where} The nearest passage: {shorten(item['evidence'][0]['quote'], 2 * QUOTE, placeholder='…')}"


def _grounds(item: dict[str, Any]) -> dict[str, str]:
    """What the verdict rests on. The nearest passage to something that is absent would only mislead."""
    best = next(iter(item["evidence"]), None)
    if _is_overruled(item):
        return {"where": "A person's verdict.", "quote": ""}
    if best is None or not item["shown_by_evidence"]:
        found = "Judged" if item.get("level") is not None else _UNSHOWN.get(item["verdict"], "Not found")
        read = f"{found} in the {_percent(item['share_read'])} that was read."
        return {"where": item["reason"] or read, "quote": ""}
    sentence = _key_sentence(best["quote"], item["criterion"])
    quote = sentence if len(sentence) <= QUOTE else f"{sentence[:QUOTE]}…"
    return {"where": _place(best), "quote": quote or " ".join(best["quote"].split())}


def _key_sentence(passage: str, criterion: str) -> str:
    """The one with most of the criterion's words. None, if nothing tells which of several is meant."""
    wanted = set(terms(criterion))
    shared = {sentence: len(wanted.intersection(terms(sentence))) for sentence in sentences(passage)}
    return max(shared, key=shared.__getitem__) if len(shared) == 1 or any(shared.values()) else ""


def report(outcome: Outcome, *, evidence: bool) -> str:
    points = f"{outcome['points']:g}" + (
        f" to {outcome['points_max']:g}" if outcome["points_max"] != outcome["points"] else ""
    )
    table = rows(outcome)
    columns = [name for name in table[0] if name != "quote" and any(row[name] is not None for row in table)]
    parts = [
        f"{points} of {outcome['points_possible']:g} points.",
        *map(escape_markdown, outcome.get("notes", ())),
        markdown_table([{name: row[name] for name in columns} for row in table]).rstrip(),
        *_reading(outcome, evidence),
    ]
    for id, item in outcome["items"].items():
        parts += _item(id, item, evidence)
    return "\n\n".join(parts)


def _reading(outcome: Outcome, evidence: bool) -> Iterator[str]:
    files = ", ".join(each["file"] for each in outcome["files"]) or "no files"
    lines = [f"Read: {_percent(outcome['share_read'])} of {files}"]
    if outcome["searched"]:
        lines.append(f"Searched for: {', '.join(outcome['searched'])}")
    for each in outcome["unreadable"]:
        # A parser's error can quote the file.
        said = [each["file"], each["part"], each["reason"] if evidence else None]
        lines.append(f"Unreadable: {', '.join(filter(None, said))}")
    lines += (f"Left out: {each['file']}, {each['reason']}" for each in outcome.get("left_out", ()))
    for each in outcome["planted"]:
        lines.append(
            f"Addressed to the grader and set apart: {_place(each)}" + (f": {each['quote']}" if evidence else "")
        )
    yield "## What was read"
    yield "\n".join(f"- {escape_markdown(line)}" for line in lines)


def _item(id: str, item: dict[str, Any], evidence: bool) -> Iterator[str]:
    yield f"## {escape_markdown(id)}: {_standing(item)}{', doubtful' if item.get('doubtful') else ''}"
    notes = [
        *(f"Level: {each['description']}" for each in item.get("levels") or () if each["score"] == item.get("level")),
        item.get("corrected") and f"Reviewed: {_correction(item)}.",
        item["reason"],
        f"Read for it: {_percent(item['share_read'])} of the answer.",
    ]
    yield escape_markdown(item["criterion"])
    yield escape_markdown(" ".join(f"{note.rstrip('.')}." for note in notes if note))
    if item["moves"]:
        yield "\n".join(
            f"- Step {move['step']}, p = {move['p']:.2f}: "
            + escape_markdown(", ".join(move["did"]) + (f" ({_pages(move['read'])})" if move["read"] else ""))
            for move in item["moves"]
        )
    if evidence and item["evidence"]:
        yield "Evidence, best first:" if item["shown_by_evidence"] else "The nearest passages:"
        yield from (f"> **{escape_markdown(_place(e))}** {escape_markdown(e['quote'])}" for e in item["evidence"])


def summary(results: Iterable[Result]) -> dict[str, str]:
    cases, least, most = 0, 0.0, 0.0
    counts, notes, left_out = Counter[str](), Counter[str](), Counter[str]()
    for outcome in filter(None, (result.outcome for result in results)):
        counts.update(_counts(outcome))
        notes.update(outcome.get("notes", ()))
        left_out.update(f"{each['file']} ({each['reason']})" for each in outcome.get("left_out", ()))
        if value(outcome) is not None:
            cases, least, most = cases + 1, least + outcome["score"], most + outcome["score_max"]
    if not counts:
        return {}
    shown = ("met", "unmet", "undecided", *(verdict for verdict in _RARE if counts[verdict]))
    lines = {
        "Mean score": _bounds(least / cases, most / cases) if cases else "none, as no item applies",
        "Items": ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in shown),
    }
    if counts["doubtful"]:
        lines["Doubtful"] = f"{counts['doubtful']:,} of those verdicts. Review them first, or use a stronger model."
    if counts["corrected"]:
        lines["Corrected"] = f"{counts['corrected']:,} of those verdicts, given or confirmed by a person"
    if left_out:
        lines["Left out"] = ", ".join(_commonest(left_out))
    return lines | {f"Note {number}": note for number, note in enumerate(_commonest(notes), 1)}


def _commonest(counted: Counter[str]) -> list[str]:
    named = [text if cases == 1 else f"{text} ({cases:,} cases)" for text, cases in counted.most_common(LISTED)]
    more = len(counted) - LISTED
    return [*named, f"{more:,} more in the cases' reports"] if more > 0 else named


def _bounds(least: float, most: float) -> str:
    return f"{least:.0%}" if least == most else f"{least:.0%} to {most:.0%}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 or 0.99 < share < 1 else f"{share:.0%}"


def _place(evidence: dict[str, Any]) -> str:
    return f"{evidence['file']}, page {evidence['page']}" if evidence["page"] else str(evidence["file"])


def _pages(read: dict[str, list[int]]) -> str:
    def spans(pages: list[int]) -> str:
        runs = ([page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0]))
        return ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)

    return "; ".join(f"{file} p. {spans(pages)}" if pages else file for file, pages in read.items())
