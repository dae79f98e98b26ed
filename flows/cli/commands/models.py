import os
from importlib.metadata import entry_points
from typing import TYPE_CHECKING

import click

from switch_tasks import InputError, Limits, find_decider
from switch_tasks.toolkit.terminal import print_table

if TYPE_CHECKING:
    from switch_tasks.deciders.remote.providers import Provider

Row = dict[str, str]


@click.command("models")
@click.argument("ids", nargs=-1, metavar="[ID]...")
def command(ids: tuple[str, ...]) -> None:
    """List the providers, their keys and their limits.

    With model ids, such as chat/openai/gpt-4.1, it shows those models. It asks no service.
    """
    from switch_tasks.deciders.remote.providers import CHAT_PROVIDERS, PROVIDERS

    providers = [*CHAT_PROVIDERS.values(), *PROVIDERS.values()]
    listed = ids or ["local", *(provider.id_of(provider.example) for provider in providers)]
    print_table([_row(id) for id in listed])
    click.echo("Prices are in dollars for a million input tokens. Change any limit with --limit NAME=VALUE.")
    if plugins := _plugins():
        click.echo(f"Also installed: {', '.join(plugins)}.")


def _row(id: str) -> Row:
    from switch_tasks.deciders.remote.providers import find_provider

    if id.partition("/")[0] in ("local", *_plugins()) or ".py:" in id:
        try:
            return {"model": id, "key": "none needed", **_limits(find_decider(id).model.limits)}
        except InputError as error:
            return {"model": id, "key": str(error)}
    provider, name = find_provider(id, has_url=False)
    limits = _limits(provider.limits_of(name))
    if provider.name == "serve" or (provider.is_chat and not provider.hosted):
        limits = {"window": "as served"}
    return {"model": id, "key": _key(provider), **limits}


def _plugins() -> list[str]:
    return sorted(entry_points(group="switch_tasks.deciders").names)


def _key(provider: Provider) -> str:
    for variable in provider.keys:
        if os.environ.get(variable, "").strip():
            return f"{variable} is set"
    if provider.hosted:
        return f"{provider.keys[0]} is not set"
    return "none needed" if provider.url else "by --api-key-env"


def _limits(limits: Limits) -> Row:
    return {
        "window": f"{limits.window:,}",
        "options": str(limits.options),
        "questions": str(limits.questions or "any"),
        "body": f"{limits.body_bytes / 2**20:g} MiB"
        if limits.body_bytes >= 2**20
        else f"{limits.body_bytes >> 10} KiB",
        "images": str(limits.images.count) if limits.images else "no",
        "price": "unknown" if limits.price is None else f"{limits.price:g}",
    }
