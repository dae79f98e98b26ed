"""Our flows inside a user's own, in this process."""

import asyncio
import gc
import json
import logging
import re
import runpy
from pathlib import Path

import pytest
from prefect import flow, tags
from prefect.exceptions import FailedRun
from prefect.settings import PREFECT_API_URL, temporary_settings
from processes import until
from walking import WALK, make_walk, make_walks

from switch_flows.batch import batch_flow
from switch_flows.case import case_flow
from switch_flows.internals.client import drain
from switch_flows.settings import Settings
from switch_tasks import Run

MODEL, SETTINGS = "typesafe/jev-latest", Settings(domain=WALK)


@pytest.fixture(autouse=True)
def connected(prefect, jev, monkeypatch):
    for name, value in jev.environment.items():
        monkeypatch.setenv(name, value)
    with temporary_settings({PREFECT_API_URL: prefect.env["PREFECT_API_URL"]}):
        yield


@pytest.fixture(autouse=True, scope="module")
def drained(prefect):
    yield

    async def wait():
        await drain()

    asyncio.run(wait())


def test_a_sync_flow_gets_the_run_and_finds_its_process_as_it_was(tmp_path):
    def process():
        return logging.getLogger("prefect.task_runs").level, gc.get_freeze_count(), gc.get_threshold()

    @flow
    def pipeline():
        return batch_flow.with_options(name="grading")(
            make_walks(tmp_path / "cases", 2), tmp_path / "run", MODEL, SETTINGS
        )

    before = process()
    assert pipeline().info.totals.done == 2
    assert process() == before


async def test_an_async_flow_tolerates_as_many_failed_cases_as_it_says(tmp_path):
    cases = make_walks(tmp_path / "cases", 3)
    make_walk(cases / "bad", raises_at=0)

    @flow
    async def pipeline(max_failed: float):
        return await batch_flow([cases], tmp_path / "run", MODEL, {"domain": WALK, "max_failed": max_failed})

    with pytest.raises(FailedRun, match="bad: RuntimeError"):
        await pipeline(0.2)
    assert (await pipeline(0.25)).info.totals.failed == 1
    assert (await pipeline(1)).info.totals.done == 3


async def test_cases_get_tags_hooks_and_heartbeats(tmp_path, prefect, jev, monkeypatch):
    heard, jev.latency = [], 0.5
    for kind in "running", "completion", "failure":
        monkeypatch.setattr(
            case_flow, f"on_{kind}_hooks", [lambda flow, run, state: heard.append((run.name, state.name))]
        )
    make_walk(tmp_path / "cases" / "good", steps=6)
    make_walk(tmp_path / "cases" / "bad", raises_at=0)
    with tags("team-a"):
        state = await batch_flow(tmp_path / "cases", tmp_path / "run", MODEL, SETTINGS, return_state=True)

    assert sorted(heard) == [("bad", "Failed"), ("bad", "Running"), ("good", "Completed"), ("good", "Running")]
    cases = {case["name"]: case for case in prefect.below(str(state.state_details.flow_run_id))}
    assert all("team-a" in case["tags"] for case in cases.values())
    beats = {
        "event": {"name": ["prefect.flow-run.heartbeat"]},
        "resource": {"id": [f"prefect.flow-run.{cases['good']['id']}"]},
    }
    until(lambda: prefect.post("/events/filter", filter=beats)["events"])


async def test_cases_called_by_themselves_share_a_run_folder(tmp_path):
    folders = sorted(make_walks(tmp_path / "cases", 3).iterdir())
    results = await asyncio.gather(*(case_flow(folder, tmp_path / "run", MODEL, SETTINGS) for folder in folders))
    assert [result.outcome["name"] for result in results] == [folder.name for folder in folders]
    assert Run(tmp_path / "run").info.totals.done == 3


async def test_an_error_names_the_parameter_and_not_an_option(tmp_path):
    settings = {"domain": WALK, "max_cost": 1, "base_url": "http://127.0.0.1:1"}
    with pytest.raises(FailedRun, match=r"settings\.max_cost needs the price.*settings\.limits"):
        await batch_flow(make_walk(tmp_path / "a"), tmp_path / "run", "custom/mine", settings)


async def test_a_wait_that_the_service_asks_for_is_logged(tmp_path, prefect):
    (tmp_path / "busy.py").write_text(
        "from switch_tasks import TransientError\n"
        "from switch_tasks.testing import ScriptedDecider\n"
        "class Busy(ScriptedDecider):\n"
        "    waits = [3]\n"
        "    def __init__(self):\n"
        "        super().__init__(lambda request: {'way': 'left'})\n"
        "    async def decide(self, request):\n"
        "        if self.waits:\n"
        "            raise TransientError('429', retry_after=self.waits.pop())\n"
        "        return await super().decide(request)\n"
    )
    model = f"{tmp_path}/busy.py:Busy"
    state = await batch_flow(make_walk(tmp_path / "a"), tmp_path / "run", model, SETTINGS, return_state=True)
    until(lambda: any("a wait of 3 seconds" in line for line in prefect.logs(str(state.state_details.flow_run_id))), 30)


def test_the_documented_pipeline_generates_answers_and_grades_them(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "flows.md").read_text()
    (tmp_path / "pipeline.py").write_text(re.search(r"^# pipeline.py.*?(?=^```)", page, re.M | re.S)[0])
    row = {"id": "hours", "task": "When do you open?", "rubric": ["Gives the opening hours"]}
    (tmp_path / "tasks.jsonl").write_text(json.dumps(row))
    night = runpy.run_path(str(tmp_path / "pipeline.py"))["evaluate"](tmp_path, MODEL)
    (case,) = night.cases()
    assert case.result().ended == "done"
    assert "We open at nine." in str(case.row())
