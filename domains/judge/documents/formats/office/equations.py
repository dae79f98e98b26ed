"""An equation (Office Math) on one line, as people type it: `A=P(1+r)^n`, `∑_(i=1)^n x`."""

from ...maths import Written, fraction, root, scripted, side_by_side, term
from .package import Element, find, is_on, shown_children, tag, value

_UNSHOWN = ("del", "moveFrom")


def equation(element: Element | None) -> str:
    children = shown_children(element) if element is not None else ()
    parts = map(_written, children)
    return side_by_side(Written(part) if isinstance(part, str) else part for part in parts)


def _written(element: Element) -> Written | str:
    name = tag(element)

    def part(child: str) -> str:
        return equation(find(element, child))

    def parts(child: str) -> list[str]:
        return [equation(each) for each in element.iterchildren("{*}" + child)]

    def setting(key: str, default: str) -> str:
        found = value(element, f"{name}Pr/{key}")
        return default if found is None else found

    match name:
        case "t":
            return element.text or ""
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(parts("e")) + setting("endChr", ")")
        case "f" if setting("type", "bar") == "noBar":
            return f"{part('num')} choose {part('den')}"
        case "f":
            return fraction(part("num"), part("den"))
        case "rad":
            return root(part("e"), "" if is_on(find(element, "radPr/degHide")) else part("deg"))
        case "sSup" | "sSub" | "sSubSup":
            return scripted(part("e"), part("sub"), part("sup"))
        case "sPre":
            return f" {scripted('', part('sub'), part('sup')).text} {part('e')}"
        case "nary":
            return f"{scripted(setting('chr', '∫'), part('sub'), part('sup')).text} {part('e')}"
        case "limLow":
            return scripted(part("e"), part("lim"), "")
        case "limUpp":
            return scripted(part("e"), "", part("lim"))
        case "func":
            argument = part("e")
            return part("fName") + (argument if argument[:1] in "([" else f"({argument})")
        case "acc":
            return term(part("e")) + setting("chr", "\u0302")
        case "bar":
            return term(part("e")) + ("\u0305" if setting("pos", "bot") == "top" else "\u0332")
        case "m":
            rows = element.iterchildren("{*}mr")
            return "; ".join(", ".join(map(equation, row.iterchildren("{*}e"))) for row in rows)
        case "eqArr":
            return "; ".join(parts("e")).replace("&", "")
        case "oMath" if any(True for _ in element.itersiblings("{*}oMath")):  # the next line of a display
            return f"{equation(element)}; "
        case "phant" if setting("show", "1") in ("0", "off", "false"):
            return ""
    return "" if name.endswith("Pr") or name in _UNSHOWN else equation(element)
