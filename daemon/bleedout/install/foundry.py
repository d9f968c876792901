"""Finding Foundry's user data folder: the one that holds Data/modules."""

import sys
from pathlib import Path

from platformdirs import user_data_path
from pydantic import BaseModel, Field, ValidationError

from bleedout.server.errors import UserError
from bleedout.storage.data_folder import DataFolder

WHERE = "Foundry shows it as User Data Path, under Configure on its Setup screen."


class Options(BaseModel):
    data_path: Path = Field(alias="dataPath")


def find_foundry(named: Path | None, ours: DataFolder) -> Path | None:
    if named:
        return named_foundry(named)
    places = [*_remembered(ours), *map(_moved_to, usual_places())]
    return next(filter(_is_foundry, places), None)


def named_foundry(path: Path) -> Path:
    """People name the folder itself, its Data, or its Data/modules."""
    path = path.expanduser().absolute()
    # `Data` is matched in any letter case, as Windows and macOS do.
    above = [each.parent for each in (path, path.parent) if each.name.lower() == "data"]
    found = next(filter(_is_foundry, [path, *above]), None)
    if found is None:
        raise UserError(f"{path} isn't Foundry's user data folder: it has no Data in it. {WHERE}")
    return found


def usual_places() -> list[Path]:
    places = [user_data_path("FoundryVTT", appauthor=False)]
    if sys.platform == "linux":
        home = Path.home()
        places += [home / ".local/share/FoundryVTT", home / "FoundryVTT", Path("/local/FoundryVTT")]
    return places


def remember(ours: DataFolder, foundry: Path) -> None:
    ours.foundry_data.write_text(str(foundry), encoding="utf-8", errors="surrogateescape")


def _remembered(ours: DataFolder) -> list[Path]:
    if not ours.foundry_data.exists():
        return []
    return [Path(ours.foundry_data.read_text(encoding="utf-8", errors="surrogateescape"))]


def _moved_to(usual: Path) -> Path:
    """When the GM moves the data, the options left in the usual place say where to."""
    try:
        options = Options.model_validate_json((usual / "Config" / "options.json").read_bytes())
    except (OSError, ValidationError):
        return usual
    return usual / options.data_path


def _is_foundry(path: Path) -> bool:
    return (path / "Data").is_dir()
