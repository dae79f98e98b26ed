"""Choices that show facts which code worked out."""

from collections.abc import Iterator

from switch_tasks import Choice
from switch_tasks.toolkit.terms import terms

from ..case import Case
from ..state import Progress
from .showing import AT_ONCE, Offer, Showing


class ShowFacts(Showing):
    """Shows facts that code worked out, to the items whose wording calls for them."""

    text: str

    def offers(self, case: Case, item: Progress) -> Iterator[Offer]:
        criterion, seen = case.criteria[item.number], item.seen
        for group in (group for group in case.facts_for(item) if group == self.name):
            wanted = set(terms(criterion.item.criterion))
            ids = [id for id in case.parts.ids(group) if id not in seen]
            # The first passage sums the others up.
            rest = sorted(ids[1:], key=lambda id: -len(wanted.intersection(terms(case.parts[id].text))))
            yield Choice(self.name, self.text, AT_ONCE), [*ids[:1], *rest[: case.judge.first]]


class Count(ShowFacts):
    """Count words, since models count badly."""

    name = "count"
    text = "Count the words of each file and section"


class Files(ShowFacts):
    """List the answer's files, for items about what was handed in."""

    name = "files"
    text = "List the answer's files and their types"


class Changes(ShowFacts):
    """List a Word file's tracked changes, which its text shows as accepted."""

    name = "changes"
    text = "List the tracked changes"


class Compare(ShowFacts):
    """Compare a Word file with its original among the task's documents."""

    name = "compare"
    text = "Compare the Word file with its original"
