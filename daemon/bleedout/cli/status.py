"""`bleedout status`."""

import json
from collections.abc import Iterator
from pathlib import Path

import click

from bleedout.cli.options import config_option, data_dir_option
from bleedout.engine.protocol import WorldStatus
from bleedout.model.cards import text
from bleedout.rulesets.catalogue import RULESETS
from bleedout.server.config import load_config
from bleedout.server.errors import UserError
from bleedout.server.running import RESTART, find
from bleedout.server.status import ask_status
from bleedout.storage.wording import printable, say


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@data_dir_option
@config_option
def status(as_json: bool, data_dir: Path | None, config_file: Path | None) -> None:
    """Show the connected worlds, their rules and who is down."""
    folder = load_config(config_file, data_dir=data_dir).folder
    running = find(folder)
    if running is None:
        raise UserError(
            f"Bleedout isn't running with the data folder {folder.path}. "
            "`bleedout serve` starts it now, and `bleedout setup` at every login."
        )
    worlds = ask_status(folder, running).worlds
    if as_json:
        facts = {"version": running.version, "address": running.address, "pid": running.pid}
        click.echo(json.dumps(facts | {"worlds": [world.model_dump() for world in worlds]}))
        return
    click.echo(f"{running}.")
    if not running.is_current:
        click.echo(f"It was started before an upgrade. To restart it, {RESTART}.")
    if not worlds:
        click.echo("No world is connected. A world connects while a GM has it open.")
    for world in worlds:
        click.echo("\n" + "\n  ".join(map(printable, describe(world))))


def describe(world: WorldStatus) -> Iterator[str]:
    yield f"{world.title} ({world.id})"
    yield f"System {world.system}, module {world.module}, GM tabs: {world.tabs}"
    rules = say(text(f"{world.ruleset}.name")) if world.ruleset in RULESETS else world.ruleset
    yield f"Rules: {rules or 'none chosen'}"
    for figure in world.down:
        yield f"{figure.name}: {figure.condition}, health {figure.hp}"
    if not world.down:
        yield "Nobody is down."
