"""`bleedout module`."""

from pathlib import Path

import click

from bleedout.bundled import MODULE
from bleedout.cli.module_zip import SMALL, is_web_folder, write_archive
from bleedout.cli.options import PATH
from bleedout.server.errors import UserError

ARCHIVE, MANIFEST = SMALL


@click.command()
@click.option("--zip", "as_zip", is_flag=True, help=f"Write {ARCHIVE} and {MANIFEST}.")
@click.option("--output", type=PATH, help="The folder to write them in; this one unless set.")
@click.option("--url", help="The web folder that you will put them in, to install by manifest URL.")
def module(as_zip: bool, output: Path | None, url: str | None) -> None:
    """Pack the module for a hosted Foundry, or show where it is."""
    if not as_zip:
        if output or url:
            raise click.UsageError("--output and --url need --zip.")
        click.echo(MODULE)
        return
    output = (output or Path()).absolute()
    url = None if url is None else web_folder(url)
    links = {"manifest": f"{url}/{MANIFEST}", "download": f"{url}/{ARCHIVE}"} if url else {}
    write_archive(output, links)
    click.echo(f"Wrote {ARCHIVE} and {MANIFEST} in {output}")
    if url:
        click.echo(f"Put both in {url}/, then give Foundry's Install Module this manifest URL:")
        click.echo(f"  {url}/{MANIFEST}")
    else:
        click.echo("Upload the zip to your host, or unpack it there into Data/modules/bleedout.")


def web_folder(url: str) -> str:
    if not is_web_folder(url):
        raise UserError(f"--url must be a web folder, like https://example.com/files, not {url!r}.")
    return url.removesuffix(f"/{MANIFEST}").removesuffix(f"/{ARCHIVE}").rstrip("/")
