import json
import shutil
import signal
import sqlite3
from contextlib import suppress

import psutil
import pytest
from processes import KEY, call, everything_in, killing, prefect_up, query, start, until, walk_command
from walking import make_walk, make_walks

from switch_flows.tracking.artifacts import artifact_key
from switch_tasks import Run


def test_a_private_server_loses_no_case_and_no_task_run_and_up_shows_them(tmp_path, jev):
    home, jev.latency = tmp_path / "home", 0.05
    command = walk_command(make_walks(tmp_path / "cases", 100), tmp_path / "run", "--concurrency", 25)
    assert "100 done" in call(command, jev.environment | {"PREFECT_HOME": str(home)})

    assert query(home, "select state_name, count(*) from flow_run group by 1") == [("Completed", 101)]
    steps = "select name, state_name, count(*) from task_run where name like 'step%' group by 1, 2"
    assert query(home, steps) == [(f"step {n}: way", "Completed", 100) for n in (1, 2, 3)]
    assert jev.peak <= 25
    assert KEY.encode() not in everything_in(home, tmp_path / "run")
    with prefect_up(home) as prefect:
        (batch,) = prefect.named("run")
        assert {case["name"] for case in prefect.below(batch["id"])} == {f"walk-{n:03d}" for n in range(100)}


def test_a_failed_case_is_a_failed_flow_run_and_fails_the_batch_once_the_others_finish(tmp_path, jev, prefect):
    cases = make_walks(tmp_path / "cases", 2)
    make_walk(cases / "{odd} <b>name", raises_at=1)
    # With no address in the environment, the run finds the server that `up` started.
    output = call(walk_command(cases, tmp_path / "mixed"), jev.environment | {"PREFECT_HOME": str(prefect.home)}, 1)

    (batch,) = prefect.named("mixed")
    assert f"{prefect.ui}/runs/flow-run/{batch['id']}" in output
    assert (batch["state_name"], batch["state"]["message"][:25]) == ("Failed", "3 cases: 2 done, 1 failed")
    subflows = {case["name"]: case for case in prefect.below(batch["id"])}
    assert [subflows[name]["state_name"] for name in sorted(subflows)] == ["Completed", "Completed", "Failed"]
    assert "{odd} <b>name: RuntimeError: tripped" in batch["state"]["message"]
    assert any("way: Which way? -> " in line for line in prefect.logs(subflows["walk-000"]["id"]))
    (report,) = prefect.artifacts(subflows["walk-000"]["id"])
    assert report["data"] == Run(tmp_path / "mixed").case("walk-000").report()
    artifacts = {artifact["type"]: artifact["data"] for artifact in prefect.artifacts(batch["id"])}
    assert artifacts["progress"] == 100
    assert [row["ended"] for row in json.loads(artifacts["table"])] == ["failed", "done", "done"]


@pytest.mark.parametrize(("model", "paid"), [("typesafe/jev-1.14.0", 3 + 3), ("typesafe/jev-latest", 3 + 6)])
def test_answers_cross_between_runs_only_for_a_pinned_model_and_never_between_repeats(
    tmp_path, jev, prefect, model, paid
):
    case = make_walk(tmp_path / "a")
    call(walk_command(case, tmp_path / "first", model=model), jev.environment | prefect.env)
    call(walk_command(case, tmp_path / "second", "--repeats", 2, model=model), jev.environment | prefect.env)

    assert len(jev.answered) == paid
    first, second = (Run(tmp_path / name).case("a") for name in ("first", "second"))
    assert second.result().outcome == first.result().outcome
    assert [e.request for e in second.exchanges()] == [e.request for e in first.exchanges()]
    assert (second.result().usage.cost == 0) == (paid == 6)


def test_a_killed_run_takes_its_server_along_and_a_resume_closes_what_it_left_open(tmp_path, jev):
    env, jev.latency = jev.environment | {"PREFECT_HOME": str(tmp_path / "home")}, 1
    command = walk_command(make_walks(tmp_path / "cases", 4, steps=150), tmp_path / "run")

    def running():
        with suppress(sqlite3.Error):
            return len(query(tmp_path / "home", "select id from flow_run where state_type = 'RUNNING'"))

    def kill_after(requests):
        with killing(start(command, env)) as process:
            until(lambda: len(jev.answered) >= requests and running() == 5)
            (server,) = psutil.Process(process.pid).children()
            process.kill()
        until(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE, seconds=30)

    kill_after(8)
    shutil.rmtree(tmp_path / "home")
    kill_after(len(jev.answered) + 8)
    jev.latency = 0
    call(command, env)

    assert len(jev.answered) <= 4 * 150 + 2 * 4
    states = dict(query(tmp_path / "home", "select state_name, count(*) from flow_run group by 1"))
    assert states == {"Completed": 5, "Crashed": 5}
    assert query(tmp_path / "home", "select name from task_run where state_type in ('RUNNING', 'PENDING')") == []


