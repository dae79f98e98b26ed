"""Counts, money and scores in words."""

from .intervals import Interval


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost == 0 or cost >= 1 else f"${cost:.6f}".rstrip("0")


def percent(score: Interval | float | None) -> str:
    """Such as `72.5% (66.1% to 78.9%)`."""
    return "" if score is None else f"{score:z.1%}"


def points(difference: Interval | float | None) -> str:
    """A difference of scores in percentage points, such as `-3.5 points (-5.0 to -2.0)`."""
    if not isinstance(difference, Interval):
        return "" if difference is None else f"{100 * difference:+z.1f} points"
    bounds = " to ".join(f"{100 * bound:+z.1f}" for bound in difference.bounds or ())
    return points(difference.value) + (f" ({bounds})" if bounds else "")
