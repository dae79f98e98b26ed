import asyncio
import copy
import json
import subprocess
import sys
import uuid

import pytest
from hypothesis import given
from hypothesis import strategies as st
from walking import Walk, make_walks

from switch_tasks import InputError, ModelError, run
from switch_tasks.errors import LeaseError
from switch_tasks.runs import leases
from switch_tasks.runs.edits import Edit, edited, edits
from switch_tasks.runs.leases import Lease
from switch_tasks.runs.locations import open_folder
from switch_tasks.runs.log import Log
from switch_tasks.testing import ScriptedDecider, at_random

keys = st.sampled_from(["a", "b", "c", "$text", "$literal", "$texts"])
scalars = st.sampled_from([None, True, False, 0, 1, 1.0, "", "a\nb\u2028", "long " * 50, "long " * 60])
values = st.recursive(scalars, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(keys, inner), max_leaves=15)


@pytest.fixture(params=["disk", "object store"])
def folder(request, tmp_path):
    return open_folder(tmp_path if request.param == "disk" else f"memory://{uuid.uuid4().hex}/run")


@given(old=values, new=values)
def test_edits_rebuild_any_state_exactly_and_leave_the_old_one_alone(old, new):
    before = copy.deepcopy(old)
    stored = json.loads(json.dumps(list(edits(old, new))))
    assert json.dumps(edited(old, (Edit(*edit) for edit in stored))) == json.dumps(new)
    assert old == before


@given(old=st.lists(st.integers(0, 3), max_size=8), dropped=st.integers(0, 8), added=st.lists(st.integers(0, 3)))
def test_edits_rebuild_queues_and_stacks(old, dropped, added):
    for new in old[dropped:] + added, old[:dropped] + added:
        assert edited(old, edits(old, new)) == new


@pytest.mark.parametrize("change", [lambda x: [*x, 7], lambda x: x[1:], lambda x: x[:-1], lambda x: [*x[1:], 7]])
def test_a_small_change_to_a_long_list_is_stored_small(change):
    old = list(range(1000))
    assert len(json.dumps(list(edits({"items": old}, {"items": change(old)})))) < 100


@given(records=st.lists(values, max_size=4))
def test_a_log_gives_back_what_it_was_given(records):
    folder = open_folder(f"memory://{uuid.uuid4().hex}")
    log = Log(folder, "log.jsonl")
    for record in records:
        log.append_now({"value": record})
    assert json.dumps([line["value"] for line in Log(folder, "log.jsonl").read()]) == json.dumps(records)


def test_a_log_holds_a_large_text_once_across_writers_and_ends_as_one_file(folder):
    for number in range(3):
        log = Log(folder, "log.jsonl")
        assert len(list(log.read())) == number
        log.append_now({"text": "page " * 100})
        if number:
            log.seal()
    assert folder.names() == ["log.jsonl"]
    assert folder.read("log.jsonl").count(b"page " * 100) == 1


def test_a_damaged_log_is_named_and_written_on_from_its_last_good_line(folder, capsys):
    folder.write("log.jsonl", b'{"a": 1}\n\0\0\0\n{"a": 2}\n')
    log = Log(folder, "log.jsonl")
    assert list(log.read()) == [{"a": 1}]
    assert "log.jsonl is damaged at line 2" in capsys.readouterr().err
    log.append_now({"a": 3})
    assert list(Log(folder, "log.jsonl").read()) == [{"a": 1}, {"a": 3}]


async def test_a_lease_has_one_holder_until_it_is_given_back(folder):
    async with Lease(folder, "a", "A").held():
        with pytest.raises(LeaseError, match="A is in use"):
            async with Lease(folder, "a", "A").held():
                pass
    assert Lease(folder, "a", "A").holder() is None


async def test_a_holder_that_fell_silent_loses_its_lease_and_learns_so(folder, monkeypatch):
    monkeypatch.setattr(leases, "SECONDS", 0.05)
    silent = Lease(folder, "a", "A")
    silent._acquire()
    await asyncio.sleep(0.06)
    async with Lease(folder, "a", "A").held():
        with pytest.raises(LeaseError, match="taken over"):
            silent.check()


def test_the_lease_of_a_dead_process_is_free_at_once(tmp_path):
    code = (
        "from switch_tasks.runs import leases, locations as at; leases.Lease(at.open_folder('.'), 'a', 'A')._acquire()"
    )
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    assert open_folder(tmp_path / "a").names() == ["000001"]
    assert Lease(open_folder(tmp_path), "a", "A").holder() is None


def test_a_batch_runs_from_and_to_an_object_store_and_resumes_there(tmp_path):
    store = open_folder(f"memory://{uuid.uuid4().hex}")
    for file in make_walks(tmp_path, 3).glob("*/walk.json"):
        store.write(f"cases/{file.parent.name}/walk.json", file.read_bytes())

    def script(request):
        if len(decider.requests) == 5:
            raise ModelError("Not now.")
        return at_random()(request)

    decider = ScriptedDecider(script)
    totals = [
        run(f"{store.location}/cases", out=f"{store.location}/run", model=decider, domain=Walk).info.totals
        for _ in "12"
    ]
    assert [(each.done, each.failed) for each in totals] == [(2, 1), (3, 0)]
    assert len(decider.requests) == 10
    assert (store / "run/cases/walk-000").names() == ["report.md", "requests.jsonl", "result.json", "trace.jsonl"]


def test_a_password_in_a_url_is_refused_unseen():
    with pytest.raises(InputError) as refusal:
        open_folder("sftp://me:hunter2@127.0.0.1/runs")
    assert "hunter2" not in str(refusal.value)
