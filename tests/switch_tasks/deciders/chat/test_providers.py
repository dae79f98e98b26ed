"""Each provider's address, key, request, usage and errors, and what a server of one's own says of itself."""

import httpx
import pytest
from asking import REQUEST, ask, picture
from chatting import completion, refused
from pytest import approx

from switch_tasks import AccessError, InputError, ModelError, Request, TooLongError, TransientError, find_decider
from switch_tasks.deciders.chat.billing import likely_bill
from switch_tasks.deciders.remote.providers import CHAT_PROVIDERS

PAGE = REQUEST.only(["page"])
OPENAI, CLAUDE, GEMINI = "chat/openai/gpt-4.1-mini", "chat/anthropic/claude-haiku-4-5", "chat/gemini/gemini-2.5-flash"
ELSEWHERE = "https://models.invalid"
MESSAGE = {
    "model": "claude-haiku-4-5-20251001",
    "content": [{"type": "text", "text": '{"1": {"answer": "No", "confidence": 0.75}}'}],
    "stop_reason": "end_turn",
    "usage": {
        "input_tokens": 10,
        "cache_read_input_tokens": 200,
        "cache_creation_input_tokens": 30,
        "output_tokens": 4,
    },
}
PRICES = {"price": 1, "cached_price": 0.1, "cache_write_price": 2, "output_price": 5}


@pytest.mark.parametrize("provider", [row for row in CHAT_PROVIDERS.values() if row.url and row.dialect == "chat"])
async def test_a_known_provider_needs_only_its_key(chat, provider):
    await ask(find_decider(provider.id_of("vendor/model:7b")), PAGE)
    (request,) = chat.requests
    assert (request.url, chat.bodies[0]["model"]) == (provider.url, "vendor/model:7b")
    assert request.headers.get("authorization") == next((f"Bearer secret-{key}" for key in provider.keys), None)


@pytest.mark.parametrize(
    ("path", "whole"),
    [
        ("", "/v1/chat/completions"),
        ("/v1/", "/v1/chat/completions"),
        ("/api/v4", "/api/v4/chat/completions"),
        ("/v1/chat/completions", "/v1/chat/completions"),
    ],
)
async def test_another_address_may_be_given_to_any_depth_and_gets_no_key(chat, path, whole):
    await ask(find_decider(OPENAI, base_url=ELSEWHERE + path), PAGE)
    assert chat.requests[0].url == ELSEWHERE + whole and "authorization" not in chat.requests[0].headers


async def test_openai_is_told_to_store_nothing_and_cached_tokens_are_cheaper(chat):
    chat.replies(completion("Yes", usage={"prompt_tokens_details": {"cached_tokens": 80, "cache_write_tokens": 5}}))
    reply = await ask(find_decider(OPENAI, limits=PRICES | {"parameters": {"seed": 1, "temperature": None}}), PAGE)
    assert chat.bodies[0] | {"messages": None} == {
        "model": "gpt-4.1-mini", "messages": None, "max_completion_tokens": 3, "logprobs": True, "top_logprobs": 20,
        "store": False, "seed": 1,
    }  # fmt: skip
    assert (reply.input_tokens, reply.cached_tokens, reply.cost) == (100, 80, approx((15 + 8 + 10 + 10) / 1e6))


async def test_anthropic_is_asked_in_its_own_format(chat):
    chat.replies(MESSAGE)
    reply = await ask(find_decider(CLAUDE, limits=PRICES), PAGE)
    (request,), (body,) = chat.requests, chat.bodies
    assert request.url == "https://api.anthropic.com/v1/messages" and "authorization" not in request.headers
    assert (request.headers["x-api-key"], request.headers["anthropic-version"]) == (
        "secret-ANTHROPIC_API_KEY",
        "2023-06-01",
    )
    assert body.keys() == {"model", "system", "messages", "max_tokens", "output_config"}
    assert (reply.answers["page"].p, reply.answers["page"].stated) == (0.25, True)
    assert (reply.input_tokens, reply.cached_tokens, reply.cost) == (240, 200, approx((10 + 20 + 60 + 20) / 1e6))


@pytest.mark.parametrize(("id", "kind"), [(OPENAI, "image_url"), (CLAUDE, "image")])
async def test_an_image_stands_where_the_view_put_it(chat, id, kind):
    image = picture()
    chat.replies(MESSAGE | completion("Yes"))
    await ask(find_decider(id), Request({"page": image.placeholder}, PAGE.questions, {image.placeholder: image}))
    before, shown, after = chat.bodies[0]["messages"][-1]["content"]
    assert (before["text"], shown["type"], after["text"][:7]) == ("<page>", kind, "</page>")


@pytest.mark.parametrize(
    ("usage", "cost"),
    [
        ({"cost": 0.5, "cost_details": {"upstream_inference_cost": 0.5}}, 0.5),
        ({"cost": 0, "cost_details": {"upstream_inference_cost": 0.042}}, 0.042),
        ({"cost": 0.01, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.2}}, 0.21),
        ({"total_tokens": 1100}, (100 + 5000) / 1e6),
    ],
)
async def test_a_reported_cost_and_hidden_thinking_count(chat, usage, cost):
    chat.replies(completion("Yes", usage=usage))
    assert (await ask(find_decider("chat/openrouter/a/b", limits=PRICES), PAGE)).cost == approx(cost)


