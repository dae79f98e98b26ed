import json
import shutil

import pytest
from walking import Walk, make_walks

from switch_domains.chess.engine import find_stockfish
from switch_tasks import InputError, find_decider, run


@pytest.fixture
def stockfish():
    try:
        find_stockfish()
    except InputError:
        pytest.skip("Stockfish is not installed")


@pytest.fixture
def graph(tmp_path):
    folder = tmp_path / "graph"
    folder.mkdir()
    links = ["A B", "A C", "A D", "B E", "E F", "F T", "C T", "C A", "T A"]
    (folder / "articles.tsv").write_text("title\n" + "\n".join("ABCDEFT"))
    (folder / "links.tsv").write_text("\n".join(["source target", *links]).replace(" ", "\t"))
    return folder


def first_answer(recorded):
    (answer,) = recorded.cases()[0].trace().steps[0].answers.values()
    return answer


def test_stockfish_solves_a_puzzle_and_weighs_every_move(stockfish, sample_cases, tmp_path):
    recorded = run(sample_cases / "chess" / "puzzle-back-rank", out=tmp_path / "run", model="stockfish")
    assert next(recorded.results()).outcome["solved"]
    answer = first_answer(recorded)
    assert answer.choice == "Qe8+" and answer.probabilities["Qe8+"] > 0.9
    assert sum(answer.probabilities.values()) == pytest.approx(1)


def test_stockfish_wins_in_rounds_of_few_options(stockfish, sample_cases, tmp_path):
    teacher = find_decider("stockfish/6", limits={"options": 10})
    recorded = run(sample_cases / "chess" / "queen-ending", out=tmp_path / "run", model=teacher)
    assert next(recorded.results()).outcome["result"] == "1-0"


def test_shortest_paths_prefer_the_nearer_link_and_shun_a_dead_end(graph, tmp_path):
    (case := tmp_path / "race").mkdir()
    (case / "race.json").write_text(json.dumps({"start": "A", "target": "T", "graph": "../graph"}))
    recorded = run(case, out=tmp_path / "run", model=f"shortest/{graph}")
    assert next(recorded.results()).outcome["path"] == ["A", "C", "T"]
    p = first_answer(recorded).probabilities
    assert p["C"] > 0.99 and p["B"] > p["D"] == pytest.approx(0)


@pytest.mark.parametrize("id", ["stockfish/deep", "stockfish/0", "shortest", "shortest/nowhere"])
def test_a_wrong_id_is_refused(id):
    with pytest.raises(InputError):
        find_decider(id)


def test_a_teacher_fails_the_cases_of_another_domain(stockfish, graph, tmp_path):
    for id in "stockfish", f"shortest/{graph}":
        recorded = run(make_walks(tmp_path / "walks", 1), out=tmp_path / "run", model=id, domain=Walk)
        assert " only " in next(recorded.results()).error
        shutil.rmtree(tmp_path / "run")
