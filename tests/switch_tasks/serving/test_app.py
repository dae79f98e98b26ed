import asyncio
import json
from contextlib import asynccontextmanager

import httpx
import pytest
import typesafe_sdk as sdk
from asking import ANSWERS, REQUEST, STATE, WIRE_BODY, WIRE_QUESTIONS, ask, picture, showing
from hypothesis import given
from hypothesis import strategies as st

from switch_tasks import (
    AccessError,
    ImageLimits,
    InputError,
    Limits,
    ModelError,
    TooLongError,
    TransientError,
    find_decider,
)
from switch_tasks.serving.app import App
from switch_tasks.serving.bodies import zstd
from switch_tasks.serving.listener import Listener
from switch_tasks.testing import ScriptedDecider, at_random

LIMITS = Limits(window=4000, options=26, body_bytes=50_000, images=ImageLimits(), price=0)
SDK_QUESTIONS = {
    "page": sdk.Noul(instructions="Must someone be paged?", criteria={"true": "Now", "false": "It can wait"}),
    "team": sdk.Choice(instructions="Who owns it?", criteria={"infra": "Servers", "app": None}),
    "sev": sdk.Score(instructions="How bad?", criteria=["minor", "degraded", "outage"]),
}


def model(script=lambda request: ANSWERS):
    return ScriptedDecider(script, limits=LIMITS, id="mine", identity="weights-1")


@asynccontextmanager
async def listening(app):
    listener, ready = Listener(app, "127.0.0.1", 0), asyncio.Event()
    running = asyncio.create_task(listener.run(ready.set))
    await ready.wait()
    try:
        yield listener.url
    finally:
        listener.server.should_exit = True
        await running


async def post(app, body=WIRE_BODY, headers=None, **settings):
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost") as http:
        content = settings.pop("content", json.dumps(body))
        return await http.post("/v1/systemone", content=content, headers=headers, **settings)


class Held(ScriptedDecider):
    """Answers only once it is let go."""

    def __init__(self):
        super().__init__(at_random())
        self.holding, self.let_go = 0, asyncio.Event()

    async def decide(self, request):
        self.holding += 1
        try:
            await self.let_go.wait()
        finally:
            self.holding -= 1
        return await super().decide(request)

    async def holds(self, count):
        while self.holding != count:
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("compression", [False, "zstd"])
async def test_typesafes_sdk_works(compression):
    decider, image = model(), picture()
    async with (
        listening(App(decider)) as url,
        sdk.AsyncTypeSafeClient(base_url=url, api_key="any", compression=compression) as client,
    ):
        reply = await client.system_one({"ticket": "Disk full. " * 200}, SDK_QUESTIONS)
        await client.system_one(["Look:", sdk.Image(image.data)], SDK_QUESTIONS)
        assert [listed.name for listed in (await client.models.list()).models] == ["mine"]
        with pytest.raises(sdk.TypeSafeBadRequestError, match="the most is 4000"):
            await client.system_one("x" * 20_000, SDK_QUESTIONS)
    assert (reply.model, reply.nouls["page"].noul, reply.choices["team"].choice) == ("mine", 0.8, "infra")
    assert reply.scores["sev"].score == pytest.approx(1.2) and reply.request_id and reply.usage.input_tokens
    assert list(decider.requests[1].images.values()) == [image]


async def test_our_request_is_the_sdks():
    bodies = []

    class Recording(App):
        async def respond(self, http):
            bodies.append((http.scope["path"], http.headers["authorization"], await http.json()))
            return await super().respond(http)

    async with listening(Recording(model())) as url:
        async with sdk.AsyncTypeSafeClient(base_url=url, api_key="key", compression=False) as client:
            await client.system_one(STATE, SDK_QUESTIONS)
        await ask(find_decider("typesafe/jev-latest", base_url=url, api_key="key"))
    assert bodies[0] == bodies[1] == ("/v1/systemone", "Bearer key", WIRE_BODY)


async def test_our_client_learns_the_served_models_limits_and_identity():
    decider = model()
    async with listening(App(decider, key="right")) as url:
        served = await asyncio.to_thread(find_decider, "serve/local", base_url=url, api_key="right")
        assert (await ask(served, showing(picture()))).answers == ANSWERS
        with pytest.raises(InputError, match="--api-key-env"):
            await asyncio.to_thread(find_decider, "serve/local", base_url=url)
    assert (served.model.limits, served.model.identity) == (LIMITS, "weights-1")
    assert served.model.stands_for == decider.model.id
    with pytest.raises(InputError, match="Start `switch-tasks serve`"):
        find_decider("serve/local", base_url=url)


async def test_a_deciders_errors_keep_their_meaning_and_its_bugs_stay_in_the_log(caplog):
    errors = [TooLongError("a"), TransientError("b", retry_after=3, overloaded=True), AccessError("c"), ModelError("d")]
    caught = []
    async with listening(App(model([*errors, {}, KeyError("inner")]))) as url:
        for _ in range(6):
            with pytest.raises(ModelError) as raised:
                await ask(find_decider("any", base_url=url))
            caught.append(raised.value)
    assert [type(error) for error in caught] == [*map(type, errors), ModelError, TransientError]
    assert (caught[1].retry_after, caught[1].overloaded) == (3, True)
    assert "is missing" in str(caught[4])
    assert "inner" not in str(caught[5]) and "inner" in caplog.text


