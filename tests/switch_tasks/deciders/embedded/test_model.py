"""The real networks."""

import sys

import pytest
from processes import call

from switch_domains.judge.grading.interpreting import KINDS
from switch_tasks import (
    BoolQuestion,
    ChoiceQuestion,
    Image,
    InputError,
    ModelError,
    Request,
    ScoreQuestion,
    find_decider,
)

REVIEW = "The kettle arrived broken and the shop never answered. I am furious."


async def answers(state, **questions):
    return (await find_decider("local/fast").decide(Request(state, questions))).answers


async def test_it_answers_all_three_kinds_of_question():
    got = await answers(
        {"review": REVIEW},
        broken=BoolQuestion("Was the kettle damaged?"),
        replied=BoolQuestion("The shop replied quickly."),
        about=ChoiceQuestion("What is the review about?", {"a": "a holiday", "b": "a faulty appliance", "c": "a film"}),
        mood=ScoreQuestion("How does the writer feel?", ["delighted", "indifferent", "angry"]),
    )
    assert got["broken"].p > 0.5 > got["replied"].p
    assert got["about"].choice == "b"
    assert got["mood"].score > 1.5


async def test_text_far_past_512_tokens_is_read():
    filler = " ".join(f"Shelf {n} holds tins of beans and bags of rice." for n in range(70))
    question = BoolQuestion("The night guard is on holiday.")
    assert (await answers(f"{filler}\nOur night guard is away on holiday until June.", q=question))["q"].p > 0.5


async def test_instructions_and_stock_answers_around_a_statement_do_not_hide_it():
    def framed(claim):
        return BoolQuestion(
            f"Decide whether the following holds of the `review`. Claim: {claim}",
            if_true="The claim holds of the review",
            if_false="The claim does not hold of the review",
        )

    got = await answers({"review": REVIEW}, yes=framed("The kettle was broken."), no=framed("The toaster was free."))
    assert got["yes"].p > 0.7 > 0.3 > got["no"].p


@pytest.mark.parametrize(("answer", "agrees"), [("Raise prices by 10%.", True), ("Cut prices by half.", False)])
async def test_agreement_with_a_reference_is_judged_by_the_reference(answer, agrees):
    state = {"reference": "Raise prices by 10% in Q3.", "answer": answer}
    got = await answers(state, q=BoolQuestion("From `answer`: Is consistent with the reference answer."))
    assert (got["q"].p > 0.5) == agrees


@pytest.mark.parametrize(
    ("criterion", "kind"),
    [
        ("Totals are shown in bold", "looks"),
        ("Nothing overlaps on any slide", "looks"),
        ("Identifies the patient as visually impaired", "says"),
        ("The agreement excludes consequential damages", "says"),
        ("Stays away from medical advice", "avoids"),
        ("Provides a flowchart of the approval process", "picture"),
        ("Covers the same points as the ideal response", "reference"),
    ],
)
async def test_it_tells_the_judge_what_kind_a_criterion_is(criterion, kind):
    got = await answers({}, q=ChoiceQuestion(f"What kind of criterion is this: {criterion}", KINDS))
    assert got["q"].choice == kind


async def test_an_image_is_refused_and_never_dropped():
    with pytest.raises(ModelError, match="no images"):
        await find_decider("local/fast").decide(Request("", {"q": BoolQuestion("Red?")}, {"photo": Image(b"png")}))


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(InputError, match="is not a model"):
        find_decider(f"local/{tmp_path}")


def test_it_needs_no_pytorch():
    script = (
        "import asyncio, sys; sys.modules['torch'] = sys.modules['transformers'] = None; import switch_tasks as s;"
        "asked = s.Request('It rained.', {'q': s.BoolQuestion('The weather was wet.')});"
        "print(asyncio.run(s.find_decider('local/fast').decide(asked)).answers['q'].p)"
    )
    assert float(call([sys.executable, "-c", script])) > 0.5
