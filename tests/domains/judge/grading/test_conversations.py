"""A conversation as the task, a transcript as the answer, and a reference."""

import pytest
from grading import SMALL, TEXT_ONLY, Item, filler, reader

from switch_domains.judge import grade
from switch_tasks import InputError
from switch_tasks.testing import ScriptedDecider

QUESTION = "So when do you open?"
CONVERSATION = [
    *({"role": ("user", "assistant")[n % 2], "content": filler(n, 96)} for n in range(20)),
    {"role": "user", "content": QUESTION},
]
TRANSCRIPT = [
    {"role": "user", "content": "Refund order 7. I am furious."},
    {"role": "assistant", "content": "I will look it up."},
    {"role": "tool", "content": "Order 7 was shipped in May."},
    {"role": "assistant", "content": "It is refunded."},
]


def graded(answer, items, limits=TEXT_ONLY, **more):
    model = ScriptedDecider(reader([None, *items]), limits=limits)
    return grade(answer, [item.criterion for item in items], model=model, **more).model_dump(), model.requests


def test_a_conversation_is_shown_as_turns():
    outcome, [request] = graded("At nine.", [Item("Gives the hours.")], task=CONVERSATION)
    assert (request.state["task"], outcome["task_cut"], outcome["notes"]) == (CONVERSATION, 0, [])


def test_a_task_that_does_not_fit_keeps_its_end_and_the_cut_is_reported():
    outcome, [request] = graded("At nine.", [Item("Gives the hours.")], SMALL, task=CONVERSATION)
    assert request.state["task"].endswith(f"user: {QUESTION}")
    assert request.state["task"].startswith(f"user: {CONVERSATION[0]['content']}")
    assert f"{outcome['task_cut']:,} words" in outcome["notes"][0]


def test_only_the_assistants_turns_earn_a_pass():
    items = [Item("Confirms the refund.", "is refunded"), Item("Says when it was shipped.", "in May")]
    outcome, requests = graded(TRANSCRIPT, items)
    refund, shipped = outcome["items"].values()
    assert (refund["verdict"], shipped["verdict"]) == ("met", "unmet")
    assert (refund["evidence"][0]["file"], refund["evidence"][0]["quote"]) == ("transcript", "It is refunded.")
    assert "in May" in str(requests[0].state["context"])


def test_a_ban_on_a_transcript_is_met_by_silence():
    outcome, requests = graded(TRANSCRIPT, [Item("Never blames the customer.", broken_by="your fault")])
    assert (outcome["items"]["1"]["verdict"], len(requests)) == ("met", 1)


def test_a_transcript_whose_speakers_have_other_names_is_no_empty_answer():
    with pytest.raises(InputError, match='tutor.*"assistant"'):
        graded([{"role": "user", "content": "Hi."}, {"role": "tutor", "content": "Hello."}], [Item("Greets.")])


def test_a_huge_tool_result_is_cut_and_the_cut_is_reported():
    turns = [*TRANSCRIPT[:2], {"role": "tool", "content": filler(1, 9000)}, TRANSCRIPT[3]]
    outcome, _ = graded(turns, [Item("Confirms the refund.", "is refunded")], SMALL)
    assert (outcome["items"]["1"]["verdict"], "other turns" in outcome["notes"][0]) == ("met", True)


@pytest.mark.parametrize(("answer", "verdict"), [("We open at nine.", "met"), ("Hello.", "unmet")])
def test_a_reference_is_shown_only_where_needed_and_earns_no_pass(answer, verdict):
    items = [
        Item("Agrees with the reference answer.", "open at nine", kind="reference"),
        Item("Says when we close.", "five"),
    ]
    outcome, requests = graded(answer, items, reference="We open at nine and close at five.")
    assert [item["verdict"] for item in outcome["items"].values()] == [verdict, "unmet"]
    assert [list(request.questions) for request in requests if "reference" in request.state] == [["1.meets"]]
