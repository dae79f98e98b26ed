import json
from contextlib import suppress

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from picks_in_turn import make_case

from switch_domains.chess import Chess, rules
from switch_domains.chess.reports import solved
from switch_flows.cli import main
from switch_tasks import InputError

FEN = "3r2k1/2q2ppp/8/8/8/8/P3QPPP/4R1K1 b - - 0 1"


def make(*arguments):
    return CliRunner().invoke(main, ["chess-cases", *map(str, arguments)])


@pytest.mark.parametrize(
    ("file", "fields", "message"),
    [
        ("game.json", {"colour": "white"}, "colour: Extra inputs.*The fields are color"),
        ("game.json", {"opponent": "leela"}, "'random', 'stockfish' or 'self'"),
        ("game.json", {"fen": "rnbq"}, "fen cannot be read"),
        ("game.json", {"fen": "8/8/8/8/8/8/8/KQ6 w - - 0 1"}, "not a legal position .*king"),
        ("game.json", {"fen": "7k/8/6Q1/8/8/8/8/K7 b - - 0 1"}, "already over by stalemate"),
        ("game.json", {"pgn": "../other.pgn"}, "in the case's folder"),
        ("game.json", {"pgn": "absent.pgn"}, "Cannot read"),
        ("game.json", {"elo": 1500}, "elo is for the opponent stockfish"),
        ("puzzle.json", {"fen": FEN}, "moves: Field required"),
        ("puzzle.json", {"fen": FEN, "moves": "c7a5 e2a8"}, "'e2a8' is not a legal move"),
        ("puzzle.json", {"fen": FEN, "moves": "c7a5"}, "end with the solver's"),
    ],
)
def test_a_bad_case_names_its_file_and_fault(tmp_path, file, fields, message):
    with pytest.raises(InputError, match=message) as raised:
        Chess().load(make_case(tmp_path, file, **fields))
    assert str(tmp_path) in str(raised.value)


def test_a_case_as_windows_saves_it(tmp_path):
    (tmp_path / "Game.JSON").write_bytes('{"Color": "Black",\r\n"seed": "7"}'.encode("utf-16"))
    game = Chess().load(tmp_path)
    assert (game.color, game.seed) == ("black", 7)


PGN_WORDS = ["1.", "e4", "e5", "Nf3", "Kxe9", "O-O", "--", "$1", "1-0", "\n\n", '[FEN "x"]\n', *"(){};*\n"]


@given(st.lists(st.sampled_from(PGN_WORDS)))
def test_any_pgn_loads_or_is_refused_clearly(tmp_path_factory, words):
    case = make_case(tmp_path_factory.mktemp("case"), "game.json", pgn="game.pgn")
    (case / "game.pgn").write_text(" ".join(words))
    with suppress(InputError):
        assert set(Chess().load(case).opening.moves) <= set(words)


def test_a_pgn_goes_on_from_before_its_mate_and_ignores_variations(tmp_path):
    (tmp_path / "short.pgn").write_text("1. f3 (1. e4 (1. Kd9) e5) e5 {A comment} 2. g4 Qh4# 0-1\n")
    assert make(tmp_path / "short.pgn", "--out", tmp_path).exit_code == 0
    game = Chess().load(tmp_path / "short-001")
    assert (game.opening.moves, game.color) == (["f3", "e5", "g4"], "black")


@pytest.mark.parametrize(
    ("name", "cases", "note"),
    [
        ("chessbase_blank_line_in_headers", 1, ""),
        ("chesscom_export_clocks", 3, ""),
        ("kasparov_deep_blue_1997", 6, ""),
        ("lichess_analysed_game", 1, ""),
        ("lichess_user_export", 8, ""),
        ("utf8_bom_no_moves", 2, ""),
        ("lichess_variant_antichess", 0, "Only standard chess"),
        ("null_move_Z0", 0, "null move"),
    ],
)
def test_real_pgn_files(tmp_path, shared_data, name, cases, note):
    made = make(shared_data / "chess" / "pgn" / f"{name}.pgn", "--out", tmp_path)
    assert made.exit_code == (0 if cases else 2) and note in made.output
    assert len([Chess().load(folder) for folder in tmp_path.iterdir()]) == cases


def test_every_real_puzzle_is_solved_by_its_line(tmp_path, shared_data):
    assert make(shared_data / "chess" / "puzzles.csv", "--out", tmp_path).output.endswith(": 200\n")
    for puzzle in map(Chess().load, tmp_path.iterdir()):
        position = puzzle.opening
        for move in puzzle.solution[1:]:
            assert solved(puzzle, position) is None
            position = rules.played(position, move)
        assert solved(puzzle, position)


def test_names_stay_inside_the_folder_and_differ(tmp_path):
    rows = "".join(f"{id};{FEN};c7a5 e2e8;mate\n" for id in ("../../up", "aB", "Ab"))
    (tmp_path / "mine.csv").write_text(f"My puzzles\n\nPuzzle ID;FEN;Moves;Themes\n{rows}")
    make(tmp_path / "mine.csv", "--out", tmp_path / "out")
    assert {folder.name for folder in (tmp_path / "out").iterdir()} == {"up", "aB", "Ab_2"}
    assert json.loads((tmp_path / "out/up/puzzle.json").read_text()) == {"fen": FEN, "moves": "c7a5 e2e8"}


def test_a_bad_row_writes_nothing(tmp_path):
    (tmp_path / "mine.csv").write_text(f"FEN,Moves\n{FEN},c7a5 e2e8\n{FEN},a1a2 b1b2\n")
    made = make(tmp_path / "mine.csv", "--out", tmp_path / "out")
    assert made.exit_code == 2 and "line 3" in made.output and not (tmp_path / "out").exists()


def test_new_games_alternate_and_are_never_overwritten(tmp_path):
    assert [make("--count", 2, "--out", tmp_path).exit_code for _ in range(2)] == [0, 0]
    assert make("--count", 2, "--elo", 1500, "--out", tmp_path).exit_code == 2
    games = [Chess().load(folder) for folder in sorted(tmp_path.iterdir())]
    assert [(game.color, game.seed, game.opponent) for game in games] == [
        ("white", 1, "random"),
        ("black", 2, "random"),
    ]
