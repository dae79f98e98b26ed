import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sorting import SHELF, Sort, knowing, make_things, taught
from walking import Walk, make_walks

from switch_tasks import (
    BoolAnswer,
    BoolQuestion,
    ChoiceAnswer,
    ChoiceQuestion,
    Image,
    InputError,
    Limits,
    ModelError,
    run,
)
from switch_tasks.deciders.base import ImageLimits
from switch_tasks.deciders.trained.pieces import Option, Piece, take_apart
from switch_tasks.deciders.trained.settings import Settings
from switch_tasks.serving.wire import read_request
from switch_tasks.testing import ScriptedDecider, at_random
from switch_tasks.training.corpus import Corpus
from switch_tasks.training.examples import lessons, open_runs, shares
from switch_tasks.training.export import lines


def all_north(request):
    return knowing(request) | {"shelf": "north"}


def test_min_value_keeps_only_good_outcomes(tmp_path):
    runs = [taught(tmp_path, all_north)]
    assert {lesson.case for lesson in lessons(runs, 1)} == {thing for thing in SHELF if SHELF[thing] == "north"}
    with pytest.raises(InputError, match="Lower --min-value"):
        list(lessons(runs, 2))


def test_a_failed_request_teaches_nothing(tmp_path):
    def failing(request):
        if request.state["thing"] == "dog":
            raise ModelError("no")
        return knowing(request)

    assert [lesson.case for lesson in lessons([taught(tmp_path, failing, ["dog", "cat"])])] == ["cat"]


def test_a_case_is_held_out_of_every_run_under_any_name(tmp_path):
    first = taught(tmp_path)
    for thing in SHELF:
        shutil.copytree(tmp_path / "things" / thing, tmp_path / "renamed" / f"{thing}-2")
    second = run(tmp_path / "renamed", out=tmp_path / "second", model=ScriptedDecider(knowing), domain=Sort, repeats=2)
    corpus = Corpus.of([first, second], Settings())
    things = [{example.state["thing"] for example in corpus.examples(part)} for part in corpus.parts]
    assert [len(each) for each in things] == [19, 3, 2]
    assert set.union(*things) == set(SHELF)


def test_too_few_cases_and_mixed_domains_are_refused(tmp_path):
    few = taught(tmp_path, things=["dog", "car"])
    with pytest.raises(InputError, match="These runs have 2"):
        Corpus.of([few], Settings())
    walks = run(make_walks(tmp_path / "walks", 1), out=tmp_path / "w", model=ScriptedDecider(at_random()), domain=Walk)
    with pytest.raises(InputError, match="sort and walk"):
        open_runs([few.location, walks.location])


def test_export_writes_requests_that_a_server_reads_and_corrections_outrank_the_teacher(tmp_path):
    recorded = taught(tmp_path, things=["dog"])
    recorded.case("dog").correct("alive", False)
    (line,) = map(json.loads, lines(lessons([recorded])))
    _, request = read_request(json.dumps({key: line[key] for key in ("model", "state", "questions")}).encode(), {})
    assert request == next(recorded.case("dog").exchanges()).request
    assert line["answers"]["alive"] == {"type": "noul", "noul": 0}
    assert line["answers"]["shelf"]["probabilities"] == {"north": 1, "south": 0}
    assert (line["labelled"], line["case"], line["step"]) == (["alive"], "dog", 1)


class Pictured(Sort):
    def view(self, case, state, asked, budget):
        return case | ({"photo": Image(b"\x89PNG dog")} if case["thing"] == "dog" else {})


def test_images_are_exported_and_are_counted_as_left_out_of_training(tmp_path):
    seeing = ScriptedDecider(knowing, limits=Limits(images=ImageLimits()))
    recorded = run(make_things(tmp_path / "things"), out=tmp_path / "run", model=seeing, domain=Pictured)
    assert Corpus.of([recorded], Settings()).left_out == 3
    assert [line["case"] for line in map(json.loads, lines(lessons([recorded]))) if "assets" in line] == ["dog"]


def test_shares_add_up_whatever_a_service_rounded():
    assert shares(BoolAnswer(0.25)) == [0.75, 0.25]
    assert shares(ChoiceAnswer("b", {"a": 0.1, "b": 0.3})) == pytest.approx([0.25, 0.75])
    assert shares(ChoiceAnswer("b", {"a": 0, "b": 0})) == [0, 1]


def test_a_question_is_about_the_parts_that_it_names_and_an_option_stands_for_its_part():
    view = {"task": "Count", "answer": {"p1": "one", "p2": "two", "p3": "three"}}
    pieces, (_, yes) = take_apart(view, BoolQuestion("From `p1` `p3`: odd"))
    assert pieces == [Piece("answer", "one"), Piece("answer", "three"), Piece("task", "Count")]
    assert yes.key == "From `answer`: odd"
    pieces, options = take_apart(view, ChoiceQuestion("Which is even?", {"p1": None, "p2": None}))
    assert pieces == [Piece("task", "Count"), Piece("question", "Which is even?")]
    assert options == [Option("", ["one"]), Option("", ["two"])]


texts = st.text("ab .;!\n", max_size=700)


@given(st.recursive(texts, lambda inner: st.lists(inner) | st.dictionaries(st.text("xy", min_size=1), inner)))
def test_every_word_of_a_view_is_in_a_piece(view):
    def words(value):
        if isinstance(value, str):
            return set(value.split())
        return set().union(*map(words, [*value, *value.values()] if isinstance(value, dict) else value))

    found, _ = take_apart(view, BoolQuestion("?"))
    assert found and words(view) <= words([text for piece in found for text in piece])
