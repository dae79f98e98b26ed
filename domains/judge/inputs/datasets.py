"""From a dataset's records to cases: one for each candidate's answer to each task, given or not."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

from switch_tasks import CaseRow, InputError
from switch_tasks.toolkit.scratch import ScratchTable

from .fields import Fields, as_list, as_name
from .reading import Words
from .records import Record, read_records
from .rows import case_row, located, stored_answer, stored_task
from .turns import is_conversation, turns_in


@dataclass(frozen=True)
class _Task:
    id: str
    where: str
    row: dict[str, Any] = field(default_factory=dict)
    paths: dict[str, list[str]] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    error: str | None = None


class Dataset:
    """Only ids are kept in memory."""

    def __init__(self, location: str, answers: Sequence[str], rubric: str | None, fields: Fields) -> None:
        self._location, self._answers, self._rubric, self._fields = location, answers, rubric, fields
        self._ids: dict[str, None] = {}
        self._tasks = ScratchTable()
        self._answered: dict[str | None, set[str]] = defaultdict(set)
        self._file_of: dict[str | None, str] = {}
        self._unnamed = Counter[tuple[str | None, str]]()

    def cases(self) -> Iterator[CaseRow]:
        first, is_any_whole = None, False
        for case in self._joined() if self._answers else self._whole_rows():
            first, is_any_whole = first or case, is_any_whole or not case.error
            yield case
        if not is_any_whole:
            empty = f"There are no rows in {', '.join(self._answers) or self._location}."
            raise InputError(f"No row can be graded. {first.error}" if first else empty)
        yield from self._unanswered()

    def _whole_rows(self) -> Iterator[CaseRow]:
        for record in read_records(self._location, self._fields.columns):
            candidate = self._fields.text(record.fields, "candidate")
            task = self._task(record, candidate)
            if not task.error:
                self._remember(task)
            yield self._case(task, record, self._location, candidate)

    def _joined(self) -> Iterator[CaseRow]:
        for record in read_records(self._location, self._fields.columns):
            task = self._task(record, None)
            if task.id in self._ids:
                error = f"{task.where}: an earlier task has the id {task.id!r}. Give each its own."
                task = _Task(f"line-{record.number}", task.where, error=error)
            self._remember(task)
        for file, name in zip(self._answers, _candidate_names(self._answers), strict=True):
            yield from self._answers_in(file, name)

    def _answers_in(self, file: str, name: str | None) -> Iterator[CaseRow]:
        candidate = name
        for record in read_records(file, self._fields.columns):
            candidate = candidate if record.fault else self._fields.text(record.fields, "candidate") or name
            ids = [id for id in map(as_name, self._fields.all(record.fields, "id").values()) if id]
            if not record.fault and (id := next((id for id in ids if id in self._ids), None)):
                task = self._recalled(id)
            else:
                fault = (
                    f"{self._location} has no task {ids[0]!r}." if ids else "it has no id. Name it: --field id=NAME."
                )
                task = _Task(f"line-{record.number}", record.where, error=f"{record.where}: {record.fault or fault}")
            yield self._case(task, record, file, candidate)
        if file not in self._file_of.values() and candidate not in self._file_of:
            self._file_of[candidate] = file  # A file with no rows answers nothing.

    def _task(self, record: Record, candidate: str | None) -> _Task:
        fields, given = self._fields, record.fields
        id = fields.text(given, "id")
        try:
            if record.fault:
                raise InputError(record.fault)
            task = _with_system(stored_task(fields.get(given, "task")), fields.get(given, "system"))
            row = {"task": task, "rubric": fields.get(given, "rubric")}
            paths = {"documents": located(as_list(fields.get(given, "documents")), self._location, strictly=False)}
            row["reference"], paths["reference"] = stored_answer(fields.get(given, "reference"), self._location)
            if self._rubric:
                row["rubric"], paths["rubric"] = None, [self._rubric]
            elif row["rubric"] is None:
                raise InputError("it has no rubric. Add one, or use --rubric FILE or --field rubric=NAME.")
        except InputError as error:
            return _Task(id or f"line-{record.number}", record.where, error=f"{record.where}: {error}")
        return _Task(id or self._made_up_id(row["task"], candidate), record.where, row, paths, fields.tags(given))

    def _made_up_id(self, task: object, candidate: str | None) -> str:
        """From the task's words, so that it is the same for each candidate and when rows are added."""
        id = f"task-{hashlib.sha256(json.dumps(task).encode()).hexdigest()[:8]}" if task else "answer"
        self._unnamed[candidate, id] += 1
        count = self._unnamed[candidate, id]
        return id if count == 1 and task else f"{id}-{count}"

    def _case(self, task: _Task, record: Record, file: str, candidate: str | None) -> CaseRow:
        self._answered[candidate].add(task.id)
        if task.id in self._ids:
            self._file_of.setdefault(candidate, file)
        about: dict[str, Any] = {"task": task.id, "candidate": candidate, "dataset": self._location, "file": file}
        about |= {"source": record.where, "tags": list(dict.fromkeys([*task.tags, *self._fields.tags(record.fields)]))}
        if task.error:
            return CaseRow(**about, error=task.error)
        try:
            answer, files = stored_answer(self._fields.get(record.fields, "answer"), file)
            files += located(as_list(self._fields.get(record.fields, "files")), file)
        except InputError as error:
            return CaseRow(**about, error=f"{record.where}: {error}")
        row = task.row | {"answer": answer, "labels": self._fields.get(record.fields, "labels")}
        if answer is None and not files and not self._answers:
            row |= _last_reply(row["task"])
        if row["answer"] is None and not files:
            remedy = "Add one, or use --answers FILE or --field answer=NAME."
            return CaseRow(**about, error=f"{record.where}: it has no answer. {remedy}", missing=True)
        return case_row(row, task.paths | {"answer": files}, **about)

    def _unanswered(self) -> Iterator[CaseRow]:
        for candidate, file in self._file_of.items():
            if candidate is None and len(self._file_of) > 1:
                continue  # Rows that lack a candidate's name are not one candidate's answers.
            for task in (self._recalled(id) for id in self._ids if id not in self._answered[candidate]):
                whose = f" by {candidate}" if candidate else ""
                yield CaseRow(
                    task=task.id,
                    candidate=candidate,
                    dataset=self._location,
                    file=file,
                    source=task.where,
                    tags=task.tags,
                    error=task.error or f"{file} has no answer{whose} to the task {task.id!r}.",
                    missing=not task.error,
                )

    def _remember(self, task: _Task) -> None:
        if task.id not in self._ids:
            self._ids[task.id] = None
            kept = task if self._answers else replace(task, row={}, paths={})
            self._tasks[task.id] = json.dumps(vars(kept)).encode()

    def _recalled(self, id: str) -> _Task:
        return _Task(**json.loads(self._tasks.get(id) or b""))


def _with_system(task: Words, system: object) -> Words:
    """`system` may also name the system that answered, which no judge should know. A prompt has several words."""
    if not (task and isinstance(system, str) and len(system.split()) > 2):
        return task
    turns = [{"role": "user", "content": task}] if isinstance(task, str) else task
    return task if turns[0]["role"] == "system" else [{"role": "system", "content": system}, *turns]


def _last_reply(task: Any) -> dict[str, Any]:
    """A logged conversation holds its own answer: all that follows the user's last turn."""
    turns = turns_in(task) if is_conversation(task) else []
    if not turns or turns[-1].role != "assistant":
        return {}
    start = max((n for n, turn in enumerate(turns, 1) if turn.role in ("user", "system")), default=0)
    return {"task": task[:start], "answer": task[start:]}


def _candidate_names(files: Sequence[str]) -> Sequence[str | None]:
    """For rows that name none: what tells the files apart."""
    if len(files) == 1:
        return [None]
    paths = [PurePath(file.removesuffix(".gz")) for file in files]
    for names in [path.stem for path in paths], [path.parent.name for path in paths]:
        if len(set(names)) == len(names):
            return names
    return files
