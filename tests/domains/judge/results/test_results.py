import json

import pytest
from click.testing import CliRunner

import switch_tasks
from switch_domains.judge import Judge
from switch_domains.judge.commands import score
from switch_domains.judge.results.labels import given_labels
from switch_tasks import InputError

LEVELS = [
    {"score": n, "description": f"Is {name}", "label": name} for n, name in ((1, "Poor"), (2, "Fair"), (4, "Good"))
]
RUBRIC = [
    {"id": "clear", "criterion": "Clarity", "weight": 4, "levels": LEVELS, "category": "Form"},
    {"id": "date", "criterion": "Gives the date", "weight": 4, "scope": "anywhere", "weigth": 9},
    {"id": "expiry", "criterion": "Gives its expiry", "weight": 2, "applies_if": "A voucher is offered"},
    {"id": "rude", "criterion": "Is rude", "weight": -2, "scope": "anywhere"},
]
REPLIES = {"clear": [0.05, 0.9, 0.05], "date": 0.6, "expiry": 0, "applies": 0.02, "rude": 0.05}


@pytest.fixture
def case(graded):
    return graded(RUBRIC, [(REPLIES, None)]).case("c0")


def test_levels_doubt_and_what_does_not_apply_are_shown(case):
    judge, result = Judge(), case.result()
    assert judge.headline(result.outcome) == "score 75%: 1 of 3 met, 1 partial, 1 not applicable, 1 doubtful"
    rows = [(row["verdict"], row["level"], row["doubt"], row["category"]) for row in judge.rows(result.outcome)]
    assert rows[:2] == [("partial", 2, None, "Form"), ("met", None, "doubtful", None)]
    assert [(item.earned, item.weight) for item in judge.items(result.outcome)] == [
        (0.5, 0.5),
        (1, 0.5),
        (None, 0.25),
        (1, -0.25),
    ]
    summary = judge.summary([result])
    assert summary["Items"] == "1 met, 1 unmet, 0 undecided, 1 partial, 1 not applicable"
    assert "'weigth' was not read" in summary["Note 1"] and "'weigth' was not read" in case.report()
    assert "## clear: partial (2 of 4)" in case.report() and "## date: met, doubtful" in case.report()


def test_corrections_are_scored_and_marked_but_the_model_is_measured_on_its_own_verdicts(case):
    corrections = {"clear": {"score": 4}, "date": {"met": True}, "expiry": {"met": False}, "rude": {"met": True}}
    for id, label in corrections.items():
        case.correct(id, label)
    outcome = Judge().reviewed(case).outcome
    assert (outcome["points"], outcome["points_possible"], outcome["score"]) == (6, 10, 0.6)
    assert [row["corrected"] for row in Judge().rows(outcome)][:2] == [
        "by a person; the model said partial (2 of 4)",
        "confirmed by a person",
    ]
    assert Judge().headline(outcome) == "score 60%: 3 of 4 met, 4 corrected"
    assert case.result().outcome["score"] == 0.75
    run = case.folder.location.removesuffix("/cases/c0")
    assert json.loads(CliRunner().invoke(score, [run, "--json"]).stdout)["counts"]["right"] == 1


def test_a_correction_that_is_not_on_the_scale_is_named_and_not_counted(case):
    outcome = Judge().corrected(case.result().outcome, {"clear": {"score": 3}})
    assert outcome["score"] == 0.75 and "no longer fits" in outcome["notes"][-1]


def test_an_answer_to_which_nothing_applies_is_left_out_of_the_mean(graded):
    run = graded(RUBRIC[2:3], [(REPLIES, None), (REPLIES | {"applies": 1}, None)])
    assert [Judge().value(result.outcome) for result in run.results()] == [None, 0]
    assert Judge().summary(run.results())["Mean score"] == "0%"
    assert switch_tasks.report(run).json()["candidates"]["all"]["score"] == 0
    outcome = run.case("c0").result().outcome
    assert (outcome["score"], outcome["score_max"]) == (None, None)
    assert Judge().value(outcome | {"score": 1.0}) is None
    assert Judge().corrected(outcome, {"expiry": {"met": True}})["score"] == 1
    assert Judge().corrected(run.case("c1").result().outcome, {"expiry": {"applies": False}})["score"] is None


@pytest.mark.parametrize(
    "labels",
    [
        {"clear": {"score": 2}, "date": {"met": True}, "expiry": {"applies": False}, "rude": None},
        {"clear": 2, "date": 1, "expiry": "not applicable"},
        ["fair", "MET", "N/A", "CANNOT_ASSESS"],
        '[2, true, "n/a", null]',
    ],
)
def test_a_rows_labels(graded, labels):
    case = graded(RUBRIC, [(REPLIES, labels)]).case("c0")
    outcome = case.result().outcome
    agreeing = [id for id, label in given_labels(case).items() if label.agrees_with(outcome["items"][id])]
    assert agreeing == ["clear", "date", "expiry"]
    assert Judge().labels(case, outcome) == {"clear": 0.5, "date": 1}


@pytest.mark.parametrize(
    ("labels", "message"), [({"clear": 3}, "item clear, the score 3 is not one of 1, 2, 4"), ([True], "has 1 for 4")]
)
def test_labels_that_do_not_fit(graded, labels, message):
    with pytest.raises(InputError, match=message):
        given_labels(graded(RUBRIC, [(REPLIES, labels)]).case("c0"))
