import io
import subprocess
import sys

import chess
import chess.pgn
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from picks_in_turn import SMALL, best_by, make_case, offered, only_result, picks

from switch_domains.chess import Chess, rules
from switch_domains.chess.engine import MOST_ENGINES, find_stockfish
from switch_domains.chess.facts import WORTH, legal_moves
from switch_tasks import InputError, replay, run
from switch_tasks.checking import check

MANY_MOVES = "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1"


def by_facts(key, text):
    """A player that reads the texts and nothing else."""
    worth = {"checkmate, wins the game": 1000, "Resign and lose the game": -1000, "promotes to queen": 8, "check": 0.1}
    for kind, points in WORTH.items():
        worth |= {f"captures {chess.piece_name(kind)}": points, f"leaves {chess.piece_name(kind)} hanging": -points / 2}
    total = -2 * ("repeats" in text) - 50 * ("draws" in text) - 4 * ("attacked" in text)
    for fact in text.split("; "):
        number = next((int(word) for word in fact.split() if word.isdecimal()), 0)
        total += worth.get(fact, 0) + ((7 - number) / 5 if "promotion" in fact else -number / 50)
    return total


def play(tmp_path, model, file="game.json", max_steps=None, **fields):
    case = make_case(tmp_path / "case", file, **fields)
    return only_result(run(case, out=tmp_path / "run", model=model, max_steps=max_steps))


def engines(process=None):
    return [child for child in (process or psutil.Process()).children(recursive=True) if child.name() == "stockfish"]


@pytest.fixture
def stockfish():
    try:
        return find_stockfish()
    except InputError:
        pytest.skip("Stockfish is not installed")


@pytest.mark.parametrize(
    ("fen", "moves", "result", "termination"),
    [
        (None, "f3 e5 g4 Qh4#", "0-1", "checkmate"),
        (None, "e4 resign", "1-0", "resignation"),
        (None, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "1/2-1/2", "threefold repetition"),
        ("7k/8/8/6Q1/8/8/8/K7 w - - 0 1", "Qg6", "1/2-1/2", "stalemate"),
        ("7k/8/8/8/8/8/1r6/K7 w - - 0 1", "Kxb2", "1/2-1/2", "insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rb2", "1/2-1/2", "fifty moves"),
        ("7k/8/6K1/8/8/8/8/1R6 w - - 99 80", "Rb8#", "1-0", "checkmate"),
    ],
)
def test_games_end_by_the_rules_and_say_so_beforehand(tmp_path, fen, moves, result, termination):
    model = picks(*moves.split())
    outcome = play(tmp_path, model, opponent="self", fen=fen).outcome
    assert (outcome["result"], outcome["termination"]) == (result, termination)
    game = chess.pgn.read_game(io.StringIO(outcome["pgn"]))
    assert not game.errors and game.headers["Result"] == result
    assert [node.san() for node in game.mainline()] == moves.removesuffix(" resign").split()
    assert termination.removesuffix("ation") in offered(model)[moves.split()[-1]].lower()


@pytest.mark.parametrize(
    ("fen", "move", "facts"),
    [
        ("rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2", "exd5",
         "pawn e4 to d5; captures pawn; attacked by queen, undefended"),
        ("rnbqkbnr/ppp1pppp/8/3p4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2", "a3",
         "pawn a2 to a3; safe square; leaves pawn hanging"),
        ("rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6 0 3", "exf6",
         "pawn e5 to f6; captures pawn; attacked by pawn, undefended"),
        ("rnbqkbnr/ppp1pppp/8/8/3p4/8/PPPPPPPP/RNBQKBNR w KQkq - 0 3", "e4",
         "pawn e2 to e4; attacked by pawn, undefended"),
        ("rnbqkbnr/ppp1pppp/8/8/3p4/8/PPPPPPPP/RNBQKBNR w KQkq - 0 3", "e3",
         "pawn e2 to e3; attacked by pawn, defended"),
        ("7k/P7/8/8/8/8/8/K7 w - - 0 1", "a8=R+",
         "pawn a7 to a8; promotes to rook; check; safe square; enemy king has 2 moves; "
         "enemy king can reach 48 squares; kings 7 apart"),
        ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQK2R w KQkq - 0 1", "O-O", "castles kingside; safe square"),
    ],
)  # fmt: skip
def test_a_move_is_told_in_plain_facts(fen, move, facts):
    assert {choice.key: choice.text for choice in legal_moves(rules.opening(chess.Board(fen)))}[move] == facts


