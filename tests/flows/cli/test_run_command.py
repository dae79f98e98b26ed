"""The command line with no Prefect server: its messages, and a batch under kills and failing services."""

import json
import random
import resource
import sys
import time

import pytest
from processes import KEY, PROGRAM, call, everything_in, free_port, killing, start, until, walk_command
from walking import WALK, Walk, make_walk, make_walks

from switch_tasks import Run, run
from switch_tasks.testing import LoopbackServer, ScriptedDecider, at_random


def outcomes(folder):
    return {result.case: result.outcome for result in Run(folder).results()}


def expected(cases, folder):
    return outcomes(run(cases, out=folder, model=ScriptedDecider(at_random()), domain=Walk).location)


def test_kills_at_random_moments_lose_no_step_and_repay_only_requests_in_flight(tmp_path, jev):
    cases, chance, kills = make_walks(tmp_path / "cases", 10, steps=20, asides=1), random.Random(4), 6
    command, jev.latency = walk_command(cases, tmp_path / "run", "--inline", "--concurrency", 4), 0.01
    for _ in range(kills):
        goal = len(jev.answered) + chance.randint(1, 30)
        with killing(start(command, jev.environment)):
            until(lambda goal=goal: len(jev.answered) >= goal)
            time.sleep(chance.random() / 100)
    call(command, jev.environment)
    assert outcomes(tmp_path / "run") == expected(cases, tmp_path / "straight")
    assert 400 <= len(jev.answered) <= 400 + kills * 4


def test_a_disk_that_fills_stops_the_batch_and_fails_no_case(tmp_path, jev):
    cases = make_walks(tmp_path / "cases", 3, steps=30)
    command = walk_command(cases, tmp_path / "run", "--inline")
    output = call(
        command, jev.environment, 1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
    )
    assert "could not be written" in output
    assert Run(tmp_path / "run").info.totals.unfinished == 3
    call(command, jev.environment)
    assert outcomes(tmp_path / "run") == expected(cases, tmp_path / "straight")
    assert len(jev.answered) <= 90 + 3


def test_with_a_fifth_of_requests_failing_every_case_has_its_own_result(tmp_path):
    cases = make_walks(tmp_path / "cases", 40, steps=4)
    with LoopbackServer(faults=0.2, hang=1) as jev:
        call(walk_command(cases, tmp_path / "run", "--inline"), jev.environment | {"SWITCH_TASKS_TIMEOUT": "0.5"})
    assert outcomes(tmp_path / "run") == expected(cases, tmp_path / "straight")
    assert len({each.fault for each in jev.received}) > 6


@pytest.mark.parametrize("trouble", ["key", "credit"])
def test_a_bad_key_or_spent_credit_stops_the_batch_at_once(tmp_path, jev, trouble):
    command = walk_command(make_walks(tmp_path / "cases", 50), tmp_path / "run", "--inline", "--concurrency", 4)
    jev.credit = 5 if trouble == "credit" else None
    output = call(command, jev.environment | {"TYPESAFE_API_KEY": KEY + "x" * (trouble == "key")}, status=1)
    assert "Run the same command again" in output
    assert len(jev.received) <= 5 + 4
    assert Run(tmp_path / "run").info.totals.failed == 0
    assert KEY.encode() not in everything_in(tmp_path) + output.encode()


@pytest.mark.parametrize(
    ("more", "env", "said"),
    [
        (["missing"], {}, "missing is not a folder"),
        ([], {"TYPESAFE_API_KEY": ""}, "TYPESAFE_API_KEY"),
        (["--concurrency", "0"], {}, "--concurrency"),
        (["--limit", "windwo=3"], {}, "The limits are window"),
        (["--domain", "wlak"], {}, "no domain 'wlak'"),
        ([], {"PREFECT_API_URL": f"http://127.0.0.1:{free_port()}/api"}, "No Prefect server answers"),
    ],
)
def test_a_wrong_call_gets_one_message_before_any_model_is_asked(tmp_path, jev, more, env, said):
    output = call(
        walk_command(make_walk(tmp_path / "a"), tmp_path / "run", *more), jev.environment | env, 2, cwd=tmp_path
    )
    assert output.count("Error: ") == 1
    assert said in output
    assert jev.received == []


def test_a_domains_options_are_options_of_the_command(tmp_path, jev):
    call(
        walk_command(make_walk(tmp_path / "a", 1), tmp_path / "run", "--inline", "--question", "Whither?"),
        jev.environment,
    )
    assert jev.received[0].request.questions["way"].instructions == "Whither?"


def test_a_case_name_cannot_steer_the_terminal(tmp_path, jev):
    output = call(walk_command(make_walk(tmp_path / "\x1b[2J[red]a", 1), tmp_path / "run", "--inline"), jev.environment)
    assert "\x1b" not in output
    assert "[2J[red]a" in output


def test_a_dry_run_needs_no_key_writes_nothing_and_is_near_the_bill(tmp_path, jev):
    command = walk_command(make_walks(tmp_path / "cases", 5), tmp_path / "run")
    output = call([*command, "--dry-run"])
    assert not (tmp_path / "run").exists()
    call([*command, "--inline"], jev.environment)
    (line,) = (line for line in output.splitlines() if line.startswith("Input tokens"))
    assert int(line.split()[-1].replace(",", "")) == pytest.approx(jev.input_tokens, rel=0.2)


def test_replay_fork_help_and_a_finished_batch_load_neither_prefect_nor_torch(tmp_path, jev):
    case, trace = make_walk(tmp_path / "a"), tmp_path / "run/cases/a/trace.jsonl"
    call(walk_command(case, tmp_path / "run", "--inline"), jev.environment)
    fork = ["--fork", 1, "--out", tmp_path / "fork", "--model", "typesafe/jev-latest", "--inline"]
    for command in (
        [*PROGRAM, "--help"],
        [*PROGRAM, "replay", case, trace],
        [*PROGRAM, "replay", case, trace, *fork],
        walk_command(case, tmp_path / "run"),
    ):
        imports = call(command, jev.environment | {"PYTHONPROFILEIMPORTTIME": "1"})
        assert not {"prefect", "torch", "pymupdf"} & {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert json.loads((tmp_path / "fork/cases/a/result.json").read_text())["usage"]["requests"] == 2


def test_a_program_under_another_name_knows_only_its_own_domains(tmp_path, jev):
    script = tmp_path / "stroll.py"
    script.write_text(
        "from switch_flows.cli import program\nfrom switch_tasks.authoring.registry import find_domain\n"
        f"program('stroll', [find_domain({WALK!r})])(prog_name='stroll')\n"
    )
    command = [sys.executable, script, "run", make_walk(tmp_path / "a"), "--out", tmp_path / "run", "--inline"]
    assert "stroll view" in call([*command, "--model", "typesafe/jev-latest"], jev.environment)
    assert "--judge" not in call([sys.executable, script, "run", "--help"])
