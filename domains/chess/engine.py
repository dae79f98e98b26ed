"""Stockfish, shared by a batch's games. It reads our pipe and quits when that closes, so it never outlives us."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import chess
import chess.engine

from switch_tasks import InputError

from .state import Position

MOST_ENGINES = min(4, os.cpu_count() or 1)


def find_stockfish(named: str | None = None) -> str:
    # Debian installs it in /usr/games, which is often not on the PATH.
    if found := shutil.which(named or "stockfish", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/games"):
        return found
    raise InputError(
        f"{named or 'Stockfish'} was not found. Install it (apt install stockfish, brew install stockfish), "
        "or name its program with --stockfish."
    )


class Stockfish:
    """A few processes, each started when it is first needed."""

    def __init__(self, program: str | None = None) -> None:
        self._program = program
        self._turns = asyncio.Semaphore(MOST_ENGINES)
        self._idle: list[tuple[asyncio.SubprocessTransport, chess.engine.UciProtocol]] = []

    async def move(self, position: Position, *, nodes: int, elo: int | None = None) -> str:
        async with self.engine() as engine:
            return await _move(engine, chess.Board(position.fen), nodes, elo)

    @asynccontextmanager
    async def engine(self) -> AsyncIterator[chess.engine.UciProtocol]:
        """Borrow a process. One that was in use during an error is ended, as it may still be thinking."""
        async with self._turns:
            process, engine = self._idle.pop() if self._idle else await self._started()
            try:
                yield engine
            except BaseException:
                await _end(process, engine)
                raise
            self._idle.append((process, engine))

    async def close(self) -> None:
        while self._idle:
            await _end(*self._idle.pop())

    async def _started(self) -> tuple[asyncio.SubprocessTransport, chess.engine.UciProtocol]:
        program = find_stockfish(self._program)
        try:
            # In a process group of its own, Ctrl-C stops the batch and does not look like a crashed engine.
            return await asyncio.wait_for(chess.engine.popen_uci(program, setpgrp=True), 30)
        except (chess.engine.EngineError, OSError) as error:
            raise InputError(f"{program} does not answer as a UCI chess engine. Check --stockfish.") from error


async def _move(engine: chess.engine.UciProtocol, board: chess.Board, nodes: int, elo: int | None) -> str:
    options: chess.engine.ConfigMapping = {}
    if elo is not None:
        if (offered := engine.options.get("UCI_Elo")) is None or not (offered.min or 0) <= elo <= (offered.max or elo):
            has = f"plays at Elo {offered.min} to {offered.max}" if offered else "has no Elo setting"
            raise InputError(f"This Stockfish {has}. Change elo in game.json, which is {elo}.")
        options = {"UCI_LimitStrength": True, "UCI_Elo": elo}
    # A new `game` clears the engine's memory, so that its move depends on no other case.
    reply = await engine.play(board, chess.engine.Limit(nodes=nodes), game=object(), options=options)
    assert reply.move
    return board.san(reply.move)


async def _end(process: asyncio.SubprocessTransport, engine: chess.engine.UciProtocol) -> None:
    process.close()
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.shield(engine.returncode), 5)
