"""The judge's own commands: `read`, `score` and `calibrate`."""

import json
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from switch_tasks import InputError, Run
from switch_tasks.toolkit.tables import csv_text
from switch_tasks.toolkit.terminal import note, plain

if TYPE_CHECKING:
    from .documents import Document


@click.command("read")
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--password", metavar="TEXT", help="Opens a protected PDF. What it protects is not cached.")
@click.option("--rubric/--text", "is_rubric", default=None, help="Read FILE as this. By default, as its name suggests.")
def read(file: Path, password: str | None, is_rubric: bool | None) -> None:
    """Print the text that the judge sees in FILE, or in each file of a folder. For a rubric, print its items.

    What could not be read is named on standard error. Exits with 1 if that is a whole file.
    """
    from .documents import read_document, read_folder
    from .rubric.files import is_named_as_rubric, read_rubric
    from .rubric.listing import listing

    if is_rubric or (is_rubric is None and is_named_as_rubric(file)):
        rubric = read_rubric(file)
        click.echo(plain(listing(rubric)))
        for remark in rubric.notes:
            note(remark)
        return
    documents = read_folder(file) if file.is_dir() else read_document(file, password=password).with_attachments()
    if not documents:
        raise InputError(f"{file} holds no files.")
    for document in documents:
        if len(documents) > 1:
            click.echo(plain(f"=== {document.name} ===\n"))
        click.echo(plain("".join(_lines(document))), nl=False)
        for problem in _problems(document):
            note(f"{document.name}: {problem}.")
    click.get_current_context().exit(any(document.unreadable for document in documents))


@click.command("score")
@click.argument("run")
@click.option("--against", metavar="RUN", help="Also show the paired difference from this earlier run.")
@click.option("--json", "form", flag_value="json", help="Print everything as JSON.")
@click.option("--csv", "form", flag_value="csv", help="Print CSV, with a row for all items and for each category.")
def score(run: str, against: str | None, form: str | None) -> None:
    """Measure how far a judge's verdicts in RUN agree with the cases' labels and with reviewers' corrections."""
    from .results.agreement.reporting import Scorecard

    card = Scorecard(Run(run), Run(against) if against else None)
    if form == "json":
        click.echo(json.dumps(card.data(), indent=2))
    elif form == "csv":
        click.echo(csv_text(card.rows()), nl=False)
    else:
        card.print()


@click.command("calibrate")
@click.argument("run")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="Write the judge file here, for --judge.")
@click.option(
    "--goal", type=click.Choice(["balanced-accuracy", "accuracy"]), default="balanced-accuracy", show_default=True
)
@click.option("--json", "as_json", is_flag=True, help="Print everything as JSON.")
def calibrate(run: str, out: Path | None, goal: str, as_json: bool) -> None:
    """Fit the judge's threshold and probabilities to the labels and corrections of RUN, and show what that gains."""
    from .results.calibrating.reporting import Calibrating

    calibrating = Calibrating(Run(run), goal.replace("-", "_"))
    if as_json:
        click.echo(json.dumps(calibrating.data(), indent=2))
    else:
        calibrating.print()
    if out is None:
        note("Nothing was written. For a judge file, add --out judge.yaml.")
        return
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(calibrating.judge_file(), encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {out}: {error.strerror}.") from None
    note(f"Wrote {out}. Use it with the same model: run ... --judge {shlex.quote(str(out))}")


COMMANDS = (read, score, calibrate)


def _lines(document: Document) -> Iterator[str]:
    page = None
    for block, following in zip(document.blocks, [*document.blocks[1:], None], strict=False):
        if block.page != page:
            page = block.page
            yield f"--- page {page} ---\n\n"
        in_table = following and block.kind == following.kind == "row" and following.page == page
        yield block.text + ("\n" if in_table else "\n\n")


def _problems(document: Document) -> Iterator[str]:
    if document.unreadable:
        hint = "; give it with --password" if document.unreadable == "it needs a password" else ""
        yield f"unreadable: {document.unreadable}{hint}"
    elif document.left_out:
        yield f"left out: {document.left_out}"
    elif not (document.blocks or document.gaps or document.attachments):
        yield "it holds no text"
    if document.hidden:
        yield f"{sum(len(text.split()) for text in document.hidden):,} hidden words were left out"
    by_reason: dict[str, list[str]] = {}
    for gap in document.gaps:
        by_reason.setdefault(gap.reason, []).append(gap.what)
    for reason, parts in by_reason.items():
        yield f"{', '.join(parts)} not read: {reason}"
