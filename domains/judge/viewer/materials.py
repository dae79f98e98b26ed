"""What a case was graded on, opened again. Only ever the very bytes that were graded."""

from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import PurePosixPath

from switch_tasks import InputError, ViewedCase

from ..documents import Block, Document, text_document
from ..inputs.materials import Materials, Turn
from ..inputs.recorded import recorded_materials
from .pages import Pages

TRANSCRIPT = "transcript"
TASK = ("task", "request")


class Graded:
    def __init__(self, case: ViewedCase) -> None:
        self._case = case
        self._pages: dict[tuple[str, str], Pages] = {}

    def has(self, *roles: str) -> bool:
        return bool(self._recorded(roles))

    def task(self) -> list[Turn]:
        """A plain task is one turn with no role."""
        self._check(TASK)
        task = self._materials.task
        return [Turn("", task)] if isinstance(task, str) else list(task)

    def reference(self) -> list[Document]:
        self._check(("reference",))
        return [document for document in self._materials.reference if document.blocks]

    def pages(self, role: str, name: str) -> Pages:
        """`role` is answer, reference or documents."""
        self._check((role,), "" if name == TRANSCRIPT else name)
        if (role, name) not in self._pages:
            self._pages[role, name] = self._read(role, name)
        return self._pages[role, name]

    def _read(self, role: str, name: str) -> Pages:
        materials = self._materials
        if (role, name) == ("answer", TRANSCRIPT) and materials.transcript:
            blocks = list(map(_as_read, materials.transcript))
            return Pages(replace(text_document("", name), blocks=blocks), [turn.role for turn in materials.transcript])
        among = (materials.sources or tuple)() if role == "documents" else getattr(materials, role)
        document = next((each for each in among if each.name == name), None)
        if document is None or document.unreadable:
            raise InputError(f"{name} cannot be read: {document.unreadable if document else 'it is missing'}.")
        return Pages(document)

    @cached_property
    def _materials(self) -> Materials:
        try:
            return recorded_materials(self._case.record)
        except InputError:  # Its message names folders of this machine.
            raise InputError("The case's files can no longer be read.") from None

    def _check(self, roles: tuple[str, ...], name: str = "") -> None:
        if not (recorded := self._recorded(roles, name)):
            raise InputError(f"{name or roles[0]} was not read.")
        for file in recorded:
            if fault := self._case.fault(file):
                raise InputError(f"{file} {fault}.")

    def _recorded(self, roles: tuple[str, ...], name: str = "") -> list[str]:
        """The case's files, or its row's fields, that hold a document; with no name, any of those roles."""
        found = []
        for file in self._case.files:
            top, _, outer = file.removeprefix("../").partition("/")
            holds_it = not (name and outer) or f"{name}/".startswith(f"{outer}/")  # An attachment is below its mail.
            if holds_it and PurePosixPath(top).stem.lower() in roles:
                found.append(file)
        return found


def _as_read(turn: Turn) -> Block:
    """The judge reads the assistant's turns as Markdown, and its quotes are of that text."""
    return Block(text_document(turn.content).text if turn.role == "assistant" else turn.content)


@lru_cache(maxsize=8)
def graded(case: ViewedCase, stale: str | None) -> Graded:
    """Kept for as long as the case is open and its files stay as they are."""
    return Graded(case)
