"""Options that several commands share."""

import json
from collections.abc import Callable
from typing import Any

import click

from switch_tasks.deciders.escalating import BELOW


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


def model_options[F: Callable[..., Any]](command: F) -> F:
    """Adds `model` and the keywords of `find_decider`."""
    limits: dict[str, Any] = {"multiple": True, "metavar": "NAME=VALUE", "callback": pairs}
    for option in reversed([
        click.option(
            "--model", default="local", show_default=True, metavar="ID",
            help="local, chat/provider/model, provider/model or file.py:Class.",
        ),
        click.option("--base-url", metavar="URL", help="Ask the model at this address, not its provider's."),
        click.option("--api-key-env", metavar="NAME", help="The environment variable that holds the key."),
        click.option(
            "--limit", "limits", **limits,
            help="Override one of the model's limits, such as window=4000 or price=0.021.",
        ),
        click.option("--escalate", metavar="ID", help="Ask this second model whatever the first is unsure of."),
        click.option(
            "--escalate-below", type=float, metavar="0..1",
            help=f"The confidence under which an answer is unsure.  [default: {BELOW}]",
        ),
        click.option("--escalate-base-url", metavar="URL", help="--base-url, for the second model."),
        click.option("--escalate-api-key-env", metavar="NAME", help="--api-key-env, for the second model."),
        click.option("--escalate-limit", "escalate_limits", **limits, help="--limit, for the second model."),
    ]):  # fmt: skip
        command = option(command)
    return command
