import time
from email.utils import formatdate

import pytest
from asking import REQUEST, WIRE_REPLY, ask

from switch_tasks import AccessError, InvalidReplyError, ModelError, TooLongError, TransientError, find_decider
from switch_tasks.engine.gate import Gate

JEV, ROUTED, CLOUDFLARE = "typesafe/jev-latest", "openrouter/typesafe/jev-1.14", "cloudflare/typesafe/jev"
RETRIED, SHRUNK, FINAL, STOPS = TransientError, TooLongError, ModelError, AccessError
ECHO = {"loc": ["body", "state"], "msg": "Input should be a string", "input": "private: max_tokens_exceeded"}
TOO_LONG = [
    "The state does not fit the context length on this server",
    "It needs a 9000 token prompt, but this server scores at most 8192",
    "the prompt has 9000 tokens, limit 8192",
    "It exceeds max_model_len=8192",
    "9000 tokens, more than 8192",
    "the prompt must fit 8191 tokens",
]


def detail(error_type, message=None):
    return {"detail": {"error_type": error_type, "message": message}}


@pytest.mark.parametrize(
    ("id", "status", "body", "kind", "message"),
    [
        (JEV, 400, {"detail": {"error_type": "max_tokens_exceeded"}}, SHRUNK, "too long"),
        (JEV, 413, "", SHRUNK, "too long"),
        (JEV, 401, detail("authentication_error", "Bad key"), STOPS, "Check the key in TYPESAFE_API_KEY"),
        (JEV, 403, detail("authentication_error"), STOPS, "Check the key in TYPESAFE_API_KEY"),
        (JEV, 400, detail("invalid_request_error", "Unknown model jev-latest"), FINAL, "Unknown model"),
        (JEV, 400, {"detail": {"message": "Unknown field"}}, FINAL, "Unknown field"),
        (JEV, 400, {"detail": "Too many choices"}, FINAL, "Too many choices"),
        (JEV, 400, {"detail": "Image is too small"}, FINAL, "Image is too small"),
        (JEV, 422, {"detail": [ECHO]}, FINAL, "(body state: Input should be a string)"),
        (JEV, 429, detail("rate_limit_error", "Slow down"), RETRIED, "Slow down"),
        (JEV, 429, {"error": {"message": "Rate limit exceeded. Add 10 credits to raise it"}}, RETRIED, "Rate limit"),
        (JEV, 429, detail("insufficient_credits"), STOPS, "credit is spent"),
        (JEV, 429, {"detail": "You have no credits remaining"}, STOPS, "credit is spent"),
        (JEV, 429, {"detail": "Your credit balance is too low"}, STOPS, "credit is spent"),
        (JEV, 402, "", STOPS, "credit is spent"),
        (JEV, 529, detail("overloaded_error"), RETRIED, "529"),
        (JEV, 408, "", RETRIED, "answered 408."),
        (JEV, 500, "", RETRIED, "answered 500."),
        (JEV, 502, "<html><style>p{}</style><h1>Bad Gateway</h1></html>", RETRIED, "502 (Bad Gateway)"),
        (JEV, 504, "", RETRIED, "504"),
        (JEV, 200, "<html>Back soon</html>", RETRIED, "not in JSON"),
        (JEV, 200, "", RETRIED, "not in JSON"),
        (JEV, 200, '{"answers": {"pa', RETRIED, "not in JSON"),
        (JEV, 200, {"model": "jev-1.14.0"}, InvalidReplyError, "holds no answers"),
        (JEV, 307, "", FINAL, "Redirects are not followed"),
        (ROUTED, 400, {"error": {"metadata": {"raw": '{"error_type": "max_tokens_exceeded"}'}}}, SHRUNK, "too long"),
        (ROUTED, 200, {"error": {"code": 502, "message": "Upstream fell"}}, RETRIED, "Upstream fell"),
        ("vercel/typesafe-ai/jev", 500, {"attempts": [{"upstream": "max_tokens_exceeded"}]}, SHRUNK, "too long"),
        (CLOUDFLARE, 200, {"success": False, "errors": [{"message": "No such model"}]}, FINAL, "No such model"),
        (CLOUDFLARE, 200, {"success": False, "errors": [{"message": "max_tokens_exceeded"}]}, SHRUNK, "too long"),
        (CLOUDFLARE, 200, {"success": True, "result": {"state": "Failed"}}, InvalidReplyError, "no answers"),
        ("openai/gpt-6-luna", 504, "<html></html>", FINAL, "huge input"),
        ("openai/gpt-6-luna", 429, {"error": {"type": "insufficient_quota"}}, STOPS, "credit is spent"),
        (
            "llamacpp/kev",
            500,
            {"error": {"code": 500, "message": "input (5000 tokens) is too large to process"}},
            SHRUNK,
            "5000 tokens",
        ),
        (ROUTED, 402, {"error": {"metadata": {"limit_source": "openrouter_in_flight_budget"}}}, RETRIED, "402"),
        (ROUTED, 403, {"error": {"message": "Blocked", "metadata": {"flagged_input": "private"}}}, FINAL, "blocked"),
        (CLOUDFLARE, 429, {"success": False, "errors": [{"code": 4006}]}, STOPS, "allowance is spent"),
        *(("sglang/m", 400, {"error": {"message": words}}, SHRUNK, words) for words in TOO_LONG),
        ("ollama/m", 404, "", FINAL, "use --model chat/ollama/m"),
        ("openai/gpt-4o", 400, {"error": {"message": "Unsupported model"}}, FINAL, "--model chat/openai/gpt-4o"),
        ("llamacpp/kev", 503, {"error": {"message": "Loading model"}}, RETRIED, "Loading model"),
        ("llamacpp/kev", 404, "", FINAL, "use --model chat/llamacpp/kev"),
        ("llamacpp/kev", 501, "", FINAL, "decision model"),
        ("ollama/kev", 400, {"error": "prompt exceeds context; input is never truncated"}, SHRUNK, "too long"),
        ("ollama/kev", 413, {"error": "too much text"}, SHRUNK, "too much text"),
        ("ollama/kev", 401, "", STOPS, "--api-key-env"),
        ("vllm/kev", 400, {"error": {"message": "This model's maximum context length is 4096 tokens"}}, SHRUNK, "4096"),
        (
            "sglang/kev",
            400,
            {"message": "The input (9000 tokens) is longer than the model's context length"},
            SHRUNK,
            "9000",
        ),
    ],
)
async def test_each_error_is_retried_shrunk_final_or_stops_the_batch(service, id, status, body, kind, message):
    service.reply(status, body, {"location": "https://elsewhere.invalid/"})
    with pytest.raises(ModelError) as raised:
        await ask(find_decider(id))
    assert type(raised.value) is kind
    assert message in str(raised.value) and "private" not in str(raised.value)
    assert getattr(raised.value, "overloaded", False) == (kind is RETRIED and status in (402, 429, 529))
    assert len(service.requests) == 1


