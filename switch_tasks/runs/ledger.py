"""spending/: what each process may have been billed. It is written before the money is spent, and never cleared."""

import asyncio
import uuid
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from .formats import FORMAT
from .storage import Folder


class Spent(BaseModel):
    format: int = FORMAT
    dollars: float


class Ledger:
    def __init__(self, run: Folder) -> None:
        self._folder, self._name = run / "spending", f"{uuid.uuid4().hex}.json"
        self._spent = self._written = 0.0
        self._writing = asyncio.Lock()

    def total(self) -> float:
        """Of all processes, living or dead."""
        total = 0.0
        for name in self._folder.names():
            with suppress(ValidationError):
                total += Spent.model_validate_json(self._folder.read(name) or b"").dollars
        return round(total, 12)

    async def add(self, dollars: float) -> None:
        """The file is never below the truth, so a refund need not wait for it."""
        self._spent += dollars
        if self._spent > self._written:
            async with self._writing:
                if self._spent > self._written:  # One write serves all who waited for the last.
                    await self._write(sync=False)

    async def close(self) -> None:
        if self._written:
            await self._write(sync=True)

    async def _write(self, *, sync: bool) -> None:
        spent = Spent(dollars=self._spent)
        await self._folder.call(self._folder.write, self._name, spent.model_dump_json().encode(), sync=sync)
        self._written = spent.dollars
