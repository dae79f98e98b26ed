"""Deployments on real workers, which run in folders of their own."""

import shutil
import signal
import time
from pathlib import Path

import pytest
from llama_server import llama_server
from processes import KEY, PREFECT, PROGRAM, call, everything_in, killing, prefect_up, query, start, until, walk_command
from quoting import json_lines
from walking import WALK, make_walks

from switch_tasks import Run
from switch_tasks.testing import LoopbackServer, at_random

DEPLOYMENTS = Path(__file__).parents[2] / "deployments"
MODEL = "typesafe/jev-latest"


class Script:
    def __call__(self, request):
        return self.answers(request)


@pytest.fixture(scope="module")
def service():
    script = Script()
    with LoopbackServer(script, key=KEY) as server:
        server.script = script
        yield server


@pytest.fixture
def jev(service):
    service.script.answers, service.latency, service.received, service.peak = at_random(), 0, [], 0
    return service


@pytest.fixture(scope="module")
def deployed(prefect, service, tmp_path_factory):
    checkout = shutil.copytree(DEPLOYMENTS, tmp_path_factory.mktemp("checkout") / "deployments").parent
    call([*PREFECT, "work-pool", "create", "--type", "process", "switch-tasks"], prefect.env)
    call(
        [*PREFECT, "--no-prompt", "deploy", "--prefect-file", "deployments/prefect.yaml", "--all"],
        prefect.env,
        cwd=checkout,
    )
    shutil.rmtree(checkout)
    with prefect.worker("switch-tasks", tmp_path_factory.mktemp("worker"), service.environment):
        yield prefect


def test_a_retry_from_the_ui_runs_only_the_failed_case_and_gives_each_its_own_result(tmp_path, deployed, jev):
    cases, out = make_walks(tmp_path / "cases", 4), tmp_path / "run"
    jev.script.answers = lambda request: (
        {} if request.state["name"] == "walk-002" and request.state["step"] else {"way": "left"}
    )
    id = deployed.launch("batch/on-demand", cases=[str(cases)], out=str(out), model=MODEL, settings={"domain": WALK})
    assert deployed.ending(id)["message"].startswith("4 cases: 3 done, 1 failed")

    jev.script.answers, jev.received = at_random(), []
    deployed.set_state(id, "SCHEDULED", "AwaitingRetry")
    assert deployed.ending(id)["type"] == "COMPLETED"
    assert [(each.request.state["name"], each.request.state["step"]) for each in jev.received] == [
        ("walk-002", 1),
        ("walk-002", 2),
    ]
    assert [result.outcome["name"] for result in Run(out).results()] == [f"walk-00{n}" for n in range(4)]
    assert [run["state_name"] for run in deployed.below(id) if run["name"] == "walk-002"] == ["Failed", "Completed"]
    assert sorted(artifact["type"] for artifact in deployed.artifacts(id)) == ["markdown", "progress", "table"]


def test_a_case_runs_by_itself_from_the_parameters_that_its_batch_recorded(tmp_path, deployed, jev):
    jev.script.answers = lambda request: {} if request.state["step"] else {"way": "left"}
    call(walk_command(make_walks(tmp_path / "cases", 1), tmp_path / "alone"), jev.environment | deployed.env, status=1)
    (failed,) = deployed.below(deployed.named("alone")[0]["id"])

    jev.script.answers = at_random()
    id = deployed.launch("case/on-demand", **failed["parameters"])
    assert deployed.ending(id)["type"] == "COMPLETED"
    until(lambda: sorted(step["name"] for step in deployed.steps(id)) == ["step 2: way", "step 3: way"])
    assert Run(tmp_path / "alone").info.totals.done == 1


def test_a_form_refuses_a_run_folder_that_the_worker_would_delete(tmp_path, deployed):
    id = deployed.launch("batch/on-demand", cases=[str(make_walks(tmp_path, 1))], out="runs/today")
    ending = deployed.ending(id)
    assert (ending["type"], ending["message"][:22]) == ("FAILED", "`out` is 'runs/today',")


def test_a_paused_run_asks_nothing_until_it_is_resumed(tmp_path, deployed, jev):
    jev.latency, cases, out = 0.2, make_walks(tmp_path / "cases", 2, steps=100), tmp_path / "run"
    id = deployed.launch("batch/on-demand", cases=[str(cases)], out=str(out), model=MODEL, settings={"domain": WALK})
    until(lambda: len(jev.answered) >= 4)

    deployed.set_state(id, "PAUSED", "Paused")  # As pause_flow_run does: the process stays.
    until(lambda: any(line.startswith("Paused") for line in deployed.logs(id)) and not jev.in_flight)
    asked = len(jev.received)
    time.sleep(1)
    assert len(jev.received) == asked
    deployed.post(f"/flow_runs/{id}/resume")
    until(lambda: len(jev.received) > asked)

    deployed.set_state(id, "PAUSED", "Suspended", force=True, pause_reschedule=True)  # As the UI does.
    until(lambda: not Run(out).batch_lease().holder())
    assert (deployed.state(id)["name"], Run(out).info.totals.unfinished) == ("Suspended", 2)
    jev.latency = 0
    deployed.post(f"/flow_runs/{id}/resume")
    assert deployed.ending(id)["type"] == "COMPLETED"
    assert len(jev.answered) == 200


