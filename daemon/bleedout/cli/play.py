"""`bleedout play` and `bleedout demo`."""

import json
from collections.abc import Iterable
from pathlib import Path

import click

from bleedout.bundled import CONFIG
from bleedout.cli.choosing import chosen_ruleset
from bleedout.cli.files import BadInput, read_bytes
from bleedout.model.cards import text
from bleedout.rules.ruleset import AnyRuleset
from bleedout.scenario.fight import Outcome
from bleedout.scenario.file import Scenario
from bleedout.scenario.hosts import in_memory, over_a_websocket
from bleedout.scenario.keys import ScenarioError
from bleedout.server.logs import start_logging
from bleedout.storage.wording import card_text, printable, say

WORKED_EXAMPLES = ("grom.toml", "lorens.toml")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seed", type=int, help="Make random dice repeatable.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each step.")
@click.option("--ruleset", metavar="ID|FILE", help="Use this ruleset or rule file instead.")
def play(file: Path, seed: int | None, as_json: bool, ruleset: str | None) -> None:
    """Play a scenario file with no Foundry, and print its cards."""

    def find(named: str) -> type[AnyRuleset]:
        return chosen_ruleset(ruleset) if ruleset else chosen_ruleset(named, file.parent)

    try:
        with in_memory(Scenario(read_bytes(file), find), seed) as fight:
            outcomes = list(fight.play())
    except ScenarioError as error:
        raise BadInput(file, error) from None
    report(file, outcomes, as_json)


@click.command()
def demo() -> None:
    """Play tft's and glog's worked examples against a real daemon."""
    start_logging(level="warning")
    for name in WORKED_EXAMPLES:
        file = CONFIG / "scenarios" / name
        scenario = Scenario(file.read_bytes())
        click.secho(f"=== {say(text(f'{scenario.ruleset.id}.name'))} ===\n", bold=True)
        with over_a_websocket(scenario) as fight:
            report(file, fight.play(), as_json=False)


def report(file: Path, outcomes: Iterable[Outcome], as_json: bool) -> None:
    failed = False
    for outcome in outcomes:
        if as_json:
            refused = outcome.refusal is not None
            click.echo(
                json.dumps({"step": outcome.number, "refused": refused, "figures": outcome.figures})
            )
        else:
            print_step(outcome)
        for mismatch in outcome.mismatches:
            failed = True
            click.echo(f"{file}: step {outcome.number}: {mismatch}.", err=True)
    if failed:
        raise SystemExit(1)


def print_step(outcome: Outcome) -> None:
    step = outcome.step
    who = f" {step.who}" if step.who and step.do != "end_turn" else ""
    details = "".join(f", {k}" if v is True else f", {k} {v}" for k, v in step.details.items())
    click.secho(printable(f"{outcome.number}. {step.do.replace('_', ' ')}{who}{details}"), dim=True)
    if outcome.refusal:
        click.echo(f"   Refused: {outcome.refusal}")
    for title, *lines in filter(None, map(card_text, outcome.results)):
        click.secho(f"   {title}", bold=True)
        for line in lines:
            click.echo(f"     {line}")
    click.echo()
