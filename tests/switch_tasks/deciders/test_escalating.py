import pytest
from asking import ANSWERS, REQUEST, picture, showing
from pytest import approx

import switch_tasks
from switch_tasks import ImageLimits, InputError, Limits, TransientError, find_decider
from switch_tasks.deciders.escalating import EscalatingDecider
from switch_tasks.deciders.finding import model_arguments
from switch_tasks.engine.gate import Gate
from switch_tasks.testing import LoopbackServer, ScriptedDecider, at_random

OWN = """
from switch_tasks import BoolAnswer, Decider, Reply

class Unsure(Decider):
    async def decide(self, request):
        return Reply({id: BoolAnswer(0.5) for id in request.questions}, "unsure")
"""


async def test_only_unsure_questions_go_to_the_second_model_at_its_own_price():
    first = ScriptedDecider([ANSWERS | {"page": 0.6}], limits=Limits(price=0, options=26))
    second = ScriptedDecider([TransientError("busy", overloaded=True), {"page": 0.1}], id="big", limits=Limits(price=2))
    gate = Gate(EscalatingDecider(first, second, below=0.5), 1)
    reply = await gate.decide(REQUEST)
    assert len(first.requests) == 1 and list(second.requests[-1].questions) == ["page"]
    assert reply.answers["page"].p == 0.1
    assert {id: answer.by for id, answer in reply.answers.items()} == {"page": "big", "team": None, "sev": None}
    assert 0 < reply.cost == approx(gate.usage.cost) and reply.cost < 2 * reply.input_tokens / 1e6
    assert (gate.decider.model.id, gate.decider.model.limits.options) == ("scripted then big", 26)


async def test_images_go_to_the_model_that_sees():
    first, second = ScriptedDecider([]), ScriptedDecider([ANSWERS], id="big", limits=Limits(images=ImageLimits()))
    decider = EscalatingDecider(first, second)
    assert decider.model.limits.images and decider.model.limits.price is None
    assert {answer.by for answer in (await decider.decide(showing(picture()))).answers.values()} == {"big"}


def test_the_trace_says_who_answered_in_any_domain(sample_cases, tmp_path):
    decider = EscalatingDecider(ScriptedDecider(at_random(1)), ScriptedDecider(at_random(2), id="big"))
    run = switch_tasks.run(sample_cases / "triage", out=tmp_path, model=decider)
    answers = [answer for case in run.cases() for step in case.trace().steps for answer in step.answers.values()]
    assert {answer.by for answer in answers} == {None, "big"}
    assert all(answer.confidence >= 0.6 for answer in answers if not answer.by)


async def test_a_class_in_a_file_is_a_model_and_leaves_the_address_to_the_second(tmp_path, monkeypatch):
    (tmp_path / "own.py").write_text(OWN)
    monkeypatch.chdir(tmp_path)
    with LoopbackServer([{"page": 0.9}]) as server:
        decider = find_decider("own.py:Unsure", escalate="custom/big", base_url=server.url, limits={"window": 999})
        assert (await decider.decide(REQUEST.only(["page"]))).answers["page"].p == 0.9
        await decider.close()
    assert model_arguments(decider.model) == [
        "--model", f"{tmp_path}/own.py:Unsure", "--limit", "window=999",
        "--escalate", "custom/big", "--escalate-below", "0.6", "--escalate-base-url", f"{server.url}/v1/systemone",
    ]  # fmt: skip


def test_a_key_never_reaches_the_other_model(monkeypatch):
    monkeypatch.setenv("FIRST_KEY", "hush")
    decider = find_decider(
        "custom/a", base_url="http://a.invalid", api_key_env="FIRST_KEY",
        escalate="custom/b", escalate_base_url="http://b.invalid",
    )  # fmt: skip
    assert (decider.model.escalation.first.key_variable, decider.model.escalation.second.key_variable) == (
        "FIRST_KEY",
        None,
    )
    assert "hush" not in decider.model.model_dump_json()


@pytest.mark.parametrize(
    ("id", "settings", "message"),
    [
        ("missing.py:Mine", {}, "could not be loaded"),
        ("pathlib:Path", {}, "not a subclass"),
        ("switch_tasks.testing:ScriptedDecider", {}, "no arguments"),
        ("local", {"escalate_below": 0.5}, "Name it with --escalate"),
        ("local", {"escalate": "local", "escalate_below": 60}, "from 0 to 1"),
    ],
)
def test_a_wrong_call_names_its_remedy(id, settings, message):
    with pytest.raises(InputError, match=message):
        find_decider(id, **settings)
