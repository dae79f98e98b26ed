"""Outcomes as rows, Markdown and summaries."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any

from switch_tasks import Change, Outcome
from switch_tasks.toolkit.markdown import escape_markdown, markdown_table
from switch_tasks.toolkit.sentences import sentences
from switch_tasks.toolkit.terms import terms

QUOTE = 120


def headline(outcome: Outcome) -> str:
    counts = Counter(item["verdict"] for item in outcome["items"].values())
    undecided = f", {counts['undecided']} undecided" if counts["undecided"] else ""
    return (
        f"score {_bounds(outcome['score'], outcome['score_max'])}: {counts['met']} of {counts.total()} met{undecided}"
    )


def rows(outcome: Outcome) -> list[dict[str, Any]]:
    return [
        {
            "item": id,
            "verdict": item["verdict"],
            "p": round(item["p"], 2),
            "weight": int(item["weight"]) if item["weight"] % 1 == 0 else item["weight"],
            "criterion": item["criterion"],
        }
        | _grounds(item)
        for id, item in outcome["items"].items()
    ]


def _grounds(item: dict[str, Any]) -> dict[str, str]:
    """What the verdict rests on. The nearest passage to something that is absent would only mislead."""
    best = next(iter(item["evidence"]), None)
    if best is None or not item["shown_by_evidence"]:
        found = "Nothing against it" if item["verdict"] == "met" else "Not found"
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
    parts = [
        f"{points} of {outcome['points_possible']:g} points.",
        markdown_table([{k: v for k, v in row.items() if k != "quote"} for row in rows(outcome)]).rstrip(),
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
    for each in outcome["planted"]:
        lines.append(
            f"Addressed to the grader and set apart: {_place(each)}" + (f": {each['quote']}" if evidence else "")
        )
    yield "## What was read"
    yield "\n".join(f"- {escape_markdown(line)}" for line in lines)


def _item(id: str, item: dict[str, Any], evidence: bool) -> Iterator[str]:
    yield f"## {escape_markdown(id)}: {item['verdict']}"
    notes = [item["criterion"], item["reason"], f"Read for it: {_percent(item['share_read'])} of the answer."]
    yield escape_markdown(" ".join(filter(None, notes)))
    if item["moves"]:
        yield "\n".join(
            f"- Step {move['step']}, p = {move['p']:.2f}: "
            + escape_markdown(", ".join(move["did"]) + (f" ({_pages(move['read'])})" if move["read"] else ""))
            for move in item["moves"]
        )
    if evidence and item["evidence"]:
        yield "Evidence, best first:" if item["shown_by_evidence"] else "The nearest passages:"
        yield from (f"> **{escape_markdown(_place(e))}** {escape_markdown(e['quote'])}" for e in item["evidence"])


def summary(outcomes: Iterable[Outcome]) -> dict[str, str]:
    cases, least, most, verdicts = 0, 0.0, 0.0, Counter[str]()
    for outcome in outcomes:
        cases, least, most = cases + 1, least + outcome["score"], most + outcome["score_max"]
        verdicts.update(item["verdict"] for item in outcome["items"].values())
    if not cases:
        return {}
    items = ", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in ("met", "unmet", "undecided"))
    return {"Mean score": _bounds(least / cases, most / cases), "Items": items}


def changes(before: Outcome, after: Outcome) -> list[Change]:
    old, new = ({id: item["verdict"] for id, item in each["items"].items()} for each in (before, after))
    return [Change(id, old.get(id, "absent"), new.get(id, "absent")) for id in old | new if old.get(id) != new.get(id)]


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
