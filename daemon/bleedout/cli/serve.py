"""`bleedout serve`."""

import asyncio
from contextlib import closing, suppress
from pathlib import Path

import click
from platformdirs import user_data_path

from bleedout.data_folder import DataFolder
from bleedout.logs import start_logging
from bleedout.server import Daemon

DEFAULT_PORT = 30013


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT)
@click.option("--data-dir", type=click.Path(path_type=Path))
def serve(port: int, data_dir: Path | None) -> None:
    """Run the daemon."""
    start_logging()
    with suppress(KeyboardInterrupt):
        asyncio.run(run(port, DataFolder(data_dir or user_data_path("bleedout", appauthor=False))))


async def run(port: int, folder: DataFolder) -> None:
    with closing(Daemon(folder)) as daemon:
        async with daemon.listen("127.0.0.1", port) as server:
            port = next(iter(server.sockets)).getsockname()[1]
            click.echo(f"Bleedout is listening on ws://127.0.0.1:{port}")
            await server.serve_forever()
