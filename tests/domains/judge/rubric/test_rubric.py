import json

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from switch_domains.judge.rubric import Item, Rubric, read_rubric
from switch_tasks import InputError


def listed(rubric):
    return [(item.id, item.criterion, item.weight, item.category) for item in rubric.items]


def weighted(*weights, clamped=False):
    return Rubric(items=[Item(id=str(n), criterion="x", weight=w) for n, w in enumerate(weights)], clamped=clamped)


FORMATS = {
    "ours": ("json", [{"id": "a", "criterion": "A", "weight": 2, "category": "c"}], [("a", "A", 2, "c")]),
    "switch": ("json", {"items": [{"id": "a", "category": "c", "text": "A"}]}, [("a", "A", 1, "c")]),
    "HealthBench": (
        "jsonl",
        {"prompt": [], "rubrics": [{"criterion": "A", "points": -5, "tags": ["level:example", "axis:accuracy"]}]},
        [("1", "A", -5, "accuracy")],
    ),
    "GDPval": ("json", [{"rubric_item_id": "u", "criterion": "A", "score": 2, "tags": None}], [("u", "A", 2, None)]),
    "GDPval row": ("json", {"rubric_json": '[{"criterion": "A", "score": 2}]'}, [("1", "A", 2, None)]),
    "GDPval text": ("txt", "[+2] A\nmore\n\n[-1] B\n", [("1", "A more", 2, None), ("2", "B", -1, None)]),
    "autorubric": (
        "yaml",
        "- {requirement: A, name: a}\n- {requirement: no, weight: -3}",
        [("a", "A", 10, None), ("2", "no", -3, None)],
    ),
    "autorubric sections": (
        "yml",
        "rubric:\n  sections:\n  - name: S\n    criteria:\n    - {requirement: A, weight: 2, name: null}",
        [("1", "A", 2, "S")],
    ),
    "ProfBench": (
        "json",
        {"rubrics": [{"criterion_description": "A", "criterion_weight": "Major", "criterion_type": ["Style"]}]},
        [("1", "A", 3, "Style")],
    ),
    "DevAI": (
        "json",
        {
            "name": "t",
            "requirements": [{"requirement_id": 0, "criteria": "A", "prerequisites": []}],
            "preferences": [{"criteria": "P"}],
        },
        [("0", "A", 1, None)],
    ),
    "by category": ("yaml", "Facts:\n- A\nStyle:\n- B", [("1", "A", 1, "Facts"), ("2", "B", 1, "Style")]),
    "ids as typed": (
        "yaml",
        "- {id: 1.10, text: A}\n- {id: 1.1, text: B}",
        [("1.10", "A", 1, None), ("1.1", "B", 1, None)],
    ),
    "spreadsheet": (
        "csv",
        "My rubric;;\n\nID;Criterion;Points\nNA;Café, 5 €;2,5\n;;\nb;NULL;(1)\n;Total;1,5\n".encode("cp1252"),
        [("NA", "Café, 5 €", 2.5, None), ("b", "NULL", -1, None)],
    ),
    "title and description": ("tsv", "Criterion\tDescription\nTone\tIs polite", [("1", "Tone: Is polite", 1, None)]),
    "checklist": (
        "md",
        "# Title\nIntro.\n\n## Facts\n- [x] A\n  wrapped\n* [ ] B (3 points)\n\n"
        "## Form\n1. It has:\n   - C\n   - D\n\nThanks.",
        [
            ("1", "A wrapped", 1, "Facts"),
            ("2", "B", 3, "Facts"),
            ("3", "It has: C", 1, "Form"),
            ("4", "It has: D", 1, "Form"),
        ],
    ),
    "section rows, totals, and grades beside the weights": (
        "csv",
        "#,Evaluation criteria,Score,Points possible\nFacts,,,\n1.1,A,0,60\nForm,,,\n2.1,B,1,40\n,Total (max),1,100",
        [("1.1", "A", 60, "Facts"), ("2.1", "B", 40, "Form")],
    ),
    "categories written once": (
        "csv",
        "Category,Criterion,Key points\nFacts,A,what it should say\n,B,\nForm,C,",
        [("1", "A", 1, "Facts"), ("2", "B", 1, "Facts"), ("3", "C", 1, "Form")],
    ),
    "a category left out": (
        "csv",
        "Category,Criterion\nCafe\u0301,A\nCafé,B\n,C",
        [("1", "A", 1, "Café"), ("2", "B", 1, "Café"), ("3", "C", 1, None)],
    ),
    "a list under another name": ("json", {"description": "D", "checks": ["A"]}, [("1", "A", 1, None)]),
    "a checklist in a field": ("json", {"rubric": "- A\n- B"}, [("1", "A", 1, None), ("2", "B", 1, None)]),
    "weighted sections": (
        "yaml",
        "- {name: S, weight: 3, items: [A, B]}\n- {name: T, weight: -1, items: [C]}",
        [("1", "A", 1.5, "S"), ("2", "B", 1.5, "S"), ("3", "C", -1, "T")],
    ),
    "other markers": (
        "txt",
        "Facts\n---\n1.1 A of\n2.5 million\n-B\n3.It has:\na) C | item\n4. D",
        [
            ("1", "A of 2.5 million", 1, "Facts"),
            ("2", "B", 1, "Facts"),
            ("3", "It has: C | item", 1, "Facts"),
            ("4", "D", 1, "Facts"),
        ],
    ),
    "bare weights": ("md", "- A (60%)\n- B (40%)", [("1", "A", 60, None), ("2", "B", 40, None)]),
    "a figure that is no weight": ("md", "- A (60%)\n- B", [("1", "A (60%)", 1, None), ("2", "B", 1, None)]),
    "a table under each heading": (
        "md",
        "## S\n|Criterion|Points|\n|A|2|\n## T\n|Points|Criterion|\n|3|B|\n## Key\n|Mark|Meaning|\n|x|met|",
        [("1", "A", 2, "S"), ("2", "B", 3, "T")],
    ),
    "Markdown table": ("md", "| Criterion | Weight |\n|---|--:|\n| A \\| B | 10% |", [("1", "A | B", 10, None)]),
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_format(read, name):
    suffix, content, expected = FORMATS[name]
    rubric = read(suffix, content)
    assert listed(rubric) == expected
    assert rubric.clamped == name.startswith("autorubric")


@pytest.mark.parametrize(
    "item",
    ["A - 2 points", "A: 2 pts", "A — 2 marks", "2 points: A", "**(2 pts)** A", "A **(2 points)**", "A\n  - Weight: 2"],
)
def test_a_weight_as_people_type_it_in_a_list(read, item):
    assert listed(read("md", f"- {item}")) == [("1", "A", 2, None)]


def test_a_tree_has_only_leaves_weighted_against_their_siblings(read):
    def node(id, weight, *children):
        return {"id": id, "requirements": id.upper(), "weight": weight, "sub_tasks": list(children)}

    rubric = read("json", node("root", 1, node("a", 3, node("b", 1), node("c", 2)), node("d", 1)))
    assert listed(rubric) == [("b", "B", 0.25, None), ("c", "C", 0.5, None), ("d", "D", 0.25, None)]


def test_a_workbook_with_a_cover_sheet_a_title_and_a_total(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Items")
    for row in (
        ["Rubric"],
        [],
        [None, "ID", "Criterion", "Weight"],
        [None, 1, "NA", 0.075],
        [None, None, "Total", "=D4"],
    ):
        sheet.append(row)
    sheet["D4"].number_format = "0%"
    book.save(tmp_path / "rubric.xlsx")
    assert listed(read_rubric(tmp_path / "rubric.xlsx")) == [("1", "NA", 0.075, None)]


def test_a_list_in_word(tmp_path):
    document = docx.Document()
    document.add_heading("Facts")
    document.add_paragraph("A (2 points)", "List Number")
    document.add_paragraph("B", "List Bullet")
    document.save(tmp_path / "rubric.docx")
    assert listed(read_rubric(tmp_path / "rubric.docx")) == [("1", "A", 2, "Facts"), ("2", "B", 1, "Facts")]


ALIAS_BOMB = "a0: &a0 [x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("json", '[{"criterion": "A"},\n]', "line 1 is not valid JSON.*trailing comma"),
        ("json", [], "no items"),
        ("json", "7", "expected a list"),
        ("json", [{"id": "a", "wording": "A"}], "item a has no text under 'criterion'.*wording"),
        ("json", [{"id": 1, "text": "A"}, {"id": "1", "text": "B"}], "2 items have the id '1'"),
        ("json", '[{"text": "A", "weight": NaN}]', "not a number"),
        ("json", [{"text": "A", "weight": [2]}], "not a number"),
        ("json", [{"text": "A", "weight": 0}], "every weight is 0"),
        ("json", "[" * 100_000, "nested too deeply"),
        ("yaml", ALIAS_BOMB, "limit of 10,000 items"),
        ("yaml", ALIAS_BOMB + "items: [{criterion: A, guidance: *a30}]", "limit of 10,000 items"),
        ("md", "- A\n" * 100_001, "limit of 10,000 items"),
        ("yaml", "- a: [", "not valid YAML"),
        ("csv", 'criterion,weight\nA,"1,500"', "item 1.*1500 or 1.500"),
        ("csv", "criterion;weight\nA;2,5\nB;1.200", "'1.200' can be read in two ways"),
        ("yaml", " ", "it is empty"),
        ("csv", "id,criterion\na,A\nb,", "item b has no text"),
        ("csv", "criterion,weight\nA,high", "'high' is not a number"),
        ("csv", "criterion,weight\nFacts,\nA,2", "line 2 holds only 'Facts'"),
        ("csv", "criterion,weight\nA,50%\nB,0.5", "among percentages"),
        ("json", {"description": "D", "a": ["A"], "b": ["B"]}, "unclear which list"),
        ("jsonl", '{"text": "A"}\n{"text": "B",}', "line 2 is not valid JSON"),
        ("md", "- It has:\n- A", "leads in to nothing"),
        ("md", "Be good.", "Start each with"),
        ("xlsx", "not a workbook", "damaged"),
        ("pdf", "x", "ends in one of"),
    ],
    ids=range(26),
)
def test_a_bad_rubric_names_the_file_and_the_fault(read, suffix, content, message):
    with pytest.raises(InputError, match=f"rubric.{suffix}.*{message}"):
        read(suffix, content)