QUOTA = "You exceeded your current quota, please check your plan and billing details."


@pytest.mark.parametrize(
    ("id", "response", "kind"),
    [
        (OPENAI, refused("Too many tokens", code="context_length_exceeded"), TooLongError),
        (OPENAI, refused("Request too large for gpt-4.1 on tokens per min (TPM)", 429), TooLongError),
        (OPENAI, refused(QUOTA, 429, type="insufficient_quota"), AccessError),
        (CLAUDE, refused("prompt is too long: 210000 tokens > 200000 maximum"), TooLongError),
        (CLAUDE, refused("Your credit balance is too low to access the Anthropic API."), AccessError),
        (CLAUDE, refused("Overloaded", 529), TransientError),
        (GEMINI, refused(QUOTA, 429, details=[{"retryDelay": "31s"}]), TransientError),
        (GEMINI, refused(QUOTA, 429, details=[{"quotaId": "RequestsPerDay"}, {"retryDelay": "9s"}]), AccessError),
        (GEMINI, httpx.Response(400, json=[{"error": {"message": "API key not valid."}}]), AccessError),
        (GEMINI, refused("The input token count (9) exceeds the maximum number of tokens allowed (8)."), TooLongError),
    ],
)
async def test_each_error_says_what_to_do(chat, id, response, kind):
    chat.replies(response)
    with pytest.raises(ModelError) as raised:
        await ask(find_decider(id), PAGE)
    assert type(raised.value) is kind and len(chat.requests) == 1


async def test_prompts_that_fill_a_shared_window_together_slow_the_batch(chat):
    chat.replies(refused("Context size has been exceeded.", 500))
    with pytest.raises(TransientError) as raised:
        await ask(find_decider("chat/llamacpp/m"), PAGE)
    assert raised.value.overloaded


def test_hosted_models_are_in_the_catalog_and_an_unknown_price_is_not_zero(chat):
    for id in (OPENAI, CLAUDE, GEMINI, "chat/openrouter/openai/gpt-4.1-mini"):
        limits = find_decider(id).model.limits
        assert limits.window >= 100_000 and 0 < limits.price < limits.output_price
    assert find_decider("chat/openai/never-heard-of").model.limits.price is None
    assert find_decider("chat/openai/gpt-oss-20b", base_url="https://api.groq.com/openai/v1").model.limits.price > 0


def listing(owner, **more):
    return {"/v1/models": {"data": [{"id": "m", "owned_by": owner, **more}]}}


OLLAMA = listing("library") | {"/api/show": {"parameters": ""}}
LM_STUDIO = listing("organization_owner")


@pytest.mark.parametrize(
    ("pages", "window", "sees", "has_cache"),
    [
        ({}, 8000, False, False),
        (listing("vllm", max_model_len=16384), 16384, False, True),
        (OLLAMA | {"/api/show": {"parameters": "num_ctx   9000", "capabilities": ["vision"]}}, 9000, True, True),
        (OLLAMA | {"/api/ps": {"models": [{"name": "m:latest", "context_length": 600}]}}, 600, False, True),
        (OLLAMA, 4096, False, True),
        (LM_STUDIO | {"/api/v0/models/m": {"loaded_context_length": 5000, "type": "vlm"}}, 5000, True, True),
    ],
)
def test_a_server_of_ones_own_is_asked_for_its_limits(chat, pages, window, sees, has_cache):
    chat.pages = pages
    limits = find_decider("chat/m", base_url=ELSEWHERE).model.limits
    assert (limits.window, bool(limits.images), limits.prompt_cache, limits.price) == (window, sees, has_cache, None)
    assert find_decider("chat/m", base_url=ELSEWHERE, limits={"window": 777}).model.limits.window == 777


async def test_a_served_name_may_start_like_a_provider(chat):
    chat.pages = listing("vllm", id="openai/gpt-oss-20b")
    await ask(find_decider("chat/openai/gpt-oss-20b", base_url=ELSEWHERE), PAGE)
    assert chat.bodies[0]["model"] == "openai/gpt-oss-20b"


@pytest.mark.parametrize(
    ("id", "message"),
    [
        ("chat/llama3", "Give its --base-url"),
        ("chat/openai", "Write it as chat/openai/gpt"),
        ("chat/antropic/claude", "Did you mean chat/anthropic/claude?"),
        ("anthropic/claude", "Did you mean chat/anthropic/claude?"),
        ("gpt-4.1", "Did you mean chat/openai/gpt-4.1?"),
        (OPENAI, "Set OPENAI_API_KEY"),
    ],
)
def test_a_wrong_id_names_its_remedy(monkeypatch, id, message):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(InputError) as raised:
        find_decider(id)
    assert message in str(raised.value)


@pytest.mark.parametrize(("id", "requests"), [(OPENAI, 1), ("chat/vllm/m", 3)])
def test_an_estimate_knows_which_questions_share_a_request(chat, id, requests):
    assert likely_bill(REQUEST, find_decider(id).model.limits).requests == requests
