"""The module's copy in Foundry's data folder."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel, ValidationError

from bleedout.bundled import MODULE
from bleedout.server.errors import UserError

ID = "bleedout"


class Manifest(BaseModel):
    id: str
    version: str


@dataclass(frozen=True)
class InstalledModule:
    foundry: Path

    @property
    def path(self) -> Path:
        return self.foundry / "Data" / "modules" / ID

    def version(self) -> str | None:
        """None unless the folder is our module."""
        try:
            manifest = Manifest.model_validate_json((self.path / "module.json").read_bytes())
        except (FileNotFoundError, NotADirectoryError, ValidationError):
            return None
        return manifest.version if manifest.id == ID else None

    def is_current(self) -> bool:
        """The manifest is left out, since a zip's has its own links."""
        names = set(module_files()) - {Path("module.json")}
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
        self.path.parent.mkdir(exist_ok=True)
        with TemporaryDirectory(prefix=f".{ID}-", dir=self.path.parent) as scratch:
            new = Path(scratch, "new")
            for name in module_files():
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(MODULE / name, new / name)
            if self.path.is_symlink() or self.path.exists():
                self.path.rename(Path(scratch, "old"))
            new.rename(self.path)

    def remove(self) -> None:
        self.check_replaceable()
        if self.path.is_symlink():
            self.path.unlink()
        else:
            shutil.rmtree(self.path)


def module_files() -> list[Path]:
    return sorted(file.relative_to(MODULE) for file in MODULE.rglob("*") if file.is_file())


def _same(ours: Path, theirs: Path) -> bool:
    return theirs.is_file() and theirs.read_bytes() == ours.read_bytes()
