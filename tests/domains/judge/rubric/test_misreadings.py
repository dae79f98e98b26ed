"""What was typed is read as it was meant, or the user is told."""

import json

import pytest
from click.testing import CliRunner

from switch_domains.judge.commands import read as read_command
from switch_domains.judge.rubric import Rubric, rubric_from
from switch_tasks import InputError


def weighted(rubric):
    return [(item.criterion, item.weight) for item in rubric.items]


@pytest.mark.parametrize(
    ("line", "criterion", "weight"),
    [
        ("- **Rudeness (-2 points):** insults the customer", "Rudeness: insults the customer", -2),
        ("Accuracy (5 points): gives the date", "Accuracy: gives the date", 5),
        ("1. **Accuracy** [5 pts] - gives the date", "Accuracy: gives the date", 5),
        ("- Accuracy - 5 marks: gives the date", "Accuracy: gives the date", 5),
        ("- Accuracy: (up to 5 points) Gives the date", "Accuracy: Gives the date", 5),
        ("- Accuracy (0-5 points): gives the date", "Accuracy: gives the date", 5),
        ("- Rudeness (−2): insults", "Rudeness: insults", -2),
        ("- Insults the customer (deduct 2 points)", "Insults the customer", -2),
        ("- Insults the customer (2 point penalty)", "Insults the customer", -2),
        ("- Insults the customer – -2 points", "Insults the customer", -2),
        ("- Gives the date – 2 points", "Gives the date", 2),
        ("- -2 points: Insults the customer", "Insults the customer", -2),
        ("- Gives the date (weight: 0.5)", "Gives the date", 0.5),
        ("[+2] Gives the\nfinal score", "Gives the final score", 2),
        ("[+2] The deck has:\n- a title\n- a chart", "The deck has: a title; a chart", 2),
        ("[+2] The deck is complete.\n  - a title\n  - a chart", "The deck is complete. a title; a chart", 2),
        ("- Says that it opened in\n  1998. It closed later.", "Says that it opened in 1998. It closed later.", 1),
        ("1. Says that it opened in\n1998.", "Says that it opened in 1998.", 1),
        ("- Names the author as\nJ. Smith", "Names the author as J. Smith", 1),
        ("The reply must not:\n- Insult anyone", "The reply must not: Insult anyone", 1),
    ],
)
def test_one_item_of_a_checklist(read, line, criterion, weight):
    rubric = read("md", line)
    assert (weighted(rubric), rubric.notes) == ([(criterion, weight)], ())


@pytest.mark.parametrize(
    ("suffix", "content", "expected"),
    [
        (
            "md",
            "## Facts (6 points)\n- A\n- B\n## Tone (1 point)\nIs polite.",
            [("A", 3), ("B", 3), ("Tone: Is polite.", 1)],
        ),
        ("md", "## Facts (80%)\n- [+3] A\n- [+1] B\n## Tone (20%)\n- C", [("A", 60), ("B", 20), ("C", 20)]),
        ("txt", "[2] It has:\n1. A\n2. B\n\n[-5] C", [("It has: A; B", 2), ("C", -5)]),
        ("md", "- +2 Apologises\n- Is late. -3 points", [("Apologises", 2), ("Is late.", -3)]),
        ("md", "Criteria:\n- 2023: rose\n- 2024: fell", [("2023: rose", 1), ("2024: fell", 1)]),
        ("md", "- High: 9\n- Low: 2\n- Average: 5", [("High: 9", 1), ("Low: 2", 1), ("Average: 5", 1)]),
        ("md", "- Correct (3 points): is\n- Complete (1 point): is", [("Correct: is", 3), ("Complete: is", 1)]),
        ("csv", "Criterion,Details,Points\nA,x,2\nA,y,1\nB,z,1", [("A: x", 2), ("A: y", 1), ("B: z", 1)]),
        ("yaml", "- Tone: is polite", [("Tone: is polite", 1)]),
        ("md", "## Faults (-2 points each)\n- A\n- B", [("A", -2), ("B", -2)]),
        (
            "md",
            "- Facts (4 points)\n  - A\n  - B\n- C\n\nTotal: 5 points",
            [("Facts: A", 2), ("Facts: B", 2), ("C", 1)],
        ),
        ("md", "- Facts (4 points)\n  - A (3 points)\n  - B (1 point)", [("Facts: A", 3), ("Facts: B", 1)]),
        (
            "txt",
            "Facts (60 pts): are right\nTone (40 pts): is polite",
            [("Facts: are right", 60), ("Tone: is polite", 40)],
        ),
        (
            "md",
            "- Facts (60%): are right\n- Tone (40%): is polite",
            [("Facts: are right", 60), ("Tone: is polite", 40)],
        ),
        ("md", "|Criterion|Points|\n|-|-|\n|A|2|\n\n- B (-1 point)", [("A", 2), ("B", -1)]),
        ("yaml", "Facts:\n- A\nTone:\n- B\nFacts:\n- C", [("A", 1), ("C", 1), ("B", 1)]),
        ("yaml", "- &a {criterion: A, weight: 3}\n- {<<: *a, criterion: B}", [("A", 3), ("B", 3)]),
        ("yaml", "- A  # to do\n- criterion: B\n  weight: 2 #high", [("A", 1), ("B", 2)]),
        ("yaml", "Gives the date: 2\nIs rude: -1", [("Gives the date", 2), ("Is rude", -1)]),
        ("json", '{"items": ["A"], "items": ["B"]}', [("A", 1), ("B", 1)]),
        (
            "json",
            ["[+2] A", "B (-3 points)", "Gives the score: 21 points"],
            [("A", 2), ("B", -3), ("Gives the score: 21 points", 1)],
        ),
        (
            "json",
            {"rubric": [{"requirement": "A"}], "items": [{"submission": "S", "description": "Fine"}]},
            [("A", 10)],
        ),
    ],
)
def test_read_as_meant(read, suffix, content, expected):
    rubric = read(suffix, content)
    assert (weighted(rubric), rubric.notes) == (expected, ())


