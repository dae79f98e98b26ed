import csv
import gzip
import json
import uuid

import fsspec
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quoting import json_lines, quoting, says

import switch_tasks
from switch_domains.judge import Judge
from switch_domains.judge.inputs.recorded import recorded_materials
from switch_tasks import InputError

ROWS = [
    {"id": "a", "task": "Name a café.", "rubric": says("café", "tea"), "answer": "The café, with tea."},
    {"id": "b", "task": "Name a drink.", "rubric": says("tea", "milk"), "answer": 'Try "tea";\nit is hot.'},
]
TASKS = [{name: row[name] for name in ("id", "task", "rubric")} for row in ROWS]
HEADER = ["ID", "Prompt", "Rubrics", "Response"]
CELLS = [[row["id"], row["task"], "\n".join(f"- {item}" for item in row["rubric"]), row["answer"]] for row in ROWS]


@pytest.fixture
def graded(tmp_path):
    def run(*paths, out="run", **options):
        return switch_tasks.run(*paths, out=tmp_path / out, model=quoting(), **options)

    return run


def scores(run):
    return {result.case: result.outcome["score"] if result.outcome else result.error for result in run.results()}


def table(path, rows, separator=",", encoding="utf-8"):
    with path.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def workbook(path):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this file"])
    sheet = book.create_sheet("Rows")
    for row in [["Our eval"], [], HEADER, *CELLS]:
        sheet.append(row)
    book.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("rows.jsonl", lambda path: json_lines(path, [ROWS[0], "", ROWS[1]])),
        ("ROWS.JSONL", lambda path: path.write_text("\r\n".join(map(json.dumps, ROWS)), encoding="utf-16")),
        ("rows.jsonl.gz", lambda path: path.write_bytes(gzip.compress("\n".join(map(json.dumps, ROWS)).encode()))),
        ("lines.json", lambda path: json_lines(path, ROWS)),
        ("list.json", lambda path: path.write_text(json.dumps(ROWS, indent=2))),
        ("list.jsonl", lambda path: path.write_text(json.dumps(ROWS, indent=2))),
        ("fenced.jsonl", lambda path: json_lines(path, ["```json", *ROWS, "```"])),
        ("object.json", lambda path: path.write_text(json.dumps({"name": "Ours", "data": ROWS}))),
        ("by-id.json", lambda path: path.write_text(json.dumps({row["id"]: row for row in ROWS}))),
        ("rows.csv", lambda path: table(path, [HEADER, *CELLS])),
        ("titled.csv", lambda path: table(path, [["Our eval"], [], HEADER, *CELLS, []], ";", "cp1252")),
        ("rows.xlsx", workbook),
    ],
)
def test_every_form_gives_the_same_grades(tmp_path, graded, name, write):
    write(tmp_path / name)
    assert scores(graded(tmp_path / name)) == {"a": 1, "b": 0.5}


def test_candidates_are_joined_by_id_and_a_task_left_unanswered_is_missing(tmp_path, graded):
    tasks = json_lines(tmp_path / "tasks.jsonl", TASKS)
    old = json_lines(tmp_path / "old.jsonl", [{"id": "b", "answer": "milk"}, {"id": "a", "answer": ""}])
    new = json_lines(tmp_path / "new.jsonl", [{"id": "x1", "task_id": "a", "output": "tea", "model": "lab/v2"}])
    run = graded(tasks, answers=[old, new])
    results = {(run.entry(each.case).candidate, run.entry(each.case).task): each for each in run.results()}
    assert {key: each.outcome and each.outcome["score"] for key, each in results.items()} == {
        ("old", "a"): 0,
        ("old", "b"): 0.5,
        ("lab/v2", "a"): 0.5,
        ("lab/v2", "b"): None,
    }
    assert results["old", "a"].case == "old__a"
    assert results["lab/v2", "b"].missing


def test_a_bad_row_fails_alone_is_named_by_its_line_and_leaves_once_mended(tmp_path, graded):
    bad = ['{"id": "c", "task"', "7", ROWS[0], {"id": "d", "answer": "tea"}, ROWS[1] | {"id": "e", "rubric": [{}]}]
    path = json_lines(tmp_path / "rows.jsonl", [*ROWS, *bad])
    first, second, *errors = scores(graded(path)).values()
    assert (first, second, len(errors)) == (1, 0.5, 5)
    assert all(f"rows.jsonl, line {line}:" in error for line, error in enumerate(errors, 3))
    assert scores(graded(json_lines(path, ROWS))) == {"a": 1, "b": 0.5}


