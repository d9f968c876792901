"""Why a port can't be listened on."""

import errno
import socket
from contextlib import closing
from http.client import HTTPConnection, HTTPException

from bleedout.server.config import Config
from bleedout.server.errors import UserError
from bleedout.server.running import local_host


def check_port(config: Config) -> None:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        socket.create_server((config.host, config.port), family=family).close()
    except OSError as error:
        raise port_error(config, error) from None


def port_error(config: Config, error: OSError) -> UserError:
    host, port = config.host, config.port
    another = "another port with --port, or `port` in the config file"
    if error.errno == errno.EACCES:
        return UserError(f"This user isn't allowed to listen on port {port}. Choose {another}.")
    if error.errno != errno.EADDRINUSE:
        return UserError(
            f"Bleedout can't listen on {host}, which must be one of this computer's own addresses. "
            "127.0.0.1 is this computer only, and 0.0.0.0 is all of them."
        )
    if version := _bleedout_at(local_host(host), port):
        return UserError(
            f"Bleedout {version} is already running on port {port}, with a data folder other "
            f"than {config.data_dir}. Use that one, stop it, or choose {another}."
        )
    return UserError(
        f"Port {port} is in use by another program, or by a Bleedout with a certificate. "
        f"Stop it, or choose {another}."
    )


def _bleedout_at(host: str, port: int) -> str | None:
    """Its version. Asked over plain HTTP, so that another program is never sent the token."""
    try:
        with closing(HTTPConnection(host, port, timeout=1)) as connection:
            connection.request("GET", "/")
            name, _, version = connection.getresponse().getheader("Server", "").partition("/")
    except (OSError, HTTPException):
        return None
    return version if name == "Bleedout" else None