@pytest.mark.parametrize(
    ("suffix", "content", "expected", "note"),
    [
        ("yaml", "- Cites invoice #4471", [("Cites invoice #4471", 1)], "'#4471' was kept"),
        ("yaml", "- Cites invoice # 4471", [("Cites invoice", 1)], "is a comment"),
        ("md", "- Puts Leeds (3 points) last", [("Puts Leeds (3 points) last", 1)], "'3 points' in"),
        ("md", "- A (60%)\n- B", [("A (60%)", 1), ("B", 1)], "'(60%)' in"),
        ("md", "- A\n\nGives the date.\n\n- B", [("A", 1), ("B", 1)], "'Gives the date.' was not read"),
        ("md", "## Facts\n- A\n## Tone\nIs polite.", [("A", 1)], "'Is polite.' was not read"),
        ("md", "## Facts (9 points)\n- [+2] A", [("A", 2)], "is worth 9"),
        ("md", "## Deductions\n- Is late (2 points)", [("Is late", 2)], "earn points when met"),
        ("md", "|Criterion|\n|-|\n|A|\n\n- B", [("A", 1)], "'B', beside a table"),
        ("md", "- A\n\n|What|Worth|\n|-|-|\n|B|2|", [("A", 1)], "The table 'What | Worth'"),
        ("md", "- A\n- ~~B (2 points)~~", [("A", 1)], "struck out"),
        ("md", "|Criterion|Points|\n|-|-|\n|A|~~1~~ 2|\n|~~Is polite~~|3|", [("A", 2)], "struck out"),
        ("csv", "criterion,importance\nA,3", [("A", 1)], "'importance' was not read"),
        ("csv", "criterion,weight,type\nA,3,Penalty", [("A", 3)], "does not make an item a penalty"),
        ("csv", "criterion,weight\nA,50%\nB,", [("A", 50), ("B", 1)], "Item 2 has no weight"),
        ("csv", "Criteria,Wow,Hmm\nA,all is there,some is there", [("A", 1)], "If they are levels"),
        ("json", [{"criterion": "A", "weigth": 3}], [("A", 1)], "meant to be 'weight'"),
        ("json", {"criteria": ["A"], "penalties": ["Is rude"]}, [("A", 1)], "'penalties' was not read"),
    ],
)
def test_what_is_not_taken_is_named(read, suffix, content, expected, note):
    rubric = read(suffix, content)
    assert weighted(rubric) == expected and note in rubric.notes[0]


def test_a_tree_may_repeat_a_leaf(read):
    branch = {"id": "branch", "requirements": "B", "sub_tasks": [{"id": "a", "requirements": "A", "sub_tasks": []}]}
    rubric = read("json", {"id": "root", "requirements": "R", "sub_tasks": [branch, branch]})
    assert [(item.id, item.weight) for item in rubric.items] == [("a", 0.5), ("a~2", 0.5)]


def test_tags_are_not_categories(read):
    items = read(
        "json", [{"criterion": "A", "tags": ["true"]}, {"criterion": "B", "tags": ["tool", "axis:tone"]}]
    ).items
    assert [(item.category, item.tags) for item in items] == [(None, ()), ("tone", ("tool", "axis:tone"))]


