import base64
import json
import re

import pytest
from asking import ANSWERS, QUESTIONS, STATE, WIRE_BODY, WIRE_QUESTIONS, WIRE_REPLY, ask
from hypothesis import given
from hypothesis import strategies as st

from switch_tasks import (
    BoolAnswer,
    BoolQuestion,
    ChoiceAnswer,
    ChoiceQuestion,
    Image,
    InvalidReplyError,
    ModelError,
    Request,
    find_decider,
)
from switch_tasks.deciders.service.names import Renamed

IMAGE = Image(b"PNG")
BASE64 = base64.b64encode(b"PNG").decode()
DATA_URL = f"data:image/png;base64,{BASE64}"
SEEING = Request({"figure": IMAGE.placeholder}, QUESTIONS, {IMAGE.placeholder: IMAGE})
ASSETS = {
    "state": SEEING.state,
    "assets": {IMAGE.placeholder: {"type": "image", "format": "png", "data_base64": BASE64}},
}
IN_STATE = {"state": [{"type": "image_url", "image_url": {"url": DATA_URL}}, {"figure": "<image 1>"}]}
LISTED = {"state": {"figure": "<image 1>"}, "images": [DATA_URL]}
DECISIONS = {
    "model": "gpt-6-luna-2026-10-01",
    "answers": [
        {"name": "sev", "type": "score", "score": 1.25},
        {"name": "page", "type": "predicate", "probability": 0.8},
        {
            "name": "team",
            "type": "choice",
            "choice": "infra",
            "probabilities": [{"value": "infra", "probability": 0.95}, {"value": "app", "probability": 0.05}],
        },
    ],
}


@pytest.mark.parametrize(
    ("id", "url", "variable"),
    [
        ("typesafe/jev-latest", "https://api.typesafe.ai/v1/systemone", "TYPESAFE_API_KEY"),
        ("openrouter/typesafe/jev-1.14", "https://openrouter.ai/api/v1/systemone", "OPENROUTER_API_KEY"),
        ("vercel/typesafe-ai/jev", "https://ai-gateway.vercel.sh/typesafe/v1/systemone", "AI_GATEWAY_API_KEY"),
        ("opencode/jev-1.14", "https://opencode.ai/inference/systemone/v1/systemone", "OPENCODE_API_KEY"),
        ("baseten/bison", "https://inference.baseten.co/v1/systemone", "BASETEN_API_KEY"),
        ("perplexity/m", "https://api.perplexity.ai/v1/decisions", "PERPLEXITY_API_KEY"),
        ("fireworks/m", "https://api.fireworks.ai/inference/v1/systemone", "FIREWORKS_API_KEY"),
        ("empiriolabs/m", "https://api.empiriolabs.ai/v1/decisions", "EMPIRIOLABS_API_KEY"),
        ("eujev/m", "https://eu-jev.com/v1/systemone", "EU_JEV_API_KEY"),
        ("lmstudio/m", "http://127.0.0.1:1234/v1/systemone", "LM_STUDIO_API_KEY"),
        ("llamacpp/kev", "http://127.0.0.1:8080/v1/systemone", "LLAMA_API_KEY"),
        ("ollama/kev:4b", "http://127.0.0.1:11434/v1/systemone", None),
        ("vllm/kev", "http://127.0.0.1:8000/v1/systemone", "VLLM_API_KEY"),
        ("sglang/kev", "http://127.0.0.1:30000/v1/systemone", None),
    ],
)
async def test_system_one_goes_to_each_provider_with_its_own_key(service, id, url, variable):
    service.reply(200, WIRE_REPLY, {"x-typesafe-request-id": "req_1"})
    reply = await ask(find_decider(id))
    assert service.last.url == url
    assert service.last.headers.get("authorization") == (variable and f"Bearer secret-{variable}")
    assert json.dumps(service.body) == json.dumps({**WIRE_BODY, "model": id.partition("/")[2]}), "in the same order"
    assert (reply.answers, reply.model, reply.request_id) == (ANSWERS, "jev-1.14.0", "req_1")
    assert (reply.input_tokens, reply.output_tokens, reply.cost) == (350, 60, None)