async def test_requests_reach_the_model_together_and_a_full_queue_says_when_to_return():
    app = App(decider := Held(), queue=3)
    waiting = asyncio.gather(*(post(app) for _ in range(3)))
    await decider.holds(3)
    refused = await post(app)
    decider.let_go.set()
    assert (refused.status_code, refused.headers["retry-after"]) == (429, "1")
    assert [response.status_code for response in [*await waiting, await post(app)]] == [200] * 4


async def test_work_is_dropped_when_its_client_leaves():
    async with listening(App(decider := Held())) as url:
        asking = asyncio.create_task(ask(find_decider("any", base_url=url), REQUEST))
        await decider.holds(1)
        asking.cancel()
        await decider.holds(0)
    assert not decider.requests


@pytest.mark.parametrize(
    ("key", "headers", "status"),
    [
        (None, {"host": "127.0.0.1:8642"}, 200),
        (None, {"host": "[::1]:8642", "authorization": "Bearer any"}, 200),
        (None, {"origin": "https://site.invalid"}, 403),
        (None, {"origin": "null"}, 403),
        (None, {"host": "site.invalid:8642"}, 403),
        ("key", {"host": "gpu-box.invalid", "authorization": "Bearer key"}, 200),
        ("key", {"authorization": "Bearer other"}, 401),
        ("key", {"authorization": "Bearer kéy".encode()}, 401),
        ("key", {}, 403),
    ],
)
async def test_who_may_ask(key, headers, status):
    decider = model()
    assert (await post(App(decider, key=key), headers=headers)).status_code == status
    assert len(decider.requests) == (status == 200)


def asking(question):
    return {**WIRE_BODY, "questions": {"q": question}}


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ({**WIRE_BODY, "stream": True}, 400, "Unknown field stream"),
        ({**WIRE_BODY, "state": 3}, 422, '"loc":["body","state"'),
        ({**WIRE_BODY, "questions": {}}, 422, "at least 1"),
        ({**WIRE_BODY, "state": "x" * 20_000}, 400, '"error_type":"max_tokens_exceeded"'),
        ({**WIRE_BODY, "state": "x" * 60_000}, 413, "50,000 bytes"),
        ({**WIRE_BODY, "assets": {"ticket": {"data_base64": "?"}}}, 400, "data_base64"),
        ({**WIRE_BODY, "assets": {"ticket": {"data_base64": "AAAA"}}}, 400, "PNG or JPEG"),
        ({**WIRE_BODY, "assets": {"<unused>": {"data_base64": "AAAA"}}}, 400, "not used"),
        (asking({"type": "box", "instructions": "Where?"}), 422, "box"),
        (asking({"type": "noul"}), 400, "neither instructions nor criteria"),
        (asking({"type": "score", "criteria": ["only"]}), 422, "at least 2"),
        (asking({"type": "choice", "criteria": dict.fromkeys(map(str, range(27)))}), 400, "the most is 26"),
    ],
)
async def test_a_wrong_request_is_refused_as_typesafe_would(body, status, said):
    response = await post(App(model()), body)
    assert (response.status_code, list(response.json())) == (status, ["detail"])
    assert said in response.text and response.headers["x-typesafe-request-id"]


async def endless():
    while True:
        yield b" " * 1000


@pytest.mark.parametrize(
    ("content", "headers", "status"),
    [
        (endless, {}, 413),
        (lambda: zstd.compress(b" " * 10**7), {"content-encoding": "zstd"}, 413),
        (lambda: b"plain", {"content-encoding": "zstd"}, 400),
        (lambda: b"plain", {"content-encoding": "br"}, 415),
        (lambda: b"plain", {"content-type": "multipart/form-data; boundary=b"}, 400),
        (lambda: b"[" * 40_000, {}, 422),
        (lambda: b"\xff", {}, 422),
    ],
)
async def test_a_body_that_cannot_be_read(content, headers, status):
    assert (await post(App(model()), headers=headers, content=content())).status_code == status


async def test_structured_instructions_reach_the_model_as_text():
    decider = model(at_random())
    await post(App(decider), asking({"type": "choice", "instructions": {"ask": "Who?"}, "criteria": {"a": ["x"]}}))
    question = decider.requests[0].questions["q"]
    assert (question.instructions, question.options) == ('{"ask":"Who?"}', {"a": '["x"]'})


words = st.sampled_from(["type", "noul", "choice", "score", "criteria", "instructions", "true", "part", ""])
values = st.recursive(st.none() | st.floats() | words, lambda inner: st.lists(inner) | st.dictionaries(words, inner))


@given(st.sampled_from(list(WIRE_QUESTIONS.values())), st.dictionaries(words, values, max_size=1), values)
async def test_no_request_makes_the_server_fail(question, changes, state):
    response = await post(App(model(at_random())), {**asking({**question, **changes}), "state": state})
    assert response.status_code in (200, 400, 422)


def test_a_port_that_is_taken():
    first = Listener(App(model()), "127.0.0.1", 0)
    with pytest.raises(InputError, match="another --port"):
        Listener(App(model()), "127.0.0.1", httpx.URL(first.url).port)
