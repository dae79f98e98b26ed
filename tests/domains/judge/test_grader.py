import asyncio
import sys

import pytest
from processes import KEY
from quoting import asked, quoting, says

from switch_domains.judge import Grader, grade, grade_async, grade_many
from switch_tasks import InputError, ModelError, Stopped
from switch_tasks.testing import LoopbackServer, ScriptedDecider

RUBRIC = says("tea", "milk")
ONLY_FOR_ALE = [{"criterion": "Gives its strength", "applies_if": "It offers “ale”"}]


def test_a_grade_is_typed_and_nothing_is_written():
    grade("warm up", RUBRIC, model=quoting())
    written, watching = [], [True]
    sys.addaudithook(lambda event, a: watching and event == "open" and "w" in str(a[1]) and written.append(a[0]))
    result = grade("Some tea.", RUBRIC, task=[{"role": "user", "content": "With milk?"}], model=quoting())
    watching.clear()
    assert (result.score, result.items["1"].verdict, result.items["2"].verdict) == (0.5, "met", "unmet")
    assert result.items["1"].p > 0.9
    assert result.usage.requests > 0
    assert written == []


async def test_both_forms_work_inside_an_event_loop_and_take_files(tmp_path):
    (tmp_path / "a.md").write_text("tea and milk")
    (tmp_path / "rubric.md").write_text("- Mentions “milk”")
    model = quoting()
    grades = await asyncio.gather(*(grade_async(text, RUBRIC, model=model) for text in ("tea", "ale")))
    assert [each.score for each in grades] == [0.5, 0]
    assert grade({"files": [tmp_path / "a.md"]}, tmp_path / "rubric.md", model=model).score == 1


def test_many_share_one_gate_and_ask_nothing_twice():
    model, flying = quoting(), []
    decide = model.decide

    async def slowly(request):
        flying.append(flying[-1] + 1 if flying else 1)
        await asyncio.sleep(0.001)
        flying.append(flying[-1] - 1)
        return await decide(request)

    model.decide = slowly
    rows = [{"answer": f"tea {n}", "rubric": RUBRIC} for n in range(20)]
    with Grader(model, concurrency=3) as grader:
        assert [each.score for each in grader.grade_many(rows)] == [0.5] * 20
        before = asked(model)
        assert isinstance(grader.grade_many([*rows, {"answer": "tea"}], keep_errors=True)[-1], InputError)
    assert (max(flying), asked(model)) == (3, before)


@pytest.mark.parametrize("rubric", [ONLY_FOR_ALE, [*ONLY_FOR_ALE, {"criterion": "Mentions “tea”", "weight": 0}]])
def test_an_answer_to_which_no_weight_applies_has_no_score(rubric):
    result = grade("Some tea.", rubric, model=quoting())
    assert (result.score, result.score_max, result.items["1"].verdict) == (None, None, "not applicable")


def test_a_failure_is_raised_and_never_a_score():
    with pytest.raises(ModelError):
        grade_many([{"answer": "tea", "rubric": RUBRIC}], model=ScriptedDecider([]))


def test_a_call_after_spent_credit_tries_again(monkeypatch):
    with LoopbackServer(key=KEY) as server:
        monkeypatch.setenv("TYPESAFE_API_KEY", KEY)
        monkeypatch.setenv("TYPESAFE_BASE_URL", server.url)
        server.credit = 0
        with pytest.raises(Stopped):
            grade("tea", RUBRIC, model="typesafe/jev-latest")
        server.credit = None
        assert grade("tea", RUBRIC, model="typesafe/jev-latest").usage.requests > 0


def test_inspect_scores_its_samples_with_the_judge(tmp_path, monkeypatch):
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from switch_domains.judge.inspect_scorer import rubric_judge

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr("switch_tasks.deciders.finding.find_decider", lambda id: quoting())
    samples = [Sample("With milk?", metadata={"rubric": rubric}) for rubric in (RUBRIC, says("tea"), ONLY_FOR_ALE)]
    reply = ModelOutput.from_content("mockllm", "Some tea.").model_copy(update={"usage": ModelUsage()})
    task = inspect_ai.Task(dataset=samples, scorer=rubric_judge())
    [log] = inspect_ai.eval(
        task, get_model("mockllm/model", custom_outputs=[reply] * 3), log_dir=str(tmp_path), display="none"
    )
    assert log.results.scores[0].metrics["mean"].value == 0.75
    assert log.samples[0].scores["rubric_judge"].explanation == "met: Mentions “tea”\nunmet: Mentions “milk”"