def test_cancelling_a_deployments_run_stops_it_and_a_retry_goes_on(tmp_path, deployed, jev):
    jev.latency, cases, out = 0.2, make_walks(tmp_path / "cases", 2, steps=150), tmp_path / "run"
    id = deployed.launch("batch/on-demand", cases=[str(cases)], out=str(out), model=MODEL, settings={"domain": WALK})
    until(lambda: len(jev.answered) >= 4)
    deployed.set_state(id, "CANCELLING", "Cancelling")
    assert deployed.ending(id)["type"] == "CANCELLED"
    until(lambda: not Run(out).batch_lease().holder())
    assert list(Run(out).results()) == []
    assert Run(out).info.stopped == "The run was cancelled in Prefect."
    assert [case["state_name"] for case in deployed.below(id)] == ["Cancelled"] * 2
    assert "CRASHED" not in {step["state_type"] for case in deployed.below(id) for step in deployed.steps(case["id"])}
    assert any("2 unfinished" in str(artifact["data"]) for artifact in deployed.artifacts(id))

    # The worker's last word on the old process would mark the retry as crashed.
    finished = {"event": {"name": ["prefect.worker.executed-flow-run"]}, "related": {"id": [f"prefect.flow-run.{id}"]}}
    until(lambda: deployed.post("/events/filter", filter=finished)["events"])
    jev.latency = 0
    deployed.set_state(id, "SCHEDULED", "AwaitingRetry")
    assert deployed.ending(id)["type"] == "COMPLETED"
    assert len(jev.answered) <= 300 + 2


def test_one_command_schedules_nights_that_are_compared_and_alert_on_a_regression(tmp_path, deployed, jev):
    make_walks(tmp_path / "cases", 3)
    deployed.post("/block_documents/", **secret(deployed, "jev-key", KEY + "-from-a-block"))
    options = [
        "--runs",
        "nights",
        "--domain",
        WALK,
        "--model",
        MODEL,
        "--cron",
        "0 3 1 1 *",
        "--timezone",
        "Asia/Tokyo",
    ]
    with LoopbackServer(jev.script, key=KEY + "-from-a-block") as own:
        options += ["--key-block", "jev-key", "--base-url", own.url]
        assert "nightly/nights" in call([*PROGRAM, "deploy", "cases", *options], deployed.env, cwd=tmp_path)
        for night, way, latency in ("01", "left", 0), ("02", "right", 600), ("03", "right", 0):
            jev.script.answers, own.latency = lambda request, way=way: {"way": way}, latency
            id = deployed.launch("nightly/nights", due=f"2026-03-{night}T23:59:00Z")
            if latency:  # The night in between is cancelled, and must hide nothing.
                until(lambda: own.in_flight)
                deployed.set_state(id, "CANCELLING", "Cancelling")
            assert deployed.ending(id)["type"] == ("CANCELLED" if latency else "COMPLETED")

    assert sorted(path.name for path in (tmp_path / "nights").glob("2*")) == [f"2026-03-0{n}T235900Z" for n in "123"]
    (changes,) = (artifact for artifact in deployed.artifacts(id) if artifact["key"] == "changes-nights")
    assert "walk-002" in changes["data"]
    regressions = {"event": {"name": ["switch-tasks.regression"]}}
    (event,) = until(lambda: deployed.post("/events/filter", filter=regressions)["events"])
    assert event["payload"]["difference"] == -1
    assert KEY.encode() not in everything_in(deployed.home, tmp_path)


def secret(prefect, name, value):
    type = prefect.api.get("/block_types/slug/secret").json()["id"]
    (schema, *_) = prefect.post("/block_schemas/filter", block_schemas={"block_type_id": {"any_": [type]}})
    return {"name": name, "data": {"value": value}, "block_type_id": type, "block_schema_id": schema["id"]}


def test_shards_share_the_batchs_limits_and_stop_at_its_cost(tmp_path, deployed, jev):
    jev.latency, cases = 0.02, make_walks(tmp_path / "cases", 10)
    command = walk_command(
        cases, tmp_path / "spread", "--work-pool", "switch-tasks", "--concurrency", 4, "--limit", "price=100"
    )
    assert "raise --max-cost" in call([*command, "--max-cost", 0.4], jev.environment | deployed.env, status=1)
    assert 0.2 < Run(tmp_path / "spread").info.cost <= 0.4
    shard = deployed.api.get("/deployments/name/shard/switch-tasks").json()["id"]
    older = {"type": "object", "properties": {"settings": {"type": "object", "additionalProperties": False}}}
    deployed.api.patch(f"/deployments/{shard}", json={"parameter_openapi_schema": older}).raise_for_status()
    assert "10 done" in call(command, jev.environment | deployed.env)

    assert (len(jev.answered), jev.peak <= 4) == (30, True)
    shards = deployed.below(deployed.named("spread")[-1]["id"])
    assert [shard["state_name"] for shard in shards] == ["Completed", "Completed"]
    assert all(deployed.below(shard["id"]) for shard in shards)


