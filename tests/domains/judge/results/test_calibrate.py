import json
import random
from math import exp

import pytest
import yaml
from click.testing import CliRunner

from switch_domains.judge import Judge
from switch_domains.judge.commands import calibrate, score
from switch_tasks import InputError

RUBRIC = [{"id": id, "criterion": f"Mentions {id}", "scope": "anywhere"} for id in "ab"]


def called(command, run, *options):
    return CliRunner().invoke(command, [run.location, *map(str, options)], catch_exceptions=False).stdout


def figures(run):
    return {name: each["value"] for name, each in json.loads(called(score, run, "--json"))["figures"].items()}


def rows(seed, log_odds, cases=60):
    """`log_odds` gives the model's, from the item and its label."""
    chance = random.Random(seed)
    for _ in range(cases):
        labels = {id: chance.random() < 0.5 for id in "ab"}
        yield {id: round(1 / (1 + exp(-log_odds(id, met, chance))), 4) for id, met in labels.items()}, labels


def test_a_model_that_leans_is_set_right_on_new_cases_as_promised(graded, tmp_path):
    def leaning(id, met, chance):
        return chance.gauss({"a": -4, "b": 3}[id] + (1.5 if met else -1.5), 1)

    run, judge = graded(RUBRIC, rows(1, leaning)), tmp_path / "judge.yaml"
    promised = json.loads(called(calibrate, run, "--json", "--out", judge))
    assert promised["before"]["figures"]["balanced_accuracy"]["value"] < 0.6
    assert promised["gain"]["balanced_accuracy"]["low"] > 0.2
    assert set(promised["calibration"]["criteria"]) == {"Mentions a", "Mentions b"}
    assert "Calibrating raises balanced accuracy by" in called(calibrate, run)
    new = figures(graded(RUBRIC, rows(2, leaning), "new", judge=judge))
    assert new["balanced_accuracy"] > 0.82 and new["sure_but_wrong"] <= 0.1


def test_a_model_that_guesses_gains_nothing_but_doubt(graded, tmp_path):
    guesses, judge = list(rows(3, lambda id, met, chance: chance.gauss(0, 5))), tmp_path / "judge.yaml"
    run = graded(RUBRIC, guesses)
    assert "No gain in balanced accuracy" in called(calibrate, run, "--out", judge)
    before, after = figures(run), figures(graded(RUBRIC, guesses, "again", judge=judge))
    assert after["accuracy"] == before["accuracy"] and before["sure_but_wrong"] > 0.3 and "sure_but_wrong" not in after


def test_a_model_whose_probabilities_are_true_is_left_alone(graded, tmp_path):
    run = graded(RUBRIC, rows(4, lambda id, met, chance: chance.gauss(2 if met else -2, 2)))
    assert "left as they were" in called(calibrate, run, "--out", tmp_path / "judge.yaml")
    assert yaml.safe_load((tmp_path / "judge.yaml").read_text()) == run.info.definition


def test_a_calibration_serves_only_the_model_that_it_was_fitted_to(graded, tmp_path, capsys):
    run, judge = graded(RUBRIC, rows(1, lambda id, met, chance: 4 if met else 1, cases=20)), tmp_path / "judge.yaml"
    model = run.info.model.model_copy(update={"id": "local", "identity": "weights-1"})
    run.save(run.info.model_copy(update={"model": model}))
    called(calibrate, run, "--out", judge)

    def settings(**changes):
        return Judge(judge=judge).for_model(model.model_copy(update=changes)).definition()

    fitted = settings()
    assert fitted["calibration"]["shift"] < 0 and settings(id="local/moved") == fitted
    with pytest.raises(InputError, match="calibrated for local, not for chat/other"):
        settings(id="chat/other", identity=None)
    with pytest.raises(InputError, match="calibrated for another version or setting of local"):
        settings(identity="weights-2")
    judge.write_text(yaml.safe_dump(fitted))  # as files were written before they named their model
    assert settings(id="chat/other", identity=None) == fitted
    assert "does not say which model" in capsys.readouterr().err


def test_levels_that_are_one_too_high(graded, tmp_path):
    rubric = [{"id": "a", "criterion": "Clarity", "levels": "1-3"}]
    replies = {1: [0.4, 0.55, 0.05], 2: [0.05, 0.4, 0.55], 3: [0.01, 0.04, 0.95]}
    cases = [({"a": replies[level]}, [level]) for level in [1, 2, 3] * 12]
    run = graded(rubric, cases)
    assert (figures(run)["exact_level"], figures(run)["within_one_level"]) == (1 / 3, 1)
    called(calibrate, run, "--out", tmp_path / "judge.yaml")
    assert figures(graded(rubric, cases, "again", judge=tmp_path / "judge.yaml"))["exact_level"] == 1


@pytest.mark.parametrize(("cases", "message"), [(4, "needs 20 labelled verdicts.*has 8 in 4"), (10, "are the same")])
def test_labels_that_allow_no_fit(graded, cases, message):
    with pytest.raises(InputError, match=message):
        called(calibrate, graded(RUBRIC, [({"a": 0.3, "b": 0.8}, [True, True])] * cases))
