"""Running Tesseract and LibreOffice."""

import os
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress

from . import limits
from .contents import ToolError

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_free_cores = threading.BoundedSemaphore(CORES)


def run(name: str, command: Sequence[str], stdin: bytes = b"") -> bytes:
    """The program's output. However many cases are open, at most one program runs per core."""
    pipe = subprocess.PIPE
    environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
    with (
        _free_cores,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment) as process,
    ):
        try:
            output, errors = process.communicate(stdin, timeout=limits.TOOL_SECONDS)
        except subprocess.TimeoutExpired:
            _kill_with_children(process.pid)
            raise ToolError(f"{name} took over {limits.TOOL_SECONDS} seconds") from None
    if process.returncode:
        last_words = errors.decode(errors="replace").strip()[-200:]
        raise ToolError(f"{name} failed: {' '.join(last_words.split())}")
    return output


def _kill_with_children(pid: int) -> None:
    import psutil

    parent = psutil.Process(pid)
    for process in [*parent.children(recursive=True), parent]:
        with suppress(psutil.Error):
            process.kill()
