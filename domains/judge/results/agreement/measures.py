"""Accuracy, kappa, calibration and evidence hits. An undecided or failed item counts as wrong in the first two."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, mode

from switch_tasks.toolkit.intervals import Interval, Tally, bootstrap

from .judged import Judged

STANDINGS = ("right", "false_passes", "false_fails", "undecided", "failed")
SURE = 0.9
_BINS = 10
_LEAST_REPEATED = 3  # cases; with fewer, a criterion's majority label is just its own
_SHARES = {  # each figure that is a share: of what, in what
    "accuracy": ("right", "items"),
    "exact_level": ("exact level", "levelled"),
    "within_one_level": ("near level", "levelled"),
    "sure_but_wrong": ("sure but wrong", "sure"),
    "evidence_pages": ("page hits", "paged"),
    "evidence_quotes": ("quote hits", "quoted"),
}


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
    """How many items are right, false passes, false fails, undecided or failed; model-labelled; corrected; sure."""
    figures: dict[str, Interval]
    """Those that these items allow: balanced accuracy and kappa need both labels, for one."""
    calibration: list[Bin]


def agreement(items: Sequence[Judged]) -> Agreement:
    tallies = _tallies(items)
    figures = bootstrap(list(tallies.values()), _figures)
    for name in _SHARES.keys() & figures.keys():
        figures[name] = figures[name].widened_for(sum(tally[_SHARES[name][1]] for tally in tallies.values()))
    counts = dict.fromkeys(STANDINGS, 0)
    counts |= Counter(map(_standing, items))
    counts["model_labelled"] = sum(item.label.model_labelled for item in items)
    counts["corrected"] = sum(item.label.corrected for item in items)
    counts["sure"] = sum(map(_is_sure, items))
    counts["sure_but_wrong"] = sum(_is_sure(item) and not item.right for item in items)
    return Agreement(len(tallies), len(items), counts, figures, _calibration(items))


def paired_difference(items: Sequence[Judged], baseline: Sequence[Judged]) -> dict[str, Interval]:
    """How much better each figure is than the baseline's, on the items that both have with the same label."""
    before = {(item.case, item.item, _labelled(item)): item for item in baseline}
    pairs = [(item, before[key]) for item in items if (key := (item.case, item.item, _labelled(item))) in before]
    new = _tallies([item for item, _ in pairs])
    old = _tallies([replace(other, source=item.source) for item, other in pairs])

    def differences(sums: Tally) -> dict[str, float | None]:
        now, then = _figures(sums), _figures({name[4:]: n for name, n in sums.items() if name.startswith("old ")})
        both = ((name, now[name], then[name]) for name in now if "baseline" not in name)
        return {name: a - b for name, a, b in both if a is not None and b is not None}

    return bootstrap([new[case] | {f"old {name}": n for name, n in old[case].items()} for case in new], differences)


def _standing(item: Judged) -> str:
    if item.right or item.verdict in ("undecided", "failed"):
        return "right" if item.right else item.verdict
    if item.label.score is not None and item.graded.get("level") is not None:
        too_high = item.graded["level"] > item.label.score
    else:  # Wrongly left out of the score, a met item is a false fail and an unmet one a false pass.
        too_high = item.verdict == "met" or (item.verdict == "not applicable" and not item.label.met)
    return "false_passes" if too_high else "false_fails"


def _class(verdict: str, level: float | None) -> str:
    return f"partial {level}" if verdict == "partial" else verdict


def _labelled(item: Judged) -> str:
    return _class(item.label.verdict(item.graded), item.label.score)


def _said(item: Judged) -> str:
    """No verdict is taken for a wrong one."""
    if item.verdict in ("undecided", "failed"):
        return "unmet" if item.label.met else "met"
    return _class(item.verdict, item.graded.get("level"))


def _tallies(items: Sequence[Judged]) -> dict[str, dict[str, float]]:
    usual = mode(map(_labelled, items)) if items else None
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for item in items:
        labels[item.criterion][item.source] = _labelled(item)
    guesses = {text: mode(each.values()) for text, each in labels.items() if text and len(each) >= _LEAST_REPEATED}
    tallies: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for item in items:
        label, tally = _labelled(item), tallies[item.source]
        counted: dict[str, float] = {
            "items": 1,
            "right": item.right,
            f"labelled {label}": 1,
            f"right {label}": item.right,
            f"said {_said(item)}": 1,
            "usual": usual == label,
            "guessed": guesses.get(item.criterion, usual) == label,
            "guessable": item.criterion in guesses,
            "levelled": item.label.score is not None,
            "exact level": item.label.score is not None and item.right,
            "near level": _is_within_one_level(item),
            "sure": _is_sure(item),
            "sure but wrong": _is_sure(item) and not item.right,
            "paged": item.page_hit is not None,
            "page hits": bool(item.page_hit),
            "quoted": item.quote_hit is not None,
            "quote hits": bool(item.quote_hit),
        }
        if (p := _decided_p(item)) is not None:
            gap = p - item.label.met
            counted |= {"decided": 1, "squared error": gap**2, f"gap {_bin(p)}": gap}
        for name, count in counted.items():
            tally[name] += count
    return tallies


def _figures(sums: Tally) -> dict[str, float | None]:
    def share(part: str, whole: str) -> float | None:
        return sums[part] / sums[whole] if sums.get(whole) else None

    items, decided = sums["items"], sums.get("decided")
    labels = {name.removeprefix("labelled "): n for name, n in sums.items() if name.startswith("labelled ") and n}
    by_chance = sum(n * sums.get(f"said {label}", 0) for label, n in labels.items()) / items**2
    recalls = [sums[f"right {label}"] / n for label, n in labels.items()]
    gaps = sum(abs(sums.get(f"gap {number}", 0)) for number in range(_BINS))
    return {name: share(*parts) for name, parts in _SHARES.items()} | {
        "balanced_accuracy": fmean(recalls) if len(labels) > 1 else None,
        "kappa": (sums["right"] / items - by_chance) / (1 - by_chance) if len(labels) > 1 else None,
        "majority_baseline": share("usual", "items"),
        "criterion_baseline": share("guessed", "items") if sums["guessable"] else None,
        "brier": share("squared error", "decided"),
        "calibration_error": gaps / decided if decided else None,
    }


def _calibration(items: Sequence[Judged]) -> list[Bin]:
    bins = defaultdict(list)
    for item in items:
        if (p := _decided_p(item)) is not None:
            bins[_bin(p)].append((p, item.label.met))
    return [Bin(len(bins[n]), *map(fmean, zip(*bins[n], strict=True))) for n in sorted(bins)]


def _decided_p(item: Judged) -> float | None:
    return item.graded.get("p") if item.verdict in ("met", "partial", "unmet") else None


def _is_sure(item: Judged) -> bool:
    p = _decided_p(item)
    if p is None:
        return False
    confidence: float = item.graded.get("confidence", p if item.verdict == "met" else 1 - p)
    return round(confidence, 4) >= SURE


def _is_within_one_level(item: Judged) -> bool:
    scale = sorted({level["score"] for level in item.graded.get("levels") or ()})
    given, labelled = item.graded.get("level"), item.label.score
    return given in scale and labelled in scale and abs(scale.index(given) - scale.index(labelled)) <= 1


def _bin(p: float) -> int:
    return min(int(p * _BINS), _BINS - 1)
