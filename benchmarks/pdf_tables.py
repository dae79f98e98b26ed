"""Made-up PDF tables with empty and wrapped cells: rows read exactly, by us and by PyMuPDF's own table finders."""

import random
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path

import pymupdf

from switch_domains.judge.documents import read_document

from .measuring import Row, fresh
from .reading import cpu_seconds

TABLES = 90
WORDS = ("anchor", "basket", "copper", "dairy", "engine", "fabric", "garden", "harbour", "island", "ladder", "marble")
RULES = ("Grid", "Lines between rows", "No rules")
ORDERS = {  # of (row, column, line), in which they are drawn
    "by row": lambda place: place,
    "by column": lambda place: (place[1], place[0], place[2]),
    "backwards": lambda place: (place[0], -place[1], place[2]),
    "upwards": lambda place: (-place[0], *place[1:]),
    "shuffled": lambda place: random.Random(str(place)).random(),
}
Table = list[list[str]]


def rows() -> Iterator[Row]:
    folder = fresh()
    tables = {folder / f"{seed}.pdf": _table(random.Random(seed)) for seed in range(TABLES)}
    rules = {path: RULES[seed % len(RULES)] for seed, path in enumerate(tables)}
    for seed, (path, table) in enumerate(tables.items()):
        _draw(path, table, rules[path], list(ORDERS)[seed % len(ORDERS)], random.Random(seed))
    _draw(folder / "first.pdf", _table(random.Random(-1)), "Grid", "by row", random.Random(-1))
    readers: dict[str, Callable[[Path], Table]] = {
        "Ours": lambda path: [list(block.cells) for block in read_document(path).blocks],
        "`find_tables()`": _found,
        "The same, by rules alone": partial(_found, use_layout=False),
        "The same, by text alone": partial(_found, use_layout=False, strategy="text"),
        "pymupdf4llm": _markdown,
    }
    for name, read in readers.items():
        read(folder / "first.pdf")  # loads it
        found: dict[Path, Table] = {}
        seconds = cpu_seconds(lambda read=read, found=found: found.update((path, read(path)) for path in tables))
        right, total = Counter(), Counter()
        for path, table in tables.items():
            total[rules[path]] += len(table)
            right[rules[path]] += sum(_trimmed(row) in map(_trimmed, found[path]) for row in table)
        shares = {rule: f"{right[rule] / total[rule]:.0%}" for rule in RULES}
        yield {"": name, **shares, "ms a page": round(1000 * seconds / TABLES, 1)}


def _table(chance: random.Random) -> Table:
    def figure() -> str:
        return f"{chance.uniform(1, 9000):,.2f}"

    def phrase(most: int) -> str:
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most))).capitalize()

    kinds = [partial(phrase, 2), *chance.choices([figure, figure, partial(phrase, 1), partial(phrase, 5)], k=4)]
    kinds = kinds[: chance.randint(3, 5)]
    body = [[kind() if n == 0 or chance.random() > 0.2 else "" for n, kind in enumerate(kinds)] for _ in range(8)]
    return [[word.capitalize() for word in chance.sample(WORDS, len(kinds))], *body]


def _draw(path: Path, table: Table, rules: str, order: str, chance: random.Random) -> None:
    size, padding, width = chance.choice((8, 9, 10)), chance.choice((2, 3, 5)), chance.choice((96, 104))
    wrapped = [[textwrap.wrap(cell, 16) for cell in row] for row in table]
    tops = list(accumulate((1.2 * size * max(map(len, row)) + 2 * padding for row in wrapped), initial=130))
    places = [(r, c, n) for r, row in enumerate(wrapped) for c, cell in enumerate(row) for n in range(len(cell))]
    document = pymupdf.open()
    page = document.new_page()
    page.insert_textbox((40, 70, 550, 125), " ".join(chance.choices(WORDS, k=30)).capitalize() + ".", fontsize=size)
    for r, c, n in sorted(places, key=ORDERS[order]):
        text = wrapped[r][c][n]
        indent = width - 4 - pymupdf.get_text_length(text, fontsize=size) if text[0].isdigit() else 4
        page.insert_text((40 + c * width + indent, tops[r] + padding + size * (1.2 * n + 0.9)), text, fontsize=size)
    for top in tops if rules != "No rules" else ():
        page.draw_line((40, top), (40 + width * len(table[0]), top), width=0.5)
    for c in range(len(table[0]) + 1) if rules == "Grid" else ():
        page.draw_line((40 + c * width, tops[0]), (40 + c * width, tops[-1]), width=0.5)
    document.save(path)


def _found(path: Path, **options: object) -> Table:
    return [row for table in pymupdf.open(path)[0].find_tables(**options).tables for row in table.extract()]


def _markdown(path: Path) -> Table:
    import pymupdf4llm

    lines = pymupdf4llm.to_markdown(str(path), use_ocr=False).replace("<br>", " ").replace("**", "").splitlines()
    return [line.strip()[1:-1].split("|") for line in lines if line.startswith("|")]


def _trimmed(row: list[str]) -> str:
    return "|".join(" ".join((cell or "").split()) for cell in row).rstrip("|")