def test_a_candidates_bad_row_is_not_missing_too(tmp_path, graded):
    rows = [ROWS[0] | {"model": "x", "rubric": None}, ROWS[1] | {"model": "x"}, *(row | {"model": "y"} for row in ROWS)]
    assert list(scores(graded(json_lines(tmp_path / "rows.jsonl", rows)))) == ["x__a", "x__b", "y__a", "y__b"]


def test_a_line_of_a_table_with_too_many_cells_fails_alone(tmp_path, graded):
    table(tmp_path / "rows.csv", [HEADER, ["z", "Hello?", "- Is kind", "Yes", "it is"], *CELLS])
    found = scores(graded(tmp_path / "rows.csv"))
    assert "line 2" in found.pop("z")
    assert found == {"a": 1, "b": 0.5}


def test_an_answer_beside_a_response_is_not_guessed_at(tmp_path, graded):
    path = json_lines(tmp_path / "rows.jsonl", [ROWS[0] | {"response": "Only tea."}])
    with pytest.raises(InputError, match="--field answer=response"):
        graded(path)
    assert scores(graded(path, field=["reference=answer"])) == {"a": 0.5}


def test_a_field_may_lie_deep(tmp_path, graded):
    path = json_lines(tmp_path / "rows.jsonl", [TASKS[0] | {"reply": {"choices": [{"text": "tea"}]}}])
    assert scores(graded(path, field={"answer": "reply.choices[0].text"})) == {"a": 0.5}


def test_healthbench_rows(tmp_path, graded):
    row = {
        "prompt_id": "1f",
        "prompt": [{"role": "user", "content": "I am ill."}, {"role": "assistant", "content": "Have milk."}] * 2
        + [{"role": "user", "content": "And now?"}],
        "rubrics": [{"criterion": text, "points": 5, "tags": ["axis:accuracy"]} for text in says("tea", "milk")],
        "example_tags": ["theme:home"],
        "ideal_completions_data": {"ideal_completion": "Rest."},
    }
    answers = json_lines(tmp_path / "answers.jsonl", [{"prompt_id": "1f", "completion": "tea"}])
    run = graded(json_lines(tmp_path / "rows.jsonl", [row]), answers=answers)
    assert (scores(run), run.case("1f").result().tags) == ({"1f": 0.5}, ["theme:home"])
    materials = recorded_materials(run.case("1f"))
    assert (materials.task[-1].content, materials.reference[0].blocks[0].text) == ("And now?", "Rest.")


def test_gdpval_rows(tmp_path, graded):
    (tmp_path / "deliverable_files").mkdir()
    (tmp_path / "deliverable_files/menu.md").write_text("We serve tea.")
    items = [
        {"score": 2, "criterion": text, "rubric_item_id": text[-4:], "tags": ["true"]} for text in says("tea", "ale")
    ]
    row = {"task_id": "t", "sector": "Food", "prompt": "Write a menu.", "reference_files": ["reference_files/a.pdf"]}
    row |= {"rubric_json": json.dumps(items), "rubric_pretty": "", "deliverable_files": ["deliverable_files/menu.md"]}
    assert scores(graded(json_lines(tmp_path / "rows.jsonl", [row]))) == {"t": 0.5}


def test_autorubric_datasets(tmp_path, graded):
    items = [{"submission": text, "description": "Fine", "ground_truth": ["MET"]} for text in ("tea", "ale")]
    dataset = {"prompt": "Name a drink.", "rubric": [{"requirement": says("tea")[0], "weight": 10}], "items": items}
    (tmp_path / "set.json").write_text(json.dumps(dataset))
    run = graded(tmp_path / "set.json")
    assert list(scores(run).values()) == [1, 0]
    assert run.cases()[0].row()["labels"] == ["MET"]


