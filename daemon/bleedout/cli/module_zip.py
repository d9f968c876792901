"""The module as a zip and a manifest, for a Foundry that runs elsewhere."""

import json
import re
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from bleedout.bundled import MODULE
from bleedout.install.module import ID, Manifest, module_files
from bleedout.server.errors import UserError

ARCHIVE = f"{ID}.zip"
MANIFEST = "module.json"


def write_archive(output: Path, url: str | None) -> None:
    """`url` is the web folder that both files will be fetched from."""
    manifest = _manifest(url)
    _check_ours(output / MANIFEST)
    output.mkdir(parents=True, exist_ok=True)
    with ZipFile(output / ARCHIVE, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        (output / MANIFEST).write_text(manifest, encoding="utf-8")
        for name in module_files():
            archive.write((output if name == Path(MANIFEST) else MODULE) / name, name)


def web_folder(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url):
        raise UserError(f"--url must be a web folder, like https://example.com/files, not {url!r}.")
    return url.removesuffix(f"/{MANIFEST}").removesuffix(f"/{ARCHIVE}").rstrip("/")


def _manifest(url: str | None) -> str:
    manifest = json.loads((MODULE / MANIFEST).read_bytes())
    if url is not None:
        manifest |= {"manifest": f"{url}/{MANIFEST}", "download": f"{url}/{ARCHIVE}"}
    return json.dumps(manifest, indent=2) + "\n"


def _check_ours(file: Path) -> None:
    try:
        ours = not file.exists() or Manifest.model_validate_json(file.read_bytes()).id == ID
    except ValueError:
        ours = False
    if not ours or file.resolve().is_relative_to(MODULE):
        raise UserError(f"{file} is not to be overwritten. Choose another folder with --output.")
