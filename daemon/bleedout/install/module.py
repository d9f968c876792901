"""The module's copy in Foundry's data folder."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from pydantic import AliasPath, BaseModel, Field, ValidationError

from bleedout import VERSION
from bleedout.bundled import MODULE
from bleedout.server.errors import UserError

ID = "bleedout"
MANIFEST = "module.json"


class Manifest(BaseModel):
    id: str
    version: str
    # Such a module carries the rules too, and its worlds may have no daemon.
    standalone: bool = Field(default=False, validation_alias=AliasPath("flags", ID, "standalone"))


@dataclass(frozen=True)
class InstalledModule:
    foundry: Path

    @property
    def path(self) -> Path:
        return self.foundry / "Data" / "modules" / ID

    def version(self) -> str | None:
        """None unless the folder is our module."""
        manifest = self._manifest()
        return manifest.version if manifest else None

    def is_standalone(self) -> bool:
        manifest = self._manifest()
        return manifest is not None and manifest.standalone

    def standalone_mismatch(self) -> str:
        return (
            f"The standalone module is version {self.version()}, and the daemon is {VERSION}. "
            "Upgrade the older one. The module is updated from Foundry's Setup screen, "
            "or from a new bleedout-standalone.zip."
        )

    def _manifest(self) -> Manifest | None:
        try:
            manifest = Manifest.model_validate_json((self.path / MANIFEST).read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValidationError):
            return None
        return manifest if manifest.id == ID else None

    def is_current(self) -> bool:
        """The manifest is left out, since a zip's has its own links."""
        names = set(files_in(MODULE)) - {Path(MANIFEST)}
        return all(_same(MODULE / name, self.path / name) for name in names)

    def check_replaceable(self) -> None:
        vacant = not self.path.exists() or (self.path.is_dir() and not any(self.path.iterdir()))
        if not vacant and self.version() is None:
            raise UserError(
                f"{self.path} isn't Bleedout's module, so it has been left alone. "
                "Move it out of the way, then run `bleedout setup`."
            )

    def install(self) -> None:
        """Copied aside and swapped in, so that a full disk leaves the old module whole."""
        self.check_replaceable()
        # Not a TemporaryDirectory: on Windows only its maker may read what was made in one,
        # and from an Administrator's shell that shuts Foundry out.
        scratch = self.path.with_name(f".{ID}-{uuid4().hex[:8]}")
        new = scratch / "new"
        try:
            for name in files_in(MODULE):
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(MODULE / name, new / name)
            if self.path.is_symlink() or self.path.exists():
                self.path.rename(scratch / "old")
            new.rename(self.path)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def remove(self) -> None:
        self.check_replaceable()
        if self.path.is_symlink():
            self.path.unlink()
        else:
            shutil.rmtree(self.path)


def files_in(folder: Path) -> list[Path]:
    return sorted(file.relative_to(folder) for file in folder.rglob("*") if file.is_file())


def _same(ours: Path, theirs: Path) -> bool:
    return theirs.is_file() and theirs.read_bytes() == ours.read_bytes()
