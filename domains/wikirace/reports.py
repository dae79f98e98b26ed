"""How races ended, one by one and as a batch."""

from collections import Counter
from statistics import mean, median

from switch_tasks import Outcome
from switch_tasks.toolkit.markdown import escape_markdown

from .state import Race, Trail


def headline(outcome: Outcome) -> str:
    hops = f"{outcome['hops']} hop{'' if outcome['hops'] == 1 else 's'}"
    return f"{outcome['result']} {'in' if outcome['result'] == 'reached' else 'after'} {hops}"


def report(race: Race, trail: Trail, *, evidence: bool) -> str:
    def named(title: str) -> str:
        url = race.source.url(title)
        return f"[{escape_markdown(title)}]({url})" if url else escape_markdown(title)

    parts = [f"Target: {named(trail.target)}"]
    if evidence and trail.about:
        parts.append(f"> {escape_markdown(trail.about)}")
    parts.append(f"Path: {' → '.join(map(named, trail.path))}")
    if not (trail.reached or trail.gave_up or any(section.links for section in trail.sections)):
        parts.append("That is a dead end: no link is left to follow.")
    return "\n\n".join(parts)


def summary(outcomes: list[Outcome]) -> dict[str, str]:
    if not outcomes:
        return {}
    hops = [outcome["hops"] for outcome in outcomes if outcome["result"] == "reached"]
    lines = {"Reached": f"{len(hops)} of {len(outcomes)} ({len(hops) / len(outcomes):.0%})"}
    if hops:
        lines["Hops when reached"] = f"median {median(hops):g}, mean {mean(hops):.1f}"
    others = Counter(outcome["result"] for outcome in outcomes if outcome["result"] != "reached")
    return lines | {result.capitalize(): str(count) for result, count in sorted(others.items())}
