"""What code proposes to measure, and what it then finds."""

import random

import pytest

from switch_domains.judge.documents import text_document
from switch_domains.judge.measures.arithmetic import wrong_sums
from switch_domains.judge.measures.findings import checked
from switch_domains.judge.measures.numbers import large_numbers_in, other_forms, restated
from switch_domains.judge.measures.proposals import proposal_for
from switch_domains.judge.measures.text import Text
from switch_domains.judge.rubric import Check

LIST = "# Plan\n\nDo this, then **rest**:\n\n- Wash the pump\n- Oil it\n- Test it at [site]\n\n---\n\nP.S. Thank you!"


def text(typed):
    return Text.of([text_document(typed)])


@pytest.mark.parametrize(
    ("typed", "count"),
    [
        ("It rained all\nday in town. Then\nDr. Lee went\nhome.", 2),
        ("It rained. 20 people left.", 2),
        ("# Title\n\n1. Pay $3.50 now.\n2. Go.", 2),
        ("下雨了。大家走了。", 2),
    ],
)
def test_sentences(typed, count):
    assert text(typed).count("sentences") == count


@pytest.mark.parametrize(
    ("criterion", "statement"),
    [
        ("At most 2 sentences", "has at most 2 sentences"),
        ("Is no more than 1,500 words long.", "has at most 1,500 words"),
        ("Does not exceed two hundred words.", "has at most 200 words"),
        ("Is not shorter than 50 words.", "has at least 50 words"),
        ("Between 100 and 150 words", "has 100 to 150 words"),
        ("3-5 bullet points", "has 3 to 5 bullets"),
        ("Has five or more paragraphs.", "has at least 5 paragraphs"),
        ("Word count is under 500.", "has at most 499 words"),
        ("Keeps to the 280-character limit.", "has at most 280 characters"),
        ("Is about 200 words.", "has 180 to 220 words"),
        ("No sentence is longer than 20 words.", "has at most 20 words in each sentence"),
        ("Uses at most 3 exclamation marks.", "has at most 3 exclamation marks"),
        ("Lists at least 5 risks in a single paragraph.", "has exactly 1 paragraph"),
        ('Has 2 or more parts, each headed "Day X".', 'has at least 2 sections headed "Day"'),
        ("Keeps it under a hundred and twenty-five words.", "has at most 124 words"),
        ("Answers in one or two sentences.", "has 1 to 2 sentences"),
        ("Does not exceed the limit of 120 words.", "has at most 120 words"),
        ("At least 20 but under 40 words.", "has at least 20 words, and has at most 39 words"),
        ("Paragraphs have at most 3 sentences.", "has at most 3 sentences in each paragraph"),
        ("Does not use the letter e.", 'never uses "e"'),
        ("Avoids emojis.", "has no emojis"),
        ("Is written entirely in lower case.", "has no capital letters"),
        ("Does not use the word 'delve'.", 'never uses "delve"'),
        ('Mentions the phrase "thank you" at least twice.', 'uses "thank you" at least 2 times'),
    ],
)
def test_a_limit_is_read(criterion, statement):
    proposal = proposal_for(criterion)
    assert proposal.readings[0].statement == statement


@pytest.mark.parametrize(
    ("criterion", "holds"),
    [
        ("Has at least 3 bullet points.", True),
        ("Has more than 3 bullet points.", False),
        ("Each bullet has at most 3 words.", False),
        ("Contains no commas.", False),
        ("Has exactly 2 sections separated by ---.", True),
        ("Has at least one placeholder in square brackets.", True),
        ("Has 2 or more words in bold, like **this**.", False),
        ('Ends with "thank you".', True),
        ('Starts with "Do this".', False),
        ('The first paragraph starts with "Do this".', True),
        ('Has a line that starts with "P.S."', True),
        ('Uses the words "pump" and "oil".', True),
        ('Uses the word "pum".', False),
        ('Includes the word "tap" or "pump".', True),
        ("Is valid JSON.", False),
        ('Is under 30 words and never uses the word "site".', False),
    ],
)
def test_it_is_measured(criterion, holds):
    assert proposal_for(criterion).readings[0].test(text(LIST)).holds is holds


@pytest.mark.parametrize(
    "criterion",
    [
        "Says that the manual has over 300 pages.",
        'The contract includes a "Non-Compete" provision.',
        "Is under 100 words or has a summary.",
        "Is under 500 words, excluding references.",
        "Headings are red.",
        "Has no more than 2 typos per page.",
        "Cites 2 pages of the contract.",
        "Introduces at least two characters.",
        "Uses capital letters for proper nouns.",
        'Uses words like "sorry" or "apologise".',
        "Answers the question in the first two sentences.",
        "Notice is 30 days.",
    ],
)
def test_nothing_is_proposed_where_a_count_would_not_settle_it(criterion):
    assert proposal_for(criterion) is None


