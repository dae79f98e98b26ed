"""Titled tables, which are the same in a terminal and in Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..toolkit.markdown import escape_markdown, markdown_table
from ..toolkit.terminal import print_table

Row = Mapping[str, object]


@dataclass(frozen=True)
class Section:
    title: str
    rows: Sequence[Row]
    omitted: int = 0
    """How many more rows there are."""

    @property
    def heading(self) -> str:
        return f"{self.title} ({len(self.rows):,} of {len(self.rows) + self.omitted:,})" if self.omitted else self.title

    @property
    def filled(self) -> list[Row]:
        """The rows, less the columns that are empty in all of them."""
        used = {column for row in self.rows for column, cell in row.items() if cell not in (None, "")}
        return [{column: cell for column, cell in row.items() if column in used} for row in self.rows]


def print_sections(sections: Iterable[Section]) -> None:
    for section in sections:
        if section.rows:
            print_table(section.rows, title=section.heading)


def sections_markdown(sections: Iterable[Section]) -> list[str]:
    return [f"## {escape_markdown(each.heading)}\n\n{markdown_table(each.filled)}" for each in sections if each.rows]
