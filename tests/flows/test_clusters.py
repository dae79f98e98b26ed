"""Workers on a PostgreSQL-backed server, and run folders on a real S3 server."""

import os
import shutil
import socket
import subprocess
import tempfile
from glob import glob
from pathlib import Path

import pytest
from processes import PROGRAM, call, free_port, kill_tree, killing, prefect_up, start, until, walk_command
from walking import make_walks

from switch_tasks import Run

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


def program(name, *elsewhere):
    if found := shutil.which(name) or next((path for pattern in elsewhere for path in glob(pattern)), None):
        return os.path.realpath(found)
    pytest.skip(f"{name} is not installed")


@pytest.fixture
def postgres():
    initdb, port = program("initdb", "/usr/lib/postgresql/*/bin/initdb"), free_port()
    user = {"user": "nobody"} if os.geteuid() == 0 else {}  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        call([initdb, "-D", "data", "-U", "prefect", "-A", "trust", "-E", "UTF8"], cwd=folder, **user)
        server = [initdb.replace("initdb", "postgres"), "-D", "data", "-p", port, "-h", "127.0.0.1", "-k", folder]
        with killing(start(server, cwd=folder, stdout=subprocess.DEVNULL, **user)):
            status = Path(folder, "data/postmaster.pid")
            until(lambda: status.exists() and "ready" in status.read_text())
            yield f"postgresql+asyncpg://prefect@127.0.0.1:{port}/postgres"


@pytest.fixture
def s3(tmp_path):
    import s3fs

    (tmp_path / "weed").mkdir()
    ports = {name: free_port() for name in ("master", "volume", "filer", "s3")}
    flags = [f"-{name}.port={port}" for name, port in ports.items()] + [
        f"-{name}.port.grpc={free_port()}" for name in ports
    ]
    command = [
        program("weed"),
        "server",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-dir=.",
        "-s3",
        "-volume.max=20",
        *flags,
    ]
    env = {"AWS_ACCESS_KEY_ID": "local", "AWS_SECRET_ACCESS_KEY": "local-secret", "AWS_DEFAULT_REGION": "us-east-1"}
    url = f"http://127.0.0.1:{ports['s3']}"

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", ports["s3"])) == 0

    with killing(
        start(
            [*command, "-master.volumeSizeLimitMB=16", "-master.telemetry=false", "-s3.port.iceberg=0"],
            env,
            cwd=tmp_path / "weed",
            stdout=subprocess.DEVNULL,
        )
    ):
        until(listening)
        store = s3fs.S3FileSystem(key="local", secret="local-secret", endpoint_url=url, use_listings_cache=False)
        store.mkdir("evals")
        yield store, env | {"AWS_ENDPOINT_URL": url}


def test_two_workers_finish_200_cases_while_one_is_killed(tmp_path, postgres, jev):
    jev.latency, cases = 0.05, make_walks(tmp_path / "cases", 200)
    command = walk_command(cases, tmp_path / "run", "--work-pool", "pool", "--concurrency", 8)
    with prefect_up(tmp_path / "home", {"PREFECT_SERVER_DATABASE_CONNECTION_URL": postgres}) as prefect:
        with prefect.worker("pool", tmp_path / "one", jev.environment, "--limit", 1) as doomed:
            until(lambda: prefect.api.get("/work_pools/pool").is_success)
            with (
                prefect.worker("pool", tmp_path / "two", jev.environment, "--limit", 1),
                killing(start(command, jev.environment | prefect.env)) as batch,
            ):
                until(lambda: len({each.request.state["name"][-1] for each in jev.answered[100:]}) == 10)
                kill_tree(doomed)
                output = batch.communicate(timeout=800)[0]
        assert batch.returncode == 0, output
        shards = prefect.below(prefect.named("run")[0]["id"])
        assert sorted(shard["state_name"] for shard in shards) == ["Completed"] * 3 + ["Crashed"]
        assert prefect.flow_runs(state={"type": {"any_": ["RUNNING", "PENDING"]}}) == []
    assert [result.outcome["name"] for result in Run(tmp_path / "run").results()] == [
        f"walk-{n:03d}" for n in range(200)
    ]
    assert 600 <= len(jev.answered) <= 600 + 4


def test_a_batch_runs_from_and_to_s3_is_killed_and_goes_on_over_workers(tmp_path, s3, jev):
    (store, aws), jev.latency = s3, 0.05
    store.put(f"{make_walks(tmp_path / 'cases', 12, steps=5)}/", "evals/cases", recursive=True)
    command, env = walk_command("s3://evals/cases", "s3://evals/run", "--concurrency", 4), jev.environment | aws
    with killing(start([*command, "--inline"], env)):
        until(lambda: len(jev.answered) >= 15)
    with prefect_up(tmp_path / "home") as prefect, prefect.worker("pool", tmp_path / "worker", env):
        until(lambda: prefect.api.get("/work_pools/pool").is_success)
        assert "12 done" in call([*command, "--work-pool", "pool"], env | prefect.env)

    assert 60 <= len(jev.answered) <= 60 + 8
    names = {path.removeprefix("evals/run/cases/walk-000/") for path in store.find("evals/run/cases/walk-000")}
    assert names == {"trace.jsonl", "requests.jsonl", "result.json", "report.md"}
    assert "5 steps" in call([*PROGRAM, "replay", "s3://evals/cases/walk-000", "s3://evals/run/cases/walk-000"], env)
