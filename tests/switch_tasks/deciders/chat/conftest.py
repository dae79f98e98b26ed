import pytest
from chatting import Chat

from switch_tasks.deciders.remote.providers import CHAT_PROVIDERS


@pytest.fixture
def chat(monkeypatch):
    """Also gives every provider a key, named for its variable."""
    for provider in CHAT_PROVIDERS.values():
        if provider.url_variable:
            monkeypatch.delenv(provider.url_variable, raising=False)
        for variable in provider.keys:
            monkeypatch.setenv(variable, f"secret-{variable}")
    return Chat(monkeypatch)
