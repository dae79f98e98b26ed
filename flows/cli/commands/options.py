"""Options that several commands share."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


def pairs(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    """NAME=VALUE options as a dict. A value is JSON where it can be, and text otherwise."""
    parsed = {}
    for name, equals, value in (pair.partition("=") for pair in given):
        if not equals:
            raise click.BadParameter(f"write {name}=VALUE.")
        try:
            parsed[name.replace("-", "_")] = json.loads(value)
        except ValueError:
            parsed[name.replace("-", "_")] = value
    return parsed


def model_options(command: F) -> F:
    """Adds `model`, `base_url`, `api_key_env` and `limits`, which are what `find_decider` takes."""
    for option in (
        click.option(
            "--limit", "limits", multiple=True, metavar="NAME=VALUE", callback=pairs,
            help="Override one of the model's limits, such as window=4000 or price=0.021.",
        ),
        click.option("--api-key-env", metavar="NAME", help="The environment variable that holds the key."),
        click.option("--base-url", metavar="URL", help="Ask the model at this address, not its provider's."),
        click.option("--model", default="local", show_default=True, metavar="ID", help="provider/model, or local."),
    ):  # fmt: skip
        command = option(command)
    return command
