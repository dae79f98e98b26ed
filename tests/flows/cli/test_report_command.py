"""From a dataset to a report, with the judge."""

import csv
import io
import json

import pytest
from click.testing import CliRunner
from marking import marked
from processes import KEY

from switch_flows.cli import main
from switch_tasks import BoolQuestion, Run
from switch_tasks.testing import LoopbackServer, at_random

RUBRIC = [{"criterion": "Greets the reader", "category": "tone"}, {"criterion": "Names the shop", "category": "facts"}]


def script(request):
    p = 0.97 if "Hello" in json.dumps(request.state) else 0.03
    bools = {id: p for id, question in request.questions.items() if isinstance(question, BoolQuestion)}
    return {**at_random()(request), **bools}


def call(*words, status=0, env=None):
    ended = CliRunner().invoke(main, list(map(str, words)), env=env)
    assert ended.exit_code == status, ended.output
    return ended.stdout


@pytest.fixture
def grade(tmp_path):
    def run(tasks, out, *options):
        rows = [
            {"id": f"t{n}", "candidate": name, "task": "Write.", "rubric": RUBRIC, "answer": f"{opening}, reader {n}."}
            for n in range(tasks)
            for name, opening in (("warm", "Hello"), ("cold", "Listen"))
        ]
        (tmp_path / "tasks.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        with LoopbackServer(script, key=KEY) as jev:
            words = [tmp_path / "tasks.jsonl", "--out", tmp_path / out, "--model", "typesafe/jev-latest", "--inline"]
            return call("run", *words, *options, env=jev.environment)

    return run


def test_a_large_batch_prints_its_report_and_says_what_it_reused(grade, tmp_path):
    first = grade(26, "first")
    assert "26 of 26 failed" in first and "Mean score" not in first and "Reused" not in first
    assert "warm__t9" not in first
    assert "Scores by category" in (tmp_path / "first" / "report.md").read_text()
    assert "104 of 104 questions (100%)" in grade(26, "second", "--reuse", tmp_path / "first")


def test_corrections_count_everywhere_and_are_marked(grade, tmp_path):
    grade(2, "run")
    Run(tmp_path / "run").case("cold__t0").correct("1", {"met": True})
    page = tmp_path / "pages" / "report.html"
    candidates = json.loads(call("report", tmp_path / "run", "--json", "--html", page))["candidates"]
    assert {name: each["score"] for name, each in candidates.items()} == {"warm": 1, "cold": 0.25}
    assert {name: each["score"] for name, each in candidates["cold"]["categories"].items()} == {"tone": 0.5, "facts": 0}
    assert "verdict stands in place of the model" in page.read_text()
    rows = csv.DictReader(io.StringIO(call("results", tmp_path / "run", "--csv")))
    (row,) = (row for row in rows if row["corrected"])
    assert (row["candidate"], row["task"], row["verdict"], row["case value"]) == ("cold", "t0", "met", "0.5")
    records = {each["case"]: each for each in json.loads(call("results", tmp_path / "run", "--json"))}
    assert records["cold__t0"]["outcome"]["items"]["1"]["corrected"]
    assert "by a person" in call("results", tmp_path / "run")


def test_a_folder_of_nights_gives_their_trend(tmp_path):
    for day, score in (1, 0.5), (2, 0.75):
        marked(tmp_path / f"2027-01-0{day}T020000Z", {"a": score})
    nights = json.loads(call("report", tmp_path, "--json"))["nights"]
    assert [night["scores"]["all"]["value"] for night in nights] == [0.5, 0.75]
    assert "75.0%" in call("report", tmp_path)
    call("report", tmp_path, "--html", tmp_path / "page.html", status=2)
