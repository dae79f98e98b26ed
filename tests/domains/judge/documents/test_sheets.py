import datetime
import io

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.comments import Comment
from openpyxl.styles import Font, PatternFill
from small_files import picture_of, saved, texts

from switch_domains.judge.documents import limits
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


@pytest.mark.parametrize("data", [saved(workbook(["=C8+2"])), by_xlsxwriter(("=C8+2", 0))], ids=["empty", "zero"])
def test_a_formula_that_a_script_wrote_is_calculated_and_marked(read, data):
    assert texts(read("a.xlsx", data))[1:] == ["2 (=C8+2, calculated by switch-tasks)"]


def test_results_take_their_cells_format_and_cross_sheets(read):
    book = workbook([200, "=A1*Rates!$A$1"], [400, "=A2*Rates!$A$1"], [None, '=IF(SUM(B1:B2)>40,"High","Low")'])
    book.create_sheet("Rates")["A1"] = 0.075
    book.active["B1"].number_format = book.active["B2"].number_format = "$0.00"
    assert texts(read("a.xlsx", saved(book)))[1:4] == [
        "200 | $15.00 (=A1*Rates!$A$1, calculated by switch-tasks)",
        "400 | $30.00 (calculated)",
        '| High (=IF(SUM(B1:B2)>40,"High","Low"), calculated by switch-tasks)',
    ]


@pytest.mark.parametrize("unknown", ["=NOSUCH(1)", "=IFERROR(NOSUCH(1),0)", "=[1]Other!A1", "=RAND()", "=A1+1"])
def test_what_depends_on_an_unknown_result_is_not_calculated(read, unknown):
    formulas = [unknown, "=A1*2", "=IFERROR(A1,0)"]
    found = texts(read("a.xlsx", saved(workbook(*([each] for each in formulas), ["=1/0"]))))[1:]
    assert found == [*(f"{each} (not calculated)" for each in formulas), "#DIV/0! (=1/0, calculated by switch-tasks)"]


def test_an_array_fills_its_cells_and_today_is_the_day_of_saving(read):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        book.set_properties({"created": datetime.datetime(2020, 5, 17)})
        sheet = book.add_worksheet()
        sheet.write_column("A1", [1, 2, "=YEAR(TODAY())"])
        sheet.write_array_formula("B1:B2", "{=A1:A2*5}")
    assert texts(read("a.xlsx", out.getvalue()))[1:] == [
        "1 | 5 (=A1:A2*5, calculated by switch-tasks)",
        "2 | 10 (calculated)",
        "2020 (=YEAR(TODAY()), calculated by switch-tasks)",
    ]


def test_formulas_that_are_too_much_for_the_engine_leave_the_rest_readable(read, monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 2)
    formula = "=SUMPRODUCT(SEQUENCE(300000)*SEQUENCE(300000))"
    found = texts(read("a.xlsx", saved(workbook(*[["Total", formula]] * 2000))))
    assert found[-1] == f"Total | {formula} (not calculated)"


def test_an_empty_workbook_has_no_text(read):
    assert texts(read("a.xlsx", saved(workbook()))) == []


def test_what_a_sheet_hides_is_left_out_but_not_what_it_folds_away(read):
    book = workbook(["Item", "Secret", "Cost"], ["Hidden", "x", 1], ["Folded", "x", 2], ["White", "x", 3], ["Head"])
    sheet = book.active
    sheet.column_dimensions["B"].hidden = sheet.row_dimensions[2].hidden = True
    sheet.row_dimensions.group(3, 3, hidden=True)
    sheet["A4"].font = sheet["A5"].font = Font(color="FFFFFF")
    sheet["A5"].fill, sheet["C4"].number_format = PatternFill("solid", "000080"), ";;;"
    document = read("a.xlsx", saved(book))
    assert texts(document)[1:] == ["Item | Cost", "Folded | 2", "Head", "Hidden in this sheet: column B, row 2"]
    assert {"White", "Hidden", "Secret"} <= set(document.hidden[0].split())


def test_a_picture_in_a_cell_and_print_margins(read):
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.embed_image("A1", "a.png", {"image_data": io.BytesIO(picture_of(""))})
        sheet.set_header('&L&"Arial,Bold"&12R&&D&RPage &P')
    document = read("a.xlsx", out.getvalue())
    assert (texts(document)[1:], len(document.pictures)) == (["[picture]", "R&D Page [page]"], 1)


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
        (-5, "[<0](0);0", "(5)"),
        (-5, "[<0]-0;0", "-5"),
        (-5, "[>=0]0;(0)", "(5)"),
        (-5, "[Red][<0]0;0", "-5"),
        (-5, '[>=1000]0.0,"K";0', "-5"),
        (-5, '[<0]"Loss "0;0', "Loss 5"),
        (-5, '0;0" CR"', "5 CR"),
        (-0.001, "0.00", "0.00"),
        (1, "000-000", "000-001"),
        (12345, "##0.0E+0", "12.3E+3"),
        (1.5, "?/?", "3/2"),
        (0.5, '# ?/8" in"', "4/8 in"),
        (-0.5, "[h]:mm", "-12:00"),
        ("North", '"Region "@', "Region North"),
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
