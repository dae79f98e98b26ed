"""Damage to one file costs only that file's work, and money once spent is never forgotten."""

import shutil
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from walking import Walk, make_walk, make_walks

from switch_tasks import InputError, Limits, Run, Stopped, run, run_async
from switch_tasks.runs.locations import open_folder
from switch_tasks.testing import ScriptedDecider, at_random


def walked(tmp_path, script=None, out="run", price=0, domain=Walk, **settings):
    model = ScriptedDecider(script or at_random(), limits=Limits(price=price))
    return run(tmp_path / "cases", out=tmp_path / out, model=model, domain=domain, **settings), model


@pytest.fixture
def finished(tmp_path):
    make_walks(tmp_path / "cases", 3)
    return [result.outcome for result in walked(tmp_path)[0].results()]


def test_an_empty_run_json_is_rebuilt_from_the_traces(tmp_path, finished, capsys):
    (tmp_path / "run/run.json").write_text("")
    assert [result.outcome for result in Run(tmp_path / "run").results()] == finished
    assert "run.json is damaged" in capsys.readouterr().err
    assert walked(tmp_path)[1].requests == []
    assert Run(tmp_path / "run").info.definition == {"question": "Which way?"}


@pytest.mark.parametrize("name", ["trace.jsonl", "requests.jsonl"])
@pytest.mark.parametrize("line", [0, 1])
def test_the_other_log_makes_up_for_a_damaged_one(tmp_path, finished, capsys, name, line):
    record = tmp_path / "run/cases/walk-001"
    (record / "result.json").write_text("")
    lines = (record / name).read_bytes().splitlines()
    lines[line] = b"\0" * 40
    (record / name).write_bytes(b"\n".join(lines) + b"\n")
    again, model = walked(tmp_path)
    assert [result.outcome for result in again.results()] == finished
    assert model.requests == []
    assert f"walk-001/{name} is damaged" in capsys.readouterr().err


def test_damaged_corrections_are_named_and_left_alone(tmp_path, finished, capsys):
    (path := tmp_path / "run/cases/walk-001/corrections.json").write_text('{"items": ')
    record = walked(tmp_path)[0].case("walk-001")
    assert "walk-001/corrections.json is damaged" in capsys.readouterr().err
    with pytest.raises(InputError, match="corrections.json is damaged"):
        record.correct("1", True)
    assert path.read_text() == '{"items": '


def test_corrections_made_at_once_are_all_kept(tmp_path, finished):
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda n: Run(tmp_path / "run").case("walk-000").correct(str(n), n), range(16)))
    assert Run(tmp_path / "run").case("walk-000").corrections() == {str(n): n for n in range(16)}


def test_replies_that_were_refused_and_records_that_are_gone_still_count(tmp_path):
    make_walks(tmp_path / "cases", 2)
    first, model = walked(tmp_path, script=lambda request: {}, price=1000)
    assert first.info.totals.failed == 2
    assert first.usage().requests == len(model.requests)
    assert first.info.cost == pytest.approx(first.usage().input_tokens / 1000)
    shutil.rmtree(tmp_path / "run/cases")
    assert Run(tmp_path / "run").usage().cost == pytest.approx(first.info.cost)


def test_editing_cases_between_batches_does_not_renew_the_cost_limit(tmp_path):
    batches = []
    with pytest.raises(Stopped, match="--max-cost"):
        for n in range(50):
            make_walk(tmp_path / "cases", name=f"edit {n}")
            batches.append(walked(tmp_path, price=1000, max_cost=1)[0].info.cost)
    assert len(batches) > 1
    assert batches == sorted(set(batches))
    assert Run(tmp_path / "run").info.cost <= 1


def test_a_new_version_of_a_domain_leaves_a_finished_run_and_never_mixes_with_it(tmp_path, finished):
    newer = type("Walk", (Walk,), {"version": "2"})
    assert walked(tmp_path, domain=newer)[0].info.domain.version == "1"
    make_walk(tmp_path / "cases/new")
    again, _ = walked(tmp_path, domain=newer)
    assert {case.header().domain.version for case in again.cases()} == {again.info.domain.version} == {"2"}
    assert again.superseded("walk-000")[0].result().outcome == finished[0]


def test_a_run_folder_is_private_unless_its_parent_is_a_groups(tmp_path, finished):
    (tmp_path / "team").mkdir()
    (tmp_path / "team").chmod(0o2775)
    walked(tmp_path, out="team/run")
    assert [stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("run", "team/run")] == [0o700, 0o2770]


@pytest.mark.parametrize(("status", "is_lost_race"), [(409, True), (412, True), (500, False)])
def test_a_store_that_refuses_a_second_writer_has_lost_it_the_lease(monkeypatch, status, is_lost_race):
    errors = pytest.importorskip("s3fs.errors")
    from botocore.exceptions import ClientError

    def refuse(*_, **__):
        reply = {"Error": {"Code": str(status)}, "ResponseMetadata": {"HTTPStatusCode": status}}
        raise errors.translate_boto_error(ClientError(reply, "PutObject"))

    monkeypatch.setattr("fsspec.implementations.memory.MemoryFileSystem.pipe_file", refuse)
    try:
        assert open_folder("memory://leases").create("000001", b"") is False and is_lost_race
    except OSError:
        assert not is_lost_race


async def test_run_takes_lists_and_file_urls_and_knows_an_event_loop(tmp_path):
    cases = sorted(make_walks(tmp_path / "cases", 2).iterdir())
    arguments = {"out": (tmp_path / "my run").as_uri(), "model": ScriptedDecider(at_random()), "domain": Walk}
    with pytest.raises(InputError, match="run_async"):
        run(cases, **arguments)
    await run_async(cases, **arguments)
    assert Run(tmp_path / "my run").info.totals.done == 2
