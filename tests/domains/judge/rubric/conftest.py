import json

import pytest

from switch_domains.judge.rubric import read_rubric


@pytest.fixture
def read(tmp_path):
    def read(suffix, content):
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (path := tmp_path / f"rubric.{suffix}").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_rubric(path)

    return read
