"""Runs the named benchmarks, or all, and writes their tables into docs/benchmarks.md. Use an idle machine."""

import re
import sys
from importlib import import_module

from .measuring import ROOT, Row

PAGE = ROOT / "docs" / "benchmarks.md"
TABLE = r"(<!-- ({name}) -->\n)(?:\|.*\n)*"


def table(rows: list[Row]) -> str:
    lines = [list(rows[0]), ["---"] * len(rows[0]), *(row.values() for row in rows)]
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)


known = [name for _, name in re.findall(TABLE.format(name=r"\w+"), PAGE.read_text())]
if unknown := set(sys.argv[1:]).difference(known):
    sys.exit(f"There is no benchmark {min(unknown)}. Choose among: {', '.join(known)}.")
for name in sys.argv[1:] or known:
    text = table(list(import_module(f".{name}", __package__).rows()))
    print(f"{name}\n{text}", flush=True)
    PAGE.write_text(re.sub(TABLE.format(name=name), lambda found, text=text: found[1] + text, PAGE.read_text()))
