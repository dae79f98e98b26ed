"""Counts and money in words."""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def dollars(cost: float | None) -> str:
    return "unknown" if cost is None else f"${cost:,.2f}" if cost == 0 or cost >= 1 else f"${cost:.6f}".rstrip("0")
