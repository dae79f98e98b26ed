import json
import os

import pytest
from quoting import quoting, says

import switch_tasks
from switch_domains.judge.inputs.folder import read_case

RUBRIC = "- Mentions “tea”"


@pytest.fixture
def cases(tmp_path):
    def write(files):
        for name, text in files.items():
            (tmp_path / "cases" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "cases" / name).write_text(text)
        return tmp_path / "cases"

    return write


def scores(folder):
    results = switch_tasks.run(folder, out=folder.parent / "run", model=quoting()).results()
    return {result.case: result.outcome["score"] if result.outcome else result.error for result in results}


def test_a_rubric_above_several_answers_serves_them_all(cases):
    folder = cases({"rubric.md": RUBRIC, "task.md": "A drink?", "s1/answer/a.md": "tea", "s2/answer/a.md": "ale"})
    assert scores(folder) == {"s1": 1, "s2": 0}
    assert read_case(folder / "s1").task == "A drink?"
    assert scores(cases({"rubric.md": "- Mentions “ale”"})) == {"s1": 0, "s2": 1}


@pytest.mark.parametrize("name", ["answers/a.md", "output/a.md", "essay.md"])
def test_an_answer_under_another_name_is_no_zero(cases, name):
    assert f"has {name.partition('/')[0]} but no answer/" in scores(cases({"rubric.md": RUBRIC, name: "tea"}))["cases"]


def test_an_answer_may_be_one_file_or_nothing(cases):
    assert scores(cases({"a/rubric.md": RUBRIC, "a/answer.md": "tea", "b/rubric.md": RUBRIC})) == {"a": 1, "b": 0}


def test_a_linked_rubric_that_is_edited_is_graded_anew(cases, tmp_path):
    folder = cases({"answer/a.md": "tea"})
    (folder / "rubric.md").symlink_to(tmp_path / "shared.md")
    for rubric, score in (RUBRIC, 1), ("- Mentions “ale”", 0):
        (tmp_path / "shared.md").write_text(rubric)
        assert scores(folder) == {"cases": score}


def test_a_rubric_that_is_a_whole_row_gives_the_task(cases):
    row = {"prompt": [{"role": "user", "content": "A drink?"}], "rubrics": [{"criterion": says("tea")[0], "points": 1}]}
    assert read_case(cases({"rubric.json": json.dumps(row), "answer/a.md": "tea"})).task[0].content == "A drink?"


def test_a_reference_and_a_transcript_are_read_as_such(cases):
    turns = [{"role": "assistant", "content": "Tea?"}, {"role": "user", "content": "No."}]
    materials = read_case(cases({"rubric.md": RUBRIC, "Reference.txt": "Tea.", "answer/log.json": json.dumps(turns)}))
    assert ([vars(turn) for turn in materials.transcript], list(materials.answer)) == (turns, [])
    assert materials.reference[0].blocks[0].text == "Tea."


def test_names_that_are_not_utf_8_cost_one_case_at_most(cases):
    odd = os.fsdecode(b"caf\xe9")
    folder = cases({"a/rubric.md": RUBRIC, f"a/answer/{odd}.md": "tea", f"{odd}/rubric.md": RUBRIC})
    for _ in range(2):
        found = scores(folder)
        assert found["a"] == 1
        assert "not valid UTF-8" in found["caf%E9"]


def test_skipped_cases_are_named(cases, tmp_path):
    folder = cases({f"{name}/rubric.md": RUBRIC for name in ("a", ".dot", "draft~")} | {".git/config": ""})
    (folder / "gone").symlink_to(tmp_path / "nowhere")
    notices = switch_tasks.Batch([folder], tmp_path / "run", quoting()).notices
    assert [notice.split(":")[0].rpartition("/")[2] for notice in notices] == [".dot", "draft~", "gone"]


def test_a_case_is_graded_anew_when_a_program_that_reads_it_comes(cases, monkeypatch):
    folder = cases({"rubric.md": RUBRIC, "answer/a.md": "tea"})
    for version in None, None, "5":
        monkeypatch.setattr("switch_domains.judge.Judge.programs", lambda *_, now=version: {"tesseract": now})
        scores(folder)
    assert len(switch_tasks.Run(folder.parent / "run").superseded("cases")) == 1


@pytest.mark.parametrize("name", ["answer", "task.md", "reference.md"])
@pytest.mark.parametrize("one_rubric", [False, True])
def test_a_link_that_leads_out_of_a_case_is_never_shown_to_the_model(cases, tmp_path, name, one_rubric):
    folder = cases({"rubric.md": RUBRIC, "s1/README": ""} | ({} if name == "answer" else {"s1/answer/a.md": "tea"}))
    (tmp_path / "private.md").write_text("A private matter")
    (folder / "s1" / name).symlink_to(tmp_path / "private.md")
    model, options = quoting(), {"rubric": folder / "rubric.md"} if one_rubric else {}
    [result] = switch_tasks.run(folder, out=tmp_path / "run", model=model, options=options).results()
    assert "A private matter" not in str(model.requests)
    assert not one_rubric or f"s1/{name} is a link that leads out" in result.error
