"""An offline link graph: articles.tsv and links.tsv, plain or gzipped."""

import re
import threading
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from sys import intern
from unicodedata import normalize

from switch_tasks import InputError
from switch_tasks.toolkit.case_files import case_file
from switch_tasks.toolkit.files import file_hash
from switch_tasks.toolkit.tables import Row, read_table

from .state import GIVE_UP, Article, Introduction, Section

_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_loading = threading.Lock()


@dataclass(frozen=True)
class Graph:
    links: dict[str, list[str]]
    """Every article is a key."""
    introductions: dict[str, Introduction]

    def title(self, typed: str, where: str) -> str:
        """The article that someone meant, whatever the letter case."""
        if typed in self.links:
            return typed
        plain = _plain(typed)
        if len(matches := [title for title in self.links if _plain(title) == plain]) == 1:
            return matches[0]
        close = " or ".join(map(repr, matches or get_close_matches(typed, self.links, 1)))
        raise InputError(f"{where}: the graph has no article {typed!r}." + (f" Did you mean {close}?" if close else ""))

    async def article(self, title: str) -> Article:
        return Article(title, [Section(title="", links=self.links[title])])

    async def introduction(self, title: str) -> Introduction:
        return self.introductions.get(title) or Introduction(title, "", "")

    def url(self, title: str) -> None:
        return None


def graph_files(folder: Path) -> tuple[Path, Path]:
    return _table_file(folder, "articles"), _table_file(folder, "links")


def load_graph(folder: Path) -> Graph:
    """Read once, however many cases share it."""
    articles, links = graph_files(folder.resolve())
    with _loading:
        return _read(articles, links, file_hash(articles), file_hash(links))


def _table_file(folder: Path, name: str) -> Path:
    for path in (case_file(folder, f"{name}{suffix}") for suffix in (".tsv", ".tsv.gz")):
        if path.is_file():
            return path
    raise InputError(f"{folder} holds no {name}.tsv or {name}.tsv.gz. A race's graph is counted from its own folder.")


@lru_cache(maxsize=4)
def _read(articles: Path, links: Path, *hashes: str) -> Graph:
    introductions = {each.title: each for each in map(_introduction, read_table(articles, ["title"], quoted=False))}
    targets: dict[str, dict[str, None]] = {title: {} for title in introductions}
    for row in read_table(links, ["source", "target"], quoted=False):
        source, target = intern(_unquoted(row["source"])), intern(_unquoted(row["target"]))
        if not (source and target) or target == GIVE_UP:
            raise InputError(f"{links}, line {row.line}: {source!r} to {target!r} is not a link between two titles.")
        targets.setdefault(source, {})[target] = None
        targets.setdefault(target, {})
    return Graph({title: list(each) for title, each in targets.items()}, introductions)


def _introduction(row: Row) -> Introduction:
    title, categories, sentences = (_unquoted(row.get(name, "")) for name in ("title", "categories", "firstsentences"))
    narrowest = (path.rpartition(".")[2].replace("_", " ").strip() for path in categories.split(";"))
    return Introduction(title, ", ".join(dict.fromkeys(filter(None, narrowest))), sentences)


def _plain(title: str) -> str:
    return " ".join(normalize("NFKC", title).replace("_", " ").casefold().split())


def _unquoted(cell: str) -> str:
    """Graphs are written without quoting, but a spreadsheet adds some when it saves one."""
    return cell[1:-1].replace('""', '"') if cell.startswith('"') and _QUOTED.fullmatch(cell) else cell
