import asyncio
import os
from contextlib import suppress
from typing import Any

import click

from switch_tasks import InputError, find_decider
from switch_tasks.serving import QUEUE
from switch_tasks.toolkit.loopback import SERVE_KEY_VARIABLE, SERVE_PORT, is_loopback
from switch_tasks.toolkit.terminal import plain

from .options import model_options


@click.command("serve")
@model_options
@click.option("--port", default=SERVE_PORT, show_default=True, type=click.IntRange(0, 65535))
@click.option(
    "--host", default="127.0.0.1", show_default=True, help=f"Beyond loopback, {SERVE_KEY_VARIABLE} must be set."
)
@click.option(
    "--queue", default=QUEUE, show_default=True, type=click.IntRange(1),
    help="The most requests held at once. Others are told to come back.",
)  # fmt: skip
def command(model: str, port: int, host: str, queue: int, **reaching: Any) -> None:
    """Put a model behind the System One API.

    Many runs and workers can then share one loaded model, and other tools can use it.
    """
    key = os.environ.get(SERVE_KEY_VARIABLE, "").strip()
    if not key and not is_loopback(host):
        raise InputError(
            f"Other machines could reach --host {host!r}. Set {SERVE_KEY_VARIABLE} to a key for them to send."
        )
    from switch_tasks.serving.app import App
    from switch_tasks.serving.listener import Listener

    listener = Listener(App(find_decider(model, **reaching), key=key, queue=queue), host, port)

    def ready() -> None:
        keyed = f" --api-key-env {SERVE_KEY_VARIABLE}" if key else ""
        click.echo(f"Serving {plain(model)} at {listener.url}")
        click.echo(f"To use it: switch-tasks run ... --model serve/local --base-url {listener.url}{keyed}")

    with suppress(KeyboardInterrupt):
        asyncio.run(listener.run(ready))
