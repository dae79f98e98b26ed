"""Picks, rounds, splitting and shrinking, through a domain of one step."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

from switch_tasks import (
    BoolQuestion,
    Budget,
    Choice,
    ChoiceAnswer,
    ChoiceType,
    Cut,
    Domain,
    DomainError,
    Image,
    ImageLimits,
    Limits,
    ScoreAnswer,
    ScoreQuestion,
    TooLongError,
    count_tokens,
    picking,
    run,
)
from switch_tasks.testing import ScriptedDecider, at_random


class Once(BaseModel):
    over: bool = False


def one_step(folder, questions, /, script=None, view=lambda asked, budget: "text", **limits):
    class OneStep(Domain):
        name, state_type = "one", Once

        def load(self, folder):
            return None

        def start(self, case):
            return Once()

        def questions(self, case, state):
            return {} if state.over else questions

        def view(self, case, state, asked, budget):
            return view(asked, budget)

        def advance(self, case, state, answers):
            return Once(over=True)

        def outcome(self, case, state):
            return {}

    (folder / "a").mkdir()
    (folder / "a/case.txt").touch()
    decider = ScriptedDecider(script or at_random(), limits=Limits(**limits))
    record = run(folder / "a", out=folder / "run", model=decider, domain=OneStep).case("a")
    return decider.requests, next(iter(record.trace().steps), None), record.result()


def test_a_pick_over_the_limit_keeps_low_priorities_in_their_order_and_records_the_cut(tmp_path):
    choices = [Choice(key, priority=priority) for key, priority in zip("abcde", [2, 1, 2, 0, 3], strict=True)]
    (request,), step, _ = one_step(tmp_path, {"next": picking("Which?", choices, limit=4)}, options=3)
    assert list(request.questions["next"].options) == ["a", "b", "d"]
    assert step.cuts == [Cut("next", 2, "choices")]


def test_a_lone_choice_needs_no_request(tmp_path):
    requests, step, _ = one_step(tmp_path, {"next": picking("Which?", [Choice("only")])})
    assert (requests, step.answers["next"].choice) == ([], "only")


@pytest.mark.parametrize("choices", [[], [Choice("a"), Choice("a")], [Choice("a", "same"), Choice("b", "same")]])
def test_a_pick_needs_choices_that_differ(choices):
    with pytest.raises(DomainError):
        picking("Which?", choices)


@settings(max_examples=30)
@given(count=st.integers(2, 300), limit=st.integers(2, 30), window=st.sampled_from([400, 4000]), data=st.data())
def test_in_rounds_any_option_can_win_and_no_request_is_over_the_limit(tmp_path_factory, count, limit, window, data):
    best = f"option {data.draw(st.integers(0, count - 1))}"
    pick = picking("Which?", [Choice(f"option {n}") for n in range(count)], keep_all=True)

    def script(request):
        return {id: best if best in q.options else next(iter(q.options)) for id, q in request.questions.items()}

    requests, step, _ = one_step(tmp_path_factory.mktemp("r"), {"next": pick}, script, options=limit, window=window)
    assert step.answers["next"].choice == best
    assert list(step.answers["next"].probabilities) == list(pick.choices)
    assert sum(step.answers["next"].probabilities.values()) == pytest.approx(1)
    assert all(2 <= len(question.options) <= limit for request in requests for question in request.questions.values())
    assert all(count_tokens([request.state, request.questions]) < window for request in requests)


def test_each_request_has_a_view_for_its_own_questions(tmp_path):
    questions = {f"q{n}": BoolQuestion("Is it?", group="odd" if n % 2 else "even") for n in range(6)}
    requests, step, _ = one_step(tmp_path, questions, view=lambda asked, budget: asked, questions=2)
    assert [request.state for request in requests] == [["q0", "q2"], ["q4"], ["q1", "q3"], ["q5"]]
    assert list(step.answers) == list(questions)


def refusing_over(tokens):
    def script(request):
        if count_tokens([request.state, request.questions]) > tokens:
            raise TooLongError("Too long.")
        return at_random()(request)

    return script


def test_after_a_too_long_error_the_view_is_rebuilt_smaller_and_the_cut_recorded(tmp_path):
    def view(asked, budget):
        return budget.clip("text", "word " * 3000)

    requests, step, _ = one_step(tmp_path, {"q": BoolQuestion("Is it?")}, refusing_over(2000), view)
    assert len(requests) == 3
    assert step.cuts == [Cut("text", 15000 - len(requests[-1].state), "characters")]


def test_too_many_questions_for_the_true_window_are_split(tmp_path):
    questions = {f"q{n}": BoolQuestion("Is it so? " * 20) for n in range(8)}
    _, step, _ = one_step(tmp_path, questions, refusing_over(300))
    assert len(step.answers) == 8
    assert len(step.requests) == 4


def test_what_cannot_shrink_fails_at_once(tmp_path):
    requests, _, result = one_step(tmp_path, {"q": BoolQuestion("Is it?")}, refusing_over(0))
    assert (len(requests), result.ended) == (1, "failed")


@pytest.mark.parametrize("images", [None, ImageLimits(count=1)])
def test_an_image_is_sent_or_fails_the_case_but_is_never_dropped(tmp_path, images):
    def view(asked, budget):
        return {id: Image(id.encode()) for id in asked}

    requests, _, result = one_step(tmp_path, {id: BoolQuestion("Is it?") for id in "ab"}, view=view, images=images)
    assert result.ended == ("done" if images else "failed")
    sent = [request.images[placeholder].data for request in requests for placeholder in request.state.values()]
    assert sent == ([b"a", b"b"] if images else [])


def test_a_score_with_too_many_levels_is_an_error(tmp_path):
    _, _, result = one_step(tmp_path, {"q": ScoreQuestion("How?", list("abcd"))}, levels=3)
    assert "more levels" in result.error


def test_confidence_is_computed_alike_for_every_server():
    assert ChoiceAnswer("a", {"a": 0.95, "b": 0.05}).confidence == pytest.approx(0.9)
    answer = ScoreAnswer([0, 0.8, 0.2])
    assert (answer.score, answer.confidence) == pytest.approx((1.2, 0.7))


def test_joined_choice_types_get_their_own_choices_back():
    class Adding(ChoiceType):
        def __init__(self, amount):
            self.name, self.amount = f"add {amount}", amount

        def offer(self, case, state):
            yield Choice(str(self.amount))

        def take(self, case, state, choice):
            return state + self.amount

    joined = Adding(1) | (Adding(10) | Adding(100))
    assert [joined.take(None, 5, choice) for choice in joined.offer(None, 5)] == [6, 15, 105]
    with pytest.raises(DomainError, match="share a name"):
        joined | Adding(1)


@given(text=st.text(max_size=300), tokens=st.integers(1, 100), keep=st.sampled_from(["start", "end"]))
def test_a_clipped_text_fits_and_its_loss_is_recorded(text, tokens, keep):
    budget = Budget(tokens)
    kept = budget.clip("text", text, keep=keep)
    assert text.startswith(kept) if keep == "start" else text.endswith(kept)
    assert budget.tokens >= 0
    assert len(kept) + sum(cut.dropped for cut in budget.cuts) == len(text)


def test_the_default_view_shortens_the_largest_parts_only():
    budget, state = Budget(300), {"title": "Disk full", "log": "x" * 9000, "seen": list(range(2000)), "count": 3}
    view = budget.fit("state", state)
    assert count_tokens(view) <= 300
    assert (list(view), view["title"], view["seen"][-1]) == (list(state), "Disk full", 1999)
    assert {cut.what for cut in budget.cuts} == {"state.log", "state.seen"}
