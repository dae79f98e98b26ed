import json
import shutil
import signal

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
    env, jev.latency = jev.environment | {"PREFECT_HOME": str(tmp_path / "home")}, 0.2
    command = walk_command(make_walks(tmp_path / "cases", 4, steps=20), tmp_path / "run")

    def kill_after(requests):
        with killing(start(command, env)) as process:
            until(lambda: len(jev.answered) >= requests)
            (server,) = psutil.Process(process.pid).children()
            process.kill()
        until(lambda: not server.is_running() or server.status() == psutil.STATUS_ZOMBIE, seconds=30)

    kill_after(8)
    shutil.rmtree(tmp_path / "home")
    kill_after(24)
    jev.latency = 0
    call(command, env)

    assert len(jev.answered) <= 80 + 2 * 4
    states = dict(query(tmp_path / "home", "select state_name, count(*) from flow_run group by 1"))
    assert states == {"Completed": 5, "Crashed": 5}
    assert query(tmp_path / "home", "select name from task_run where state_type in ('RUNNING', 'PENDING')") == []


@pytest.mark.parametrize("how", ["ctrl-c", "ui"])
def test_a_stop_comes_while_requests_hang_and_says_how_to_go_on(tmp_path, jev, prefect, how):
    jev.latency = 600
    command = walk_command(make_walks(tmp_path / "cases", 3), tmp_path / how)
    with killing(start(command, jev.environment | prefect.env)) as process:
        until(lambda: jev.in_flight == 3)
        (batch,) = prefect.named(how)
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
        prefect.process.kill()
        output = process.communicate(timeout=200)[0]
    assert process.returncode == 0, output
    assert (Run(tmp_path / "run").info.totals.done, len(jev.answered)) == (12, 60)


def test_a_server_that_is_not_on_loopback_is_told_no_text(tmp_path, jev, prefect):
    """The server here is on loopback, so the run is made to take it for one that is not."""
    elsewhere = "from switch_flows import cli, settings; settings.is_loopback = lambda host: False; cli.main()"
    for name, flags in ("withheld", []), ("published", ["--publish-evidence"]):
        case = make_walk(tmp_path / name, raises_at=1)
        (case / "walk.json").write_text(json.dumps({"name": f"{name} words", "steps": 2, "raises_at": 1}))
        python, _, _, _, *arguments = walk_command(case, tmp_path / f"{name}-run", *flags)
        call([python, "-c", elsewhere, *arguments], jev.environment | prefect.env, status=1)
        assert f"{name} words" in Run(tmp_path / f"{name}-run").case(name).result().error
    stored = everything_in(prefect.home)
    assert (b"withheld words" in stored, b"published words" in stored) == (False, True)


def test_another_web_site_cannot_use_the_server(prefect):
    assert prefect.api.get("/health", headers={"Origin": prefect.ui}).status_code == 200
    assert prefect.api.get("/health", headers={"Origin": "http://site.example"}).status_code == 403
    assert prefect.api.get("/health", headers={"Host": "site.example"}).status_code == 403


def test_artifact_keys_are_valid_and_keep_names_apart():
    keys = {artifact_key("case", name) for name in ("a-b", "a_b", "A-B", "a b", "日本", "中国")}
    assert len(keys) == 6
    assert all(set(key) <= set("abcdefghijklmnopqrstuvwxyz0123456789-") for key in keys)
