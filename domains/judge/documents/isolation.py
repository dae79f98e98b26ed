"""Parsers run in reader processes, since a thread that is stuck in one cannot be stopped.

They are started on first need and kept. `multiprocessing` is not used: it would run the user's script again.
"""

import atexit
import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, NamedTuple

from . import limits, programs
from .faults import blaming
from .source import Source

_NAME = "The process that reads files"
_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # parsers make very many, and few cycles
# The packages above this one are entered without their own imports, which a reader does not need.
_PROGRAM = """
import sys, types
sys.path[:] = {path!r}
for name, folders in {packages!r}.items():
    sys.modules[name] = types.ModuleType(name)
    sys.modules[name].__path__ = folders
from {module} import serve
serve()
"""


class _Job(NamedTuple):
    function: str  # by name, so that only the reader imports the parsers: "formats.pdf.render"
    source: Source | None  # None for the same as in the last job
    arguments: tuple[object, ...]
    seconds: float


class _Reader:
    def __init__(self) -> None:
        above = [name for name in sys.modules.copy() if __name__.startswith(f"{name}.") and "." in name]
        packages = {name: list(sys.modules[name].__path__) for name in above}
        program = _PROGRAM.format(path=list(map(str, sys.path)), packages=packages, module=__name__)
        self.process = programs.start(_NAME, [sys.executable, "-P", "-c", program], stderr=subprocess.DEVNULL)
        self.last_source: object = None

    def ask(self, function: str, source: Source, arguments: tuple[object, ...]) -> Any:
        """What the function returned or raised."""
        identity = (source.name, source.sha256, source.password)
        sent = None if identity == self.last_source else Source(source.name, source.data, source.password)
        self.last_source = identity
        seconds = min(limits.SECONDS * (1 + len(source.data) / limits.MB), limits.LONGEST_SECONDS)
        job = _Job(function, sent, arguments, seconds)
        return programs.watch(_NAME, self.process, lambda: self._exchange(job), seconds)

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()

    def _exchange(self, job: _Job) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(job, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except OSError, EOFError, pickle.UnpicklingError:
            raise programs.failure(_NAME, self.process.wait()) from None


_idle: list[_Reader] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)


def call(function: str, source: Source, *arguments: object) -> Any:
    """`function(source, *arguments)`, in a reader process. Raises `UnreadableError` or `MachineError`."""
    with programs.free_core():
        reader = _idle_reader() or _Reader()
        try:
            result = reader.ask(function, source, arguments)
        except BaseException:
            reader.close()
            raise
        _idle.append(reader)
    if isinstance(result, Exception):
        raise result
    return result


def _idle_reader() -> _Reader | None:
    with suppress(IndexError):
        while (reader := _idle.pop()).process.poll() is not None:
            reader.close()
        return reader
    return None


@atexit.register
def close_readers() -> None:
    while reader := _idle_reader():
        reader.close()


def serve() -> None:
    """A reader's life. It ends when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints is no reply
    source = None
    with suppress(EOFError):
        while job := pickle.load(sys.stdin.buffer):
            source = job.source or source
            faulthandler.dump_traceback_later(programs.PATIENCE * job.seconds, exit=True)  # if the parent is killed
            try:
                with blaming():
                    result = named(job.function)(source, *job.arguments)
            except Exception as error:
                result = error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(result, replies)
            replies.flush()


def named(function: str) -> Callable[..., Any]:
    module, _, name = function.rpartition(".")
    return getattr(import_module(f".{module}", __package__), name)  # type: ignore[no-any-return]
