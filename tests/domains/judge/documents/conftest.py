import pytest

from switch_domains.judge.documents import isolation, read_document


@pytest.fixture
def read(tmp_path):
    def read(name, data, **options):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_document(tmp_path / name, **options)

    return read


@pytest.fixture
def in_process(monkeypatch):
    """So that the parsers see what a test has patched."""
    monkeypatch.setattr(isolation, "call", lambda function, *arguments: isolation.named(function)(*arguments))


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SWITCH_TASKS_CACHE", str(folder := tmp_path_factory.mktemp("cache")))
    return folder / "documents"


@pytest.fixture
def without_tools(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
