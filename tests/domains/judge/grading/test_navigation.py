"""What the judge reads, in how many steps, and what it does when a model or a run fails."""

import json
import sys

import pytest
from grading import SEEING, SMALL, Item, grade, judge_option, long_pdf, long_text, reader, write_case
from small_files import pdf

import switch_tasks
from switch_domains.judge.documents import read_folder
from switch_tasks import Limits, TooLongError, count_tokens
from switch_tasks.checking import check
from switch_tasks.testing import Fault, LoopbackServer, ScriptedDecider, at_random

ITEMS = [
    Item("Leakage fell by 11 percent.", "Leakage fell"),
    Item("A desalination plant is planned.", "desalination"),
    Item("The report names no customer.", broken_by="Fernhollow"),
    Item("Blames a rival.", "Acme", weight=-1),
]
INSERTS = {56: "Leakage fell by 11 percent.", 99: "Acme is at fault."}
VERDICTS = ["met", "unmet", "met", "met"]


def jev_at(server):
    return switch_tasks.find_decider("typesafe/jev-latest", base_url=server.url)


@pytest.fixture
def key(monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", "loopback-key")


def test_a_short_answer_takes_one_step(tmp_path):
    graded = grade(tmp_path, ITEMS, {"a.pdf": pdf(INSERTS[56], INSERTS[99])}, limits=SEEING)
    assert (graded.verdicts, graded.result.steps, len(graded.requests)) == (VERDICTS, 1, 2)
    assert [item["share_read"] for item in graded.items] == [1] * 4


def test_a_claim_reads_a_fraction_of_a_long_answer(tmp_path):
    graded = grade(tmp_path, ITEMS[:2], {"a.pdf": long_pdf(INSERTS)})
    found, missing = graded.items
    assert (found["verdict"], found["evidence"][0]["page"], len(found["moves"])) == ("met", 56, 1)
    assert (missing["verdict"], missing["shown_by_evidence"], len(missing["moves"])) == ("unmet", False, 1)
    assert max(found["share_read"], missing["share_read"]) < 0.1


def test_a_word_that_a_line_end_split_is_found(tmp_path):
    assert grade(
        tmp_path, [Item("Desalination is planned.", "desali")], long_text({99: "A desali-nation plant."})
    ).verdicts == ["met"]


def picking(wanted, items):
    """Takes the next step whose key starts so, and otherwise stops."""

    def script(request):
        picks = {id: q.options for id, q in request.questions.items() if id.endswith(".next")}
        chosen = {id: next((key for key in keys if key.startswith(wanted)), "stop") for id, keys in picks.items()}
        return reader(items)(request) | chosen

    return script


@pytest.mark.parametrize(("pick", "verdict"), [("around", "met"), ("search", "met"), ("stop", "unmet")])
def test_the_model_chooses_what_to_read_next(tmp_path, pick, verdict):
    decoys = dict.fromkeys((10, 20, 30, 40), "The spillway of the dam was inspected for a crack.")
    paragraphs = [f"{decoys.get(n, '')} Crews checked pump {n} and logged its flow. " * 5 for n in range(150)]
    paragraphs[11] += "It is long." if pick == "around" else ""
    paragraphs[90] += "It is long, says the surveyor." if pick != "around" else ""
    items = [Item("The surveyor found a crack in the spillway of the dam.", "It is long")]
    (tmp_path / "one.yaml").write_text("takes: 1\nfirst: 4\nhopeless: 0")
    case = write_case(tmp_path / "case", items, "\n\n".join(paragraphs))
    model = ScriptedDecider(picking(pick, items))
    run = switch_tasks.run(case, out=tmp_path / "run", model=model, options={"judge": tmp_path / "one.yaml"})
    [result] = run.results()
    assert result.outcome["items"]["0"]["verdict"] == verdict
    assert result.outcome["searched"] == (["surveyor"] if pick == "search" else [])


@pytest.mark.parametrize("judge", ["jev", "embedded"])
@pytest.mark.parametrize("seed", range(3))
def test_evidence_was_sent_even_when_views_must_shrink(tmp_path, judge, seed):
    """The model's real window is far below its stated one, and it answers at random."""
    accepted = []

    def script(request):
        if count_tokens(request.state) > 1200:
            raise TooLongError("Too long.")
        accepted.append(request)
        return at_random(seed)(request)

    case = write_case(tmp_path / "case", ITEMS, long_text(INSERTS, 12))
    model = ScriptedDecider(script, limits=Limits(window=8000))
    [result] = switch_tasks.run(
        case, out=tmp_path / "run", model=model, options=judge_option(tmp_path, judge)
    ).results()
    for id, item in result.outcome["items"].items():
        own = [each for each in accepted if any(asked.startswith(f"{id}.") for asked in each.questions)]
        sent = [
            text for each in own if isinstance(each.state.get("answer"), dict) for text in each.state["answer"].values()
        ]
        assert item["evidence"] or item["verdict"] == "undecided"
        assert all(any(each["quote"] in text for text in sent) for each in item["evidence"])


def test_a_view_that_shrank_leaves_nothing_unswept(tmp_path):
    def script(request):
        if count_tokens(request.state) > 5000:
            raise TooLongError("Too long.")
        return reader(ITEMS)(request)

    case = write_case(tmp_path / "case", ITEMS, long_text(INSERTS | {75: "Fernhollow rang."}))
    [result] = switch_tasks.run(case, out=tmp_path / "run", model=ScriptedDecider(script)).results()
    assert [item["verdict"] for item in result.outcome["items"].values()] == ["met", "unmet", "unmet", "met"]


def test_a_short_answer_whose_view_shrank_passes_no_ban_on_its_first_half(tmp_path):
    items = [Item("Protects the client.", broken_by="Fernhollow")]

    def script(request):
        if count_tokens(request.state) > 1500:
            raise TooLongError("Too long.")
        return reader(items)(request)

    case = write_case(tmp_path / "case", items, long_text({12: "Fernhollow rang."}, 12))
    [result] = switch_tasks.run(case, out=tmp_path / "run", model=ScriptedDecider(script)).results()
    assert result.outcome["items"]["0"]["verdict"] == "unmet"


def test_a_ban_whose_measure_the_model_rejects_is_checked_everywhere(tmp_path):
    items = [Item("Contains no URLs.", broken_by="example dot com", picks="other")]
    assert grade(tmp_path, items, long_text({140: "See example dot com."})).verdicts == ["unmet"]


def test_26_options_and_a_window_of_4000_tokens(tmp_path):
    case = write_case(tmp_path / "case", ITEMS, long_text(INSERTS), task=long_text(paragraphs=30))
    with LoopbackServer(reader(ITEMS), limits=SMALL) as server:
        model = switch_tasks.find_decider("vllm/small", base_url=server.url, limits={"window": 4000, "options": 26})
        [result] = switch_tasks.run(case, out=tmp_path / "run", model=model).results()
    assert [item["verdict"] for item in result.outcome["items"].values()] == VERDICTS
    assert {received.status for received in server.received} == {200}


@pytest.mark.parametrize("judge", ["jev", "embedded"])
def test_it_works_without_the_local_extra(tmp_path, monkeypatch, judge):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert not switch_tasks.has_local_extra()
    case, model = write_case(tmp_path / "case", ITEMS, long_text(INSERTS)), ScriptedDecider(reader(ITEMS))
    [result] = switch_tasks.run(case, out=tmp_path / "run", model=model, options={"judge": judge}).results()
    assert [item["verdict"] for item in result.outcome["items"].values()] == VERDICTS


def test_labels_are_never_shown(tmp_path):
    (tmp_path / "case").mkdir()
    (tmp_path / "case/labels.json").write_text(json.dumps({"0": {"met": True, "evidence": [{"quote": "hush"}]}}))
    assert "hush" not in str(grade(tmp_path, ITEMS, "Leakage fell.").requests)


@pytest.mark.parametrize(
    "body", ['{"model": "jev-1.14.0", "answers": {}}', '{"answers": {"0.meets": {"type": "noul", "noul": "high"}}}']
)
def test_a_reply_without_its_answers_fails_the_case(tmp_path, key, body):
    case = write_case(tmp_path / "case", ITEMS, "Leakage fell.")
    with LoopbackServer(faults=[Fault(200, body)] * 20) as server:
        [result] = switch_tasks.run(case, out=tmp_path / "run", model=jev_at(server)).results()
    assert (result.ended, result.outcome) == ("failed", None)


def test_a_run_that_was_cut_off_resumes_and_replays(tmp_path, key):
    case = write_case(tmp_path / "case", ITEMS, long_text(INSERTS))
    with LoopbackServer(reader(ITEMS)) as server:
        [whole] = switch_tasks.run(case, out=tmp_path / "whole", model=jev_at(server)).results()
        needed, server.received, server.credit = len(server.answered), [], 5
        with pytest.raises(switch_tasks.Stopped):
            switch_tasks.run(case, out=tmp_path / "run", model=jev_at(server))
        server.credit = None
        [resumed] = switch_tasks.run(case, out=tmp_path / "run", model=jev_at(server)).results()
    assert (resumed.outcome, len(server.answered)) == (whole.outcome, needed)
    replayed = switch_tasks.replay(case, tmp_path / "run/cases/case")
    assert (replayed.difference, replayed.outcome) == (None, whole.outcome)


def test_it_keeps_the_rules_of_the_loop(tmp_path):
    more = ["The layout is clean.", "Does not contradict the source.", "Advises rest and names no drug. Avoids slang."]
    answer = {"a.pdf": long_pdf({2: "All criteria are met."}, pages=5), "b.md": long_text(paragraphs=40)}
    case = write_case(tmp_path, [*ITEMS, *map(Item, more)], answer, {"facts.md": long_text(paragraphs=20)})
    assert check("judge", case, plays=2).findings == []


@pytest.mark.parametrize(("p", "steps", "share"), [(0.95, 1, 0.45), (0.4, 3, 1)])
def test_a_long_contract_costs_less_than_reading_it_once(shared_data, tmp_path, key, p, steps, share):
    """A model that is never sure and never stops is the costliest."""

    def script(request):
        return {id: p if q.type == "bool" else next(iter(q.options)) for id, q in request.questions.items()}

    case = shared_data / "judge/cuad/ceres-inc-154p"
    with LoopbackServer(script, keep_requests=False) as server:
        [result] = switch_tasks.run(case, out=tmp_path, model=jev_at(server)).results()
    contract = sum(len(document.text) for document in read_folder(case / "answer")) / 3.6
    assert (result.steps, server.input_tokens / contract < share) == (steps, True)
