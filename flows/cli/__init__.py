"""The `switch-tasks` program, and the means to build one under another name."""

import importlib
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import click

from switch_tasks import InputError, SwitchTasksError
from switch_tasks.authoring.registry import DomainType, installed_domains
from switch_tasks.toolkit.terminal import note

COMMANDS = "run report results compare view replay up deploy models serve check train export".split()  # noqa: SIM905
"""Each is a module of `commands` with a `command` in it, imported when it is needed."""


class Program(click.Group):
    def __init__(self, name: str, domains: Sequence[DomainType] | None, help: str) -> None:
        super().__init__(name, help=help, context_settings={"help_option_names": ["-h", "--help"]})
        self._domains = domains

    @cached_property
    def domains(self) -> Sequence[DomainType]:
        return self._domains or installed_domains()

    @cached_property
    def _domain_commands(self) -> dict[str, click.Command]:
        return {command.name or "": command for domain in self.domains for command in domain.commands()}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*COMMANDS, *self._domain_commands, *self.commands]))

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name in COMMANDS and name not in self.commands:
            command: click.Command = importlib.import_module(f".commands.{name}", __package__).command
            return command
        return self.commands.get(name) or self._domain_commands.get(name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (SwitchTasksError, OSError) as error:
            note(f"Error: {error}")
            ctx.exit(2 if isinstance(error, InputError | OSError) else 1)


def program(name: str, domains: Sequence[DomainType] | None = None, help: str = "") -> Program:
    """A command line with all of our commands, for `domains` or for every installed one. Call it to run it."""
    return Program(name, domains, help)


main = program("switch-tasks", help="Run decision models on cases: judge documents, play chess, race through links.")
