import json
import shlex
import shutil

import pytest
from browsing import scripted_run
from click.testing import CliRunner
from reviewed_walk import ReviewedWalk
from walking import Walk, Walked, make_walk, make_walks

import switch_tasks
from switch_flows.cli import main
from switch_tasks import Choice, Image, ImageLimits, InputError, Limits, ModelError, ScoreQuestion, picking
from switch_tasks.testing import ScriptedDecider, at_random
from switch_tasks.viewer.site import NotFound, Site


def left(request):
    return {"way": "left"}


def reader(*runs):
    site = Site([run.location for run in runs])
    return lambda path: json.loads(site.get(path))


@pytest.fixture
def walks(tmp_path):
    return make_walks(tmp_path / "cases", 2, steps=12)


class Crowded(Walk):
    def questions(self, case, state):
        many = [Choice(str(n), priority=n) for n in (9, 8, 7, 6, 5, 4)]
        questions = {
            "way": picking("Way?", [Choice("left")]),
            "cut": picking("Cut?", many, limit=2),
            "rounds": picking("Rounds?", many, limit=3, keep_all=True),
            "mood": ScoreQuestion("Mood?", ["low", "high"]),
        }
        return {} if state.path else questions

    def view(self, case, state, asked, budget):
        return {"2": budget.clip("story", "long " * 40_000), "1": Image(b"picture")}


def test_a_step_shows_cuts_rounds_lone_choices_and_images(tmp_path):
    model = ScriptedDecider(at_random(), limits=Limits(images=ImageLimits()))
    step = reader(scripted_run(make_walk(tmp_path / "w"), tmp_path / "run", domain=Crowded, model=model))("0/0/step-1")
    assert step["cuts"] == [{"what": "cut", "dropped": 4, "unit": "choices"}]
    assert [(q["id"], len(q["options"])) for q in step["settled"]] == [("way", 1), ("rounds", 6)]
    first, final = step["requests"]
    assert [q["id"] for q in first["questions"]] == ["cut", "rounds.round1", "rounds.round2", "mood"]
    assert [q["id"] for q in final["questions"]] == ["rounds"]
    assert first["cuts"][0]["what"] == "story"
    assert [name for name, _ in first["view"]["fields"]] == ["2", "1"]
    assert first["view"]["fields"][1][1] == {"image": "data:image/png;base64,cGljdHVyZQ=="}
    assert [option["text"] for option in first["questions"][-1]["options"]] == ["low", "high"]


def test_states_and_changes_are_right_in_any_order(walks, tmp_path):
    run = scripted_run(walks, tmp_path / "run", domain=Walk)
    get, path = reader(run), run.case("walk-000").result().outcome["path"]
    for number in 7, 2, 12, 1, 8:
        assert get(f"0/0/state-{number}") == {"fields": [["path", path[:number]]]}
        assert get(f"0/0/step-{number}")["changes"] == [{"path": "path", "added": [path[number - 1]]}]


def test_the_step_that_failed_is_shown_with_its_error(tmp_path):
    model = ScriptedDecider([{"way": "left"}, ModelError("It broke.")])
    get = reader(scripted_run(make_walk(tmp_path / "w"), tmp_path / "run", domain=Walk, model=model))
    assert [step["name"] for step in get("0/0/case")["steps"]] == ["way", "not finished"]
    assert get("0/0/step-2")["requests"][0]["error"] == "It broke."
    assert "value" not in get("0/table")["rows"][0]


@pytest.mark.parametrize("path", ["1/table", "0/2/case", "0/-1/case", "0/0/step-0", "0/0/step-13", "pairs", "0/0/x"])
def test_what_a_run_does_not_hold_is_not_found(walks, tmp_path, path):
    with pytest.raises(NotFound):
        reader(scripted_run(walks, tmp_path / "run", domain=Walk))(path)


def test_the_table_sees_a_resume_that_mends_a_failure(tmp_path):
    case = make_walk(tmp_path / "w")
    get = reader(scripted_run(case, tmp_path / "run", domain=Walk, model=ScriptedDecider([])))
    assert get("0/table")["rows"][0]["status"] == get("0/0/case")["row"]["status"] == "failed"
    scripted_run(case, tmp_path / "run", domain=Walk)
    assert get("0/table")["rows"][0]["status"] == get("0/0/case")["row"]["status"] == "done"


def test_a_large_run_is_read_over_several_answers_and_shows_no_figure_until_then(walks, tmp_path, monkeypatch):
    for name, value in {"AT_ONCE": 1, "FIRST_PATIENCE": 0, "PATIENCE": 0}.items():
        monkeypatch.setattr(f"switch_tasks.viewer.listing.{name}", value)
    run = scripted_run(walks, tmp_path / "run", left, domain=ReviewedWalk)
    assert reader(run)("0/verdicts") == {"partial": True, "read": 1, "total": 2}
    get = reader(run)
    first, second = get("0/table"), get("0/table")
    assert first["partial"] and [row["columns"] for row in first["rows"]] == [{"Lefts": 12}]
    assert not second["partial"] and [row["columns"] for row in second["rows"]] == [{"Lefts": 12}] * 2