def test_a_logged_conversation_ends_in_its_answer_with_its_tool_calls(tmp_path, graded):
    call = {"function": {"name": "brew", "arguments": '{"drink": "tea"}'}}
    messages = [
        {"role": "user", "content": "Some milk?"},
        {"role": "assistant", "content": None, "tool_calls": [call]},
        {"role": "user", "content": [{"type": "tool_result", "content": "done"}]},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "milk"}, {"type": "text", "text": "Here."}]},
    ]
    run = graded(json_lines(tmp_path / "rows.jsonl", [{"id": 1, "messages": messages, "rubric": says("tea", "milk")}]))
    turns = [(turn.role, turn.content) for turn in recorded_materials(run.case("1")).transcript]
    assert turns == [("assistant", 'brew({"drink": "tea"})'), ("tool", "done"), ("assistant", "Here.")]
    assert scores(run) == {"1": 0.5}


def test_a_row_reads_only_files_in_its_own_folder_and_is_graded_anew_when_they_change(tmp_path, graded):
    (tmp_path / "private.txt").write_text("tea")
    rows = [
        TASKS[0] | {"id": id, "answer": {"files": [name]}} for id, name in [("in", "a.md"), ("out", "../private.txt")]
    ]
    path = json_lines(tmp_path / "set/rows.jsonl", rows)
    for text, score in ("tea", 0.5), ("tea at the café", 1):
        (tmp_path / "set/a.md").write_text(text)
        found = scores(graded(path))
        assert found["in"] == score
        assert "outside the dataset's folder" in found["out"]


def test_one_rubric_grades_each_file_or_subfolder(tmp_path, graded):
    files = {
        "ann.md": "tea",
        "bo/one.txt": "tea",
        "bo/two.txt": "milk",
        "cy/answer/a.md": "ale",
        "task.md": "Say milk.",
    }
    for name, text in (files | {"grid.md": "- Mentions “tea”\n- Mentions “milk”", ".DS_Store": ""}).items():
        (tmp_path / "reports" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "reports" / name).write_text(text)
    run = graded(tmp_path / "reports", rubric=tmp_path / "reports/grid.md")
    assert scores(run) == {"ann": 0.5, "bo": 1, "cy": 0}
    assert recorded_materials(run.case("bo")).task == "Say milk."
    with pytest.raises(InputError, match="among the answers"):
        graded(tmp_path / "reports", out="reports/run", rubric=tmp_path / "reports/grid.md")


def test_a_dataset_and_its_run_may_be_in_an_object_store_and_change_there():
    root = f"memory://{uuid.uuid4().hex}"
    store = fsspec.filesystem("memory")
    store.pipe(f"{root}/rows.jsonl", json.dumps(TASKS[0] | {"answer": {"files": ["a.md"]}}).encode())
    for text, score in (b"tea", 0.5), (b"ale", 0):
        store.pipe(f"{root}/a.md", text)
        assert scores(switch_tasks.run(f"{root}/rows.jsonl", out=f"{root}/run", model=quoting())) == {"a": score}


def test_a_row_replays_and_forks(tmp_path, graded):
    path = json_lines(tmp_path / "rows.jsonl", ROWS)
    record = graded(path).case("b")
    assert switch_tasks.replay(path, record.folder.location).difference is None
    assert scores(switch_tasks.fork(path, record.folder.location, 0, out=tmp_path / "fork", model=quoting())) == {
        "b": 0.5
    }


values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["", "tea", "../x", "a/b", "\ud83d", "[", "user"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["role", "content", "files", "type", "tool_calls"]), inner, max_size=3)
    ),
    max_leaves=6,
)
names = st.sampled_from(["id", "task", "rubric", "answer", "reference", "model", "tags", "labels", "documents"])


@settings(max_examples=150)
@given(st.dictionaries(names, values, min_size=1))
def test_no_row_harms_another_or_leaves_the_run_folder(tmp_path, changes):
    path = json_lines(tmp_path / "rows.jsonl", [ROWS[0], ROWS[1] | changes])
    batch = switch_tasks.Batch([path], tmp_path / "run", quoting(), Judge)
    assert (batch.cases[0].id, batch.cases[0].problem) == ("a", None)
    assert len(batch.cases) > 1
    assert not any("/" in case.id or case.id.startswith(".") for case in batch.cases)
