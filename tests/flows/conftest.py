import pytest
from processes import KEY, prefect_up

from switch_tasks.testing import LoopbackServer


@pytest.fixture
def jev():
    with LoopbackServer(key=KEY) as server:
        yield server


@pytest.fixture(scope="module")
def prefect(tmp_path_factory):
    with prefect_up(tmp_path_factory.mktemp("prefect")) as server:
        yield server
