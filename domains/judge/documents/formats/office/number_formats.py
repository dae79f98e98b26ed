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
_SHOWS_LOSS = re.compile(r"^[^0#?]*[-−–(▼△▲↓]|-$")
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_NAMED = {"mmm": "%b", "mmmm": "%B", "mmmmm": "%b", "ddd": "%a", "dddd": "%A", "yy": "%y"}


def displayed(stored: str, code: str, *, from_1904: bool = False) -> str:
    """`stored` under the format `code`; as it is, if it is no number or the code cannot show it."""
    try:
        number = Decimal(f"{float(stored):.15g}")
        if code == "General":
            return _general(number)
        tokens, signed = _section(code, number)
        if any(map(_DATE_PART.fullmatch, tokens)):
            is_time = not any(token[0] in "ydYD" for token in tokens)
            shown = _date(abs(float(number)), tokens, from_1904).strip()
            return shown if number >= 0 else f"-{shown}" if is_time else stored
        if not any(map(_literal, tokens)):
            return ""
        shown = _figure(abs(number), tokens).strip()
        sign = "-" if signed and number < 0 and re.search("[1-9]", shown) else ""
        return sign + shown if shown else _general(number)
    except ValueError, ArithmeticError:
        return stored


def displayed_text(text: str, code: str) -> str:
    """A cell's text under the format `code`, which may add to it or hide it."""
    sections = _sections(code)
    if len(sections) < 4 and "@" not in sections[-1]:
        return text
    return "".join(text if token == "@" or token.lower() == "general" else _literal(token) for token in sections[-1])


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
    if len(sections) > 1 and "@" in sections[-1]:
        sections = sections[:-1]
    if _CONDITION.search(code):
        if len(sections) == 3 and not _CONDITION.search("".join(sections[1])):
            sections = [sections[0], ["[<0]", *sections[1]], sections[2]]
        chosen = next((tokens for tokens in sections if _holds(tokens, number)), ["General"])
        only_negative = not _holds(chosen, Decimal(0)) and _holds(chosen, Decimal("-1e400"))
    elif len(sections) == 1:
        return sections[0], True
    else:
        chosen = sections[1 if number < 0 else 2 if number == 0 and len(sections) > 2 else 0]
        only_negative = True
    # A loss shown only by its colour needs its sign in plain text.
    is_alike = sum(_wording(tokens) == _wording(chosen) for tokens in sections) > 1 or not _wording(chosen)
    return chosen, not _SHOWS_LOSS.search("".join(map(_literal, chosen)).strip()) and (is_alike or not only_negative)


def _wording(tokens: list[str]) -> str:
    return "".join(_literal(token) for token in tokens if token[0] not in "0#?." and token != "General").strip()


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
        return _fraction(number, tokens, places)
    if len(places) == 1:
        shown[places[0]] = _digits(number, tokens[places[0]])
    elif any("." in tokens[place] for place in places):
        return ""
    elif places:  # digits spread among other characters, as in a telephone number
        digits = f"{number.to_integral(ROUND_HALF_UP):f}"
        for place in reversed(places):
            width = len(digits) if place == places[0] else len(tokens[place])
            shown[place] = digits[-width:].zfill(tokens[place].count("0"))
            digits = digits[:-width]
    return "".join(shown)


def _fraction(number: Decimal, tokens: list[str], places: list[int]) -> str:
    bar = tokens.index("/")
    below = re.match(r"[\d#?]*", "".join(tokens[bar + 1 :]))[0]  # type: ignore[index]
    if below.isdigit() and int(below):
        denominator = int(below)
    else:
        denominator = Fraction(number).limit_denominator(10 ** len(below) - 1).denominator
    numerator = int((number * denominator).to_integral(ROUND_HALF_UP))
    has_whole = sum(place < bar for place in places) > 1
    whole, numerator = divmod(numerator, denominator) if has_whole else (0, numerator)
    figure = f"{whole or ''} {f'{numerator}/{denominator}' if numerator else ''}".strip() or "0"
    after = (token for token in tokens[bar + 1 :] if token[0] not in "0123456789#?")
    return "".join((*map(_literal, tokens[: places[0]]), figure, *map(_literal, after)))


def _digits(number: Decimal, pattern: str) -> str:
    pattern, _, exponent = pattern.upper().partition("E")
    thousands = len(pattern) - len(pattern.rstrip(","))
    before, _, after = pattern.rstrip(",").partition(".")
    if exponent:
        step = len(before) if "#" in before else 1  # engineers' powers go up in threes
        power = number.adjusted() // step * step if number else 0
        if step == 1:
            return f"{float(number):.{len(after)}E}"
        return f"{number.scaleb(-power):.{len(after)}f}E{power:+0{len(exponent)}}"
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
            shown.append(str(int(elapsed.total_seconds() // unit)).zfill(len(token) - 2))
        elif token in _NAMED or token[0] == "y":
            shown.append(moment.strftime(_NAMED.get(token, "%Y")))
        else:
            month_or_minute = moment.minute if is_minute else moment.month
            count = {"m": month_or_minute, "d": moment.day, "h": hour, "s": moment.second}[token[0]]
            shown.append(str(count).zfill(min(len(letters), 2)))
            shown.append(f".{moment.microsecond:06}"[: len(fraction) + 1] if fraction else "")
    return "".join(shown)
