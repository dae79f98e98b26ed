"""The items of a rubric typed as text: Markdown lists and tables, or paragraphs like `[+2] text`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isclose

from switch_tasks import InputError

from . import names
from .fields import Written, in_group, total_weight, with_levels
from .levels.drafts import Draft, level_line
from .levels.scales import are_levels, are_named_levels, is_graded, title_of_scale
from .names import quoted, text_of
from .outline import Node, outline
from .tables.rows import table_items, unstruck
from .weights import Weighed, like_a_weight, parse_weight, weighed_line, without_emphasis

_NEGATION = re.compile(r"\b(not|never|no|none|avoids?|without)\b|n['’]t\b", re.IGNORECASE)
_NAMES_THE_LIST = re.compile(r"\b(criteria|checklist|rubric|items):$", re.IGNORECASE)
_SHORT = 3  # words; a line of no more is a title


def checklist_items(text: str, notes: list[str]) -> list[Written]:
    if len(re.findall(r"^[^\S\n]*\S", text, re.MULTILINE)) > names.MAX_LINES:
        raise InputError(names.TOO_MANY)
    lines = (line if line.lstrip().startswith("|") else unstruck(line, notes) for line in text.splitlines())
    root = outline("\n".join(lines))
    reader = _Reader(root, notes)
    items = reader.items(root, "")
    tables = list(filter(None, reader.tables.values()))
    # The heading above a rubric's only table is no category.
    return tables[0] if len(tables) == 1 and len(tables[0]) == len(items) > 1 else items


class _Reader:
    def __init__(self, root: Node, notes: list[str]) -> None:
        self.notes = notes
        self.tables = {node: table_items(node.rows, title, notes) for node, title in _tables(root, names.OVERALL)}
        from_tables = (item for items in self.tables.values() for item in items or ())
        self.has_tables = any(item.get("criterion") != names.OVERALL for item in from_tables)
        entries = [node for node in root.walk() if node.kind == "entry" and not names.TOTAL.fullmatch(node.text)]
        outermost = _outermost(entries)
        weighted = [node for node in outermost if weighed_line(node.text, bare=True).weight or node.text.endswith(":")]
        self.bare = len(weighted) == len(outermost) and len(entries) > 1
        """Whether a mere `(2)` is a weight. It may be part of the sentence, so it is one only if every item has one."""

    def items(self, node: Node, lead: str) -> list[Written]:
        """`lead` is put before each."""
        if node.kind == "table":
            return self._table(node)
        if names.TOTAL.fullmatch(without_emphasis(node.text)) and not node.children:
            return []
        own = self._weighed(node)
        if item := self._item_with_levels(node, own, lead):
            return [item]
        if node.kind == "entry":
            return self._entry(node, own, lead)
        return self._paragraph(node, lead) if node.kind == "paragraph" else self._section(node, own)

    def _members(self, node: Node, lead: str) -> list[Written]:
        members: list[Written] = []
        for child in node.children:
            found = self.items(child, lead)
            is_title = child.text.endswith(":") or any("levels" in item for item in found)
            if members and child.kind == "paragraph" and not is_title:  # One above the first item introduces them.
                self._note_unread(child.text)
            members += found
        return members

    def _note_unread(self, paragraph: str) -> None:
        if not names.TOTAL.fullmatch(without_emphasis(paragraph)):
            self.notes.append(f"{quoted(paragraph)} was not read. If it is an item, start it with '- '.")

    def _weighed(self, node: Node) -> Weighed:
        if "weight" in node.settings:
            return Weighed(node.text, node.settings["weight"], "last")
        is_heading_with_share = node.kind == "heading" and "%" in node.text
        return weighed_line(node.text, bare=is_heading_with_share or (self.bare and node.kind == "entry"))

    def _table(self, node: Node) -> list[Written]:
        items = self.tables[node]
        if items is None:
            header = " | ".join(filter(None, node.rows[0][1]))
            self.notes.append(f"The table {quoted(header)} was not read, as it has no column named criterion.")
        return items or []

    def _section(self, node: Node, own: Weighed) -> list[Written]:
        prose = [child.text for child in node.children if _is_prose(child)]
        members = self._members(node, "")
        if node.kind == "heading" and not members and own.weight:
            return [self._item(node, replace(own, text=_titled(own.text, " ".join(prose))), "")]
        if node.kind == "title":
            return members
        for paragraph in () if members else prose:
            self._note_unread(paragraph)
        self._note_unread_weight(own)
        return in_group(own, _in_category(members, own.text.strip(": ")), self.notes)

    def _paragraph(self, node: Node, lead: str) -> list[Written]:
        """One that ends in a colon may be the start of each item's sentence, or name a category."""
        text = without_emphasis(node.text)
        if not (node.children and text.endswith(":")) or (_NAMES_THE_LIST.search(text) and not _NEGATION.search(text)):
            return self._members(node, lead)
        if len(text.split()) < _SHORT and not _NEGATION.search(text) and not node.children[0].text[:1].islower():
            return _in_category(self._members(node, lead), text.strip(": "))
        starts_sentences = _NEGATION.search(text.rpartition(". ")[2]) or node.children[0].text[:1].islower()
        return self._members(node, text.rpartition(". ")[2] if starts_sentences else lead)

    def _entry(self, node: Node, own: Weighed, lead: str) -> list[Written]:
        is_indented = any(child.depth > node.depth for child in node.children)
        is_bold = bool(re.fullmatch(r"\*\*[^*]+\*\*(:? ?\(.{1,20}\))?", node.text))
        leads_in = own.text.endswith(":") or is_bold
        is_title = leads_in or (is_indented and bool(own.weight) and len(own.text.split()) <= _SHORT)
        parts = list(node.walk())
        are_details = bool(parts) and all(part.kind == "entry" and not self._weighed(part).weight for part in parts)
        has_details = are_details and (is_indented or leads_in or node.marker in ("first", "title"))
        if own.weight and has_details and (own.place == "first" or not is_title):  # It is worth its weight, no more.
            return [self._item(node, replace(own, text=_titled(own.text, _details(node))), lead)]
        if node.children and is_title:
            members = self._members(node, f"{lead} {own.text.strip('*: ')}:".strip())
            return in_group(own, [node.settings | {"weight": None} | member for member in members], self.notes)
        if own.text.endswith(":") and not own.weight:
            raise InputError(f"{quoted(own.text)} leads in to nothing. Indent or number the items that belong to it.")
        members = self._members(node, lead)
        is_subtotal = own.weight and len(members) > 1 and isclose(total_weight(members), parse_weight(own.weight))
        if is_indented and is_subtotal:
            return self._members(node, f"{lead} {own.text.rstrip('.')}:".strip())
        if self.has_tables and not own.weight and own.text:
            self.notes.append(f"{quoted(own.text)}, beside a table, was not read. If it is an item, give it a weight.")
            return members
        return [self._item(node, own, lead), *members] if own.text else members

    def _item(self, node: Node, own: Weighed, lead: str) -> Written:
        self._note_unread_weight(own)
        return node.settings | {"criterion": f"{lead} {own.text}".strip().removesuffix(":"), "weight": own.weight}

    def _note_unread_weight(self, own: Weighed) -> None:
        unread = like_a_weight(own.text)
        if unread and not (own.weight and not re.search(r"[(\[]" + re.escape(unread), own.text)):
            remedy = "If it is one, write it last, as in '(2 points)'."
            self.notes.append(f"{quoted(unread)} in {quoted(own.text)} was not taken as a weight. {remedy}")

    def _item_with_levels(self, node: Node, own: Weighed, lead: str) -> Written | None:
        """The levels stand right below it, or below a paragraph or a line such as "Levels:" that does."""
        holder, prose = node, []
        if node.kind != "paragraph" and node.children and node.children[-1].children:
            *above, last = node.children
            is_label = last.text.endswith(":") and title_of_scale(last.text) == names.OVERALL
            if (last.kind == "paragraph" or is_label) and all(map(_is_prose, above)):
                holder, prose = last, [each.text for each in (above if is_label else node.children)]
        if node.kind != "entry":
            own = weighed_line(node.text, bare=True) if not own.weight else own
        drafts = self._levels([child for child in holder.children if not _is_prose(child)], own)
        if not drafts:
            return None
        prose += [child.text for child in holder.children if child.kind == "paragraph"]
        title = _title(own.text)
        text = _titled(title, " ".join(prose)) if title != names.OVERALL or not prose else " ".join(prose)
        return with_levels(self._item(node, replace(own, text=text), lead), drafts, by_top_score=True)

    def _levels(self, nodes: Sequence[Node], above: Weighed) -> list[Draft]:
        """Tells `Good (3 points): ...` from `Grammar (3 points): ...`."""
        if not nodes or any(node.kind != "entry" or re.match(r"\[[-+]", node.text) for node in nodes):
            return []
        found = [level_line(_titled(node.text, _details(node))) for node in nodes]
        drafts = [draft for draft in found if draft]
        if len(drafts) < max(len(nodes), 2):
            if stray := next((draft for draft in drafts if draft.is_unmistakable), None):
                remedy = "Put all of an item's levels below it, and nothing else."
                raise InputError(f"{quoted(stray.label)} looks like a level. {remedy}")
            return []
        if not are_levels(drafts):
            return []
        are_figures = all(draft.score is not None and not draft.description for draft in drafts)
        if are_named_levels(drafts) and (is_graded(drafts) or not are_figures):
            return drafts
        return drafts if is_graded(drafts) and self._are_levels_by_points(drafts, nodes, above) else []

    def _are_levels_by_points(self, drafts: Sequence[Draft], nodes: Sequence[Node], above: Weighed) -> bool:
        """For lines whose points only rise or fall, and whose names do not tell."""
        scores = [draft.score or 0 for draft in drafts]
        is_top = above.weight is not None and max(scores) == parse_weight(above.weight)
        places = {self._weighed(node).place for node in nodes} - {None}
        reach_zero = 0 in scores and (len(scores) > 2 or "last" not in places)
        are_plain = not (places or any(draft.label and not draft.is_range for draft in drafts))
        if min(scores) >= 0 and (is_top or reach_zero or are_plain):
            return True
        if len(scores) < 3 or max(scores) - min(scores) != len(scores) - 1 or above.weight:
            return False
        # Items' weights seldom count down by one for long.
        is_long = len(scores) > 3 or not any(draft.label for draft in drafts)
        these = f"{quoted(nodes[0].text)} and the lines after it were read as"
        if is_long and min(scores) == 1 and title_of_scale(above.text) != names.OVERALL:
            self.notes.append(f"{these} levels. If they are items, write their weights as in '[+3]'.")
            return True
        self.notes.append(f"{these} items. If they are levels, name them, as in 'Good (3): ...'.")
        return False


