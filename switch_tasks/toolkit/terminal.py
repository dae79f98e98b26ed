"""Tables in a terminal, in which users' text stays text."""

import re
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"met": "green", "done": "green", "unmet": "red", "failed": "red"}
_COLOURS |= dict.fromkeys(("undecided", "partial", "doubtful"), "yellow")


def plain(value: object) -> str:
    """Without the control characters that a terminal would obey."""
    return "" if value is None else _CONTROL.sub("\ufffd", f"{value:.2f}" if isinstance(value, float) else str(value))


def console(*, stderr: bool = False) -> Console:
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 160
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, width=width)


def print_table(rows: Sequence[Mapping[str, object]], *, title: str = "", longest: int = 160) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    columns = [name for name in dict.fromkeys(n for row in rows for n in row) if any(plain(r.get(name)) for r in rows)]
    cells = [[" ".join(plain(row.get(name)).split()) for name in columns] for row in rows]
    for n, name in enumerate(columns):
        table.add_column(Text(plain(name)), overflow="fold", no_wrap=max(len(line[n]) for line in cells) <= 12)
    for line in cells:
        table.add_row(*(Text(c if len(c) <= longest else c[: longest - 1] + "…", _COLOURS.get(c, "")) for c in line))
    screen = console()
    if title:
        screen.print(Text(plain(title), "bold"))
    screen.print(table, "")


def note(message: str) -> None:
    print(plain(message), file=sys.stderr, flush=True)


def print_lines(lines: Mapping[str, str]) -> None:
    width = max(map(len, lines), default=0)
    for label, text in lines.items():
        print(plain(f"{label:<{width}}  {text}"))