def test_a_row_brings_its_task(read):
    turns = [{"role": "user", "content": "Help?"}]
    assert read("json", {"prompt": turns, "rubrics": [{"criterion": "A", "points": 1}]}).task == turns
    assert read("jsonl", {"prompt": "Write.", "rubric_json": '[{"criterion": "A"}]'}).task == "Write."


@pytest.mark.parametrize(
    ("suffix", "content", "message"),
    [
        ("jsonl", "\n".join(json.dumps({"task_id": n, "rubric_json": '["A"]'}) for n in "ab"), "several tasks"),
        ("json", [{"prompt": n, "rubric": ["A"]} for n in "ab"], "several tasks"),
        (
            "json",
            {"rubric": None, "items": [{"submission": "S", "description": "D", "rubric": ["A"]}]},
            "several tasks",
        ),
        ("yaml", "- criterion: A\n  weight: 1\n  criterion: B", "'criterion' stands twice"),
        ("json", [{"criterion": "A", "scope": "all"}], "item 1: scope: .*'everywhere'"),
        ("json", [{"criterion": "A", "needs": ["eyes"]}], "item 1: needs.*'images'"),
        ("json", [{"criterion": "A", "check": {"contain": "x"}}], "item 1: check.contain"),
        ("json", [{"criterion": "A", "check": {"regex": "("}}], "not a regular expression"),
        ("json", [{"criterion": "A", "check": {"words": {"min": 5, "max": 2}}}], "check.words: .*min is more"),
    ],
)
def test_what_is_refused(read, suffix, content, message):
    with pytest.raises(InputError, match=message):
        read(suffix, content)


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (
            "yaml",
            "- {criterion: A, scope: everywhere, needs: [images, sources], applies_if: B, guidance: C}\n"
            "- {criterion: D, check: {words: {max: 9}}}",
        ),
        (
            "csv",
            'Criterion,Scope,Needs,Applies if,Guidance,Check\nA,Everywhere,"images, sources",B,C,\n'
            'D,,,,,"{""words"": {""max"": 9}}"',
        ),
        (
            "md",
            "- A\n  - Scope: everywhere\n  - Needs: images, sources\n  - Applies if: B\n  - Guidance: C\n"
            "- D\n  check: {words: {max: 9}}",
        ),
    ],
)
def test_an_items_settings(read, suffix, content):
    rubric = read(suffix, content)
    first, second = rubric.items
    assert (first.scope, first.needs, first.applies_if, first.guidance) == (
        "everywhere",
        ("images", "sources"),
        "B",
        "C",
    )
    assert (second.check.counts["words"].max, second.needs, rubric.notes) == (9, None, ())
    assert Rubric.model_validate_json(rubric.model_dump_json(exclude_defaults=True)) == rubric
    assert rubric_from(rubric.model_dump(mode="json"), "here") == rubric


@pytest.mark.parametrize(
    "value",
    [
        ["A", "B"],
        ("A", {"criterion": "B"}),
        {"items": ["A", "B"]},
        '["A", "B"]',
        "['A', {'criterion': 'B', 'points': None}]",
        "- A\n- B",
        "[+1] A\n\n[+1] B",
        "A\nB",
        "- criterion: A\n- criterion: B",
    ],
)
def test_a_rubric_in_memory(value):
    assert weighted(rubric_from(value, "here")) == [("A", 1), ("B", 1)]


@pytest.mark.parametrize("value", [None, [], "", "[]", 7, '[{"criterion": }]', [{"weight": 2}]])
def test_a_bad_rubric_in_memory_is_placed(value):
    with pytest.raises(InputError, match=r"^line 3: "):
        rubric_from(value, "line 3")


def test_read_prints_the_items_as_understood(tmp_path):
    text = "## Form\n- Thesis (x2)\n  - Good (2): Clear\n  - Poor (0): Missing\n- Is rude (-1)\n\nThanks."
    for name in ("rubric.md", "notes.md"):
        (tmp_path / name).write_text(text)
    called = CliRunner().invoke(read_command, [str(tmp_path / "rubric.md")])
    assert called.stdout.splitlines() == [
        "Form",
        "1. [+4] Thesis",
        "    level 2: Good: Clear",
        "    level 0: Poor: Missing",
        "2. [-1] Is rude",
        "",
        "Items: 2. Points possible: 4.",
    ]
    assert "'Thanks.' was not read" in called.stderr
    assert CliRunner().invoke(read_command, [str(tmp_path / "notes.md"), "--rubric"]).stdout == called.stdout
    assert "Thanks." in CliRunner().invoke(read_command, [str(tmp_path / "rubric.md"), "--text"]).stdout