def _tables(node: Node, above: str) -> Iterator[tuple[Node, str]]:
    """Each with its criterion, should it be one scale: the line above it, after the heading above that."""
    title = _title(weighed_line(node.text, bare=True).text)
    if node.kind == "paragraph" and above != names.OVERALL:
        title = above if title == names.OVERALL else _titled(above, title)
    for child in node.children:
        if child.kind == "table":
            yield child, title
        yield from _tables(child, title if node.kind == "heading" else names.OVERALL)


def _title(text: str) -> str:
    return title_of_scale(re.sub(r"^\d+[.)] ", "", without_emphasis(text)))


def _is_prose(node: Node) -> bool:
    return node.kind == "paragraph" and not node.children


def _outermost(entries: Sequence[Node]) -> list[Node]:
    inner = {id(child) for entry in entries if not entry.text.endswith(":") for child in entry.children}
    return [entry for entry in entries if id(entry) not in inner]


def _details(node: Node) -> str:
    return "; ".join(_titled(child.text, _details(child)).rstrip(";,") for child in node.children)


def _titled(title: str, text: str) -> str:
    if not text:
        return title
    return f"{title} {text}" if title.rstrip("*").endswith((":", ".", "?")) else f"{title}: {text}"


def _in_category(items: list[Written], category: str) -> list[Written]:
    return [item if text_of(item, names.CATEGORY) else item | {"category": category} for item in items]
