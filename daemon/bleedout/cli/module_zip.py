"""The module as a zip and a manifest, for a Foundry that runs elsewhere."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from bleedout.bundled import MODULE
from bleedout.install.module import ID, MANIFEST, Manifest, files_in
from bleedout.server.errors import UserError


class Edition(NamedTuple):
    """The names of a zip and of the manifest beside it."""

    archive: str
    manifest: str


SMALL = Edition(f"{ID}.zip", MANIFEST)


def write_archive(
    output: Path, fields: Mapping[str, object], edition: Edition = SMALL, extra: Path | None = None
) -> None:
    """`fields` are added to the manifest, and the files in the folder `extra` to the zip."""
    manifest = output / edition.manifest
    _check_ours(manifest)
    output.mkdir(parents=True, exist_ok=True)
    merged = {**json.loads((MODULE / MANIFEST).read_bytes()), **fields}
    manifest.write_text(json.dumps(merged, indent=2) + "\n", encoding="utf-8")
    folders = filter(None, (MODULE, extra))
    files = {name: folder / name for folder in folders for name in files_in(folder)}
    with ZipFile(output / edition.archive, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, file in (files | {Path(MANIFEST): manifest}).items():
            archive.write(file, name)


def is_web_folder(url: str) -> bool:
    return bool(re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url))


def _check_ours(file: Path) -> None:
    try:
        ours = not file.exists() or Manifest.model_validate_json(file.read_bytes()).id == ID
    except ValueError:
        ours = False
    if not ours or file.resolve().is_relative_to(MODULE):
        raise UserError(f"{file} is not to be overwritten. Choose another folder with --output.")