async def test_a_gateways_own_cost_and_id_are_kept(service):
    service.reply(200, {**WIRE_REPLY, "id": "gen-7", "usage": {"input_tokens": 350, "cost": 0.00002}})
    reply = await ask(find_decider("openrouter/typesafe/jev-1.14"))
    assert (reply.cost, reply.request_id) == (0.00002, "gen-7")


@pytest.mark.parametrize(
    ("model", "result"),
    [("typesafe/jev", {"state": "Completed", "result": WIRE_REPLY}), ("@cf/cloudflare/clef", WIRE_REPLY)],
)
async def test_cloudflare_wraps_requests_and_replies(service, model, result):
    service.reply(200, {"success": True, "errors": [], "result": result})
    reply = await ask(find_decider(f"cloudflare/{model}"))
    assert service.last.url == "https://api.cloudflare.com/client/v4/accounts/acct/ai/run"
    assert service.last.headers["authorization"] == "Bearer secret-CLOUDFLARE_API_KEY"
    assert service.body == {"model": model, "input": {"state": STATE, "questions": WIRE_QUESTIONS}}
    assert (reply.answers, reply.input_tokens) == (ANSWERS, 350)


async def test_openai_has_a_format_of_its_own(service):
    service.reply(200, DECISIONS)
    reply = await ask(find_decider("openai/gpt-6-luna"))
    assert service.last.url == "https://api.openai.com/v1/decisions"
    assert service.body == {
        "model": "gpt-6-luna",
        "input": '{"ticket":"Disk full on db-2"}',
        "questions": [
            {
                "name": "page",
                "type": "predicate",
                "instructions": "Must someone be paged?\n\nTrue means: Now\nFalse means: It can wait",
            },
            {
                "name": "team",
                "type": "choice",
                "instructions": "Who owns it?",
                "choices": [{"value": "infra", "description": "Servers"}, {"value": "app"}],
            },
            {
                "name": "sev",
                "type": "score",
                "instructions": "How bad?",
                "levels": [{"label": "minor"}, {"label": "degraded"}, {"label": "outage"}],
            },
        ],
    }
    assert (reply.answers["page"], reply.answers["team"]) == (ANSWERS["page"], ANSWERS["team"])
    assert reply.answers["sev"].score == 1.25


async def test_a_refusal_is_no_answer(service):
    service.reply(200, {"answers": [{"name": "page", "type": "refusal"}]})
    with pytest.raises(ModelError, match="refused"):
        await ask(find_decider("openai/gpt-6-luna"))


@pytest.mark.parametrize(
    ("id", "limits", "expected"),
    [
        ("typesafe/jev-latest", {}, ASSETS),
        ("openrouter/typesafe/jev-1.14", {}, IN_STATE),
        ("opencode/jev-1.14", {}, IN_STATE),
        ("baseten/bison", {}, IN_STATE),
        ("cloudflare/typesafe/jev", {}, ASSETS),
        ("cloudflare/@cf/cloudflare/clef", {}, LISTED),
        ("llamacpp/kev", {"images": {}}, LISTED),
        ("sglang/kev", {"images": {}}, LISTED),
        ("ollama/kev", {"images": {}}, {**LISTED, "images": [BASE64]}),
        ("vllm/kev", {"images": {}}, LISTED),
        ("vllm/kev", {"images": {"form": "state"}}, IN_STATE),
    ],
)
async def test_images_go_in_the_form_that_the_provider_reads(service, id, limits, expected):
    service.reply(200, {**WIRE_REPLY, "result": WIRE_REPLY})
    await ask(find_decider(id, limits=limits), SEEING)
    body = service.body.get("input", service.body)
    assert {name: body[name] for name in body.keys() - {"model", "questions"}} == expected
    assert ("typesafe-danger-zone-images" in service.last.headers) == id.startswith("typesafe/")


