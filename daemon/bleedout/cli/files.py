"""Reading a file that a user named."""

from pathlib import Path

import click

from bleedout.storage.wording import printable

# More than any reader accepts, so that each can state its own limit.
MOST_BYTES = 2 * 1024 * 1024


class BadInput(click.ClickException):
    exit_code = 2

    def __init__(self, source: object, cause: object) -> None:
        super().__init__(printable(f"{source}: {cause}"))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MOST_BYTES)
    except OSError as error:
        raise BadInput(path, f"{error.strerror}.") from None
