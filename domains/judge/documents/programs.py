"""Other processes, watched so that they can be stopped and stay within the limits."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from threading import BoundedSemaphore
from typing import TYPE_CHECKING

from switch_tasks import Stopped
from switch_tasks.toolkit.threads import check_cancelled

from . import limits
from .contents import MachineError, UnreadableError
from .source import too_large

if TYPE_CHECKING:
    import psutil

Process = subprocess.Popen[bytes]

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
PATIENCE = 10  # times its CPU limit: a process that is still not done has stalled
_POLL_SECONDS = 0.1
_CRASHES = (-signal.SIGSEGV, -signal.SIGFPE, 128 + signal.SIGSEGV)
_free_cores = BoundedSemaphore(CORES)


def run(name: str, command: Sequence[str], stdin: bytes = b"", **variables: str) -> bytes:
    """The output of Tesseract or LibreOffice, run with these environment variables."""
    with free_core(), start(name, command, stderr=subprocess.PIPE, **variables) as process:
        output, errors = watch(name, process, lambda: process.communicate(stdin), limits.TOOL_SECONDS)
    if process.returncode:
        raise failure(name, process.returncode, errors)
    return output


@contextmanager
def free_core() -> Iterator[None]:
    """However many cases are open, at most one process works on each core."""
    check_cancelled()
    while not _free_cores.acquire(timeout=_POLL_SECONDS):
        check_cancelled()
    try:
        yield
    finally:
        _free_cores.release()


def start(name: str, command: Sequence[str], *, stderr: int, **variables: str) -> Process:
    environment = os.environ | {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"} | variables
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, env=environment)
    except OSError as error:
        raise MachineError(f"{name} could not be started: {error.strerror}.") from None


def watch[T](name: str, process: Process, talk: Callable[[], T], seconds: float) -> T:
    """The result of `talk`, which waits for the process. Past a limit, or on Ctrl-C, the process is killed.

    The limit is on CPU time, so that a busy machine makes no file unreadable.
    """
    import psutil

    watched = psutil.Process(process.pid)
    deadline, allowed = time.monotonic() + PATIENCE * seconds, _cpu_seconds(watched) + seconds
    with ThreadPoolExecutor(1) as thread:
        try:
            answer = thread.submit(talk)
            while not wait([answer], _POLL_SECONDS).done:
                check_cancelled()
                with suppress(psutil.Error):  # it has just ended
                    family = [watched, *watched.children(recursive=True)]
                    if max(each.memory_info().rss for each in family) > limits.MEMORY_BYTES:
                        raise too_large("needs memory of", limits.MEMORY_BYTES)
                    if max(map(_cpu_seconds, family)) > allowed:
                        raise UnreadableError(f"it takes more than the limit of {seconds:.0f} seconds to read")
                if time.monotonic() > deadline:
                    raise MachineError(f"{name} stalled for {PATIENCE * seconds:.0f} seconds.")
        except BaseException:
            _kill_with_children(watched)
            raise
    return answer.result()


def failure(name: str, status: int, errors: bytes = b"") -> Exception:
    """What a process's exit status means. Only a crash is the file's doing."""
    if status in _CRASHES:
        return UnreadableError(f"it is damaged: {name} crashed on it")
    if status in (-signal.SIGINT, 128 + signal.SIGINT):
        return Stopped("Interrupted.")
    if status < 0 or status > 128:
        return MachineError(f"{name} was killed, perhaps for lack of memory.")
    last_words = " ".join(errors.decode(errors="replace")[-200:].split())
    return MachineError(f"{name} failed with exit status {status}. {last_words}".strip())


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def _kill_with_children(parent: psutil.Process) -> None:
    import psutil

    with suppress(psutil.Error):
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.Error):
                process.kill()
