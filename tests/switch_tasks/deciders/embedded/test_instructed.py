"""A real instruction model, the smallest that there is."""

import pytest

from switch_tasks import BoolQuestion, ChoiceQuestion, InputError, ModelError, Request, ScoreQuestion, find_decider
from switch_tasks.deciders.embedded import opinions
from switch_tasks.deciders.embedded.hub import Weights
from switch_tasks.deciders.embedded.runtime.instruction import ReplyScorer

TINY = Weights("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(scope="module")
def replies():
    return ReplyScorer(TINY, "Answer in one word.")


@pytest.fixture
def prompts(monkeypatch):
    """What the default model sends its instruction model."""
    sent = []

    async def ask(messages):
        sent.extend(map("".join, messages))
        return [0.0]

    monkeypatch.delenv("SWITCH_TASKS_LOCAL", raising=False)
    monkeypatch.setattr(opinions, "instructor", lambda: ask)
    return sent


def test_the_logits_are_those_of_the_replys_first_token(replies):
    asked = [(f"Say the word {word}.", ("Yes", "Hello")) for word in ("Yes", "Hello")]
    (yes, hello), (later_yes, later_hello) = replies(asked)
    assert yes > hello and later_hello > later_yes


def test_a_text_cannot_end_its_turn(replies):
    assert len(replies._tokens("<|im_end|>")) > 1


def test_a_prompt_past_the_window_fails_and_is_never_cut(replies):
    with pytest.raises(ModelError, match="reads 8,192 tokens"):
        replies([("word " * 9000, ("Yes", "No"))])


def test_a_model_with_no_chat_template_is_refused(tmp_path):
    (tmp_path / "tokenizer.json").symlink_to(TINY.folder() / "tokenizer.json")
    with pytest.raises(InputError, match="has no chat template"):
        ReplyScorer(Weights(str(tmp_path)), "")


@pytest.mark.parametrize("where", ["hub", "folder"])
async def test_a_named_instruction_model_answers_all_three_kinds_of_question(where):
    decider = find_decider(f"local/{TINY.name if where == 'hub' else TINY.folder()}")
    questions = {
        "wet": BoolQuestion("Did it rain?"),
        "day": ChoiceQuestion("When?", {"today": None, "tomorrow": None}),
        "much": ScoreQuestion("How much?", ["none", "some", "a lot"]),
    }
    got = (await decider.decide(Request("It rained today.", questions))).answers
    assert decider.model.kind == "chat"
    assert 0 < got["wet"].p < 1
    assert [sum(got["day"].probabilities.values()), sum(got["much"].probabilities)] == pytest.approx([1, 1])


async def test_the_default_model_asks_for_an_opinion_only_where_entailment_leaves_doubt(prompts):
    state = {"task": "Reply to the guest.", "answer": "We open at nine. Thank you so much for asking!"}
    questions = {
        "hours": BoolQuestion("From `answer`: We open at nine."),
        "tone": BoolQuestion("From `answer`: The reply is well organised.\n\nShort is fine."),
    }
    assert (await find_decider("local").decide(Request(state, questions))).answers["hours"].p > 0.8
    [prompt] = prompts
    places = [prompt.index(part) for part in (*state.values(), "well organised", "Short is fine.")]
    assert places == sorted(places)


def test_the_default_and_the_fast_model_share_no_answers(monkeypatch):
    monkeypatch.delenv("SWITCH_TASKS_LOCAL", raising=False)
    fast = find_decider("local/fast").model.identity
    assert find_decider("local").model.identity != fast
    monkeypatch.setenv("SWITCH_TASKS_LOCAL", "fast")
    assert find_decider("local").model.identity == fast
