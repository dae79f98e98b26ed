import csv
import io

import docx
import openpyxl
import pytest

from switch_domains.judge.rubric import read_rubric, rubric_from
from switch_tasks import InputError

THESIS = [(1, "Absent from the text"), (2, "Hard to find"), (4, "Clear and arguable")]
SOURCES = [(1, "Cites nothing"), (2, "Cites a few"), (4, "Cites them all")]
BOTH = [("Thesis", 4, THESIS), ("Sources", 4, SOURCES)]
ROWS = "Thesis,Clear and arguable,Hard to find,Absent from the text\nSources,Cites them all,Cites a few,Cites nothing"
REVERSED = "\n".join(",".join(row.split(",")[::-1]) for row in ROWS.splitlines())


def scales(rubric):
    return [(i.criterion, i.weight, [(level.score, level.description) for level in i.levels]) for i in rubric.items]


def rescored(levels, *scores):
    return [(score, description) for score, (_, description) in zip(scores, levels, strict=True)]


def headed(header):
    return f"{header}\n{ROWS}", BOTH


GRIDS = {
    "names with points": headed("Criteria,Excellent (4),Fair (2),Poor (1)"),
    "points first": headed("Criterion,4 - Exceeds,2 - Approaching,1 - Below"),
    "with a unit": headed("CATEGORY,Exemplary 4 pts,Developing 2 pts,Beginning 1 pt"),
    "numbers alone, and no name for the first column": headed(",4,2,1"),
    "numbered levels": headed("Skill,Level 4,Level 2,Level 1"),
    "names of one's own": headed("Aspect,Wow (4),Nearly there (2),Keep going (1)"),
    "another language": headed("Kriterium,Sehr gut (4),Ausreichend (2),Mangelhaft (1)"),
    "points on a second row": headed("Criteria,Excellent,Fair,Poor\n,4,2,1"),
    "points on a row named so": headed("Criteria,Wow,Nearly there,Keep going\nPoints,4,2,1"),
    "names on a second row": headed("Essay rubric\nName:,Date:\n\nCriteria,4,2,1\n,Excellent,Fair,Poor"),
    "a header that spans the levels": headed("Criteria,Levels of achievement,,\n,Excellent (4),Fair (2),Poor (1)"),
    "lowest first, with columns for the grader and a total": (
        "#,Criteria,Poor (1),Fair (2),Excellent (4),Score,Comments\n"
        "1,Thesis,Absent from the text,Hard to find,Clear and arguable,___,\n"
        "2,Sources,Cites nothing,Cites a few,Cites them all,3,Well done\n,Total,,,,8,A pass",
        BOTH,
    ),
    "the criteria last": ("Poor (1),Fair (2),Excellent (4),Criteria\n" + REVERSED, BOTH),
    "a column of weights": (
        "Criterion,Weight,4,2,1\n" + ROWS.replace("Thesis", "Thesis,70%").replace("Sources", "Sources,30%"),
        [("Thesis", 70, THESIS), ("Sources", 30, SOURCES)],
    ),
    "weights in the criteria": (
        "Criterion,4,2,1\n" + ROWS.replace("Thesis", "Thesis (70%)").replace("Sources", "Sources (30%)"),
        [("Thesis", 70, THESIS), ("Sources", 30, SOURCES)],
    ),
    "one that counts double": (
        "Criterion,4,2,1\n" + ROWS.replace("Thesis", "Thesis (x2)"),
        [("Thesis", 8, THESIS), ("Sources", 4, SOURCES)],
    ),
    "no points": (
        "Criteria,Excellent,Getting there,Poor\n" + ROWS,
        [("Thesis", 3, rescored(THESIS, 1, 2, 3)), ("Sources", 3, rescored(SOURCES, 1, 2, 3))],
    ),
    "ranges": (
        "Criteria,Excellent (9-10),Fair (5–8),Poor (0-4)\n" + ROWS,
        [("Thesis", 10, rescored(THESIS, 4, 8, 10)), ("Sources", 10, rescored(SOURCES, 4, 8, 10))],
    ),
    "points in the cells": (
        "Criteria,Full,Some,None\nThesis,Clear and arguable (10 pts),Hard to find (5 pts),"
        "Absent from the text (0 pts)\n"
        "Sources,4 points: Cites them all,2 points: Cites a few,1 point: Cites nothing",
        [("Thesis", 10, rescored(THESIS, 0, 5, 10)), ("Sources", 4, SOURCES)],
    ),
    "points in the cells, under one header": (
        "Criteria,Ratings,,\nThesis,Clear and arguable (4),Hard to find (2),Absent from the text (1)",
        BOTH[:1],
    ),
    "each criterion's points on a row of their own": (
        "Criteria,Excellent,Fair,Poor\nThesis,4,2,1\n,Clear and arguable,Hard to find,Absent from the text",
        BOTH[:1],
    ),
    "figures that describe the work": (
        "Criteria,3,2,1\nErrors,0,1-2,3 or more\nCorrect,90-100%,70-89%,0-69%",
        [
            ("Errors", 3, [(1, "3 or more"), (2, "1-2"), (3, "0")]),
            ("Correct", 3, [(1, "0-69%"), (2, "70-89%"), (3, "90-100%")]),
        ],
    ),
    "a level that one row lacks": (
        "Criteria,4,2,1\nThesis,Clear and arguable,Hard to find,Absent from the text\nTitle,-,Has a title,Has no title",
        [BOTH[0], ("Title", 2, [(1, "Has no title"), (2, "Has a title")])],
    ),
    "cells left for ticks": (
        "Criteria,Good (3),Fair (2),Poor (1)\nThesis,,,\nSources,,,",
        [(name, 3, [(1, "Poor"), (2, "Fair"), (3, "Good")]) for name in ("Thesis", "Sources")],
    ),
    "a column for each criterion": (
        "Level,Thesis,Sources\nExcellent (4),Clear and arguable,Cites them all\n"
        "Fair (2),Hard to find,Cites a few\nPoor (1),Absent from the text,Cites nothing",
        BOTH,
    ),
    "a row for each level": (
        "Criterion,Level,Points,Description\nThesis,Excellent,4,Clear and arguable\n,Fair,2,Hard to find\n"
        ",Poor,1,Absent from the text\nSources,Excellent,4,Cites them all\nSOURCES,Fair,2.00E+00,Cites a few\n"
        "Sources,Poor,1,Cites nothing",
        BOTH,
    ),
    "a row for each score": (
        "criterion,weight,score,description\nThesis,5,1,Absent from the text\nThesis,5,2,Hard to find\n"
        "Thesis,5,4,Clear and arguable",
        [("Thesis", 5, THESIS)],
    ),
    "a column for each criterion, and no names": (
        ",Thesis,Sources\n4,Clear and arguable,Cites them all\n2,Hard to find,Cites a few\n"
        "1,Absent from the text,Cites nothing",
        BOTH,
    ),
    "deductions": (
        "Criterion,None (0),Minor (-1),Major (-3)\nErrors,No errors,A slip,A blunder",
        [("Errors", -3, [(0, "No errors"), (1, "A slip"), (3, "A blunder")])],
    ),
    "one scale": (
        "Score,Description\n4,Clear and arguable\n2,Hard to find\n1,Absent from the text",
        [("The overall quality of the answer", 4, THESIS)],
    ),
    "a unit in another language": headed("Kriterium,4 Punkte,2 Punkte,1 Punkt"),
    "stars": headed("Criteria,★★★★,★★☆☆,★☆☆☆"),
    "an empty row": ("Criteria,4,2,1\n" + ROWS.replace("\n", "\n,,,\n"), BOTH),
    "a criterion that is merged over two rows": (
        "Criteria,4,2,1\n" + ROWS.replace("Sources", ""),
        [BOTH[0], ("Thesis", 4, SOURCES)],
    ),
    "weights under any name that make 100": (
        "Trait,% of grade,4,2,1\n" + ROWS.replace("Thesis", "Thesis,70").replace("Sources", "Sources,30"),
        [("Thesis", 70, THESIS), ("Sources", 30, SOURCES)],
    ),
    "weights at the end of each criterion": (
        "Criterion,4,2,1\n" + ROWS.replace("Thesis", "Thesis 10 points").replace("Sources", "Sources /5"),
        [("Thesis", 10, THESIS), ("Sources", 5, SOURCES)],
    ),
    "a section with a weight": (
        "Criterion,4,2,1\nContent (60%),,,\n" + ROWS,
        [("Thesis", 30, THESIS), ("Sources", 30, SOURCES)],
    ),
    "points above the words of a cell": (
        'Criteria,Ratings,,\nThesis,"4 to >2 pts Clear and arguable",2 pts Hard to find,0-1 pts Absent from the text',
        BOTH[:1],
    ),
    "a column of points beside each level": (
        "Criteria,Excellent,Pts,Fair,Pts,Poor,Pts\nThesis,Clear and arguable,4,Hard to find,2,Absent from the text,1",
        BOTH[:1],
    ),
    "figures that describe the work, under names alone": (
        "Criteria,Excellent,Good,Poor\nErrors,0,1-2,3-5\nCorrect,90-100%,70-89%,0-69%",
        [
            ("Errors", 3, [(1, "3-5"), (2, "1-2"), (3, "0")]),
            ("Correct", 3, [(1, "0-69%"), (2, "70-89%"), (3, "90-100%")]),
        ],
    ),
    "a row for each level, under longer headers": (
        "Criterion,Achievement level,Band descriptor\nThesis,1,Absent from the text\n,2,Hard to find\n"
        ",3-4,Clear and arguable",
        BOTH[:1],
    ),
    "Canvas": (
        "Rubric Name,Criteria Name,Criteria Description,Criteria Enable Range"
        + ",Rating Name,Rating Description,Rating Points" * 3
        + "\nEssay,Thesis,,false,Top,Clear and arguable,4,Middle,Hard to find,2,Bottom,Absent from the text,1",
        BOTH[:1],
    ),
}


