import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Prefect reads its settings on import, and a test must touch neither the user's home nor their services.
_home = tempfile.TemporaryDirectory(prefix="switch-tasks-tests-")
for name in [
    name for name in os.environ if name.startswith(("PREFECT_", "TYPESAFE_", "AWS_")) or name.endswith("_API_KEY")
]:
    del os.environ[name]
os.environ.update(
    PREFECT_HOME=f"{_home.name}/prefect",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    SWITCH_TASKS_LOCAL="fast",
    DO_NOT_TRACK="1",
    AWS_EC2_METADATA_DISABLED="true",
    SWITCH_TASKS_CACHE=f"{_home.name}/cache",
)


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("SWITCH_TASKS_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"the public test data is not at {folder}; set SWITCH_TASKS_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def sample_cases():
    return ROOT / "cases"
