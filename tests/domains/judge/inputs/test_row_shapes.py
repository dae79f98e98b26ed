"""Answers, tasks and references as other tools store them."""

import pytest
from quoting import json_lines, quoting, says

import switch_tasks
from switch_domains.judge.inputs.recorded import recorded_materials
from switch_domains.judge.results.labels import given_labels

ASKED, SAID = ("user", "Any tea?"), ("assistant", "No.")


@pytest.fixture
def case(tmp_path):
    def graded(**row):
        rows = json_lines(tmp_path / "rows.jsonl", [{"id": "a", "rubric": says("tea"), "response": "No."} | row])
        return switch_tasks.run(rows, out=tmp_path / "run", model=quoting()).case("a")

    return graded


def turns(listed):
    return [(turn.role, turn.content) for turn in listed]


@pytest.mark.parametrize(
    "transcript",
    [
        [{"speaker": "Customer", "text": "Any tea?"}, {"speaker": "Agent", "text": "No."}],
        [{"type": "human", "content": "Any tea?"}, {"type": "ai", "content": "No.", "tool_calls": []}],
        [
            {"role": "user", "parts": [{"text": "Any tea?"}]},
            {"role": "model", "parts": [{"text": "We have tea.", "thought": True}, {"text": "No."}]},
        ],
    ],
)
def test_only_what_the_assistant_said_earns_a_pass(case, transcript):
    record = case(response=transcript)
    assert turns(recorded_materials(record).transcript) == [ASKED, SAID]
    assert record.result().outcome["score"] == 0


def test_tool_calls_as_gemini_writes_them(case):
    call, result = {"functionCall": {"name": "stock", "args": {"of": 1}}}, {"functionResponse": {"response": "none"}}
    record = case(response=[{"role": "model", "parts": [call]}, {"role": "user", "parts": [result]}])
    [called, returned] = turns(recorded_materials(record).transcript)
    assert (called, returned[0]) == (("assistant", 'stock({"of": 1})'), "tool")


@pytest.mark.parametrize(
    ("response", "text"),
    [
        ({"choices": [{"message": {"role": "assistant", "content": "No."}}], "usage": {}}, "No."),
        ([{"type": "thinking", "thinking": "tea"}, {"type": "text", "text": "No."}], "No."),
        ([{"role": "cook", "text": "Bo"}], '[{"role": "cook", "text": "Bo"}]'),
    ],
)
def test_an_apis_response_gives_its_text_and_other_json_stays(case, response, text):
    [document] = recorded_materials(case(response=response)).answer
    assert document.blocks[0].text == text


def test_a_task_in_several_fields(case):
    task = recorded_materials(case(system="You sell drinks.", instruction="Reply.", input="Any tea?")).task
    assert turns(task) == [("system", "You sell drinks."), ("user", "Reply.\n\nAny tea?")]
    assert recorded_materials(case(system="model-7", prompt="Any tea?")).task == "Any tea?"


@pytest.mark.parametrize(("truth", "references", "labels"), [("We have tea.", 1, 0), (["UNMET"], 0, 1)])
def test_ground_truth_is_a_reference_or_verdicts(case, truth, references, labels):
    record = case(ground_truth=truth)
    assert (len(recorded_materials(record).reference), len(given_labels(record))) == (references, labels)
