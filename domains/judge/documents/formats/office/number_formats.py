"""A stored number as Excel shows it, in an English locale."""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

_TOKEN = re.compile(
    r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|AM/PM|A/P|y+|m+|d+|h+|s+(?:\.0+)?'
    r"|[0#?.][0#?,.]*(?:E[+-]0+)?|.",
    re.IGNORECASE | re.DOTALL,
)
_DATE_PART = re.compile(r"[ymdhs].*|\[(h+|m+|s+)\]", re.IGNORECASE)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_NAMED = {"mmm": "%b", "mmmm": "%B", "mmmmm": "%b", "ddd": "%a", "dddd": "%A", "yy": "%y"}


def displayed(stored: str, code: str, *, from_1904: bool = False) -> str:
    """`stored` under the format `code`; as it is, if it is no number or the code cannot show it."""
    try:
        number = Decimal(f"{float(stored):.15g}")
        tokens, signed = _section(code, number)
        if any(map(_DATE_PART.fullmatch, tokens)):
            return _date(float(number), tokens, from_1904).strip()
        shown = _figure(abs(number), tokens).strip()
        return ("-" if signed and number < 0 else "") + shown if shown else _general(number)
    except (ValueError, ArithmeticError):
        return stored


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[list[str]]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    return sections


def _section(code: str, number: Decimal) -> tuple[list[str], bool]:
    """The part of the code for this number, and whether a minus sign is left to us."""
    sections = _sections(code)[:3]
    if _CONDITION.search(code):
        return next((tokens for tokens in sections if _holds(tokens, number)), ["General"]), True
    if number < 0 and len(sections) > 1:
        # A loss shown only by its colour needs its sign in plain text.
        return sections[1], not any(mark in "".join(map(_literal, sections[1])) for mark in "-−(▼△▲")
    return sections[2 if number == 0 and len(sections) > 2 else 0], True


def _holds(tokens: list[str], number: Decimal) -> bool:
    condition = _CONDITION.search("".join(tokens))
    return not condition or "=><"[int(number.compare(Decimal(condition[2])))] in condition[1]


def _literal(token: str) -> str:
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if len(token) > 1 and token[0] in "[_*":
        return ""
    return token[1:] if token[0] == "\\" else token.strip('"')


def _general(number: Decimal) -> str:
    return f"{number:f}" if number == number.to_integral() else f"{float(number):.10g}"


def _figure(number: Decimal, tokens: list[str]) -> str:
    number *= 100 ** tokens.count("%")
    places = [i for i, token in enumerate(tokens) if token[0] in "0#?." and token != "."]
    shown = [_general(number) if token.lower() in ("general", "@") else _literal(token) for token in tokens]
    if "/" in tokens and places:
        whole, part = divmod(number, 1)
        below = "".join(tokens[tokens.index("/") + 1 :]).strip()
        largest = int(below) if below.isdigit() and int(below) else 10 ** len(below) - 1
        fraction = Fraction(part).limit_denominator(largest)
        return f"{whole or ''} {fraction or ''}".strip() or "0"
    if len(places) == 1:
        shown[places[0]] = _digits(number, tokens[places[0]])
    elif any("." in tokens[place] for place in places):
        return ""
    elif places:  # digits spread among other characters, as in a telephone number
        digits = f"{number.to_integral(ROUND_HALF_UP):f}"
        for place in reversed(places):
            width = len(digits) if place == places[0] else len(tokens[place])
            shown[place] = digits[-width:].zfill(tokens[place].count("0")) if width else ""
            digits = digits[:-width]
    return "".join(shown)


def _digits(number: Decimal, pattern: str) -> str:
    pattern, _, exponent = pattern.upper().partition("E")
    thousands = len(pattern) - len(pattern.rstrip(","))
    before, _, after = pattern.rstrip(",").partition(".")
    if exponent:
        return f"{float(number):.{len(after)}E}"
    rounded = _EXACT.quantize(number / 1000**thousands, Decimal(10) ** -len(after))
    whole, _, part = f"{rounded:{',' if ',' in before else ''}f}".partition(".")
    part = part.rstrip("0").ljust(after.count("0"), "0")
    return whole.lstrip("0").zfill(before.count("0")) + (f".{part}" if part else "")


def _date(days: float, tokens: list[str], from_1904: bool) -> str:
    # Excel counts a 29 February 1900 that never was.
    epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if days >= 60 else 31)
    elapsed = timedelta(milliseconds=round(days * 86_400_000))
    moment = epoch + elapsed
    lowered = [token.lower() for token in tokens]
    parts = [token.strip("[")[0] for token in lowered if _DATE_PART.fullmatch(token)]
    hour = (moment.hour % 12 or 12) if {"am/pm", "a/p"} & set(lowered) else moment.hour
    shown = []
    seen = 0
    for token, original in zip(lowered, tokens, strict=True):
        if not _DATE_PART.fullmatch(token):
            is_half = token in ("am/pm", "a/p")
            shown.append(("AM", "PM")[moment.hour >= 12] if is_half else _literal(original))
            continue
        is_minute = parts[seen - 1 : seen] == ["h"] or parts[seen + 1 : seen + 2] == ["s"]
        seen += 1
        letters, _, fraction = token.partition(".")
        if token[0] == "[":
            unit = {"h": 3600, "m": 60, "s": 1}[token[1]]
            shown.append(str(int(elapsed.total_seconds() // unit)))
        elif token in _NAMED or token[0] == "y":
            shown.append(moment.strftime(_NAMED.get(token, "%Y")))
        else:
            month_or_minute = moment.minute if is_minute else moment.month
            count = {"m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}[token[0]]
            shown.append(str(count).zfill(min(len(letters), 2)))
            shown.append(f".{moment.microsecond:06}"[: len(fraction) + 1] if fraction else "")
    return "".join(shown)
