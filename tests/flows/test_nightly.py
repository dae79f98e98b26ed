"""Nights in a user's own flow, against a real server."""

import sys

from processes import KEY, call, until
from walking import WALK, make_walks

from switch_tasks.analysis.nights import nights, trend
from switch_tasks.testing import LoopbackServer

PIPELINE = """
import shutil, sys, time
from prefect import flow
from switch_flows.nightly import nightly_flow

cases, runs, domain = sys.argv[1:]

@flow
def pipeline():
    for night in range(4):
        if night == 3:
            shutil.rmtree(f"{cases}/walk-000")
        nightly_flow(cases, runs, "typesafe/jev-latest", settings={"domain": domain}, keep_nights=1)
        time.sleep(1)  # A night is named by its second.

pipeline()
"""


def test_lost_coverage_is_an_event_and_pruning_takes_a_nights_records_with_it(tmp_path, prefect):
    cases, runs = make_walks(tmp_path / "cases", 2, steps=1), tmp_path / "nights"
    (tmp_path / "pipeline.py").write_text(PIPELINE)
    with LoopbackServer(lambda request: {"way": "left"}, key=KEY) as jev:
        call([sys.executable, tmp_path / "pipeline.py", cases, runs, WALK], jev.environment | prefect.env)

    # The first night is the baseline, and the third has the last result of the case that went.
    names = [night.name for night in trend(runs)]
    kept = [names[0], names[2], names[3]]
    assert [run.name for run in nights(runs)] == kept
    assert [name for name in names if prefect.named(name)] == kept
    assert len(prefect.named("walk-001")) == 3
    artifacts = prefect.post("/artifacts/filter", sort="CREATED_DESC")
    owners = {each["flow_run_id"] for each in [*artifacts, *prefect.post("/task_runs/filter")]}
    assert owners <= {run["id"] for run in prefect.flow_runs()}
    shown = next(each["data"] for each in artifacts if each["key"] == "trend-nightly")
    assert all(name in shown for name in names)

    ours = {"event": {"prefix": ["switch-tasks."]}}
    (event,) = until(lambda: prefect.post("/events/filter", filter=ours)["events"])
    assert (event["event"], event["payload"]["lost"]) == ("switch-tasks.lost-coverage", 1)
    assert "walk-000" in event["payload"]["summary"]
