"""Real processes for the flows' tests: the program, Prefect servers and workers."""

import os
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from walking import WALK

PROGRAM = [sys.executable, "-P", "-m", "switch_flows"]
PREFECT = [sys.executable, "-P", "-m", "prefect"]
KEY = "a-key-that-must-be-written-nowhere"


def walk_command(cases, out, *more, model="typesafe/jev-latest"):
    return [*PROGRAM, "run", cases, "--out", out, "--domain", WALK, "--model", model, *more]


def start(command, env=None, **more):
    more = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True} | more
    return subprocess.Popen([str(word) for word in command], env=os.environ | (env or {}), **more)


def call(command, env=None, status=0, **more):
    with killing(start(command, env, **more)) as process:
        output = process.communicate(timeout=280)[0]
    assert process.returncode == status, output
    assert "Traceback" not in output, output
    return output


@contextmanager
def killing(process):
    try:
        yield process
    finally:
        kill_tree(process)


def kill_tree(process):
    if process.poll() is None:
        for each in [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def query(home, sql):
    with closing(sqlite3.connect(Path(home, "prefect.db"))) as database:
        return database.execute(sql).fetchall()


def everything_in(*folders):
    return b"".join(path.read_bytes() for folder in folders for path in Path(folder).rglob("*") if path.is_file())


class Prefect:
    """A server that `switch-tasks up` started, and what the UI does through its API."""

    def __init__(self, home, process, port):
        self.home, self.process, self.port, self.ui = home, process, port, f"http://127.0.0.1:{port}"
        self.env = {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"{self.ui}/api", "PREFECT_WORKER_QUERY_SECONDS": "1"}
        self.api = httpx.Client(base_url=f"{self.ui}/api", timeout=60, trust_env=False)

    def post(self, path, **body):
        return self.api.post(path, json=body).raise_for_status().json()

    def flow_runs(self, **filters):
        return self.post("/flow_runs/filter", flow_runs=filters, sort="START_TIME_ASC")

    def named(self, name):
        return self.flow_runs(name={"any_": [name]})

    def below(self, id):
        return self.flow_runs(parent_flow_run_id={"any_": [id]})

    def artifacts(self, id):
        return self.post("/artifacts/filter", flow_runs={"id": {"any_": [id]}})

    def logs(self, id):
        return [log["message"] for log in self.post("/logs/filter", logs={"flow_run_id": {"any_": [id]}})]

    def steps(self, id):
        return self.post("/task_runs/filter", flow_runs={"id": {"any_": [id]}})

    def state(self, id):
        return self.api.get(f"/flow_runs/{id}").json()["state"]

    def set_state(self, id, type, name, force=False, **details):
        state = {"type": type, "name": name, "state_details": details}
        self.post(f"/flow_runs/{id}/set_state", state=state, force=force)

    def launch(self, deployment, due=None, **parameters):
        id = self.api.get(f"/deployments/name/{deployment}").raise_for_status().json()["id"]
        state = {"type": "SCHEDULED", "state_details": {"scheduled_time": due} if due else {}}
        return self.post(f"/deployments/{id}/create_flow_run", parameters=parameters, state=state)["id"]

    def ending(self, id):
        def final():
            state = self.state(id)
            time.sleep(0.3)
            return state["type"] in ("COMPLETED", "FAILED", "CANCELLED", "CRASHED") and state

        return until(final)

    @contextmanager
    def worker(self, pool, folder, env=None, *more):
        folder.mkdir(exist_ok=True)
        command = [*PREFECT, "worker", "start", "--type", "process", "--pool", pool, *more]
        with (folder / "worker.log").open("w") as log:
            process = start(command, self.env | (env or {}), cwd=folder, stdout=log)
        with killing(process):
            yield process


@contextmanager
def prefect_up(home, env=None, *more, port=None):
    port = port or free_port()
    home.mkdir(exist_ok=True)
    with (home / "up.log").open("w") as log:
        process = start([*PROGRAM, "up", "--port", port, *more], {"PREFECT_HOME": str(home), **(env or {})}, stdout=log)
    with killing(process):
        until(lambda: "The Prefect UI is at" in (home / "up.log").read_text() or process.poll() is not None)
        assert process.poll() is None, (home / "up.log").read_text()
        yield Prefect(home, process, port)