def saved(text, suffix, folder):
    rows, path = list(csv.reader(io.StringIO(text))), folder / f"rubric.{suffix}"
    width = max(map(len, rows))
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(path)
    elif suffix == "docx":
        document = docx.Document()
        table = document.add_table(0, width)
        for row in rows:
            for cell, words in zip(table.add_row().cells, row, strict=False):
                cell.text = words
        document.save(path)
    elif suffix == "md":
        lines = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]
        path.write_text("\n".join(["# Rubric", "", lines[0], "|---" * width + "|", *lines[1:]]))
    else:
        path.write_text(text)
    return path


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "docx", "md"])
@pytest.mark.parametrize("name", GRIDS)
def test_a_grid_in_each_kind_of_file(tmp_path, name, suffix):
    text, expected = GRIDS[name]
    assert scales(read_rubric(saved(text, suffix, tmp_path))) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Criterion,Yes,No\nThesis,,\nSources,x,",
        "Criterion,Rater 1,Rater 2\nThesis,fine by me,too weak\nSources,fine by me,too weak",
        "Criterion,Good example,Bad example\nThesis,a b,c d\nSources,a b,c d",
        "Criterion,Level\nThesis,Basic\nSources,Advanced",
        "Score,Criterion\n1,Thesis\n1,Sources",
    ],
)
def test_tables_that_are_not_grids(read, text):
    assert scales(read("csv", text)) == [("Thesis", 1, []), ("Sources", 1, [])]


