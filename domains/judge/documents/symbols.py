"""Fonts that draw signs in place of letters: in Symbol, a stored `D` shows as Δ."""

_PRIVATE = 0xF000  # such a font's characters are often stored this much higher
_SYMBOL_FROM_20 = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
_SYMBOL_FROM_A1 = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"

_SIGNS = {
    "symbol": dict(enumerate(_SYMBOL_FROM_20, 0x20)) | dict(enumerate(_SYMBOL_FROM_A1, 0xA1)),
    "wingdings": dict(zip(b"CDJKLlnopqrx\xa7\xa8\xab\xd8", "👍👎☺😐☹●■☐☐☐☐☒▪☐★➢", strict=True))
    | dict(zip(b"\xdf\xe0\xe1\xe2\xe7\xe8\xe9\xea\xfb\xfc\xfd\xfe", "←→↑↓←→↑↓✗✓☒☒", strict=True)),
    "wingdings2": dict(zip(b"OPQRST\xa3", "✗✓☒☒☒☒☐", strict=True)),
    "webdings": dict(zip(b"acr", "✓☐✗", strict=True)),
}
_PRIVATE_SIGNS = {font: {code + _PRIVATE: sign for code, sign in signs.items()} for font, signs in _SIGNS.items()}


def has_signs(font: str | None) -> bool:
    return _family(font) in _SIGNS


def in_font(text: str, font: str | None) -> str:
    """The characters that `text` shows as."""
    signs = _SIGNS.get(_family(font))
    return private_in_font(text.translate(signs), font) if signs else text


def private_in_font(text: str, font: str | None) -> str:
    """As `in_font`, where ordinary characters are already the ones shown."""
    signs = _PRIVATE_SIGNS.get(_family(font))
    return text.translate(signs) if signs else text


def _family(font: str | None) -> str:
    """A PDF names them `SymbolMT` and `Wingdings-Regular`."""
    return font.lower().replace(" ", "").removesuffix("-regular").removesuffix("mt") if font else ""
