"""Build the files of a release."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from bleedout import VERSION
from bleedout.bundled import MODULE
from bleedout.cli.module_zip import SMALL, Edition, is_web_folder, write_archive
from bleedout.install.module import MANIFEST, Manifest
from tools import standalone

ROOT = Path(__file__).parents[1]
TAG = f"v{VERSION}"


@click.command()
@click.option("--repository", default="", help="The project's URL on GitHub.")
@click.option("--tag", default="", help="The tag that is being released, to be checked.")
@click.option("--output", type=click.Path(path_type=Path), default=ROOT / "dist")
@click.option("--no-standalone", is_flag=True, help="Leave out the part that is slow to build.")
def release(repository: str, tag: str, output: Path, no_standalone: bool) -> None:
    check(repository, tag)
    write_archive(output, links(repository, SMALL))
    write_wheel(output)
    if not no_standalone:
        standalone.build(output, links(repository, standalone.EDITION))
    for file in sorted(output.iterdir()):
        click.echo(f"{file.stat().st_size / 1000:8,.0f} KB  {file}")
    if not repository:
        click.echo("With no REPOSITORY=URL, Foundry can't install or update this from a manifest.")


def check(repository: str, tag: str) -> None:
    module = Manifest.model_validate_json((MODULE / MANIFEST).read_bytes()).version
    if module != VERSION:
        raise click.ClickException(f"{MANIFEST} is version {module}, but the package is {VERSION}.")
    if tag and tag != TAG:
        raise click.ClickException(f"The tag is {tag}, but version {VERSION} needs the tag {TAG}.")
    if repository and not is_web_folder(repository):
        raise click.ClickException(
            f"The repository must be a URL like https://github.com/OWNER/NAME, not {repository!r}."
        )


def links(repository: str, edition: Edition) -> dict[str, str]:
    """Foundry asks `manifest` for updates, so that one follows the latest release."""
    if not repository:
        return {}
    url = repository.rstrip("/").removesuffix(".git")
    return {
        "url": url,
        "bugs": f"{url}/issues",
        "manifest": f"{url}/releases/latest/download/{edition.manifest}",
        "download": f"{url}/releases/download/{TAG}/{edition.archive}",
    }


def write_wheel(output: Path) -> None:
    """By way of a source archive, which shows that the archive is whole."""
    with TemporaryDirectory() as scratch:
        build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", scratch, str(ROOT)]
        subprocess.run(build, stdout=subprocess.DEVNULL, check=True)
        (wheel,) = Path(scratch).glob("*.whl")
        shutil.copyfile(wheel, output / wheel.name)


if __name__ == "__main__":
    release()