async def test_openai_takes_images_in_a_message(service):
    service.reply(200, DECISIONS)
    await ask(find_decider("openai/gpt-6-luna"), SEEING)
    parts = [{"type": "input_text", "text": '{"figure":"<image 1>"}'}, {"type": "input_image", "image_url": DATA_URL}]
    assert service.body["input"] == [{"role": "user", "content": parts}]


@pytest.mark.parametrize(("id", "limits"), [("vercel/typesafe-ai/jev", {}), ("perplexity/p", {"images": {}})])
async def test_an_image_that_cannot_be_sent_is_an_error(service, id, limits):
    with pytest.raises(ModelError, match="image"):
        await ask(find_decider(id, limits=limits), SEEING)
    assert not service.requests


async def test_a_raised_window_asks_typesafe_for_its_long_context(service):
    await ask(find_decider("typesafe/jev-latest"))
    await ask(find_decider("typesafe/jev-latest", limits={"window": 262_000, "total_window": 262_000}))
    assert [r.headers.get("typesafe-danger-zone-long-context") for r in service.requests] == [None, "true"]


@pytest.mark.parametrize(("state", "sent"), [(None, "null"), (3, "3"), ({"x": float("nan")}, {"x": None})])
async def test_no_null_criteria_and_no_state_that_servers_refuse(service, state, sent):
    await ask(find_decider("ollama/kev"), Request(state, {"page": BoolQuestion("Page?")}))
    assert service.body == {
        "model": "kev",
        "state": sent,
        "questions": {"page": {"type": "noul", "instructions": "Page?"}},
    }


@pytest.mark.parametrize(("id", "sent"), [("sglang/kev", "bxc4 (2)"), ("typesafe/jev-latest", "bxc4")])
async def test_names_that_a_server_would_refuse_are_mapped_and_mapped_back(service, id, sent):
    service.reply(200, {"answers": {"my_move_": {"choice": sent, "probabilities": {"Bxc4": 0.3, sent: 0.7}}}})
    request = Request("", {"my move?": ChoiceQuestion("Which?", {"Bxc4": None, "bxc4": None})})
    reply = await ask(find_decider(id), request)
    assert list(service.body["questions"]["my_move_"]["criteria"]) == ["Bxc4", sent]
    assert reply.answers == {"my move?": ChoiceAnswer("bxc4", {"Bxc4": 0.3, "bxc4": 0.7})}


names = st.lists(st.text("aA_2 ()\né", max_size=5) | st.text("a", min_size=99, max_size=103), min_size=1, unique=True)


@given(names, names)
def test_any_names_survive_the_round_trip(ids, keys):
    renamed = Renamed({id: ChoiceQuestion(id, {key: key for key in keys}) for id in ids}, caseless=True)
    assert all(re.fullmatch(r"[A-Za-z0-9_.-]{1,100}", id) for id in renamed.questions)
    assert [question.instructions for question in renamed.questions.values()] == ids
    options = list(next(iter(renamed.questions.values())).options)
    assert len({key.strip().casefold() for key in options} - {""}) == len(keys)
    answer = ChoiceAnswer(options[-1], dict(zip(options, range(len(keys)), strict=True)))
    expected = ChoiceAnswer(keys[-1], {key: n for n, key in enumerate(keys)})
    assert renamed.restored(dict.fromkeys(renamed.questions, answer)) == dict.fromkeys(ids, expected)


