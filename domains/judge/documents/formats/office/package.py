"""The parts of an Office file, and the links between them."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import IO, NamedTuple

from lxml import etree

from ... import limits
from ...contents import UnreadableError
from ...source import Source, too_large

Element = etree._Element

OFF = ("0", "false", "off")


class Link(NamedTuple):
    kind: str  # the last word of the relationship's type
    target: str  # a part's name, or an address
    external: bool


class PackagePart:
    def __init__(self, source: Source, name: str) -> None:
        self.source = source
        self.name = name

    @classmethod
    def main(cls, source: Source) -> PackagePart:
        if main := cls(source, "").first("officeDocument"):
            return main
        raise UnreadableError("it is damaged: its main part is missing")

    def open(self) -> IO[bytes]:
        member = self.source.member(self.name)
        if member is None:
            raise UnreadableError("it is damaged: a part of it is missing")
        if member.file_size > limits.XML_BYTES:
            raise too_large("has a part that unpacks to", limits.XML_BYTES)
        return self.source.archive.open(member)

    @cached_property
    def root(self) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        with self.open() as file:
            return etree.parse(file, parser).getroot()

    @cached_property
    def links(self) -> dict[str, Link]:
        folder, file = posixpath.split(self.name)
        listing = PackagePart(self.source, posixpath.join(folder, "_rels", f"{file}.rels"))
        links = {}
        for link in listing.root if listing.exists else ():
            target, external = link.get("Target", ""), link.get("TargetMode") == "External"
            if not external:
                target = posixpath.normpath(posixpath.join("/", folder, target.replace("\\", "/"))).lstrip("/")
            links[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target, external)
        return links

    @property
    def exists(self) -> bool:
        return self.source.member(self.name) is not None

    def all(self, kind: str) -> Iterator[PackagePart]:
        targets = (link.target for link in self.links.values() if link.kind == kind)
        return (part for name in dict.fromkeys(targets) if (part := PackagePart(self.source, name)).exists)

    def first(self, kind: str) -> PackagePart | None:
        return next(self.all(kind), None)

    def link(self, element: Element, *names: str) -> Link | None:
        """Where one of the element's `r:` attributes leads."""
        for key, value in element.items():
            if "relationships}" in key and key.rpartition("}")[2] in names:
                return self.links.get(value)
        return None

    def linked(self, element: Element, name: str = "id") -> PackagePart | None:
        link = self.link(element, name)
        part = PackagePart(self.source, link.target) if link and not link.external else None
        return part if part and part.exists else None


def part(source: Source, key: str) -> bytes:
    """A picture's or an embedded file's bytes."""
    with PackagePart(source, key).open() as file:
        return file.read()


def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str | None:
    for key, value in element.items() if element is not None else ():
        if key == name or key.endswith("}" + name):
            return value
    return None


def find(element: Element | None, path: str) -> Element | None:
    """The first element down a path of child names, such as `pPr/numPr`."""
    for name in path.split("/"):
        element = None if element is None else next(element.iterchildren("{*}" + name), None)
    return element


def value(element: Element | None, path: str) -> str | None:
    return attribute(find(element, path))


def is_on(switch: Element | None) -> bool:
    """For an element that is on unless its value says otherwise."""
    return switch is not None and attribute(switch) not in OFF


def is_true(element: Element | None, name: str) -> bool:
    return attribute(element, name) in ("1", "true")


def by_id(part: PackagePart | None, name: str, key: str) -> dict[str | None, Element]:
    elements = part.root.iterchildren("{*}" + name) if part else ()
    return {attribute(element, key): element for element in elements}


def shown_children(element: Element) -> Iterator[Element]:
    """Content stored twice, for new and for old programs, counts once."""
    for child in element:
        if tag(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from shown_children(child[0])
