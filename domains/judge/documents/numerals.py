"""A list item's number in the style of its list, under Word's names for the styles."""

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_WORDS = {
    "cardinalText": "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve",
    "ordinalText": "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth",
}


def numeral(count: int, style: str) -> str:
    text = str(count).zfill(2 if style == "decimalZero" else 1)
    if style in _WORDS and 0 < count <= 12:
        text = _WORDS[style].split()[count - 1]
    elif style.startswith("ordinal"):
        text += {1: "st", 2: "nd", 3: "rd"}.get(0 if count % 100 // 10 == 1 else count % 10, "th")
    elif style.endswith("Letter") and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count - 1) // 26 + 1)
    elif style.endswith("Roman") and 0 < count < 4000:
        text = ""
        for worth, letters in _ROMAN:
            times, count = divmod(count, worth)
            text += letters * times
    return "" if style == "none" else text.upper() if style.startswith("upper") else text
