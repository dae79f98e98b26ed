"""Prefect's own server, with a password, under a name that does not count as loopback."""

import json
import re
import shutil
from contextlib import suppress

import httpx
import pytest
from processes import PREFECT, Prefect, call, everything_in, free_port, killing, start, until, walk_command
from walking import make_walk

from switch_tasks import Run

PASSWORD = "admin:sesame"
HEARTBEAT = "prefect.flow-run.heartbeat"


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("remote"), free_port()
    env = {"PREFECT_HOME": str(home), "PREFECT_SERVER_API_AUTH_STRING": PASSWORD, "PREFECT_SERVER_UI_ENABLED": "false"}
    with (
        (home / "server.log").open("w") as log,
        killing(start([*PREFECT, "server", "start", "--port", port], env, stdout=log)) as process,
    ):
        server = Prefect(home, process, port)
        server.api.auth = tuple(PASSWORD.split(":"))
        # 127.1 is short for 127.0.0.1, but only the full form is known to be this machine.
        server.env |= {"PREFECT_API_URL": f"http://127.1:{port}/api", "PREFECT_API_AUTH_STRING": PASSWORD}

        def answers():
            with suppress(httpx.TransportError):
                return server.api.get("/health").is_success

        until(answers)
        yield server


def test_a_wrong_password_is_named(tmp_path, jev, remote):
    env = jev.environment | remote.env | {"PREFECT_API_AUTH_STRING": "admin:wrong"}
    assert "PREFECT_API_AUTH_STRING" in call(walk_command(make_walk(tmp_path / "a"), tmp_path / "run"), env, status=2)


@pytest.mark.parametrize(("name", "flags"), [("withheld", []), ("published", ["--publish-evidence"])])
def test_it_is_told_no_text_unless_asked(tmp_path, jev, remote, name, flags):
    case = make_walk(tmp_path / name)
    (case / "walk.json").write_text(json.dumps({"name": f"{name} words", "steps": 2, "raises_at": 1}))
    command = walk_command(case, tmp_path / "run", "--question", f"{name} question?", *flags)
    call(command, jev.environment | remote.env, status=1)

    assert f"{name} words" in Run(tmp_path / "run").case(name).result().error
    (subflow,) = remote.named(name)
    assert any(f"{name} question" in line for line in remote.logs(subflow["id"])) == bool(flags)
    assert (f"{name} words".encode() in everything_in(remote.home)) == bool(flags)


def test_our_servers_record_cases_as_prefects_own_routes_do(tmp_path, jev, remote, prefect):
    cases = make_walk(tmp_path / "cases" / "alike-done").parent
    make_walk(cases / "alike-failed", raises_at=1)

    def shown(server):
        shutil.rmtree(tmp_path / "alike", ignore_errors=True)
        call(walk_command(cases, tmp_path / "alike", "--publish-evidence"), jev.environment | server.env, status=1)
        runs = sorted(server.below(server.named("alike")[0]["id"]), key=lambda run: run["name"])
        return [without_ids_and_times(record_of(server, run)) for run in runs]

    ours = shown(prefect)
    assert [[state["name"] for state in case["states"]] for case in ours] == [
        ["Running", "Completed"],
        ["Running", "Failed"],
    ]
    assert ours == shown(remote)


def record_of(server, run):
    def events():
        about = {"any_resource": {"id": [f"prefect.flow-run.{run['id']}"]}, "order": "ASC"}
        kinds = {"event": {"prefix": ["prefect.flow-run.", "prefect.artifact"], "exclude_name": [HEARTBEAT]}}
        found = server.post("/events/filter", filter=about | kinds)["events"]
        return len(found) == 3 and {event["event"]: event for event in found}

    task = server.api.get(f"/task_runs/{run['parent_task_run_id']}").json()
    return {
        "run": run,
        "task": task | {"labels": None},  # Prefect's route copies the batch's own signs of life.
        "states": server.api.get("/flow_run_states/", params={"flow_run_id": run["id"]}).json(),
        "artifacts": server.artifacts(run["id"]),
        "latest": server.api.get(f"/artifacts/case-{run['name']}/latest").json(),
        "events": until(events),
    }


def without_ids_and_times(record):
    text = re.sub(r'[0-9a-f-]{32,36}|run-[0-9a-f]{8}|\d{4}-\d\d-\d\dT[^"]*', "*", json.dumps(record))
    text = re.sub(r'"(\w+_run_time|\w+_delta|transition_id|deferred)": [^,}]*', r'"\1": "*"', text)
    return json.loads(text)


def test_a_refusal_that_echoes_a_document_reaches_the_run_folder_but_not_the_server(tmp_path, remote):
    (tmp_path / "echo.py").write_text(
        "from switch_tasks import AccessError, Decider\n"
        "class Echo(Decider):\n"
        "    async def decide(self, request):\n"
        "        raise AccessError(f'403: {request.state}')\n"
    )
    case = make_walk(tmp_path / "a")
    (case / "walk.json").write_text(json.dumps({"name": "echoed words", "steps": 2}))
    with remote.worker("far", tmp_path / "worker"):
        until(lambda: remote.api.get("/work_pools/far").is_success)
        command = walk_command(case, tmp_path / "echo", "--work-pool", "far", model=f"{tmp_path}/echo.py:Echo")
        assert "echoed words" in call(command, remote.env, status=1)

    assert "echoed words" in Run(tmp_path / "echo").info.stopped
    assert "run.json" in remote.named("echo")[0]["state"]["message"]
    assert b"echoed words" not in everything_in(remote.home)
