"""An article's links by top-level section, from MediaWiki's legacy or Parsoid HTML."""

from collections.abc import Collection, Iterator
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from .state import Section

SKIPPED = {
    *("toc", "mw-editsection", "metadata", "navbox"),
    *("reference", "mw-ref", "references", "reflist", "refbegin", "citation"),
}
"""Classes, which work in any language."""
SOURCE_HEADINGS = {
    *("references", "notes", "footnotes", "citations", "sources", "bibliography", "works cited"),
    *("notes and references", "references and notes", "further reading", "external links"),
}
EXTERNAL = {"extiw", "external", "mw:ExtLink", "mw:WikiLink/Interwiki"}
NOT_ARTICLES = {"new", "mw-disambig", "mw-selflink", "mw-file-description", *EXTERNAL}


def sections(html: str, hosts: Collection[str], namespaces: Collection[str]) -> list[Section]:
    """The lead, then each section that has links. `namespaces` are in lower case."""
    page = BeautifulSoup(html, "lxml")
    body = page.find(id="mw-content-text") or page
    found: list[tuple[str, dict[str, None]]] = [("", {})]
    for tag in _headings_and_links(body):
        if tag.name == "h2":
            found.append((_heading(tag), {}))
        elif (title := _title(tag, hosts)) and not _in_namespace(title, namespaces):
            found[-1][1][title] = None
    return [
        Section(title=heading, links=list(links))
        for n, (heading, links) in enumerate(found)
        if n == 0 or (links and heading.lower() not in SOURCE_HEADINGS)
    ]


def _headings_and_links(body: Tag) -> Iterator[Tag]:
    waiting = [body]
    while waiting:
        if (tag := waiting.pop()).name in ("h2", "a"):
            yield tag
        elif not _is_source(tag):
            children = (child for child in reversed(tag.contents) if isinstance(child, Tag))
            waiting += (child for child in children if SKIPPED.isdisjoint(_marks(child)))


def _is_source(tag: Tag) -> bool:
    """A list item that opens with a link to another site."""
    first = tag.contents[0] if tag.name == "li" and tag.contents else None
    return isinstance(first, Tag) and not EXTERNAL.isdisjoint(_marks(first))


def _marks(tag: Tag) -> list[str]:
    return [*tag.get_attribute_list("class"), *tag.get_attribute_list("rel")]


def _heading(tag: Tag) -> str:
    for edit_link in tag.find_all(class_="mw-editsection"):
        edit_link.decompose()
    return " ".join(tag.get_text().split())


def _title(link: Tag, hosts: Collection[str]) -> str | None:
    try:
        url = urlsplit(str(link.get("href", "")))
    except ValueError:
        return None
    prefix = "./" if url.path.startswith("./") else "/wiki/"
    if url.query or not url.path.startswith(prefix) or (url.netloc and url.netloc not in hosts):
        return None
    title = unquote(url.path.removeprefix(prefix)).replace("_", " ").strip()
    # No title holds these characters, and "|" would split one in a request.
    usable = NOT_ARTICLES.isdisjoint(_marks(link)) and set(title).isdisjoint("[]|")
    return title if usable and not title.endswith((" (identifier)", " (disambiguation)")) else None


def _in_namespace(title: str, namespaces: Collection[str]) -> bool:
    prefix, colon, _ = title.partition(":")
    return bool(colon) and prefix.strip().lower() in namespaces