@settings(max_examples=8)
@given(st.integers())
def test_moves_and_endings_agree_with_a_board_that_keeps_the_whole_game(seed):
    board = chess.Board("4k3/4p3/8/8/8/8/3P4/R3K3 w Q - 0 1")
    position = rules.opening(board)
    while not position.termination:
        choices = list(legal_moves(position))
        assert {choice.key for choice in choices} == set(map(board.san, board.legal_moves))
        assert len({choice.text for choice in choices}) == len(choices)
        board.push_san(move := rules.random_move(position, seed))
        position = rules.played(position, move)
        assert bool(position.termination) == (board.is_game_over() or board.is_repetition() or board.is_fifty_moves())


def test_all_218_moves_can_be_reached_with_26_options(tmp_path):
    model = best_by(lambda key, text: key == "Rhg8", SMALL)
    outcome = play(tmp_path, model, max_steps=1, opponent="self", fen=MANY_MOVES).outcome
    assert len({key for n in range(len(model.requests)) for key in offered(model, n)}) == 219
    assert "1. Rhg8 " in outcome["pgn"] and Chess().value(outcome) is None


def test_the_texts_are_enough_to_beat_random_moves(tmp_path):
    for seed in range(10):
        make_case(tmp_path / "cases" / str(seed), "game.json", color=["White", "black"][seed % 2], seed=seed)
    results = list(run(tmp_path / "cases", out=tmp_path / "run", model=best_by(by_facts, SMALL)).results())
    assert Chess().summary(results) == {"Against random": "won 10, drew 0, lost 0", "Endings": "checkmate 10"}


@pytest.mark.parametrize("opponent", ["random", "stockfish"])
def test_a_resume_in_a_new_process_meets_the_same_moves(tmp_path, stockfish, opponent):
    case = make_case(tmp_path / "case", "game.json", color="black", opponent=opponent, seed=5, nodes=500)
    last = "best_by(lambda key, text: key * (key != 'resign'))"
    script = (
        f"from picks_in_turn import *; import switch_tasks as s; s.run('case', out='run', model={last}, max_steps=4)"
    )
    support = sys.modules["picks_in_turn"].__file__.removesuffix("picks_in_turn.py")
    subprocess.run(
        [sys.executable, "-c", f"import sys; sys.path.append({support!r}); {script}"], cwd=tmp_path, check=True
    )
    resumed, whole = (run(case, out=tmp_path / out, model=eval(last), max_steps=9) for out in ("run", "whole"))
    assert only_result(resumed).steps > 4
    assert only_result(resumed).outcome == only_result(whole).outcome


def test_a_whole_game_against_stockfish_replays_without_it(tmp_path, stockfish):
    result = play(tmp_path, best_by(by_facts), opponent="stockfish", elo=1400, nodes=2000)
    assert result.ended == "done" and result.outcome["result"] != "*" and not engines()
    replayed = replay(tmp_path / "case", tmp_path / "run/cases/case", domain=Chess(stockfish="no-such-program"))
    assert (replayed.difference, replayed.steps, replayed.outcome) == (None, result.steps, result.outcome)


