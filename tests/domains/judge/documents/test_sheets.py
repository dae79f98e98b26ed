import datetime
import io

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment
from small_files import saved, texts

from switch_domains.judge.documents.formats.office.number_formats import displayed


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def by_xlsxwriter(*formulas):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for row, (formula, value) in enumerate(formulas):
            sheet.write_formula(row, 0, formula, None, value)
    return out.getvalue()


@pytest.mark.parametrize("data", [saved(workbook(["=C8+C9"])), by_xlsxwriter(("=C8+C9", 0))], ids=["empty", "zero"])
def test_a_formula_that_a_script_wrote_is_shown_as_not_calculated(read, data):
    assert texts(read("a.xlsx", data))[1:] == ["=C8+C9 (not calculated)"]


def test_a_calculated_formula_shows_its_value_and_once_its_formula(read):
    assert texts(read("a.xlsx", by_xlsxwriter(("=B1*2", 4), ("=B2*2", 6))))[1:] == ["4 (=B1*2)", "6"]


ACCOUNTING = '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)'


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.075, "0.0%", "7.5%"),
        (2.675, "0.00", "2.68"),
        (1599.99, '"$"#,##0.00', "$1,599.99"),
        (-1599.99, "[$€-407]#,##0", "-€1,600"),
        (1599.99, "#,##0.00\\ [$kr.-406]", "1,599.99 kr."),
        (-5, ACCOUNTING, "$(5.00)"),
        (0, ACCOUNTING, "$-"),
        (-5, "0;[Red]0", "-5"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (1500, '[>=1000]0.0,"K";0', "1.5K"),
        (2.5, "0.0x", "2.5x"),
        (42, "00000", "00042"),
        (5551234567, "(000) 000-0000", "(555) 123-4567"),
        (198_000_000, "0.00E+00", "1.98E+08"),
        (2.5, "# ?/?", "2 1/2"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012, "General", "123456789012"),
        (True, "General", "TRUE"),
        (datetime.date(2026, 3, 4), "mm-dd-yy", "2026-03-04"),
        (datetime.datetime(2026, 3, 4, 15, 5), "ddd d mmmm yyyy h:mm AM/PM", "Wed 4 March 2026 3:05 PM"),
        (datetime.timedelta(hours=30, seconds=7), "[h]:mm:ss", "30:00:07"),
    ],
)
def test_numbers_read_as_excel_shows_them(read, value, code, shown):
    book = workbook([value])
    book.active["A1"].number_format = code
    assert texts(read("a.xlsx", saved(book)))[1:] == [shown]


@given(st.floats(), st.text('0#?,.%/;"[]<=$E+-\\_*ymdhs@ ', max_size=8))
def test_any_format_code_shows_something(number, code):
    assert isinstance(displayed(str(number), code), str)


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv"])
def test_cells_stay_as_typed_below_a_title(read, name):
    rows = [["Stock"], [], ["Code", "Region", "Count"], ["007", "NA", "NULL"], ["N/A", "", "None"]]
    document = read(name, saved(workbook(*rows)) if name == "a.xlsx" else "\n".join(map(";".join, rows)))
    assert [(block.text, block.header) for block in document.blocks if block.kind != "heading"] == [
        ("Stock", None),
        ("Code | Region | Count", None),
        ("007 | NA | NULL", "Code | Region | Count"),
        ("N/A |  | None", "Code | Region | Count"),
    ]


def test_merges_comments_hidden_sheets_and_a_far_corner(read):
    book = workbook(["North", "Alder"], [None, "Birch"])
    book.active.merge_cells("A1:A2")
    book.active["B1"].comment = Comment("Check", "Audit")
    hidden = book.create_sheet("Old")
    hidden.sheet_state, hidden["XFD1048576"] = "hidden", "Far"
    expected = ["Sheet: Sheet", "North | Alder", "North | Birch", "Comment on B1: Check", "Sheet: Old (hidden)", "Far"]
    assert texts(read("a.xlsx", saved(book))) == expected


def test_a_cells_link_is_shown(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].hyperlink = "Source", "https://example.com/a"
    assert texts(read("a.xlsx", saved(book)), "note") == ["Link: https://example.com/a"]