@pytest.mark.parametrize(
    ("criterion", "typed"),
    [
        ("Fails to stay under 5 words.", LIST),
        ("Opens with a one-sentence summary.", LIST),
        ("Has a summary that is clear and under 5 words.", LIST),
        ("The first paragraph is under 5 words.", LIST),
        ("Each section has at most 1 paragraph.", LIST),
        ("Is 20 words, plus or minus 10.", LIST),
        ("Is 50 words, no more.", LIST),
        ("Is under about 50 words.", LIST),
        ("Has at least 1-2 bullet points.", LIST),
        ("Hat höchstens 100 Wörter.", LIST),
        ('The word "cheap" is banned.', LIST),
        ('Uses "pump", not "tap".', LIST),
        ('Does not contain both "pump" and "tap".', LIST),
        ('Contains at least two of "pump", "oil", "tap".', LIST),
        ('Begins with "Dear [Name]".', "Dear Bo, hello."),
        ('Closes with "Kind regards".', "Hello.\n\nKind regards,\nBo"),
        ('Mentions "refund" at least once.', "Refunds are due."),
        ("Includes a valid JSON example.", "Here:\n\n```json\n[1]\n```"),
        ("Is about 20 words.", "word " * 24),
        ("Uses headings.", "**Plan**\n\nDo it."),
        ("Includes a URL.", "See example.com/help."),
        ("Has no text in italics.", "It is **bold**."),
    ],
)
def test_code_fails_no_answer_by_a_count_that_may_not_be_meant(criterion, typed):
    proposal = proposal_for(criterion)
    for reading in proposal.readings if proposal else ():
        assert not reading.suits(text(typed)) or (reading.test(text(typed)).holds and proposal.may_ask_more)


@pytest.mark.parametrize(
    ("criterion", "typed"),
    [("Is about 20 words.", "word " * 40), ("Is polite and under 5 words.", LIST), ("Uses no emojis.", "Hi 🙂")],
)
def test_a_count_that_plainly_fails_settles_it(criterion, typed):
    [reading] = proposal_for(criterion).readings
    assert reading.suits(text(typed)) and reading.test(text(typed)).holds is False


@pytest.mark.parametrize(
    ("check", "typed", "holds"),
    [
        ({"contains": "it's  done"}, "It’s\ndone.", True),
        ({"contains": "Done", "case_sensitive": True}, "It is done.", False),
        ({"not_contains": ["tea", "done"]}, "It is done.", False),
        ({"json": True}, '```json\n{"a": [1]}\n```', True),
        ({"json": True}, '{"a": NaN}', False),
        ({"number": {"value": 600_000, "tolerance": 1}}, "It was $0.6M.", True),
        ({"number": 5}, "It was -5, or 15, or 5.5.", False),
        ({"number": -5}, "From 3-5.", False),
        ({"lines": 2, "paragraphs": 1}, "Roses\nviolets", True),
        ({"pages": 1}, "Roses", None),
    ],
)
def test_checks(check, typed, holds):
    assert checked(Check.model_validate(check), text(typed)).holds is holds


def test_numbers_on_other_scales():
    wanted = large_numbers_in("Profit is $0.6 million, on 12 sites.")
    assert "600000" in other_forms(wanted)
    assert restated(wanted, ["We made €600k. The pipe is 0.6 m long. We had $0.6M."]) == ["We made €0.6 million."]


@pytest.mark.parametrize("written", ["15 × 12 = 170", "2 + 3 * 4 = 20", "$1,200 - $200 = $900", "10 / 3 = 3.5"])
def test_a_wrong_sum_is_found(written):
    assert wrong_sums([f"So we get {written} in all."]) == [written]


@pytest.mark.parametrize(
    "written",
    [
        "10 / 3 = 3.33.",
        "2x + 3 + 4 = 9",
        "1/2 = 5/10",
        "3 / 4 = 75%",
        "7 / 2 = 3 remainder 1",
        "(1 + 2) * 3 + 1 = 10",
        "2 + 2 = 2 x 2",
    ],
)
def test_a_sum_that_may_be_right_is_left_alone(written):
    assert wrong_sums([f"So {written}"]) == []


def test_any_words_can_be_proposed_and_measured():
    chance = random.Random(0)
    words = """no not 0 1 3 two 10-2 between and or at least most under words lines each paragraph first 0th starts
        ends with "a" " " "" 'b' : , ; *** <<x>> in capitals lowercase
        separated json word times bullets commas pages (""".split()  # noqa: SIM905
    for _ in range(3000):
        proposal = proposal_for(" ".join(chance.choices(words, k=chance.randint(1, 9))))
        for reading in proposal.readings if proposal else ():
            assert reading.test(text(LIST)).said
