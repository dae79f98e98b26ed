"""A real server and a real model. It is too small to be right often, so most tests ask only for an answer."""

import pytest
from asking import REQUEST, ask
from llama_server import llama_server
from processes import PROGRAM, call

import switch_tasks
from switch_tasks import BoolQuestion, ModelError, Request, Run, TooLongError, find_decider

WINDOW = 2048


@pytest.fixture(scope="module")
def url():
    pytest.importorskip("xllamacpp")
    with llama_server(WINDOW) as url:
        yield url


async def test_the_server_tells_its_window_and_keeps_the_state_between_questions(url):
    decider = find_decider("chat/tiny", base_url=url)
    limits = decider.model.limits
    assert (limits.window, limits.parallel, limits.prompt_cache, limits.price) == (WINDOW, 1, True, 0)
    reply = await ask(decider)
    assert [answer.type for answer in reply.answers.values()] == ["bool", "choice", "score"]
    assert all(0 < answer.confidence < 1 and not answer.stated for answer in reply.answers.values())
    assert reply.answers["team"].choice == "infra"
    assert reply.cached_tokens > reply.input_tokens / 4


@pytest.mark.parametrize("logprobs", [True, False])
async def test_questions_can_share_a_request(url, logprobs):
    reply = await ask(find_decider("chat/tiny", base_url=url, limits={"prompt_cache": False, "logprobs": logprobs}))
    assert reply.requests == 1 and reply.answers.keys() == REQUEST.questions.keys()
    assert {answer.stated for answer in reply.answers.values()} == {not logprobs}


async def test_a_prompt_past_the_window_is_too_long(url):
    with pytest.raises(TooLongError):
        await ask(find_decider("chat/tiny", base_url=url), Request("word " * WINDOW, {"q": BoolQuestion("Is it?")}))


async def test_a_user_who_takes_it_for_a_decision_model_is_told_the_id(url):
    with pytest.raises(ModelError, match="use --model chat/llamacpp/tiny"):
        await ask(find_decider("llamacpp/tiny", base_url=url))


def test_one_command_grades_a_case(url, tmp_path):
    (tmp_path / "case" / "answer").mkdir(parents=True)
    (tmp_path / "case" / "rubric.md").write_text("- Gives the opening hours")
    (tmp_path / "case" / "answer" / "reply.txt").write_text("We are open from nine to five.")
    call([*PROGRAM, "run", "case", "--out", "run", "--model", "chat/tiny", "--base-url", url, "--inline"], cwd=tmp_path)
    (result,) = Run(tmp_path / "run").results()
    assert result.ended == "done" and result.usage.input_tokens > 50


@pytest.mark.parametrize("case", ["triage/charged-twice", "chess/puzzle-back-rank"])
def test_other_domains_run_on_it(url, sample_cases, tmp_path, case):
    run = switch_tasks.run(sample_cases / case, out=tmp_path / "run", model=find_decider("chat/tiny", base_url=url))
    assert [result.ended for result in run.results()] == ["done"]
    assert run.usage().requests
