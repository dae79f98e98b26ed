import pytest

from switch_domains.judge.documents import read_document


@pytest.fixture
def read(tmp_path):
    def read(name, data, **options):
        (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return read_document(tmp_path / name, **options)

    return read


@pytest.fixture
def without_tools(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
