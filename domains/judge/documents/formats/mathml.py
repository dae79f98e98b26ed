"""An equation in a web page (MathML), on one line."""

from lxml.etree import _Element as Element

from ..maths import Written, fraction, root, scripted, side_by_side

_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))  # such as the unwritten "times"


def equation(element: Element) -> str:
    return _written(element).text


def _written(element: Element) -> Written:
    written = [_written(child) for child in element]
    match element.tag, [part.text for part in written]:
        case "annotation" | "annotation-xml" | "mphantom", _:
            return Written("")
        case "mfrac", [above, below]:
            return fraction(above, below)
        case "msup" | "mover", [base, upper]:
            return scripted(base, "", upper)
        case "msub" | "munder", [base, lower]:
            return scripted(base, lower, "")
        case "msubsup" | "munderover", [base, lower, upper]:
            return scripted(base, lower, upper)
        case "mroot", [inside, degree]:
            return root(inside, degree)
        case "msqrt", _:
            return root(side_by_side(written))
        case "mfenced", parts:
            return Written(element.get("open", "(") + ", ".join(parts) + element.get("close", ")"))
        case "mtable" | "mtr", parts:
            return Written(("; " if element.tag == "mtable" else ", ").join(parts))
    return Written(side_by_side(written) or (element.text or "").strip().translate(_INVISIBLE))
