import os
import subprocess
import sys
from contextlib import ExitStack, suppress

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
    from ...server.connection import address_file

    with ExitStack() as cleanup, suppress(KeyboardInterrupt):

        def ready() -> None:
            address_file().write_text(f"{ui}/api")
            cleanup.callback(address_file().unlink, missing_ok=True)
            if worker:
                start = ["-P", "-m", "prefect", "worker", "start", "--type", "process", "--pool", POOL]
                cleanup.callback(subprocess.Popen([sys.executable, *start]).terminate)
            print(f"The Prefect UI is at {ui}\nFor Prefect's own commands: export PREFECT_API_URL={ui}/api", flush=True)

        Server(private=False, on_ready=ready, on_stop=cleanup.close).run([listener])