@pytest.mark.parametrize(("status", "cost"), [(400, 0), (429, 0), (503, 0), (502, None), (504, None), (200, None)])
async def test_a_failure_is_free_only_if_the_service_turned_the_request_down(service, status, cost):
    service.reply(status, "")
    with pytest.raises(ModelError) as raised:
        await ask(find_decider(JEV))
    assert raised.value.cost == cost


async def test_a_missing_answer_is_final(service):
    service.reply(200, {"answers": {"page": WIRE_REPLY["answers"]["page"]}})
    with pytest.raises(InvalidReplyError, match="'team' is missing"):
        await Gate(find_decider(JEV), 1).decide(REQUEST)
    assert len(service.requests) == 1


async def wait_asked(service, headers):
    service.reply(429, "", headers)
    with pytest.raises(TransientError) as raised:
        await ask(find_decider(JEV))
    return raised.value.retry_after


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After-Ms": "250", "Retry-After": "9"}, 0.25),
        ({"Retry-After-Ms": "soon", "Retry-After": "9"}, 9),
        ({"Retry-After": "1.5"}, 1.5),
        *(({"Retry-After": odd}, None) for odd in ("0", "-3", "nan", "inf", "", "Wed, 21 Oct 2015 07:28:00 GMT")),
        ({}, None),
    ],
)
async def test_the_wait_that_is_asked_for(service, headers, seconds):
    assert await wait_asked(service, headers) == seconds


async def test_a_wait_may_be_a_date(service):
    date = formatdate(time.time() + 3600, usegmt=True)
    assert await wait_asked(service, {"Retry-After": date}) == pytest.approx(3600, abs=300)
