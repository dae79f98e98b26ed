import json
import sys

import pytest
from click.testing import CliRunner
from processes import call
from sorting import taught

from switch_flows.cli import main


def invoke(*words, status=0):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == status, result.output
    return result


def test_export_writes_lines_and_overwrites_nothing(tmp_path):
    run, out = taught(tmp_path, things=["dog", "car"]).location, tmp_path / "lines" / "examples.jsonl"
    invoke("export", run, "--out", out, "--min-value", 5, status=2)
    assert not list(out.parent.iterdir())
    invoke("export", run, "--out", out)
    assert [json.loads(line)["state"] for line in out.read_text().splitlines()] == [{"thing": "car"}, {"thing": "dog"}]
    assert invoke("export", run).stdout == out.read_text()
    assert "exists" in invoke("export", run, "--out", out, status=2).stderr


def test_train_names_what_is_wrong_with_the_call(tmp_path):
    pytest.importorskip("torch")
    run, out = taught(tmp_path).location, tmp_path / "model"
    assert "--hold-out" in invoke("train", run, "--out", out, "--hold-out", 20, status=2).stderr
    assert "not a run folder" in invoke("train", tmp_path / "things", "--out", out, status=2).stderr
    assert "--base" in invoke("train", run, "--out", out, "--base", tmp_path / "things", status=2).stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "things"]


def test_train_prints_the_student_beside_the_untrained_model_and_the_teacher(tmp_path):
    pytest.importorskip("torch")
    result = invoke("train", taught(tmp_path).location, "--out", tmp_path / "model")
    rows = {words[0]: words[1] for words in map(str.split, result.stdout.splitlines()) if len(words) > 1}
    assert rows["untrained"] != rows["student"] == rows["teacher"] == "100.0%"
    assert "Training: 1 of" in result.stderr


@pytest.mark.slow
def test_the_flow_publishes_the_card_and_fails_rather_than_overwrite(tmp_path, prefect):
    parameters = {"runs": [taught(tmp_path).location], "out": str(tmp_path / "sorter")}
    once = f"asyncio.run(train(**{parameters}, return_state=True))"
    call(
        [sys.executable, "-c", f"import asyncio; from switch_flows.training import train; {once}; {once}"], prefect.env
    )
    first, second = prefect.named("sorter")
    assert (first["state_name"], second["state_name"]) == ("Completed", "Failed")
    assert "already holds" in second["state"]["message"]
    assert "What it learned from" in prefect.artifacts(first["id"])[0]["data"]
