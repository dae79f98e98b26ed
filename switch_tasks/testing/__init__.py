"""Stand-ins for a model, for testing domains and harnesses."""

from typing import TYPE_CHECKING, Any

from .faults import Fault
from .scripted import ScriptedDecider, at_random

if TYPE_CHECKING:
    from .server import LoopbackServer, Received

__all__ = ["Fault", "LoopbackServer", "Received", "ScriptedDecider", "at_random"]


def __getattr__(name: str) -> Any:
    # Imported late, because the server brings uvicorn and httpx with it.
    if name in ("LoopbackServer", "Received"):
        from . import server

        return getattr(server, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
