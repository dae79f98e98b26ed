import base64
import logging

import pytest
from asking import WIRE_REPLY, ask

from switch_tasks import InputError, ModelError, find_decider

JEV = "typesafe/jev-latest"
ELSEWHERE = "https://models.invalid"


@pytest.mark.parametrize(
    ("id", "settings", "key"),
    [
        (JEV, {"base_url": ELSEWHERE}, None),
        (JEV, {"base_url": "https://api.typesafe.ai.invalid"}, None),
        (JEV, {"base_url": "http://api.typesafe.ai"}, None),
        ("vllm/kev", {"base_url": ELSEWHERE}, None),
        ("kev", {"base_url": ELSEWHERE}, None),
        (JEV, {"base_url": "https://api.typesafe.ai/"}, "secret-TYPESAFE_API_KEY"),
        (JEV, {"base_url": ELSEWHERE, "api_key_env": "TYPESAFE_API_KEY"}, "secret-TYPESAFE_API_KEY"),
        (JEV, {"api_key_env": "OPENAI_API_KEY"}, "secret-OPENAI_API_KEY"),
        (JEV, {"api_key": " given\n"}, "given"),
        ("custom/kev", {"base_url": ELSEWHERE, "api_key": "given"}, "given"),
    ],
)
async def test_a_key_goes_only_to_its_provider_or_where_it_was_named(service, id, settings, key):
    await ask(find_decider(id, **settings))
    assert service.last.headers.get("authorization") == (key and f"Bearer {key}")


async def test_typesafes_own_variable_moves_only_typesafe_and_takes_the_key_along(service, monkeypatch):
    monkeypatch.setenv("TYPESAFE_BASE_URL", ELSEWHERE)
    await ask(find_decider(JEV))
    assert service.last.url == f"{ELSEWHERE}/v1/systemone"
    assert service.last.headers["authorization"] == "Bearer secret-TYPESAFE_API_KEY"
    assert find_decider("opencode/jev-1.14").model.endpoint.startswith("https://opencode.ai/")


async def test_cloudflares_key_has_two_names(service, monkeypatch):
    monkeypatch.setenv("CLOUDFLARE_API_KEY", "")
    service.reply(200, {"result": WIRE_REPLY})
    await ask(find_decider("cloudflare/typesafe/jev"))
    assert service.last.headers["authorization"] == "Bearer secret-CLOUDFLARE_API_TOKEN"


@pytest.mark.parametrize("path", ["", "/", "/v1", "/v1/", "/v1/systemone", " "])
def test_a_url_may_be_given_to_any_depth(path):
    assert find_decider("kev", base_url=f"{ELSEWHERE}/ai{path}").model.endpoint == f"{ELSEWHERE}/ai/v1/systemone"


def test_a_whole_url_is_used_as_given():
    assert find_decider("custom/m", base_url=f"{ELSEWHERE}/v1/decisions").model.endpoint == f"{ELSEWHERE}/v1/decisions"


@pytest.mark.parametrize(
    ("id", "window"),
    [
        ("typesafe/jev-preview", 32_000),
        ("cloudflare/@cf/cloudflare/clef", 65_536),
        ("baseten/decision-models/baseten-bison-latest", 135_168),
        ("gemini/gemini-decision-2", 262_144),
    ],
)
def test_listed_models_have_their_window_and_a_price(service, id, window):
    limits = find_decider(id).model.limits
    assert limits.window == window and limits.price > 0


async def test_secrets_stay_out_of_errors_records_and_logs(service, caplog):
    caplog.set_level(logging.DEBUG)
    basic = base64.b64encode(b"someone:p@ssword-1").decode()
    service.reply(400, {"detail": f"{'.' * 290} p@ssword-1 p%40ssword-1 token-12345 Basic {basic}"})
    decider = find_decider("kev", base_url="https://someone:p%40ssword-1@models.invalid/?token=token-12345")
    with pytest.raises(ModelError) as raised:
        await ask(decider)
    assert service.last.headers["authorization"] == f"Basic {basic}"
    assert service.last.url == f"{ELSEWHERE}/v1/systemone?token=token-12345"
    written = f"{raised.value} {decider.model!r} {vars(decider)} {caplog.text}"
    assert not any(secret in written for secret in ("someone", "p@ss", "ssword", "token-1", basic))


