"""A real llama.cpp server with a real, tiny chat model."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from processes import free_port, killing, start

TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def llama_server(window):
    """Yields its URL."""
    port = free_port()
    command = [sys.executable, "-m", "benchmarks.llama_server", "--model", TINY, "--bits", 8, "--window", window]
    with (
        tempfile.NamedTemporaryFile("w") as errors,
        killing(start([*command, "--port", port], stderr=errors, cwd=Path(__file__).parents[2])) as server,
    ):
        assert server.stdout.readline().strip() == "ready", Path(errors.name).read_text()
        yield f"http://127.0.0.1:{port}"