@pytest.mark.parametrize(
    ("id", "answer"),
    [
        ("page", {"type": "noul", "noul": True}),
        ("page", {"type": "noul", "noul": "0.8"}),
        ("page", {"type": "noul", "noul": float("nan")}),
        ("page", {"type": "choice", "choice": "infra"}),
        ("page", None),
        ("team", {"type": "choice", "probabilities": {"infra": 1}}),
        ("sev", {"type": "score", "score": 7}),
        ("sev", {"type": "score", "score": 2, "probabilities": {"1": 0.1, "2": 0.1, "3": 0.8}}),
    ],
)
async def test_an_answer_that_does_not_fit_is_invalid(service, id, answer):
    service.reply(200, {"answers": {**WIRE_REPLY["answers"], id: answer}})
    with pytest.raises(InvalidReplyError, match=id):
        await ask(find_decider("typesafe/jev-latest"))


async def test_a_choice_without_probabilities_is_taken_and_marked(service):
    service.reply(200, {"answers": {"team": {"type": "choice", "choice": "app"}}})
    reply = await ask(find_decider("openrouter/typesafe/jev-1.14"))
    assert reply.answers == {"team": ChoiceAnswer("app", {"app": 1}, stated=True)}


@pytest.mark.parametrize(
    "told",
    [
        {"usage": {"cost": 0, "cost_details": {"upstream_inference_cost": 0.042}}},
        {"provider_metadata": {"gateway": {"cost": "0.042"}}},
    ],
)
async def test_a_gateways_cost_is_counted(service, told):
    service.reply(200, WIRE_REPLY | told)
    assert (await ask(find_decider("vercel/some/model"))).cost == 0.042


async def test_gemini_has_its_own_request_key_and_usage(service):
    service.reply(200, {"answers": WIRE_REPLY["answers"], "usage": {"total_input_tokens": 77}})
    reply = await ask(find_decider("gemini/gemini-decision-2"))
    assert (len(reply.answers), reply.input_tokens) == (3, 77)
    assert service.last.headers["x-goog-api-key"] == "secret-GEMINI_API_KEY"
    assert service.body["input"] == [{"type": "text", "text": '{"ticket":"Disk full on db-2"}'}]
    assert service.body["questions"]["page"]["criteria"] == {
        "true_description": "Now",
        "false_description": "It can wait",
    }


async def test_whole_numbers_are_probabilities_too(service):
    service.reply(200, {"answers": {"page": {"noul": 1}}})
    assert (await ask(find_decider("vllm/kev"))).answers == {"page": BoolAnswer(1.0)}


fields = st.sampled_from(
    "answers result usage input_tokens error code model page team sev name type noul choice score probabilities".split()  # noqa: SIM905
)
replies = st.recursive(
    st.none() | st.integers() | st.floats() | fields, lambda inner: st.lists(inner) | st.dictionaries(fields, inner)
)


@pytest.mark.parametrize("id", ["typesafe/jev-latest", "cloudflare/typesafe/jev", "openai/gpt-6-luna"])
@given(
    reply=replies | st.fixed_dictionaries({"answers": replies, "usage": replies}), status=st.sampled_from([200, 400])
)
async def test_any_reply_gives_answers_or_one_of_our_errors(service, id, reply, status):
    service.reply(status, reply)
    try:
        answers = (await find_decider(id, base_url="http://127.0.0.1:1").decide(Request("", QUESTIONS))).answers
    except ModelError as error:
        assert str(error)
    else:
        assert answers.keys() <= QUESTIONS.keys()


async def test_a_reply_without_usage_is_not_free(service):
    service.reply(200, {"answers": WIRE_REPLY["answers"]})
    assert (await ask(find_decider("typesafe/jev-latest"))).input_tokens > 50


@pytest.mark.parametrize(("version", "vouched"), [("jev-1.14.0", True), ("local@1234", False)])
async def test_only_the_pinned_versions_answers_are_kept_for_other_runs(service, version, vouched):
    service.reply(200, {**WIRE_REPLY, "model": version})
    decider = find_decider("vercel/typesafe-ai/jev-1.14.0")
    assert decider.vouches_for(await ask(decider)) == vouched
