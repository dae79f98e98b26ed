from typing import Any

import click

from switch_tasks.checking import MOST_STEPS, PLAYS, check
from switch_tasks.toolkit.numbers import counted
from switch_tasks.toolkit.terminal import plain

from .options import pairs


@click.command("check")
@click.argument("domain")
@click.argument("cases", nargs=-1, required=True)
@click.option("--option", "options", multiple=True, metavar="NAME=VALUE", callback=pairs, help="One of the domain's.")
@click.option("--plays", default=PLAYS, type=click.IntRange(1), show_default=True, help="Plays of each case.")
@click.option("--seed", default=0, show_default=True, help="The first play's seed.")
@click.option("--max-steps", default=MOST_STEPS, type=click.IntRange(1), show_default=True, help="More is endless.")
@click.pass_context
def command(ctx: click.Context, /, domain: str, cases: tuple[str, ...], **settings: Any) -> None:
    """Test DOMAIN against the rules of the loop, by playing CASES with random answers.

    DOMAIN is a name, module:Class or file.py:Class. No model is asked, but the domain's transitions really run.
    Exits with 1 if anything was found.
    """
    own = {each.name: each for each in ctx.find_root().command.domains}  # type: ignore[attr-defined]
    checked = check(own.get(domain, domain), *cases, **settings)
    for finding in checked.findings:
        click.echo(plain(f"{finding.case}: {finding.rule} ({finding.play})\n    {finding.detail}"))
    played = f"{counted(checked.plays, 'play')} of {counted(checked.steps, 'step')} in all"
    click.echo(f"{counted(len(checked.findings), 'finding')} in {played}.")
    ctx.exit(1 if checked.findings else 0)
