import pytest

from switch_tasks import BoolQuestion, ChoiceQuestion
from switch_tasks.deciders.embedded.premises import State
from switch_tasks.deciders.trained.reading import Reading, first_odds, fitted_trust, reading

pytest.importorskip("torch")
VIEW = {"answer": {"p1": "The invoice was paid in full on Monday.", "p2": "Our office has moved to the harbour."}}


async def test_an_untrained_student_takes_the_readers_word_on_the_parts_that_are_named():
    asked = [BoolQuestion(f"From {names}: The invoice was paid.") for names in ("`p2` `p1`", "`p2`")]
    found, missed = [await reading(State(VIEW), question, reads=1) for question in asked]
    assert first_odds(found, {}) > 0 > first_odds(missed, {})
    assert found[:2] == missed[:2]
    opposite = await reading(State(VIEW), BoolQuestion("Does `p1` miss this: The invoice was paid."), reads=1)
    assert opposite.lead_in != found.lead_in
    assert await reading(State(VIEW), asked[0], reads=0) is None
    assert await reading(State(VIEW), ChoiceQuestion("Which?", {"p1": None, "p2": None}), reads=1) is None


def test_trust_is_learned_for_each_lead_in_and_a_statement_keeps_its_usual_answer():
    taught = [
        (Reading(lead_in, f"statement {n}", entailed, 0), float((entailed > 0) == (lead_in == "meets")))
        for lead_in in ("meets", "misses")
        for n, entailed in enumerate([-1.0, 1.0] * 10)
    ]
    trust = fitted_trust([*taught, *[(Reading("meets", "usual", -0.5, 0), 1.0)] * 10])
    odds = {lead_in: first_odds(Reading(lead_in, "new", 1, 0), trust) for lead_in in trust}
    assert odds["meets"] > 0 > odds["misses"]
    assert first_odds(Reading("meets", "usual", -0.5, 0), trust) > 0 > first_odds(Reading("meets", "new", -1, 0), trust)
