import os
import signal
from contextlib import suppress

import click

from switch_tasks.toolkit.loopback import listen

from ...server.tuning import tune

POOL = "switch-tasks"


@click.command("up")
@click.option("--port", default=4200, show_default=True, type=click.IntRange(0, 65535))
@click.option("--worker", is_flag=True, help=f"Also start a worker for the pool {POOL}, to run deployments.")
def command(port: int, worker: bool) -> None:
    """Start a tuned Prefect server and its UI.

    It listens on loopback and stays in the foreground. It shows earlier runs, and later ones report to it.
    """
    listener = listen(port)
    ui = f"http://127.0.0.1:{listener.getsockname()[1]}"
    tune(private=False)
    os.environ["PREFECT_API_URL"] = f"{ui}/api"  # For the worker, and for the links in automations.
    from ...server.app import Server
    from ..tending import tended

    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # A closed terminal ends the worker too, but not under nohup.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    with suppress(KeyboardInterrupt):
        Server(tended(ui, POOL if worker else None), private=False).run([listener])