def test_sections_and_plain_items_in_a_grid(read):
    text = "Criteria,Points,Good (2),Poor (0)\nContent,,,\nThesis,6,Clear enough,Not there\nIs late,-1,,"
    rubric = read("csv", text)
    assert scales(rubric) == [("Thesis", 6, [(0, "Not there"), (2, "Clear enough")]), ("Is late", -1, [])]
    assert rubric.items[0].category == "Content" and "'Content' has no levels" in rubric.notes[0]


def test_a_column_for_what_does_not_apply(read):
    text = "Criteria,Good (2),Poor (0),N/A\nGreeting,Is warm,Is cold,\nRefund,Is made,Is refused,None was asked for"
    conditions = [item.applies_if for item in read("csv", text).items]
    assert conditions == [None, "This is not true of the answer: None was asked for"]


@pytest.mark.parametrize(
    ("suffix", "text", "note"),
    [
        ("csv", f"Criteria,1 (Excellent),2 (Fair),3 (Poor)\n{ROWS}", "better levels have the lower points"),
        ("csv", f"Criteria,4,2,1\n{ROWS}\nTotal,,,\nGrades,A is 8,B is 6,C is 4", "'Grades' stands below the total"),
        ("csv", "Criteria,Indicator,2,1\nFluency,Speaks freely,No pauses,Many pauses", "'Indicator' was not read"),
        ("md", "- Clarity (1-5): easy to follow", "only met or unmet"),
        ("md", "- Has a title\n- Has a title", "stands 2 times"),
        ("yaml", "- {criterion: A, levels: 0-10}\n- {criterion: B, levels: 0-5}", "count 1 each"),
    ],
)
def test_what_may_not_be_meant_gets_a_note(read, suffix, text, note):
    [said] = read(suffix, text).notes
    assert note in said


