import shutil

from walking import Walk, make_walk

from switch_tasks import BoolQuestion, run
from switch_tasks.runs.record import CaseRecord
from switch_tasks.testing import ScriptedDecider, at_random


def walked(tmp_path, out="run", id="scripted", domain=Walk, **settings):
    model = ScriptedDecider(at_random(), id=id)
    run(tmp_path / "cases", out=tmp_path / out, model=model, domain=domain, **settings)
    return model.requests


def test_cases_that_ask_the_same_share_answers_but_repeats_do_not(tmp_path):
    for name in "abc":
        make_walk(tmp_path / "cases" / name, name="twin")
    assert len(walked(tmp_path, repeats=2)) == 2 * 3
    shutil.copytree(tmp_path / "cases/a", tmp_path / "cases/later")
    assert walked(tmp_path, repeats=2) == []


def test_another_run_is_reused_only_when_named_and_only_by_the_same_model(tmp_path):
    make_walk(tmp_path / "cases/a", steps=3)
    walked(tmp_path)
    make_walk(tmp_path / "cases/a", steps=4).rename(tmp_path / "cases/renamed")
    assert len(walked(tmp_path, "b", reuse=tmp_path / "run")) == 1
    assert len(walked(tmp_path, "c")) == 4
    assert len(walked(tmp_path, "d", id="other", reuse=tmp_path / "run")) == 4


def test_an_edited_case_reads_its_earlier_answers_once(tmp_path, monkeypatch):
    make_walk(tmp_path / "cases/a", steps=3)
    walked(tmp_path)
    make_walk(tmp_path / "cases/a", steps=4)
    read, exchanges = [], CaseRecord.exchanges
    monkeypatch.setattr(CaseRecord, "exchanges", lambda self: read.append(self.folder.location) or exchanges(self))
    assert len(walked(tmp_path)) == 1
    assert read.count(str(tmp_path / "run/superseded/a/1")) == 1


class Pages(Walk):
    """One question for each page, all in one view."""

    def questions(self, case, state):
        return {} if state.path else {page: BoolQuestion(f"Is {page} good?") for page in case["pages"]}

    def view(self, case, state, asked, budget):
        return {page: case["pages"][page] for page in asked}

    def basis(self, case, state, id):
        return case["pages"][id]

    def advance(self, case, state, answers):
        return self.state_type(path=list(answers))


def test_a_question_with_a_basis_is_asked_again_only_when_that_changes(tmp_path):
    make_walk(tmp_path / "cases", pages={"a": "one", "b": "two"})
    walked(tmp_path, domain=Pages)
    make_walk(tmp_path / "cases", pages={"a": "one", "b": "three"})
    assert [request.state for request in walked(tmp_path, domain=Pages)] == [{"b": "three"}]
