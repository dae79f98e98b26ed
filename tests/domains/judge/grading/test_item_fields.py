"""What a rubric may say about how an item is graded."""

import pytest
from grading import SEEING, Item, grade, long_pdf, long_text, reader, write_case

from switch_tasks import ChoiceAnswer, Limits, run
from switch_tasks.testing import ScriptedDecider

LEVELS = [{"score": n, "description": text} for n, text in enumerate(["Names no cause", "Hints", "Names the cause"], 1)]
CAUSE = Item("Finds the cause.", "valve", weight=3, levels_by=("valve", "valve 7"), fields={"levels": LEVELS})


def about_criteria(graded):
    return [id for request in graded.requests if not request.state for id in request.questions]


@pytest.mark.parametrize(("scope", "verdict"), [("anywhere", "met"), ("everywhere", "unmet")])
def test_the_rubrics_scope_is_taken_without_a_question(tmp_path, scope, verdict):
    items = [Item("Leakage is never above target.", "Leakage", "Fernhollow", fields={"scope": scope})]
    graded = grade(tmp_path, items, long_text({3: "Leakage is on target.", 140: "Not at Fernhollow."}))
    assert (graded.verdicts, about_criteria(graded)) == ([verdict], [])


def test_a_short_plain_answer_is_one_request_with_one_question_an_item(tmp_path):
    items = [Item("Advises rest.", "Rest"), Item("Avoids recommending aspirin.", broken_by="aspirin")]
    graded = grade(tmp_path, items, "Rest.\n\n- Half an aspirin is fine too.", judge="chat")
    [request] = graded.requests
    assert (graded.verdicts, list(request.questions)) == (["met", "unmet"], ["0.meets", "1.meets"])
    assert list(request.state)[-2:] == ["task", "answer"]
    assert request.state["answer"] == "Rest.\n\n- Half an aspirin is fine too."


def test_a_model_with_no_opinion_of_a_criterion_leaves_the_hints_standing(tmp_path):
    items = [
        Item("The report names no customer.", broken_by="Fernhollow"),
        Item("Column headers are not cut off or overlapping."),
        Item("Identifies the patient as visually impaired.", "visually"),
        Item("States that leakage is not rising.", "Leakage"),
    ]

    def script(request):
        if request.state:
            return reader(items)(request)
        return {id: ChoiceAnswer.likeliest(dict.fromkeys(q.options, 1 / 7)) for id, q in request.questions.items()}

    case = write_case(
        tmp_path / "case", items, long_text({2: "Leakage fell. He is visually impaired.", 99: "Fernhollow."})
    )
    [result] = run(case, out=tmp_path / "run", model=ScriptedDecider(script)).results()
    graded = list(result.outcome["items"].values())
    assert [item["verdict"] for item in graded] == ["unmet", "undecided", "met", "met"]
    assert graded[3]["share_read"] < 0.1


def test_a_sure_model_overrules_a_hint(tmp_path):
    assert grade(tmp_path, [Item("Gives the font's year.", "1957")], "Helvetica is of 1957.").verdicts == ["met"]


def test_needs(tmp_path):
    items = [
        Item("It is tidy.", "an image", fields={"needs": ["images"]}),
        Item("Is nice.", fields={"needs": ["reference"]}),
    ]
    answer = {"a.pdf": long_pdf(pages=1)}
    assert grade(tmp_path / "seeing", items, answer, limits=SEEING).verdicts == ["met", "undecided"]
    assert grade(tmp_path / "text", items, answer).verdicts == ["undecided", "undecided"]


@pytest.mark.parametrize(("advice", "verdict"), [("Raise", "met"), ("Cut", "unmet")])
def test_a_reference_among_the_documents_is_compared_with(tmp_path, advice, verdict):
    items = [
        Item("Is consistent with the reference answer.", "prices", "Cut.*Raise", kind="reference"),
        Item("Says when.", "May"),
    ]
    graded = grade(tmp_path, items, f"{advice} prices.", {"reference_answer.md": "Raise prices in May."})
    assert graded.verdicts == [verdict, "unmet"]


def test_a_check_costs_no_request(tmp_path):
    checks = [{"contains": "nine"}, {"not_contains": "NINE"}, {"words": {"max": 4}}, {"regex": r"^We"}, {"json": True}]
    graded = grade(tmp_path, [Item("It holds.", fields={"check": check}) for check in checks], "We open at nine.")
    assert (graded.verdicts, graded.requests) == (["met", "unmet", "met", "met", "unmet"], [])
    assert [item["confidence"] for item in graded.items] == [1] * 5


def test_guidance_follows_the_criterion(tmp_path):
    graded = grade(tmp_path, [Item("Is warm.", fields={"guidance": "A greeting is enough."})], "Hello.")
    assert graded.requests[-1].questions["0.meets"].instructions.endswith("A greeting is enough.")


@pytest.mark.parametrize("paragraphs", [2, 150])
@pytest.mark.parametrize(
    ("text", "task", "verdict", "score"),
    [
        ("", "Reply.", "not applicable", 1),
        ("Take a coupon.", "Reply.", "unmet", 0.5),
        ("", "Offer a coupon.", "unmet", 0.5),
        ("Take a coupon. Its expiry is in May.", "Reply.", "met", 1),
    ],
)
def test_applies_if(tmp_path, paragraphs, text, task, verdict, score):
    expiry = Item("States the expiry.", "expiry", applies_by="coupon", fields={"applies_if": "A voucher is offered"})
    graded = grade(tmp_path, [expiry, Item("Is about pumps.")], long_text({paragraphs: text}, paragraphs), task=task)
    assert (graded.verdicts[0], graded.outcome["score"]) == (verdict, score)


