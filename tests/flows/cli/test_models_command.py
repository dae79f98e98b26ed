from click.testing import CliRunner

from switch_flows.cli import main
from switch_tasks.deciders.remote.providers import PROVIDERS


def rows(*ids):
    result = CliRunner().invoke(main, ["models", *ids])
    assert result.exit_code == 0, result.output
    return {
        line.split()[0].partition("/")[0]: " ".join(line.split()) for line in result.output.splitlines() if line.strip()
    }


def test_it_lists_every_provider_and_whether_its_key_is_set(monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "hush")
    listed = rows()
    assert listed.keys() >= {"local", *PROVIDERS}
    assert listed["typesafe"] == "typesafe/jev-latest TYPESAFE_API_KEY is set 32,000 255 any 32 MiB 16 0.042"
    assert "chat/anthropic/claude-haiku-4-5 ANTHROPIC_API_KEY" in rows("chat/anthropic/claude-haiku-4-5")["chat"]
    assert "OPENAI_API_KEY is not set" in listed["openai"]
    assert "hush" not in str(listed)


def test_an_unknown_price_shows_as_unknown():
    assert rows("openrouter/someone/else")["openrouter"].endswith(" unknown")
