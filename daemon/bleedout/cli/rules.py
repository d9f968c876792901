"""`bleedout rules`."""

import json
from pathlib import Path

import click
from pydantic import JsonValue

from bleedout.cli.files import BadInput, read_bytes
from bleedout.engine.protocol import Problem
from bleedout.engine.world_rules import read_options
from bleedout.language.export import exported
from bleedout.language.reading import RuleFileError, read_rule_file, slips_in
from bleedout.model.cards import text
from bleedout.rules.ruleset import AnyRuleset
from bleedout.rulesets.catalogue import RULESETS
from bleedout.storage.wording import learn, printable, say


@click.group()
def rules() -> None:
    """List the rulesets, start a rule file from one, or check your own."""


@rules.command("list")
def list_rulesets() -> None:
    """Show each ruleset's id and name."""
    for id, ruleset in RULESETS.items():
        kind = "rule file" if ruleset.source else "Python"
        click.echo(f"{id:<12} {kind:<10} {say(text(f'{id}.name'))}")


@rules.command()
@click.argument("id", type=click.Choice(list(RULESETS)), metavar="ID")
@click.option(
    "-o",
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    help="An option to write in as the default, such as clock=1d6.",
)
def export(id: str, options: tuple[str, ...]) -> None:
    """Print a ruleset's rule file under a new id, to edit and upload."""
    ruleset = RULESETS[id]
    if ruleset.source is None:
        raise BadInput(id, "this ruleset is written in Python, so it has no rule file.")
    try:
        chosen = read_options(ruleset, dict(map(read_option, options)), edited=False)
    except Problem as problem:
        raise BadInput(id, problem) from None
    click.echo(exported(ruleset.source, chosen, RULESETS)[1].encode(), nl=False)


@rules.command()
@click.argument("file", type=click.Path(path_type=Path))
def check(file: Path) -> None:
    """Read a rule file as the Rules window would, and say its rule back."""
    ruleset = load_rule_file(file)
    if slips_in(ruleset.source or ""):
        raise BadInput(file, "this wouldn't play as it reads, so the Rules window would refuse it.")
    click.echo(f"{say(text(f'{ruleset.id}.name'))} ({ruleset.id})")
    for sentence in ruleset.summary(ruleset.options_type()):
        click.echo(f"  {say(sentence)}")
    click.echo("This rule file is ready to use.")


def read_option(option: str) -> tuple[str, JsonValue]:
    name, equals, value = option.partition("=")
    name = name.strip()
    if not (equals and 0 < len(name) <= 200 and len(value) <= 200 and option.isprintable()):
        raise Problem("rules", f"write an option as NAME=VALUE, not {option!r}.")
    try:
        return name, json.loads(value.lower())
    except ValueError:
        return name, value.strip()


def load_rule_file(path: Path) -> type[AnyRuleset]:
    """A file with slips can still be tried, as a world that stores it can still play it."""
    try:
        ruleset = read_rule_file(read_bytes(path), RULESETS, strict=False)
    except RuleFileError as error:
        raise BadInput(path, error) from None
    for slip in slips_in(ruleset.source or ""):
        click.echo(printable(f"{path}: {slip}"), err=True)
    learn(ruleset)
    return ruleset