KEYS = st.sampled_from(
    "id criterion weight items sub_tasks tags requirements rubric_json x levels check needs score 1 2 Good Poor".split()  # noqa: SIM905
)
TYPED = st.lists(
    st.sampled_from([*'-*[]+20 a|#:\n",()', "\n- ", "Criteria", "Good", "Poor", " points", "Score", "\n|"])
)
JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(
    st.tuples(st.just("json"), JSON.map(json.dumps))
    | st.tuples(st.sampled_from(["md", "csv", "yaml"]), TYPED.map("".join))
)
def test_anything_is_a_rubric_or_an_input_error(read, file):
    try:
        rubric = read(*file)
    except InputError as error:
        assert "rubric." in str(error)
    else:
        assert all(item.criterion for item in rubric.items) and rubric.score({}).score_max <= 1


def test_points_that_could_not_be_judged_stay_in_the_denominator():
    score = weighted(45, 29).score({"0": "met", "1": "undecided"})
    assert (score.score, score.score_max, score.points_possible) == (45 / 74, 1, 74)


def test_a_penalty_does_not_lower_the_maximum():
    score = weighted(50, -35).score({"0": "met", "1": "met"})
    assert (score.points, score.points_possible, score.score) == (15, 50, 0.3)


def test_only_autorubric_stops_at_zero_and_penalties_alone_start_from_one():
    verdicts = {"0": "unmet", "1": "met"}
    assert weighted(1, -2).score(verdicts).score == -2
    assert weighted(1, -2, clamped=True).score(verdicts).score == 0
    assert weighted(-3, -1).score(verdicts).score == 0.75


@given(st.lists(st.tuples(st.integers(-9, 9), st.sampled_from(["met", "unmet"]), st.booleans()), min_size=1))
def test_the_bounds_hold_however_undecided_items_turn_out(items):
    rubric = weighted(*(weight for weight, _, _ in items))
    known = rubric.score({str(n): verdict for n, (_, verdict, _) in enumerate(items)})
    partly = rubric.score(
        {str(n): verdict if decided else "undecided" for n, (_, verdict, decided) in enumerate(items)}
    )
    if any(weight for weight, _, _ in items):
        assert partly.score <= known.score == known.score_max <= partly.score_max <= 1
    else:
        assert known.score is None
