"""What the commands that describe a batch have in common: its settings, and the domains' own options."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, get_origin

import click
from pydantic import ValidationError

from switch_tasks import Batch, Decider, InputError
from switch_tasks.authoring.registry import DomainType, find_domain
from switch_tasks.toolkit.validation import first_fault

from ...settings import Settings

_TYPES = {
    "domain": str, "concurrency": int, "requests_per_minute": float, "repeats": int, "max_steps": int,
    "max_cost": float, "max_failed": float, "reuse": list, "key_block": str, "publish_evidence": bool,
    "max_subflows": int, "work_pool": str, "workers": int,
}  # fmt: skip
"""The settings that `model_options` does not cover. Their help and defaults come from `Settings`."""


class BatchCommand(click.Command):
    """Hands its callback one `settings`, in place of all those options."""

    def get_params(self, ctx: click.Context) -> list[click.Parameter]:
        if "batch_options" not in ctx.meta:
            ctx.meta["batch_options"] = [*_setting_options(), *_domain_options(_domains(ctx))]
        *own, help = super().get_params(ctx)
        return [*own, *ctx.meta["batch_options"], help]

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A domain named on the command line adds its options to that same command line.
        words = [word for arg in args for word in arg.split("=", 1)]
        ctx.meta["named_domain"] = dict(pairwise(words)).get("--domain")
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        fields = {name: ctx.params.pop(name) for name in Settings.model_fields if name in ctx.params}
        given = {name: ctx.params.pop(name) for name in list(ctx.params) if name.startswith("option_")}
        options = {
            name.removeprefix("option_"): list(value) if isinstance(value, tuple) else value
            for name, value in given.items()
            if value not in (None, ())
        }
        try:
            ctx.params["settings"] = Settings(**fields, options=options)
        except ValidationError as error:
            raise InputError(f"{first_fault(error).for_option}.") from None
        return super().invoke(ctx)


def make_batch(paths: Sequence[str], out: str, decider: Decider, settings: Settings) -> Batch:
    """A program under a name of its own knows only its own domains."""
    return settings.batch(list(paths), out, decider, _domains(click.get_current_context()))


def _domains(ctx: click.Context) -> Sequence[DomainType]:
    domains: Sequence[DomainType] = ctx.find_root().command.domains  # type: ignore[attr-defined]
    if named := ctx.meta.get("named_domain"):
        return [next((domain for domain in domains if domain.name == named), None) or find_domain(named)]
    return domains


def _setting_options() -> Iterator[click.Option]:
    for name, kind in _TYPES.items():
        field, flag = Settings.model_fields[name], f"--{name.replace('_', '-')}"
        special: dict[type, dict[str, Any]] = {bool: {"is_flag": True}, list: {"multiple": True, "metavar": "RUN"}}
        details = special.get(kind) or {"type": kind, "show_default": True}
        yield click.Option([flag], default=field.default, help=field.description, **details)


def _domain_options(domains: Sequence[DomainType]) -> Iterator[click.Option]:
    fields = {name: (domain, field) for domain in domains for name, field in domain.options_type.model_fields.items()}
    for name, (domain, field) in fields.items():
        flag = name.replace("_", "-")
        flags = f"--{flag}/--no-{flag}" if field.annotation is bool else f"--{flag}"
        metavar = None if field.annotation is bool else "VALUE"
        help = f"[{domain.name}] {field.description or ''}"
        repeatable = get_origin(field.annotation) is list
        yield click.Option([flags, f"option_{name}"], default=None, multiple=repeatable, metavar=metavar, help=help)
