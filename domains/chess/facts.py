"""What each legal move does, in words. All of it can be read off the board after the move: nothing is searched."""

from collections.abc import Iterator

import chess

from switch_tasks import Choice

from .rules import termination
from .state import Position

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100}


def legal_moves(position: Position) -> Iterator[Choice]:
    board = chess.Board(position.fen)
    for move in sorted(board.legal_moves, key=chess.Move.uci):
        facts, reversible = list(_the_move(board, move)), not board.is_zeroing(move)
        san = board.san_and_push(move)
        repeats = position.earlier.count(board.epd()) if reversible and position.earlier else 0
        facts += _what_follows(board, move, repeats)
        board.pop()
        yield Choice(san, "; ".join(facts))


def _the_move(board: chess.Board, move: chess.Move) -> Iterator[str]:
    origin, target = chess.square_name(move.from_square), chess.square_name(move.to_square)
    if board.is_castling(move):
        yield f"castles {'kingside' if board.is_kingside_castling(move) else 'queenside'}"
    else:
        yield f"{_name(board, move.from_square)} {origin} to {target}"
    if board.is_capture(move):
        yield f"captures {_name(board, move.to_square)}"
    if move.promotion:
        yield f"promotes to {chess.piece_name(move.promotion)}"
    elif board.piece_type_at(move.from_square) == chess.PAWN and _is_ending(board, not board.turn):
        rank = chess.square_rank(move.to_square)
        yield f"{7 - rank if board.turn == chess.WHITE else rank} from promotion"


def _what_follows(board: chess.Board, move: chess.Move, repeats: int) -> Iterator[str]:
    """`board` has the enemy to move."""
    if ending := termination(board, repeats):
        yield "checkmate, wins the game" if ending == "checkmate" else f"draws the game by {ending}"
        return
    if board.is_check():
        yield "check"
    if repeats:
        yield "repeats a position"
    takers = _cheapest_takers(board)
    if taker := takers.pop(move.to_square, None):
        defended = "defended" if _defended(board, move.to_square) else "undefended"
        yield f"attacked by {chess.piece_name(taker)}, {defended}"
    else:
        yield "safe square"
    hanging = [s for s, taker in takers.items() if WORTH[taker] < _worth(board, s) or not _defended(board, s)]
    hanging.sort(key=lambda square: -_worth(board, square))
    yield from dict.fromkeys(f"leaves {_name(board, square)} hanging" for square in hanging)
    yield from _the_enemy_king(board)


def _the_enemy_king(board: chess.Board) -> Iterator[str]:
    king, own = board.king(board.turn), board.king(not board.turn)
    assert king is not None and own is not None
    ending = _is_ending(board, board.turn)
    if ending or board.is_check():
        yield f"enemy king has {len(list(board.generate_legal_moves(chess.BB_SQUARES[king])))} moves"
    if ending:
        yield f"enemy king can reach {_room(board, king)} squares"
        yield f"kings {chess.square_distance(king, own)} apart"


def _is_ending(board: chess.Board, enemy: chess.Color) -> bool:
    """Whether the enemy is down to one piece, beside king and pawns."""
    return (board.occupied_co[enemy] & ~board.pawns).bit_count() <= 2


def _cheapest_takers(board: chess.Board) -> dict[chess.Square, chess.PieceType]:
    """For each piece that the side to move could capture, the cheapest piece to do it with."""
    takers: dict[chess.Square, chess.PieceType] = {}
    for capture in sorted(board.generate_legal_captures(), key=lambda move: _worth(board, move.from_square)):
        square = capture.to_square
        if board.is_en_passant(capture):
            square = chess.square(chess.square_file(square), chess.square_rank(capture.from_square))
        takers.setdefault(square, board.piece_type_at(capture.from_square) or chess.PAWN)
    return takers


def _room(board: chess.Board, king: chess.Square) -> int:
    """How many squares the king could walk to if nothing else moved."""
    closed = board.occupied_co[board.turn] & ~board.kings
    for square in chess.scan_forward(board.occupied_co[not board.turn]):
        closed |= board.attacks_mask(square)
    reached = edge = chess.BB_SQUARES[king]
    while edge:
        row = edge | chess.shift_left(edge) | chess.shift_right(edge)
        edge = (row | chess.shift_up(row) | chess.shift_down(row)) & ~closed & ~reached
        reached |= edge
    return reached.bit_count() - 1


def _defended(board: chess.Board, square: chess.Square) -> bool:
    return board.is_attacked_by(not board.turn, square)


def _name(board: chess.Board, square: chess.Square) -> str:
    # A capture on an empty square is en passant.
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def _worth(board: chess.Board, square: chess.Square) -> int:
    return WORTH[board.piece_type_at(square) or chess.PAWN]