def test_a_worker_without_the_key_stops_the_batch_and_says_so(tmp_path, prefect, jev):
    with prefect.worker("keyless", tmp_path / "worker"):
        until(lambda: prefect.api.get("/work_pools/keyless").is_success)
        command = walk_command(
            make_walks(tmp_path / "cases", 2), tmp_path / "run", "--work-pool", "keyless", "--workers", 1
        )
        output = call(command, jev.environment | prefect.env, status=1)
    assert "A worker could not start" in output
    assert "TYPESAFE_API_KEY" in output


@pytest.mark.slow
def test_pause_and_cancel_reach_a_batchs_shards(tmp_path, deployed, jev):
    jev.latency, cases = 0.2, make_walks(tmp_path / "cases", 2, steps=2000)
    command = walk_command(cases, tmp_path / "steered", "--work-pool", "switch-tasks", "--workers", 1)
    with killing(start(command, jev.environment | deployed.env)) as process:
        until(lambda: jev.answered)
        (batch,) = deployed.named("steered")
        (shard,) = deployed.below(batch["id"])
        deployed.set_state(batch["id"], "PAUSED", "Paused")
        until(lambda: any(line.startswith("Paused") for line in deployed.logs(shard["id"])))
        deployed.set_state(batch["id"], "CANCELLING", "Cancelling")
        process.communicate(timeout=100)
    assert [deployed.ending(run["id"])["type"] for run in (batch, shard)] == ["CANCELLED"] * 2
    assert [case["state_name"] for case in deployed.below(shard["id"])] == ["Cancelled"] * 2


@pytest.mark.slow
def test_a_batch_that_holds_the_only_place_on_its_pool_runs_its_shards_itself(tmp_path, prefect, jev):
    options = ["--runs", tmp_path / "lone", "--domain", WALK, "--model", MODEL, "--cron", "0 3 1 1 *"]
    pools = ["--pool", "narrow", "--work-pool", "narrow"]
    call([*PROGRAM, "deploy", make_walks(tmp_path / "cases", 4), *options, *pools], prefect.env)
    deployment = prefect.api.get("/deployments/name/nightly/lone").json()
    assert deployment["global_concurrency_limit"]["limit"] == 1
    with prefect.worker("narrow", tmp_path / "worker", jev.environment, "--limit", 1):
        assert prefect.ending(prefect.launch("nightly/lone"))["message"].startswith("4 cases: 4 done")


def test_ctrl_c_on_up_leaves_its_workers_runs_crashed(tmp_path, jev):
    jev.latency, home = 0.2, tmp_path / "home"
    with prefect_up(home, jev.environment | {"PREFECT_WORKER_QUERY_SECONDS": "1"}, "--worker") as prefect:
        options = ["--runs", tmp_path / "nights", "--domain", WALK, "--model", MODEL, "--cron", "0 3 1 1 *"]
        call([*PROGRAM, "deploy", make_walks(tmp_path / "cases", 2, steps=500), *options], prefect.env)
        id = prefect.launch("nightly/nights")
        until(lambda: len(prefect.below(id)) == 2)
        prefect.process.send_signal(signal.SIGINT)
        prefect.process.wait(100)
    started = query(home, "select state_type, count(*) from flow_run where start_time is not null group by 1")
    assert started == [("CRASHED", 3)]


@pytest.mark.slow
def test_a_dataset_is_graded_nightly_on_workers_by_a_chat_model_and_keeps_its_corrections(tmp_path, deployed):
    pytest.importorskip("xllamacpp")
    json_lines(tmp_path / "tasks.jsonl", [{"id": id, "task": "A drink?", "rubric": ["Offers tea"]} for id in "ab"])
    for name in "old", "new":
        json_lines(tmp_path / f"{name}.jsonl", [{"id": id, "answer": f"Some {name} tea, {id}."} for id in "ab"])
    with llama_server(2048) as url:
        options = ["--answers", "old.jsonl", "--answers", "new.jsonl", "--model", "chat/tiny", "--base-url", url]
        options += ["--runs", "drinks", "--cron", "0 3 1 1 *", "--work-pool", "switch-tasks", "--workers", 1]
        call([*PROGRAM, "deploy", "tasks.jsonl", *options], deployed.env, cwd=tmp_path)
        for night in "01", "02":
            ending = deployed.ending(deployed.launch("nightly/drinks", due=f"2026-03-{night}T12:00:00Z"))
            assert ending["message"].startswith("4 cases: 4 done")
            run = Run(max(path.parent for path in tmp_path.glob("drinks/*/run.json")))
            assert run.case("new__b").corrections() == ({} if night == "01" else {"1": {"met": False}})
            run.case("new__b").correct("1", {"met": False})
