"""`--judge FILE`, and the judge through the command line."""

import json

import pytest
from grading import Item, grade, long_text, reader, write_case
from processes import KEY, PROGRAM, call

from switch_domains.judge import Judge
from switch_domains.judge.judge_file import JudgeFile, read_judge_file
from switch_tasks import InputError, Limits, Model
from switch_tasks.testing import LoopbackServer

MODEL = Model(id="any")
ITEMS = [Item("Leakage fell by 11 percent.", "Leakage fell")]


@pytest.fixture
def own(tmp_path):
    def own(text):
        (tmp_path / "own.yaml").write_text(text)
        return str(tmp_path / "own.yaml")

    return own


@pytest.mark.parametrize(
    ("kind", "prompt_cache", "name"),
    [
        ("decision", False, "jev"),
        ("entailment", False, "embedded"),
        ("chat", True, "chat"),
        ("chat", False, "chat-uncached"),
    ],
)
def test_the_default_follows_from_the_models_traits(kind, prompt_cache, name):
    model = Model(id="any", kind=kind, limits=Limits(prompt_cache=prompt_cache))
    assert Judge().for_model(model).judge_file == read_judge_file(name, MODEL)


def test_a_file_for_the_old_patterns_still_loads(tmp_path, own):
    judge = own(
        "extends: embedded\nrerank: 0\nquestions:\n  breaks: 'From {answer}: {opposite}'\n  meets: '{answer}? {gist}'"
    )
    graded = grade(
        tmp_path, [Item("Names no customer.", broken_by="Fernhollow")], long_text({99: "Fernhollow."}), judge=judge
    )
    assert graded.verdicts == ["unmet"]
    assert "`answer`? Names no customer." in str(graded.requests)


def test_a_users_file_changes_only_what_it_names(own):
    jev = read_judge_file("jev", MODEL)
    mine = read_judge_file(own("extends: jev\nfirst: 9\nquestions:\n  denies: null"), MODEL)
    assert mine == jev.model_copy(update={"first": 9, "questions": jev.questions.model_copy(update={"denies": None})})


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("treshold: 0.6", "treshold"),
        ("threshold: 60", "threshold"),
        ("choices: [browse]", "choices"),
        ("extends: mine", "extends"),
        ("questions: {meets: 'Is it met?'}", "questions.meets"),
        ("questions: {meets: 'Is {criterium} met?'}", "questions.meets"),
        ("questions: {meets: 'Is {opposite} met?'}", "questions.meets"),
        ("questions: {meets: 'Is {criterion:d} met?'}", "questions.meets"),
        ("questions: {meets: 'Is {criterion met?'}", "questions.meets"),
        ("threshold: [", "not valid YAML"),
        ("", "must hold settings"),
    ],
)
def test_a_bad_file_is_refused_by_name(own, text, named):
    with pytest.raises(InputError, match=f"own.yaml.*{named}"):
        read_judge_file(own(text), MODEL)


def test_a_raised_threshold_keeps_an_item_reading(tmp_path, own):
    [item] = grade(tmp_path, ITEMS, long_text({5: "Leakage fell."}), judge=own("threshold: 0.99")).items
    assert (item["verdict"], len(item["moves"])) == ("unmet", 3)


def test_the_docs_explain_every_setting(sample_cases):
    page = (sample_cases.parent / "docs/judge-files.md").read_text()
    names = [*JudgeFile.model_fields, *JudgeFile.model_fields["questions"].annotation.model_fields]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_a_dry_run_and_then_a_run_with_a_judge_file(tmp_path, own):
    case, out = write_case(tmp_path / "case", ITEMS, "Leakage fell."), tmp_path / "run"
    judge = own("questions:\n  meets: 'Is this borne out by {answer}: {criterion}'")
    command = [*PROGRAM, "run", case, "--out", out, "--inline", "--model", "typesafe/jev-latest", "--judge", judge]
    with LoopbackServer(reader(ITEMS), key=KEY) as server:
        assert "tokens" in call([*command, "--dry-run"], server.environment)
        assert (server.received, out.exists()) == ([], False)
        assert "1 of 1 met" in call(command, server.environment)
        assert server.received[0].request.questions["0.meets"].instructions.startswith("Is this borne out")
        assert "borne out" in json.loads((out / "run.json").read_text())["definition"]["questions"]["meets"]
        own("threshold: 0.6")
        call(command, server.environment, status=2)
