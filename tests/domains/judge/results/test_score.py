import csv
import io
import json
import shutil

import pytest
from click.testing import CliRunner
from pydantic import BaseModel

import switch_tasks
from switch_domains.judge.commands import score
from switch_domains.judge.documents import read_folder
from switch_domains.judge.results.labels import Label
from switch_domains.judge.rubric import read_rubric
from switch_tasks import Domain, InputError
from switch_tasks.testing import ScriptedDecider


class Nothing(BaseModel):
    pass


class Dictated(Domain[dict, Nothing]):
    """A judge whose verdicts are written in the case, so that every figure can be worked out on paper."""

    name, state_type, case_files = "judge", Nothing, ("verdicts.json",)

    def load(self, folder):
        return json.loads((folder / "verdicts.json").read_text())

    def start(self, case):
        return Nothing()

    def questions(self, case, state):
        return {}

    def advance(self, case, state, answers):
        return state

    def outcome(self, case, state):
        return {"items": dict(case)}


def item(verdict, p=None, pages=(), **more):
    evidence = [{"file": "a.pdf", "page": page, "quote": f"Words on page {page}."} for page in pages]
    return {"verdict": verdict, "p": p, "evidence": evidence, **more}


@pytest.fixture
def judged(tmp_path):
    def run(name="run", **cases):
        for id, (verdicts, labels) in cases.items():
            (folder := tmp_path / "cases" / id).mkdir(parents=True, exist_ok=True)
            (folder / "verdicts.json").write_text(json.dumps(verdicts))
            if labels is not None:
                (folder / "labels.json").write_text(json.dumps(labels))
        return switch_tasks.run(tmp_path / "cases", out=tmp_path / name, model=ScriptedDecider([]), domain=Dictated)

    return run


def printed(run, *options):
    return CliRunner().invoke(score, [run.location, *options], catch_exceptions=False).output


def scored(run, *options):
    data = json.loads(printed(run, "--json", *options))
    return data, {name: interval["value"] for name, interval in data["figures"].items()}


def test_every_figure_against_a_worked_example(judged):
    on_page_2 = {"met": True, "evidence": [{"file": "a.pdf", "page": 2, "quote": "words on  page 2"}]}
    first = {"a": item("met", 0.95, [1, 2], category="x"), "b": item("met", 0.75), "c": item("unmet", 0.05)}
    second = {"a": item("met", 0.95, [1, 3, 4, 5, 6, 2], category="x"), "b": item("undecided", 0.5)}
    run = judged(
        one=(first, {"a": on_page_2, "b": False, "c": "unmet"}),
        two=(second, {"a": on_page_2, "b": {"met": True, "label_origin": "model-labelled"}}),
        broken=(None, {"a": on_page_2}),
    )
    data, figures = scored(run)
    counts = {"right": 3, "false_passes": 1, "false_fails": 0, "undecided": 1, "failed": 1}
    assert data["counts"] == counts | {"model_labelled": 1, "corrected": 0, "sure": 3, "sure_but_wrong": 0}
    assert figures == pytest.approx(
        {
            "accuracy": 3 / 6,
            "balanced_accuracy": (2 / 4 + 1 / 2) / 2,
            "kappa": 0,
            "sure_but_wrong": 0,
            "majority_baseline": 4 / 6,
            "brier": (3 * 0.05**2 + 0.75**2) / 4,
            "calibration_error": (0.1 + 0.75 + 0.05) / 4,
            "evidence_pages": 1 / 3,
            "evidence_quotes": 1 / 3,
        }
    )
    assert data["figures"]["accuracy"]["low"] < 0.5 < data["figures"]["accuracy"]["high"]
    assert data["categories"]["x"]["figures"]["accuracy"]["value"] == 1
    assert "undecided 1, failed 1" in printed(run) and "Model-labelled: 1 of the 6 labels" in printed(run)
    rows = csv.DictReader(io.StringIO(printed(run, "--csv")))
    assert {row["category"]: row["accuracy"] for row in rows} == {"(all)": "0.5", "x": "1.0", "(none)": "0.25"}


def test_kappa_and_the_baseline_of_a_criterion_that_recurs(judged):
    verdicts = {"a": item("met", criterion="A"), "b": item("unmet", criterion="B")}
    run = judged(**{f"c{n}": (verdicts, {"a": n > 0, "b": False}) for n in range(4)})
    _, figures = scored(run)
    assert (figures["kappa"], figures["majority_baseline"], figures["criterion_baseline"]) == (0.75, 5 / 8, 7 / 8)


def test_corrections_outrank_labels_and_outlive_the_case_folder(judged, tmp_path):
    run = judged(one=({"a": item("met"), "b": item("met")}, {"a": False, "b": False}))
    run.case("one").correct("a", True)
    assert scored(run)[1]["accuracy"] == 0.5
    shutil.rmtree(tmp_path / "cases")
    data, figures = scored(run)
    assert (data["items"], data["counts"]["corrected"], figures["accuracy"]) == (1, 1, 1)


def test_what_is_not_scored_is_named(judged):
    run = judged(one=({"a": item("met"), "b": item("met")}, {"a": True, "typo": True}), bare=({}, None))
    notes = {"No labels": ["bare"], "Labels that match no rubric item": ["one/typo"]}
    assert scored(run)[0]["notes"] == notes | {"Items without a label": ["one/b"]}


def test_the_paired_difference_from_another_run(judged):
    cases = [f"c{n}" for n in range(4)]
    before = judged("before", **dict.fromkeys(cases, ({"a": item("unmet"), "b": item("met")}, {"a": True, "b": True})))
    after = judged("after", **dict.fromkeys(cases, ({"a": item("met"), "b": item("met")}, None)))
    assert scored(after, "--against", before.location)[0]["difference"]["accuracy"] == dict.fromkeys(
        ("value", "low", "high"), 0.5
    )


@pytest.mark.parametrize(
    ("labels", "message"),
    [(None, "nothing to score"), ({"a": "maybe"}, "labels.json: item a, met"), ("text", "should look like")],
)
def test_missing_or_malformed_labels(judged, labels, message):
    with pytest.raises(InputError, match=message):
        printed(judged(one=({"a": item("met")}, labels)))


@pytest.mark.parametrize("name", ["outage-notice", "supply-agreement", "water-report"])
def test_the_sample_labels_fit_their_rubric_and_answer(sample_cases, name):
    folder = sample_cases / "judge" / name
    labels = {id: Label(**label) for id, label in json.loads((folder / "labels.json").read_text()).items()}
    (answer,) = read_folder(folder / "answer", folder)
    assert list(labels) == [item.id for item in read_rubric(next(folder.glob("rubric.*"))).items]
    assert {label.met for label in labels.values()} == {True, False}
    for place in (place for label in labels.values() for place in label.evidence):
        assert [block.page for block in answer.blocks if place.quote in block.text] == [place.page]
