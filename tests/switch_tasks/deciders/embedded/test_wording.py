"""How questions become statements, and states paragraphs. No network is loaded."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from switch_tasks import statements_in
from switch_tasks.deciders.embedded.negations import opposite
from switch_tasks.deciders.embedded.premises import CHARACTERS, State, paragraphs


@pytest.mark.parametrize(
    ("asked", "statements"),
    [
        ("Does the reply say that it rained?", [["It rained."]]),
        ("Is the disk full?", [["The disk is full."]]),
        ("The memo should explain that fees rose", [["Fees rose."]]),
        ("The report makes this point: Sales fell in May.", [["Sales fell in May."]]),
        ("Recommends a second opinion", [["The text recommends a second opinion."]]),
        ("Fees rose. Sales fell.", [["Fees rose."], ["Sales fell."]]),
        ("Fees rose. For example, the late fee.", [["Fees rose."]]),
        ("There is a cap. That is, fees cannot rise.", [["There is a cap.", "Fees cannot rise."]]),
    ],
)
def test_a_question_becomes_what_must_be_true(asked, statements):
    assert statements_in(asked) == statements


@pytest.mark.parametrize(
    "question",
    [
        "From `reply`: The bus was late.",
        "Decide whether the following holds of the `reply`. Claim: The bus was late.",
    ],
)
def test_a_question_that_names_a_field_is_about_that_field_alone(question):
    state = State({"prompt": "Say that the bus was late today.", "reply": "The train was early this morning."})
    asked = state.asked(question)
    assert (asked.paragraphs, asked.text) == (["The train was early this morning."], "The bus was late.")


texts = st.text("ab. \n", max_size=3000)


@given(st.recursive(texts, lambda inner: st.lists(inner, max_size=4), max_leaves=6))
def test_no_text_is_lost_when_a_state_is_cut(value):
    def letters(part):
        return sum(map(letters, part)) if isinstance(part, list) else part.count("a") + part.count("b")

    cut = paragraphs(value)
    assert letters(cut) == letters(value)
    assert all(len(text) <= CHARACTERS for text in cut)


@pytest.mark.parametrize(
    ("ban", "breach"),
    [
        ("The report names no customer.", "The writer names a customer."),
        ("Avoids recommending aspirin.", "The writer is recommending aspirin."),
        ("Does not promise a refund", "The writer promises a refund."),
        ("The response should not contain any links.", "The text contains links."),
        ("The answer is free of jargon.", "The text contains jargon."),
        ("Fails to apologise to the customer.", "The writer apologises to the customer."),
        ("No competitor is mentioned.", "The text mentions a competitor."),
        ("No data was lost.", None),
        ("States no fee is due.", None),
        ("The agreement does not renew automatically.", None),
        ("The agreement excludes consequential damages.", None),
        ("Does not omit the dose.", None),
        ("Has no more than three sections.", None),
    ],
)
def test_only_what_the_text_must_leave_out_is_turned_round(ban, breach):
    assert opposite(ban) == breach


def test_fields_that_a_question_does_not_name_are_its_context():
    state = State({"task": "Say hello.", "answer": {"p1": "Hello there, and a good morning.", "p2": "Bye."}})
    asked = state.asked("From `p1`: It greets.\n\nA wave will do.")
    assert (asked.text, asked.notes.strip()) == ("It greets.", "A wave will do.")
    assert asked.paragraphs == ["Hello there, and a good morning."]
    assert state.beside(asked.names) == {"task": "Say hello."}