def test_a_table_of_levels_below_a_sentence_keeps_its_heading(read):
    rubric = read("md", "## 1. Thesis\nIs it clear?\n\n|Score|Meaning|\n|-|-|\n" + lines("|{n}|{text}|"))
    assert scales(rubric) == [("Thesis: Is it clear?", 4, THESIS)]


def lines(form, *scores):
    levels = zip(("Excellent", "Fair", "Poor"), scores or (4, 2, 1), [text for _, text in THESIS[::-1]], strict=True)
    return "\n".join(form.format(name=name, n=score, text=text) for name, score, text in levels)


@pytest.mark.parametrize(
    "text",
    [
        "## Thesis\n" + lines("- {name} ({n} points): {text}"),
        "### 1. Thesis (4 points)\n\n" + lines("* **{name} ({n}):** {text}"),
        "**Thesis**\n" + lines("- {n} - {name}: {text}"),
        "## Thesis\n" + lines("- {n}: {text}"),
        "## Thesis\n\nLevels:\n" + lines("- {name}: {text} ({n} pts)"),
        "## Thesis (4 pts)\n" + lines("- {n} pts: {text}"),
        "- Thesis\n" + lines("  - {n} = {text}"),
        "1. Thesis:\n" + lines("- {name} - {n} points: {text}"),
        "Thesis\n" + lines("Score {n}: {text}"),
        "Thesis (4 points)\n\n" + lines("{name} ({n}) - {text}\n"),
        "## Thesis\n|Score|Meaning|\n|-|-|\n" + lines("|{n}|{text}|"),
    ],
)
def test_levels_in_a_list(read, text):
    rubric = read("md", text)
    assert (scales(rubric), rubric.notes) == (BOTH[:1], ())


def test_falling_weights_are_not_levels(read):
    rubric = read(
        "md", "## Form\n- Good grammar (3 points): no slips\n- Tone (2 points): polite\n- Title (1 point): one"
    )
    assert [(item.weight, item.levels) for item in rubric.items] == [(3, ()), (2, ()), (1, ())]
    assert "If they are levels" in rubric.notes[0]


