"""What settles an item, or rules out settling it, before any of the answer is read for it."""

from ..documents import Document
from .case import Case
from .state import Progress

LAID_OUT = ("word", "sheets", "slides", "converted", "html")
TASK_WITH_SOURCE = 100
"""From so many words on, a task may hold the very text that the answer is to be compared with."""


def is_open(case: Case, item: Progress) -> bool:
    """Whether there is anything to ask a model."""
    return not (item.dismissed or case.is_empty(item) or is_settled_by_code(item) or obstacle(case, item))


def is_settled_by_code(item: Progress) -> bool:
    return item.measured is not None and item.measured.holds is not None and item.measured.rest is None


def obstacle(case: Case, item: Progress) -> str | None:
    """Why no amount of reading can settle the item."""
    criterion, choices = case.criteria[item.number], case.judge.choices
    if item.measured and item.measured.holds is None:
        can_be_told = item.measured.may_be_told and "count" in choices
        return None if can_be_told else item.measured.said
    if "images" in item.needs and (reason := _nothing_to_look_at(case, item)):
        return reason
    if "changes" in criterion.wording.hints and "changes" not in choices:
        return "It is about tracked changes, which this judge file does not list."
    return None if _can_compare(case, item) else "It compares the answer with a document that is missing or not read."


def _nothing_to_look_at(case: Case, item: Progress) -> str | None:
    if not case.sees:
        return "It needs images, and the model is shown none."
    has_pictures = bool(case.parts.ids("picture"))
    file = _without_pages(case)
    if has_pictures and not (item.everywhere and file and file.format in LAID_OUT):
        return None
    if file is None:
        return None if case.documents else "It needs images, and the answer has none."
    # A parser's error can quote the file.
    why = "it cannot be read" if file.unreadable else file.why_no_page_images or "it could not be laid out"
    return f"It needs images, and no page of {file.name} can be shown: {why}."


def _without_pages(case: Case) -> Document | None:
    """A file whose looks matter and cannot be seen. Plain text beside a report has none to speak of."""
    lacking = [each for each in case.documents if not (each.format == "image" or each.page_image_count)]
    if len(lacking) < len(case.documents):
        lacking = [each for each in lacking if each.format in LAID_OUT]
    return next(iter(lacking), None)


def _can_compare(case: Case, item: Progress) -> bool:
    if not {"sources", "reference"}.intersection(item.needs) or case.compared_with(item):
        return True
    if "reference" in item.needs or case.parts.sources:
        return False
    task = case.materials.task
    words = len(task.split()) if isinstance(task, str) else sum(len(turn.content.split()) for turn in task)
    return bool(case.context) or TASK_WITH_SOURCE <= words <= case.judge.task_words
