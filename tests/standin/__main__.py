"""`make table`: the stand-in and a real daemon, to try by hand."""

import asyncio
import sys
import webbrowser
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import click

from bleedout.rulesets.catalogue import RULESETS
from bleedout.server.app import Daemon
from bleedout.server.logs import start_logging
from bleedout.storage.data_folder import DataFolder
from tests.standalone.module import unzipped_module
from tests.standin import Server
from tests.standin.systems.dnd5e_compendium import add_heroes

SECONDS_DICE_ROLL = 2


def presses_of_enter():
    presses, loop = asyncio.Queue(), asyncio.get_running_loop()

    def listen():
        for line in sys.stdin:
            loop.call_soon_threadsafe(presses.put_nowait, line)

    Thread(target=listen, daemon=True).start()
    return presses


async def switch_on_enter(daemon, listening):
    port, presses = listening.sockets[0].getsockname()[1], presses_of_enter()
    while True:
        async with listening:
            await presses.get()
        click.echo("The daemon is off.")
        await presses.get()
        listening = await daemon.listen("127.0.0.1", port)
        click.echo("The daemon is on.")


@asynccontextmanager
async def table(port, browser, ruleset, dice_so_nice, heroes, **options):
    server = Server(party=not heroes, **options)
    if heroes:
        add_heroes(server.world, server.system, heroes, options["generation"])
    server.config["diceSoNice"] = dice_so_nice and SECONDS_DICE_ROLL
    if ruleset:
        rules = {"format": 1, "chosen": True, "ruleset": ruleset, "rolls": "online"}
        server.world.settings["bleedout.rules"] = rules
    url = await server.start(port)
    click.echo(f"The table is at {url}. Nothing is saved. Press Ctrl-C to stop.")
    if browser:
        webbrowser.open(url)
    try:
        yield
    finally:
        await server.stop()


async def with_daemon(scratch, options):
    with closing(Daemon(folder := DataFolder(scratch))) as daemon:
        listening = await daemon.listen("127.0.0.1", 0)
        address = f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
        settings = {"bleedout.address": address, "bleedout.token": folder.token()}
        async with table(client_settings={"GM": settings}, **options):
            click.echo("Press Enter to switch the daemon off and on.")
            await switch_on_enter(daemon, listening)


async def without_daemon(scratch, options):
    async with table(module_dir=unzipped_module(scratch), **options):
        await asyncio.Event().wait()


@click.command()
@click.option("--system", default="fantasy-trip", show_default=True)
@click.option("--system-version", help="By default, the one that its adapter was read from.")
@click.option(
    "--ruleset", type=click.Choice(list(RULESETS)), help="By default, as a new world would."
)
@click.option("--generation", type=click.IntRange(13, 14), default=14, show_default=True)
@click.option("--port", type=int, default=0, help="By default, any that is free.")
@click.option("--browser/--no-browser", default=True)
@click.option("--dice-so-nice", is_flag=True, help="Dice take a moment to land.")
@click.option("--standalone", is_flag=True, help="The standalone module, and no daemon.")
@click.option(
    "--heroes",
    type=click.Choice(["2024", "2014"]),
    help="On dnd5e, a halfling, an orc barbarian and a cleric of that edition.",
)
def main(standalone, **options):
    if options["heroes"]:
        options["system"] = "dnd5e"
    start_logging()
    with suppress(KeyboardInterrupt), TemporaryDirectory() as scratch:
        asyncio.run((without_daemon if standalone else with_daemon)(Path(scratch), options))


main()
