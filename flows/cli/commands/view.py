"""switch-tasks view: see what the model saw and chose."""

import sys
import threading
import webbrowser
from pathlib import Path

import click

from switch_tasks.toolkit.terminal import plain


@click.command("view")
@click.argument("run")
@click.argument("run2", required=False)
@click.option("--port", type=click.IntRange(0, 65535), metavar="P", help="By default 4300 or, if taken, any free one.")
@click.option("--export", "folder", type=Path, metavar="DIR", help="Write a static copy to share, and serve nothing.")
@click.option("--open/--no-open", "opens", default=True, help="Open a browser, when run from a terminal.")
def command(run: str, run2: str | None, port: int | None, folder: Path | None, opens: bool) -> None:
    """See how RUN did and why, two runs side by side, or the trend over a folder of nights."""
    runs = [run] if run2 is None else [run, run2]
    if folder:
        from switch_tasks.viewer.export import export

        click.echo(
            plain(f"Wrote {export(runs, folder)}. The folder holds the cases' documents: share it as you would them.")
        )
        return

    from switch_tasks.viewer.server import listen, server
    from switch_tasks.viewer.site import Site

    site, listener = Site(runs), listen(port)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
    click.echo(f"The viewer is at {url} (Ctrl+C stops it)")
    if opens and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
    try:
        server(site).run(sockets=[listener])
    except KeyboardInterrupt:
        click.echo()
