"""The loopback server, and with it the client over real connections."""

import asyncio
import subprocess
import sys
import time
from collections import Counter

import httpx
import pytest
from asking import ANSWERS, QUESTIONS, REQUEST, WIRE_BODY, ask, picture, showing
from walking import Walk, make_walks

import switch_tasks
from switch_tasks import (
    AccessError,
    BoolQuestion,
    ChoiceQuestion,
    InputError,
    Limits,
    ModelError,
    Request,
    ScoreQuestion,
    TooLongError,
    TransientError,
    find_decider,
)
from switch_tasks.testing import Fault, LoopbackServer


def client(server, id="typesafe/jev-latest", **settings):
    return find_decider(id, base_url=server.url, **settings)


@pytest.fixture(scope="module")
def jev():
    with LoopbackServer() as server:
        yield server


async def test_a_request_arrives_as_it_was_asked_and_is_answered_from_the_script():
    with LoopbackServer([ANSWERS]) as server:
        before = time.time()
        reply = await ask(client(server))
    [received] = server.received
    assert (received.request, received.model, received.status) == (REQUEST, "jev-latest", 200)
    assert before <= received.at <= received.ended
    assert (reply.answers, reply.model) == (ANSWERS, "jev-1.14.0")
    assert reply.request_id.startswith("req_") and reply.input_tokens == server.input_tokens


async def test_it_bills_as_jev_does(jev):
    request = Request("x" * 3600, {"q": ChoiceQuestion("y" * 34, {"a": None, "b": None})})
    assert (await ask(client(jev), request)).input_tokens == 261 + 1000 + 10 + 3 * 8


@pytest.mark.parametrize(
    ("request_", "kind", "message"),
    [
        (Request("x" * 116_000, QUESTIONS), TooLongError, "32000"),
        (Request("", {f"q{n}": BoolQuestion("x" * 80_000) for n in range(3)}), TooLongError, "64000"),
        (Request("", {"q": ChoiceQuestion("?", dict.fromkeys(map(str, range(256))))}), ModelError, "255"),
        (Request("", {"q": ScoreQuestion("?", list("abcdefghijk"))}), ModelError, "10"),
        (showing(picture(270, 270)), ModelError, "too small"),
        (showing(picture(1569, 300)), TooLongError, "1568"),
    ],
)
async def test_it_enforces_jevs_limits(jev, request_, kind, message):
    with pytest.raises(kind, match=message):
        await ask(client(jev), request_)


async def test_images_and_long_contexts_need_their_headers(jev):
    await ask(client(jev), showing(picture()))
    assert jev.received[-1].request == showing(picture())
    with pytest.raises(ModelError, match="Danger-Zone-Images"):
        await ask(client(jev, "kev", limits={"images": {"form": "assets"}}), showing(picture()))
    assert await ask(client(jev, limits={"window": 200_000}), Request("x" * 200_000, QUESTIONS))


async def test_it_enforces_given_limits_and_a_key():
    with LoopbackServer(limits=Limits(questions=2), key="right") as server:
        for key in (None, "wrong"):
            with pytest.raises(AccessError):
                await ask(client(server, api_key=key))
        with pytest.raises(ModelError, match="at most 2 questions"):
            await ask(client(server, api_key="right"))
    assert [each.status for each in server.received] == [403, 401, 400] and not server.answered


async def test_listed_faults_come_in_turn(monkeypatch):
    monkeypatch.setenv("SWITCH_TASKS_TIMEOUT", "1")
    faults = ["reset", "timeout", "429 retry-after", "200 html", Fault(418, "teapot")]
    with LoopbackServer(faults=faults, retry_after=0.25, hang=60) as server:
        decider, errors = client(server), []
        for _ in faults:
            with pytest.raises(ModelError) as raised:
                await decider.decide(REQUEST)
            errors.append(raised.value)
        decider.timeout = 60
        assert await ask(decider)
    assert [type(error) for error in errors] == [TransientError] * 4 + [ModelError]
    assert "broke off" in str(errors[0]) and "within 1 s" in str(errors[1]) and errors[2].retry_after == 0.25
    assert [each.status for each in server.received] == [0, 0, 429, 200, 418, 200]
    assert server.answered == server.received[-1:]


async def test_credit_runs_out_and_can_be_added():
    with LoopbackServer(credit=1) as server:
        await ask(client(server))
        with pytest.raises(AccessError, match="credit is spent"):
            await ask(client(server))
        server.credit = None
        assert await ask(client(server))


async def test_requests_wait_side_by_side_and_a_stopped_server_is_a_passing_fault():
    with LoopbackServer(latency=600) as server:
        decider = client(server)
        asking = asyncio.gather(*(decider.decide(REQUEST) for _ in range(30)), return_exceptions=True)
        while len(server.answered) < 30:
            await asyncio.sleep(0.01)
    assert server.peak == 30
    assert {type(error) for error in await asking} == {TransientError}
    with pytest.raises(TransientError, match="could not be reached"):
        await ask(decider)


def test_with_a_fifth_of_requests_failing_every_case_gets_its_own_result(tmp_path):
    cases, outcomes = make_walks(tmp_path / "cases", 20), []
    for faults in (0, 0.2):
        with LoopbackServer(faults=faults, hang=0.05, retry_after=0.01) as server:
            run = switch_tasks.run(cases, out=tmp_path / f"run-{faults}", model=client(server), domain=Walk)
        outcomes.append({result.case: result.outcome for result in run.results()})
        assert len(server.answered) == 60
    assert outcomes[0] == outcomes[1] and all(outcomes[0].values())
    assert len(Counter(each.fault for each in server.received)) > 5


def test_a_decider_can_be_used_again_on_another_event_loop(jev):
    decider = client(jev)
    assert asyncio.run(ask(decider)).answers == asyncio.run(ask(decider)).answers


def test_a_time_out_that_is_no_number_is_refused(jev, monkeypatch):
    monkeypatch.setenv("SWITCH_TASKS_TIMEOUT", "soon")
    with pytest.raises(InputError, match="SWITCH_TASKS_TIMEOUT"):
        client(jev)


def test_it_runs_as_a_process_of_its_own():
    command = [sys.executable, "-m", "switch_tasks.testing.server", "--latency", "0.01"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            with httpx.Client(base_url=process.stdout.readline().strip(), trust_env=False, timeout=60) as http:
                assert http.post("/v1/systemone", json=WIRE_BODY).json()["answers"].keys() == QUESTIONS.keys()
                assert [each["status"] for each in http.delete("/record").json()["received"]] == [200]
                assert http.get("/record").json() == {"peak": 0, "received": []}
        finally:
            process.terminate()
