"""A domain whose outcomes have items, and run folders written straight from the marks that a test wants."""

from walking import Walk

from switch_tasks import Model, Result, Run
from switch_tasks.analysis.digests import score_of
from switch_tasks.authoring.hooks import GradedItem
from switch_tasks.authoring.registry import run_info
from switch_tasks.runs.record import RESULT

FAILED, MISSING, UNFINISHED = "failed", "missing", "unfinished"


class Marks(Walk):
    name = "marks"

    def items(self, outcome):
        verdicts = {1: "met", 0: "unmet", None: "undecided"}
        possible = sum(max(mark.get("weight", 1), 0) for mark in outcome["marks"].values()) or 1
        return [
            GradedItem(
                str(n),
                text,
                verdicts.get(mark["earned"], "partial"),
                mark["earned"],
                mark.get("weight", 1) / possible,
                mark.get("category"),
                mark.get("tags", ()),
                corrected=mark.get("corrected", False),
            )
            for n, (text, mark) in enumerate(outcome["marks"].items())
        ]

    def value(self, outcome):
        return score_of(self.items(outcome))

    def grounds(self, outcome, item):
        return "A quote from the <b>document</b>"

    def labels(self, record, outcome):
        return {str(n): mark["label"] for n, mark in enumerate(outcome["marks"].values()) if "label" in mark}

    def corrected(self, outcome, corrections):
        marks = dict(outcome["marks"])
        for n, text in enumerate(marks):
            if str(n) in corrections:
                marks[text] = marks[text] | {"earned": float(corrections[str(n)]["met"]), "corrected": True}
        return {"marks": marks}


def marked(folder, cases, stopped=None, tags=None):
    """`cases` gives each id its marks by criterion, a score, or how it ended. `x__a` is candidate x on task a."""
    run = Run(folder)
    candidates = {id.partition("__")[0]: id.partition("__")[0] for id in cases if "__" in id}
    info = run_info(Marks().for_model(Model(id="scripted")))
    run.save(info.model_copy(update={"cases": list(cases), "candidates": candidates, "stopped": stopped}))
    for id, marks in cases.items():
        if marks != UNFINISHED:
            result = Result(case=id, source=f"/cases/{id}", tags=(tags or {}).get(id, []), **_ending(marks))
            run.case(id).folder.write(RESULT, result.model_dump_json().encode())
    return run


def _ending(marks):
    if marks in (FAILED, MISSING):
        return {"ended": "failed", "error": "It tripped over a secret.", "missing": marks == MISSING}
    marks = marks if isinstance(marks, dict) else {"Is good": marks}
    marks = {text: mark if isinstance(mark, dict) else {"earned": mark} for text, mark in marks.items()}
    return {"ended": "done", "outcome": {"marks": marks}}
