"""`make table`: the stand-in and a real daemon, to try by hand."""

import asyncio
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bleedout.rules.catalogue import RULESETS
from bleedout.server.app import Daemon
from bleedout.server.logs import start_logging
from bleedout.storage.data_folder import DataFolder
from tests.standin import Server


async def run(port, browser, ruleset, **options):
    with (
        TemporaryDirectory() as scratch,
        closing(Daemon(folder := DataFolder(Path(scratch)))) as daemon,
    ):
        async with daemon.listen("127.0.0.1", 0) as listening:
            address = f"ws://127.0.0.1:{listening.sockets[0].getsockname()[1]}"
            settings = {"bleedout.address": address, "bleedout.token": folder.token()}
            server = Server(client_settings={"GM": settings}, **options)
            if ruleset:
                rules = {"format": 1, "chosen": True, "ruleset": ruleset}
                server.world.settings["bleedout.rules"] = rules
            url = await server.start(port)
            click.echo(f"The table is at {url}. Nothing is saved. Press Ctrl-C to stop.")
            if browser:
                webbrowser.open(url)
            try:
                await listening.serve_forever()
            finally:
                await server.stop()


@click.command()
@click.option("--system", default="fantasy-trip", show_default=True)
@click.option(
    "--ruleset", type=click.Choice(list(RULESETS)), help="By default, as a new world would."
)
@click.option("--generation", type=click.IntRange(13, 14), default=14, show_default=True)
@click.option("--port", type=int, default=0, help="By default, any that is free.")
@click.option("--browser/--no-browser", default=True)
def main(**options):
    start_logging()
    with suppress(KeyboardInterrupt):
        asyncio.run(run(**options))


main()