def test_32_games_share_a_few_engines_which_end_with_a_killed_batch(tmp_path, stockfish):
    for n in range(32):
        make_case(tmp_path / "cases" / str(n), "game.json", color="black", opponent="stockfish", nodes=10**8)
    script = (
        "import switch_tasks as s, switch_tasks.testing as t; s.run('cases', out='run', model=t.ScriptedDecider([]))"
    )
    with psutil.Popen([sys.executable, "-c", script], cwd=tmp_path) as batch:
        while len(started := engines(batch)) < MOST_ENGINES or sum(started[-1].cpu_times()[:2]) < 0.8:
            assert psutil.wait_procs([batch], 0.05)[1]
        batch.kill()
    assert len(started) == MOST_ENGINES
    alive = psutil.wait_procs(started, 3)[1]
    assert all(engine.status() == psutil.STATUS_ZOMBIE for engine in alive)


@pytest.mark.parametrize(
    ("options", "elo", "message"),
    [
        ({"stockfish": "no-such-program"}, None, "apt install stockfish"),
        ({"stockfish": "true"}, None, "does not answer as a UCI"),
        ({}, 100, "plays at Elo 13"),
    ],
)
def test_engine_trouble_fails_the_case_and_is_no_result(tmp_path, stockfish, options, elo, message):
    case = make_case(tmp_path / "case", "game.json", color="black", opponent="stockfish", elo=elo)
    result = only_result(run(case, out=tmp_path / "run", model=picks(), options=options))
    assert message in result.error and result.outcome is None and not engines()


BACK_RANK = {"fen": "3r2k1/2q2ppp/8/8/8/8/P3QPPP/4R1K1 b - - 0 1", "moves": "c7a5 e2e8 d8e8 e1e8"}
TWO_MATES = {"fen": "7k/p5pp/8/8/8/8/8/KRR5 b - - 0 1", "moves": "a7a6 b1b8"}


@pytest.mark.parametrize(
    ("puzzle", "moves", "solved"),
    [
        (BACK_RANK, "Qe8+ Rxe8#", True),
        (BACK_RANK, "Qe8+ a3", False),
        (BACK_RANK, "a3", False),
        (TWO_MATES, "Rc8#", True),
    ],
)
def test_a_puzzle_is_solved_by_its_line_or_any_mate(tmp_path, puzzle, moves, solved):
    model = picks(*moves.split())
    result = play(tmp_path, model, "puzzle.json", **puzzle, Themes="backRankMate", Rating="950")
    assert result.outcome["solved"] is solved and "backRank" not in str(model.requests)
    assert Chess().summary([result])["Rated 800-1199"].startswith(f"{solved:d} of 1")


def test_an_unfinished_puzzle_has_no_verdict(tmp_path):
    result = play(tmp_path, picks("Qe8+"), "puzzle.json", max_steps=1, **BACK_RANK)
    assert result.outcome["solved"] is None and Chess().summary([result]) == {}


def test_the_view_keeps_the_latest_moves_and_the_trace_grows_evenly(tmp_path):
    tight = SMALL.model_copy(update={"window": 1200})
    endings = {"draws", "checkmate,", "captures"}
    model = best_by(lambda key, text: (key != "resign", endings.isdisjoint(text.split()), key), tight)
    result = play(tmp_path, model, max_steps=150, seed=2)
    shown = model.requests[-1].state["moves so far"]
    assert result.steps > 40 and not shown[0].startswith("1.") and shown[-1].startswith(f"{result.steps - 1}.")
    steps = run(tmp_path / "case", out=tmp_path / "run", model=model, max_steps=150).case("case").trace().steps
    assert max(len(str(step.edits)) for step in steps) < 1000


def test_the_samples_keep_the_rules(sample_cases, stockfish):
    assert check("chess", sample_cases / "chess", plays=2).findings == []


def test_the_domains_load_no_heavy_library_for_help():
    script = (
        "import sys; from switch_domains import chess as c, triage as t, wikirace as w;"
        "[domain().commands() for domain in (c.Chess, t.Triage, w.WikiRace)];"
        "print({'chess', 'httpx', 'bs4', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