@pytest.mark.parametrize("how", ["ctrl-c", "ui"])
def test_a_stop_comes_while_requests_hang_and_says_how_to_go_on(tmp_path, jev, prefect, how):
    jev.latency = 600
    command = walk_command(make_walks(tmp_path / "cases", 3), tmp_path / how)
    with killing(start(command, jev.environment | prefect.env)) as process:
        until(lambda: jev.in_flight == 3)
        (batch,) = until(lambda: prefect.named(how))
        if how == "ui":
            prefect.set_state(batch["id"], "CANCELLING", "Cancelling")
        else:
            process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=60)[0]

    assert process.returncode == (1 if how == "ui" else 130), output
    assert "Run the same command again" in output
    assert {run["state_name"] for run in [*prefect.named(how), *prefect.below(batch["id"])]} == {"Cancelled"}
    assert Run(tmp_path / how).info.totals.unfinished == 3


def test_a_prefect_server_that_goes_away_loses_no_answer(tmp_path, jev):
    jev.latency = 0.1
    command = walk_command(make_walks(tmp_path / "cases", 12, steps=5), tmp_path / "run", "--concurrency", 2)
    with prefect_up(tmp_path / "home") as prefect, killing(start(command, jev.environment | prefect.env)) as process:
        until(lambda: len(jev.answered) >= 6)
        until(lambda: prefect.named("run"))
        prefect.process.kill()
        output = process.communicate(timeout=200)[0]
    assert process.returncode == 0, output
    assert (Run(tmp_path / "run").info.totals.done, len(jev.answered)) == (12, 60)


def test_a_server_that_restarts_catches_up(tmp_path, jev):
    jev.latency = 0.1
    command = walk_command(make_walks(tmp_path / "cases", 40, steps=2), tmp_path / "run", "--concurrency", 1)
    with prefect_up(tmp_path / "home") as first, killing(start(command, jev.environment | first.env)) as process:
        until(lambda: len(jev.answered) >= 10)
        first.process.terminate()
        first.process.wait()
        with prefect_up(tmp_path / "home", port=first.port) as second:
            output = process.communicate(timeout=200)[0]
            (batch,) = second.named("run")
            assert batch["state_name"] == "Completed", output
            assert [case["state_name"] for case in second.below(batch["id"])] == ["Completed"] * 40
    assert len(jev.answered) == 80


def test_up_marks_a_killed_run_and_its_cases_as_crashed(tmp_path, jev, prefect):
    jev.latency = 600
    command = walk_command(make_walks(tmp_path / "cases", 2), tmp_path / "killed")
    with killing(start(command, jev.environment | prefect.env)):
        (batch,) = until(lambda: prefect.named("killed"))
        until(lambda: len(prefect.below(batch["id"])) == 2)
    assert prefect.ending(batch["id"])["type"] == "CRASHED"
    assert [prefect.ending(case["id"])["type"] for case in prefect.below(batch["id"])] == ["CRASHED"] * 2


def test_past_max_subflows_only_failed_cases_get_a_flow_run(tmp_path, jev, prefect):
    cases = make_walks(tmp_path / "cases", 30, steps=1)
    make_walk(cases / "walk-025", raises_at=0)
    command = walk_command(cases, tmp_path / "large", "--max-subflows", 2, "--max-failed", 0.05)
    assert "29 done" in call(command, jev.environment | prefect.env)
    (batch,) = prefect.named("large")
    assert batch["state_name"] == "Completed"
    assert sorted(case["name"] for case in prefect.below(batch["id"])) == ["walk-000", "walk-001", "walk-025"]
    assert any(line.startswith("27 cases past") for line in prefect.logs(batch["id"]))


def test_a_batch_of_only_bad_cases_has_a_flow_run_that_names_them(tmp_path, jev, prefect):
    (make_walk(tmp_path / "cases" / "torn") / "walk.json").write_text("{")
    call(walk_command(tmp_path / "cases", tmp_path / "all-bad"), jev.environment | prefect.env, status=1)
    message = prefect.named("all-bad")[0]["state"]["message"]
    assert "torn: walk.json is not JSON." in message
    assert "Retry" not in message


def test_another_web_site_cannot_use_the_server(prefect):
    assert prefect.api.get("/health", headers={"Origin": prefect.ui}).status_code == 200
    assert prefect.api.get("/health", headers={"Origin": "http://site.example"}).status_code == 403
    assert prefect.api.get("/health", headers={"Host": "site.example"}).status_code == 403


def test_artifact_keys_are_valid_and_keep_names_apart():
    keys = {artifact_key("case", name) for name in ("a-b", "a_b", "A-B", "a b", "日本", "中国")}
    assert len(keys) == 6
    assert all(set(key) <= set("abcdefghijklmnopqrstuvwxyz0123456789-") for key in keys)
