import csv
import gzip
import io
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from switch_tasks import InputError
from switch_tasks.toolkit.tables import csv_text, read_table, split_table

ROWS = [{"start": "Café, Paris", "target": "Moon"}, {"start": "Tea", "target": "Mars"}]


def read(tmp_path, data, name="t.csv", required=("start", ("target", "goal")), **options):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return list(read_table(tmp_path / name, required, **options))


@pytest.mark.parametrize(
    "data",
    [
        'start,target\n"Café, Paris",Moon\nTea,Mars',
        'Start, TARGET\r\n"Café, Paris", Moon\r\n,\r\n\r\nTea , Mars\r\n',
        "start;target\rCafé, Paris;Moon\rTea;Mars\r".encode("cp1252"),
        "start\ttarget\nCafé, Paris\tMoon\nTea\tMars\n".encode("utf-16"),
        "\ufeffsep=;\nstart;target\nCafé, Paris;Moon\nTea;Mars",
        "Races, to run, soon\n\nstart|target\nCafé, Paris|Moon\nstart|target\nTea|Mars|\n",
    ],
)
def test_a_table_however_it_was_saved(tmp_path, data):
    assert read(tmp_path, data) == ROWS


def test_gzip_without_quoting_and_line_numbers(tmp_path):
    rows = read(tmp_path, gzip.compress(b'start\tgoal\n\n"Weird" Al\tB\nshort'), "t.tsv.gz", quoted=False)
    assert [(row.line, row) for row in rows] == [
        (3, {"start": '"Weird" Al', "goal": "B"}),
        (4, {"start": "short", "goal": ""}),
    ]


def test_a_title_that_reads_like_the_header(tmp_path):
    assert read(tmp_path, "Start\n\nid;start\n1;A\n", required=["start"]) == [{"id": "1", "start": "A"}]


def test_commas_in_a_lone_column_are_text(tmp_path):
    assert read(tmp_path, "start\nAn end, start\nNo\n", required=["start"]) == [
        {"start": "An end, start"},
        {"start": "No"},
    ]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("a,b\n1,2", "no header row.*start, target"),
        ("", "no header row"),
        ("start,target\nCafé, Paris,Moon", "line 2 has more cells"),
        ('start,target\n"Tea,Mars\nA,B\n', "quotation marks"),
        ("start,target,Start\n1,2,3", "two columns named 'start'"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, data, message):
    with pytest.raises(InputError, match=f"t.csv.*{message}"):
        read(tmp_path, data)


@given(
    st.lists(st.lists(st.text('ab ,;\t|"\né', min_size=1).map("x{}x".format), min_size=2, max_size=2)),
    st.sampled_from(",;\t|"),
)
def test_what_csv_writes_is_read_back(tmp_path, rows, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([["start", "target"], *rows])
    assert [list(row.values()) for row in read(tmp_path, out.getvalue())] == rows


def test_decimal_commas_do_not_split_cells():
    assert split_table("1,5;2,5\n3,5;4,5\n") == [["1,5", "2,5"], ["3,5", "4,5"]]


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    text = csv_text([{"=a": "=1+1", "b": -2.5}, {"=a": "\t@x", "c": "- item"}])
    assert list(csv.reader(io.StringIO(text))) == [["'=a", "b", "c"], ["'=1+1", "-2.5", ""], ["'\t@x", "", "'- item"]]


def test_a_packed_table_or_a_workbook_is_not_taken_for_text(tmp_path):
    with pytest.raises(InputError, match="Unpack it, or save it as CSV"):
        read_table(tmp_path / "puzzles.csv.zst", ["fen"])


def test_control_characters_are_harmless_in_csv():
    text = csv_text([{"a": "\x1b[2Jred \u202eevil", "b": "one\r\ntwo"}])
    assert list(csv.reader(io.StringIO(text)))[1] == ["\ufffd[2Jred \ufffdevil", "one\ntwo"]


def test_with_no_column_required_the_first_full_row_is_the_header(tmp_path):
    answer = "One; two; three;\n" * 9
    rows = read(tmp_path, f'Answers\n,Task ID,Model answer\n0,t1,"{answer}"\n1,t2,No\n', required=[])
    assert [(row.line, row["taskid"]) for row in rows] == [(3, "t1"), (13, "t2")]
    assert rows[0].headers["modelanswer"] == "Model answer"


def test_a_cell_can_hold_a_long_answer(tmp_path):
    assert len(read(tmp_path, f"start,target\nA,{'x' * 300_000}")[0]["target"]) == 300_000


def test_a_big_table_is_read_row_by_row_and_a_late_accent_is_kept(tmp_path):
    answer = "plain words " * 1000
    (path := tmp_path / "t.csv").write_bytes(("id,answer\n" + f'1,"{answer}"\n' * 3000 + "2,A café\n").encode("cp1252"))
    next(read_table(path, ["id"]))  # loads the libraries
    tracemalloc.start()
    try:
        *_, last = (row["answer"][:6] for row in read_table(path, ["id"]))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert last == "A café" and peak < path.stat().st_size / 2


def test_when_lenient_a_row_with_too_many_cells_fails_alone(tmp_path):
    bad, good = read(tmp_path, "start,target\nCafé, Paris,Moon\nTea,Mars", lenient=True)
    assert "line 2 has more cells" in bad.fault and (good, good.fault) == (ROWS[1], "")


@pytest.mark.parametrize("header", [",task,kind", ",task,answer"])
def test_a_full_row_that_holds_a_columns_name_is_not_the_header(tmp_path, header):
    rows = read(tmp_path, f"{header}\n" + "0,Why?,question\n" * 5, required=[("answer", "task", "question")])
    assert [row["task"] for row in rows] == ["Why?"] * 5
