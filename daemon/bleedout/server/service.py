"""The daemon's life, from taking its data folder to a clean stop."""

import asyncio
import signal
import sqlite3
import ssl
from collections.abc import Callable
from contextlib import closing
from ipaddress import ip_address

import structlog

from bleedout.server.app import Daemon
from bleedout.server.config import Config
from bleedout.server.logs import CANT_RUN, start_logging
from bleedout.server.ports import port_trouble
from bleedout.server.running import Running, record, sole_use
from bleedout.server.tls import server_tls
from bleedout.server.trouble import Trouble, explain
from bleedout.storage.journal import NewerJournal

log = structlog.get_logger()

UNENCRYPTED = (
    "listening beyond this computer without TLS: anyone on the network can read the token. "
    "Set a certificate and a key"
)


def run_daemon(config: Config, announce: Callable[[Running], None]) -> None:
    # The lock comes first, since two daemons would spoil each other's log.
    with sole_use(config.folder):
        start_logging(config.log_format, config.log_level, config.log)
        try:
            tls = server_tls(config)
            with closing(_open(config)) as daemon:
                asyncio.run(_listen(daemon, config, tls, announce))
        except (Trouble, OSError) as error:
            # Started at login, it has only the log to say this in.
            log.error(CANT_RUN, cause=explain(error) if isinstance(error, OSError) else str(error))
            raise


def is_exposed(config: Config) -> bool:
    return config.certificate is None and not ip_address(config.host).is_loopback


def _open(config: Config) -> Daemon:
    try:
        config.folder.token()
        return Daemon(config.folder)
    except NewerJournal as error:
        raise Trouble(str(error)) from None
    except sqlite3.Error as error:
        raise Trouble(
            f"The journal {config.folder.journal} can't be written: {error}. "
            "Check that the disk has space and that the file belongs to you."
        ) from None


async def _listen(
    daemon: Daemon, config: Config, tls: ssl.SSLContext | None, announce: Callable[[Running], None]
) -> None:
    stop = _told_to_stop()
    try:
        server = await daemon.listen(config.host, config.port, tls)
    except OSError as error:
        raise port_trouble(config, error) from None
    async with server:
        port = next(iter(server.sockets)).getsockname()[1]
        running = Running(host=config.host, port=port, certificate=config.certificate)
        record(config.folder, running)
        announce(running)
        log.info("listening", address=running.address, version=running.version)
        if is_exposed(config):
            log.warning(UNENCRYPTED)
        await stop.wait()
    log.info("stopped")


def _told_to_stop() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def ask_to_stop(*_: object) -> None:
        if not loop.is_closed():
            loop.call_soon_threadsafe(stop.set)

    # Not the loop's add_signal_handler, which Windows lacks.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, ask_to_stop)
    return stop