def test_a_long_countdown_is_a_scale_whatever_its_names(read):
    rubric = read("md", "## Thesis\n- Deep (4 pts): a\n- Sound (3 pts): b\n- Thin (2 pts): c\n- Bare (1 pt): d")
    assert scales(rubric) == [("Thesis", 4, [(1, "d"), (2, "c"), (3, "b"), (4, "a")])]
    assert "If they are items" in rubric.notes[0]


def test_a_scale_beside_items_is_not_an_item(read):
    rubric = read("md", "## Items\n- A\n- B\n## Scale\n" + lines("- {name} ({n}): {text}"))
    assert [item.criterion for item in rubric.items] == ["A", "B"] and "belongs to no item" in rubric.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "- criterion: Thesis\n  levels:\n" + lines("  - {{score: {n}, description: {text}}}"),
        "- name: Thesis\n  levels:\n" + lines("  - {{name: {name}, points: {n}, description: {text}}}"),
        "- criterion: Thesis\n  levels:\n" + lines("    {n}: {text}"),
        "- criterion: Thesis\n  scale:\n" + lines("  - {name} ({n}): {text}"),
        "- criterion: Thesis\n  levels:\n" + lines("    {name}: {{points: {n}, description: {text}}}"),
        "- criterion: Thesis\n  rubric:\n" + lines("    {n}: {text}"),
        "criteria: Thesis\n" + lines("score{n}_description: {text}"),
        "Thesis:\n" + lines("  {n}: {text}"),
        "criteria:\n  Thesis:\n    levels:\n" + lines("      {n}: {text}"),
        "- criterion: Thesis\n  levels:\n" + lines("  - {{min: 0, max: {n}, looks_like: {text}}}"),
        "items: [Thesis]\nlevels:\n" + lines("  {n}: {text}"),
    ],
)
def test_levels_in_yaml(read, text):
    rubric = read("yaml", text)
    assert (scales(rubric), rubric.notes) == ([("Thesis", 1, THESIS)], ())


def test_autorubrics_options():
    options = [("Too few", 0.0), ("Just right", 1.0), ("Too many", 0.0), ("Nearly", 0.5)]
    options = [{"label": label, "value": value} for label, value in options]
    options.append({"label": "N/A - No steps are given", "value": 0, "na": True})
    rubric = rubric_from([{"requirement": "The number of steps", "options": options}], "here")
    levels = [(0, "Too few"), (0, "Too many"), (0.5, "Nearly"), (1, "Just right")]
    assert scales(rubric) == [("The number of steps", 10, levels)]
    assert rubric.items[0].applies_if == "This is not true of the answer: No steps are given"


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("md", "## Thesis\n- Poor (1 point): Missing", "'Poor' looks like a level"),
        ("md", "## Thesis\n- Good (2): Clear\n- Poor (1): Missing\n- Has a title", "'Good' looks like a level"),
        ("json", [{"criterion": "A", "levels": ["Blue", "Red"]}], "item 1: its levels have no scores"),
        ("json", [{"criterion": "A", "levels": [{"score": 1, "description": "x"}]}], "two different scores"),
        ("json", [{"criterion": "A", "levels": ["2: Fine", "Awful"]}], "'Awful' has no score"),
        ("json", [{"criterion": "A", "levels": "1-3", "check": "json"}], "cannot have levels"),
    ],
)
def test_bad_levels(read, suffix, content, message):
    with pytest.raises(InputError, match=message):
        read(suffix, content)


def test_a_level_earns_its_share_of_the_top_score():
    rubric = rubric_from([{"criterion": "A", "weight": 8, "levels": "1-4"}, {"criterion": "B", "weight": 2}], "here")
    assert [rubric.items[0].verdict_at(level) for level in (1, 2, 4)] == ["unmet", "partial", "met"]
    assert rubric.score({"1": "partial", "2": "met"}, {"1": 3}).score == 0.8
    assert rubric.score({"1": "unmet", "2": "not applicable"}, {"1": 1}).score == 0.25
    undecided = rubric.score({"2": "unmet"})
    assert (undecided.score, undecided.score_max) == (0.2, 0.8)
