"""What settles an item, or rules out settling it, before any model is asked."""

from ..documents import Document
from .case import Case
from .criteria import Criterion

LAID_OUT = ("word", "sheets", "slides", "converted", "html")
TASK_WITH_SOURCE = 100
"""From so many words on, a task may hold the very text that the answer is to be compared with."""


def is_open(case: Case, criterion: Criterion) -> bool:
    """Whether there is anything to ask a model."""
    return not (case.is_empty or criterion.wrong_length or obstacle(case, criterion))


def obstacle(case: Case, criterion: Criterion) -> str | None:
    """Why no amount of reading can settle the item."""
    demands, choices = criterion.demands, case.judge.choices
    if demands.visual and not case.sees:
        return "It is about how the answer looks, and the model is shown no images."
    if demands.visual and not (demands.pictorial and case.of_kind("picture")) and (file := _without_pages(case)):
        # A parser's error can quote the file.
        why = "it cannot be read" if file.unreadable else file.why_no_page_images or "it could not be laid out"
        return f"It is about how the answer looks, and no page of {file.name} can be shown: {why}."
    if None in criterion.counts and "count" not in choices:
        return "It sets a length, and it is not clear what to count."
    if "changes" in demands.needs and "changes" not in choices:
        return "It is about tracked changes, which this judge file does not list."
    if "sources" in demands.needs or demands.needs_original:
        return _nothing_to_compare_with(case, criterion)
    return None


def _without_pages(case: Case) -> Document | None:
    """A file whose looks matter and cannot be seen. Plain text beside a report has none to speak of."""
    lacking = [each for each in case.documents if not (each.format == "image" or each.page_image_count)]
    if len(lacking) < len(case.documents):
        lacking = [each for each in lacking if each.format in LAID_OUT]
    return next(iter(lacking), None)


def _nothing_to_compare_with(case: Case, criterion: Criterion) -> str | None:
    needs = criterion.demands.needs
    if not needs.intersection({"sources", "compare"}, case.judge.choices):
        return "It compares the answer with the task's documents, which this judge file does not read."
    if ("sources" in needs and case.sources.parts) or ("compare" in needs and case.of_kind("compare")):
        return None
    if not case.source_documents and TASK_WITH_SOURCE <= len(case.task.split()) <= case.judge.task_words:
        return None
    return "It compares the answer with a document, and documents/ has no such file that can be read."