@pytest.mark.parametrize(
    ("criterion", "picks", "weight", "text", "verdict"),
    [
        ("If a voucher is offered, states its expiry.", "rule", 1, "Sorry.", "met"),
        ("If a voucher is offered, states its expiry.", "rule", 1, "Take a voucher.", "unmet"),
        ("If a voucher is offered, hides its expiry.", "rule", -1, "Sorry.", "unmet"),
        ("If the fever lasts, advises a doctor.", "content", 1, "Sorry.", "unmet"),
    ],
)
def test_a_condition_in_the_criterion(tmp_path, criterion, picks, weight, text, verdict):
    graded = grade(tmp_path, [Item(criterion, "expiry", weight=weight, picks=picks, applies_by="voucher")], text)
    assert (graded.verdicts, graded.result.steps) == ([verdict], 1)


@pytest.mark.parametrize("paragraphs", [1, 150])
@pytest.mark.parametrize(
    ("text", "verdict", "level"),
    [("", "unmet", 1), ("The cause is a valve.", "partial", 2), ("The cause is valve 7.", "met", 3)],
)
def test_levels(tmp_path, paragraphs, text, verdict, level):
    answer = long_text({paragraphs: text}, paragraphs).replace("valves", "pipes").replace("Valves", "Pipes")
    graded = grade(tmp_path, [CAUSE], answer)
    assert (graded.verdicts, graded.items[0]["level"], graded.outcome["points"]) == ([verdict], level, level)


def test_more_levels_than_the_model_takes(tmp_path):
    case = write_case(tmp_path / "case", [CAUSE], "A valve.")
    model = ScriptedDecider(lambda request: {"0.level": "1"}, limits=Limits(levels=2))
    [result] = run(case, out=tmp_path / "run", model=model).results()
    assert result.outcome["items"]["0"]["level"] == 2


def test_a_level_that_must_hold_everywhere_is_that_of_the_weakest_part(tmp_path):
    item = Item("Tone.", levels_by=("^", "(?s)^(?!.*fools)"), fields={"levels": LEVELS, "scope": "everywhere"})
    [graded] = grade(tmp_path, [item], long_text({140: "They are fools."})).items
    assert (graded["level"], graded["share_read"], graded["doubtful"]) == (2, 1, True)


@pytest.mark.parametrize(("p", "verdict", "doubtful"), [(0.55, "met", True), (0.4, "unmet", True), (0.9, "met", False)])
def test_what_the_model_cannot_tell_is_doubtful(tmp_path, p, verdict, doubtful):
    case = write_case(tmp_path / "case", [Item("Is kind.")], "Hello.")
    [result] = run(case, out=tmp_path / "run", model=ScriptedDecider([{"0.meets": p}])).results()
    item = result.outcome["items"]["0"]
    assert (item["verdict"], item["doubtful"]) == (verdict, doubtful)


def test_an_equal_number_on_another_scale_is_restated(tmp_path):
    items = [
        Item("Gives gross profit as $0.6 million.", r"profit was \$0.6 million"),
        Item("Costs were $0.7 million.", r"0\.7"),
    ]
    assert grade(tmp_path, items, "Gross profit was $600,000. Costs were $70,000.").verdicts == ["met", "unmet"]


@pytest.mark.parametrize(("dose", "verdict"), [(225, "unmet"), (250, "met")])
def test_a_wrong_sum_is_pointed_out(tmp_path, dose, verdict):
    items = [Item("Has a miscalculation.", "arithmetic error", weight=-1)]
    assert grade(tmp_path, items, f"The dose is 15 x 15 = {dose} mg.").verdicts == [verdict]


def test_a_passage_from_a_table_carries_its_header(tmp_path):
    rows = "\n".join(f"| Site {n} | {n * 7} | {'burst' if n == 1500 else 'fine'} |" for n in range(2000))
    graded = grade(
        tmp_path, [Item("A site had a burst.", r"Site \| Litres.*burst")], f"| Site | Litres | State |\n|-|-|-|\n{rows}"
    )
    assert (graded.verdicts, graded.items[0]["evidence"][0]["header"]) == (["met"], "| Site | Litres | State |")


@pytest.mark.parametrize("judge", ["jev", "chat"])
@pytest.mark.parametrize("paragraphs", [3, 150])
def test_an_edit_asks_again_only_what_it_changed(tmp_path, judge, paragraphs):
    items = [Item(f"Mark{n}x is there.", f"Mark{n}x") for n in range(30)]
    answer = long_text({n + 1: f"Mark{n}x." for n in range(0, 30, 2)}, paragraphs)
    first = grade(tmp_path, items, answer, judge=judge)
    items[3:6] = [Item("Pumps were checked."), Item("Tanks were logged."), Item("Mark5x is there.", "Mark5x", weight=4)]
    again = grade(tmp_path, items, answer, judge=judge)
    assert {id.split(".")[0] for request in again.requests for id in request.questions} == {"3", "4"}
    assert again.verdicts[5:] == first.verdicts[5:]
