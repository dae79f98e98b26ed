"""Accuracy, kappa, calibration and evidence hits. An undecided or failed item counts as wrong in the first two."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from switch_tasks.toolkit.intervals import Interval, Tally, bootstrap

from .judged import Judged

STANDINGS = ("right", "false_passes", "false_fails", "undecided", "failed")
_BINS = 10
_LEAST_REPEATED = 3  # cases; with fewer, a criterion's majority label is just its own
_SHARES = {"accuracy": "items", "evidence_pages": "paged", "evidence_quotes": "quoted"}


@dataclass(frozen=True)
class Bin:
    """The decided items whose `p` is in one tenth of the range."""

    items: int
    mean_p: float
    share_met: float


@dataclass(frozen=True)
class Agreement:
    cases: int
    items: int
    counts: dict[str, int]
    """How many items are right, false passes, false fails, undecided or failed; model-labelled; corrected."""
    figures: dict[str, Interval]
    """Those that these items allow: balanced accuracy and kappa need both labels, for one."""
    calibration: list[Bin]


def agreement(items: Sequence[Judged]) -> Agreement:
    tallies = _tallies(items)
    figures = bootstrap(list(tallies.values()), _figures)
    for name in _SHARES.keys() & figures.keys():
        figures[name] = figures[name].widened_for(sum(tally[_SHARES[name]] for tally in tallies.values()))
    counts = dict.fromkeys(STANDINGS, 0)
    counts |= Counter(map(_standing, items))
    counts["model_labelled"] = sum(item.label.model_labelled for item in items)
    counts["corrected"] = sum(item.label.corrected for item in items)
    return Agreement(len(tallies), len(items), counts, figures, _calibration(items))


def paired_difference(items: Sequence[Judged], baseline: Sequence[Judged]) -> dict[str, Interval]:
    """How much better each figure is than the baseline's, on the items that both have with the same label."""
    before = {(item.case, item.item, item.label.met): item for item in baseline}
    pairs = [(item, before[key]) for item in items if (key := (item.case, item.item, item.label.met)) in before]
    new = _tallies([item for item, _ in pairs])
    old = _tallies([replace(other, source=item.source) for item, other in pairs])

    def differences(sums: Tally) -> dict[str, float | None]:
        now, then = _figures(sums), _figures({name[4:]: n for name, n in sums.items() if name.startswith("old ")})
        both = ((name, now[name], then[name]) for name in now if "baseline" not in name)
        return {name: a - b for name, a, b in both if a is not None and b is not None}

    return bootstrap([new[case] | {f"old {name}": n for name, n in old[case].items()} for case in new], differences)


def _standing(item: Judged) -> str:
    return "right" if item.right else {"met": "false_passes", "unmet": "false_fails"}.get(item.verdict, item.verdict)


def _tallies(items: Sequence[Judged]) -> dict[str, dict[str, float]]:
    usual = _majority(item.label.met for item in items)
    labels: dict[str, dict[str, bool]] = defaultdict(dict)
    for item in items:
        labels[item.criterion][item.source] = item.label.met
    guesses = {text: _majority(met.values()) for text, met in labels.items() if text and len(met) >= _LEAST_REPEATED}
    tallies: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for item in items:
        met, tally = item.label.met, tallies[item.source]
        counted: dict[str, float] = {
            "items": 1,
            "met": met,
            "right met": item.right and met,
            "right unmet": item.right and not met,
            "usual": usual == met,
            "guessed": guesses.get(item.criterion, usual) == met,
            "guessable": item.criterion in guesses,
            "paged": item.page_hit is not None,
            "page hits": bool(item.page_hit),
            "quoted": item.quote_hit is not None,
            "quote hits": bool(item.quote_hit),
        }
        if (p := _decided_p(item)) is not None:
            counted |= {"decided": 1, "squared error": (p - met) ** 2, f"gap {_bin(p)}": p - met}
        for name, count in counted.items():
            tally[name] += count
    return tallies


def _figures(sums: Tally) -> dict[str, float | None]:
    def share(part: str, whole: str) -> float | None:
        return sums[part] / sums[whole] if sums.get(whole) else None

    items, met = sums["items"], sums["met"]
    unmet, decided = items - met, sums.get("decided")
    accuracy = (sums["right met"] + sums["right unmet"]) / items
    said_met = sums["right met"] + unmet - sums["right unmet"]
    by_chance = (met * said_met + unmet * (items - said_met)) / items**2
    gaps = sum(abs(sums.get(f"gap {number}", 0)) for number in range(_BINS))
    return {
        "accuracy": accuracy,
        "balanced_accuracy": (sums["right met"] / met + sums["right unmet"] / unmet) / 2 if met and unmet else None,
        "kappa": (accuracy - by_chance) / (1 - by_chance) if met and unmet else None,
        "majority_baseline": share("usual", "items"),
        "criterion_baseline": share("guessed", "items") if sums["guessable"] else None,
        "brier": share("squared error", "decided"),
        "calibration_error": gaps / decided if decided else None,
        "evidence_pages": share("page hits", "paged"),
        "evidence_quotes": share("quote hits", "quoted"),
    }


def _calibration(items: Sequence[Judged]) -> list[Bin]:
    bins = defaultdict(list)
    for item in items:
        if (p := _decided_p(item)) is not None:
            bins[_bin(p)].append((p, item.label.met))
    return [Bin(len(bins[n]), *map(fmean, zip(*bins[n], strict=True))) for n in sorted(bins)]


def _decided_p(item: Judged) -> float | None:
    return item.p if item.verdict in ("met", "unmet") else None


def _bin(p: float) -> int:
    return min(int(p * _BINS), _BINS - 1)


def _majority(labels: Iterable[bool]) -> bool:
    return fmean(labels) >= 0.5