@pytest.mark.parametrize("key", ["sk-live/0123456789", "abc"])
async def test_an_echoed_key_is_hidden(service, key):
    service.reply(401, {"detail": f"You sent Bearer {key}."})
    with pytest.raises(ModelError, match=r"You sent Bearer \[hidden\]"):
        await ask(find_decider(JEV, api_key=key))
    service.reply(200, {**WIRE_REPLY, "model": key}, {"x-typesafe-request-id": f"Bearer {key}"})
    assert key not in repr(await ask(find_decider(JEV, api_key=key)))


@pytest.mark.parametrize(
    ("id", "settings", "message"),
    [
        (JEV, {}, "Set TYPESAFE_API_KEY"),
        (JEV, {"api_key_env": "MY_KEY"}, "names MY_KEY, which is not set"),
        (JEV, {"api_key_env": "sk-hush-123"}, "not the key"),
        (JEV, {"api_key": "hush\nhush"}, "Copy the key again"),
        (JEV, {"api_key": "hüsh hush"}, "Copy the key again"),
        (JEV, {"base_url": "me:hush@localhost:8080"}, "not a web address"),
        (JEV, {"base_url": "http://me:hush@[::1"}, "not a web address"),
        (JEV, {"base_url": "http://localhost:99999"}, "not a web address"),
        ("cloudflare/typesafe/jev", {}, "CLOUDFLARE_ACCOUNT_ID"),
        ("custom/kev", {}, "--base-url"),
        ("typesafe", {}, "typesafe/jev-latest"),
        ("typsafe/jev-latest", {}, "Did you mean typesafe/jev-latest?"),
        ("llama.cpp/kev", {}, "Did you mean llamacpp/kev?"),
        ("jev-latest", {}, "Did you mean typesafe/jev-latest?"),
        ("locl", {}, "Did you mean local?"),
    ],
)
def test_a_wrong_call_names_its_mend_and_no_secret(monkeypatch, id, settings, message):
    monkeypatch.delenv("CLOUDFLARE_ACCOUNT_ID", raising=False)
    with pytest.raises(InputError) as raised:
        find_decider(id, **settings)
    assert message in str(raised.value) and "hush" not in str(raised.value)


async def test_proxies_are_used_but_not_for_loopback(service, monkeypatch):
    for name in ("http_proxy", "https_proxy"):
        monkeypatch.setenv(name, "http://proxy.invalid:3128")
    monkeypatch.setenv("no_proxy", "models.invalid")
    for url in ("https://far.invalid", ELSEWHERE, "http://localhost:1", "http://127.0.0.1:1", "http://[::1]:1"):
        await ask(find_decider("kev", base_url=url))
    assert service.proxies == ["http://proxy.invalid:3128", None, None, None, None]


@pytest.mark.parametrize(
    ("id", "identity", "price"),
    [
        ("typesafe/jev-latest", None, 0.042),
        ("typesafe/jev-1.14", None, 0.042),
        ("typesafe/jev-1.14.0", "jev-1.14.0", 0.042),
        ("vercel/typesafe-ai/jev-1.16.0", "typesafe-ai/jev-1.16.0", 0.021),
        ("openrouter/someone/else", None, None),
        ("ollama/kev-1.0.0", None, 0),
    ],
)
def test_only_a_pinned_version_has_an_identity_and_an_unknown_price_is_not_zero(service, id, identity, price):
    model = find_decider(id).model
    assert (model.identity, model.limits.price) == (identity, price)


def test_a_server_on_another_machine_is_not_known_to_be_free():
    assert find_decider("vllm/kev", base_url=ELSEWHERE).model.limits.price is None