def test_a_table_is_sent_again_only_when_it_has_changed(walks, tmp_path):
    run = scripted_run(walks, tmp_path / "run", left, domain=ReviewedWalk)
    site = Site([run.location])
    version = json.loads(site.get("0/table"))["version"]
    assert site.get("0/table", unless=version) == b"null"
    run.case("walk-001").correct("turn3", {"way": "right"})
    assert json.loads(site.get("0/table", unless=version))["rows"][1]["columns"]["Disagreements"] == 1


def test_a_changed_or_missing_file_is_never_shown(walks, tmp_path):
    get = reader(scripted_run(walks, tmp_path / "run", domain=ReviewedWalk))
    assert "walk-000" in get("0/0/attachment-plan")
    assert get("0/0/case")["stale"] is None
    make_walk(walks / "walk-000", 99)
    shutil.rmtree(walks / "walk-001")
    assert "walk.json has changed since the run" in get("0/0/case")["stale"]
    assert "no longer where they were run" in get("0/1/case")["stale"]
    for place in 0, 1:
        with pytest.raises(InputError) as refusal:
            get(f"0/{place}/attachment-plan")
        assert str(tmp_path) not in str(refusal.value)


def test_a_part_gets_no_file_but_the_cases_own(walks, tmp_path):
    run = scripted_run(walks, tmp_path / "run", domain=Walk)
    with pytest.raises(InputError, match="was not part of the case"):
        switch_tasks.ViewedCase(run.case("walk-000")).file("../walk-001/walk.json")


def test_a_missing_domain_or_a_faulty_part_gives_the_default_view(tmp_path):
    run = scripted_run(make_walk(tmp_path / "cursed"), tmp_path / "run", left, domain=ReviewedWalk)
    case = reader(run)("0/0/case")
    assert "part" not in case and "default view" in case["notice"] and len(case["steps"]) == 3
    run.save(run.info.model_copy(update={"domain": run.info.domain.model_copy(update={"reference": "gone"})}))
    get = reader(run)
    assert "default view" in get("0/info")["notice"]
    assert get("0/table")["rows"][0]["outcome"] == "name: cursed, lefts: 3"


def test_a_run_cannot_name_a_case_outside_itself(walks, tmp_path):
    run = scripted_run(walks, tmp_path / "run", domain=Walk)
    run.save(run.info.model_copy(update={"cases": ["../../other"]}))
    with pytest.raises(InputError, match="outside the run"):
        reader(run)


def test_a_run_in_an_object_store(walks, tmp_path):
    run = scripted_run(walks, f"memory://{tmp_path.name}/run", domain=ReviewedWalk)
    get = reader(run)
    assert [row["status"] for row in get("0/table")["rows"]] == ["done", "done"]
    assert get("0/1/step-3")["requests"] and len(get("0/verdicts")["cases"][1]["verdicts"]) == 12


def test_the_fork_command_runs_as_shown(tmp_path, monkeypatch):
    case = make_walk(tmp_path / "it's $HOME; a walk")
    run = scripted_run(case, tmp_path / "my run", left, domain=Walk)
    before, after = reader(run)("0/0/case")["fork"]
    words = shlex.split(f"{before} 2 {after}-3")
    monkeypatch.setattr("switch_flows.settings.Settings.decider", lambda *a, **k: ScriptedDecider([{"way": "right"}]))
    called = CliRunner().invoke(main, [*words[1:], "--inline"])
    assert called.exit_code == 0, called.output
    assert next(switch_tasks.Run(words[-1]).results()).outcome["path"] == ["left", "left", "right"]


def test_a_fork_is_paired_with_its_case_and_parts_where_it_was_forked(tmp_path):
    case = make_walk(tmp_path / "cases" / "deep" / "w", steps=6)
    make_walk(tmp_path / "cases" / "other")
    first = scripted_run(tmp_path / "cases", tmp_path / "a", left, domain=Walk)
    right = ScriptedDecider(lambda request: {"way": "right"})
    get = reader(first, switch_tasks.fork(case, tmp_path / "a/cases/deep__w", 4, out=tmp_path / "b", model=right))
    assert get("pairs/0/1/table")["pairs"] == [
        {"ids": ["deep__w", "w"], "changes": 1},
        {"ids": ["other", None], "changes": 0},
    ]
    assert get("pairs/0/1/0/0")["parting"] == {"step": 5, "why": "they answered differently"}


class Slippery(Walk):
    def advance(self, case, state, answers):
        return Walked(path=[*state.path, "slipped" if len(state.path) == 1 else "left"])


def test_runs_part_on_states_but_not_on_probabilities(tmp_path):
    case = make_walk(tmp_path / "w", asides=1)
    sure, unsure, slipping = (
        scripted_run(case, tmp_path / f"run{p}", lambda request, p=p: {"way": "left", "aside0": p}, domain=domain)
        for p, domain in [(0.9, Walk), (0.6, Walk), (0.7, Slippery)]
    )
    assert reader(sure, unsure)("pairs/0/1/0/0")["parting"] is None
    assert reader(sure, slipping)("pairs/0/1/0/0")["parting"]["step"] == 2
