"""The daemon's settings: a TOML file, which the command line's options override."""

import os.path
import tomllib
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from platformdirs import user_config_path, user_data_path
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
)

from bleedout.model.decoding import NotText, decoded
from bleedout.model.validation import complaint, nearest
from bleedout.server.errors import UserError, explain
from bleedout.storage.data_folder import DataFolder

MOST_BYTES = 64 * 1024
QUOTE_PATHS = "Write a path with backslashes in 'single quotes'"


def _host(value: str) -> str:
    try:
        return str(ip_address("127.0.0.1" if value == "localhost" else value))
    except ValueError:
        raise ValueError("Write an IP address, such as 127.0.0.1 or 0.0.0.0") from None


def _place(value: object, info: ValidationInfo) -> Path:
    if not isinstance(value, str | Path) or not str(value).strip():
        raise ValueError("Write a path in quotes")
    # In double quotes, "C:\temp" is valid TOML with a tab in it.
    if any(letter < " " for letter in str(value)):
        raise ValueError(QUOTE_PATHS)
    # Unlike Path's, this leaves an unknown ~user alone.
    return Path(info.context or "", os.path.expanduser(value)).absolute()  # noqa: PTH111


Place = Annotated[Path, BeforeValidator(_place)]


class Config(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    format: Literal[1] = 1
    host: Annotated[str, AfterValidator(_host)] = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65535)] = 30013
    data_dir: Place = Field(default_factory=lambda: user_data_path("bleedout", appauthor=False))
    certificate: Place | None = None
    key: Place | None = None
    log_format: Literal["text", "json"] = "text"
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_file: Place | None = None

    @property
    def folder(self) -> DataFolder:
        return DataFolder(self.data_dir)

    @property
    def log(self) -> Path:
        return self.log_file or self.folder.log

    @property
    def is_exposed(self) -> bool:
        """Whether the token would cross a network unencrypted."""
        return self.certificate is None and not ip_address(self.host).is_loopback


def usual_file() -> Path:
    return user_config_path("bleedout", appauthor=False) / "bleedout.toml"


def load_config(file: Path | None, **options: object) -> Config:
    """A file that was named must exist; the usual one needn't. Options of None are ignored."""
    path = file or usual_file()
    written = _read(path) if file or path.exists() else {}
    config = _check(written, f"{path}: ", path.parent)
    given = {name: value for name, value in options.items() if value is not None}
    return config.model_copy(update=_check(given, "--", Path()).model_dump(include=set(given)))


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise UserError(f"{path}: this is too big to be Bleedout's config file.")
        source = decoded(data)
        return tomllib.loads(source)
    except OSError as error:
        raise UserError(explain(error)) from None
    except NotText as error:
        raise UserError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: this isn't valid TOML: {error}. {_toml_hint(source)}") from None


def _toml_hint(source: str) -> str:
    if "\\" in source:
        return f"{QUOTE_PATHS}."
    return 'Write each setting once, like port = 30013 or log_format = "text".'


def _check(values: dict[str, Any], source: str, base: Path) -> Config:
    if isinstance(values.get("format"), int) and values["format"] > 1:
        raise UserError(f"{source}format: this file is for a newer Bleedout. Upgrade Bleedout.")
    try:
        return Config.model_validate(values, context=base)
    except ValidationError as error:
        raise UserError(source + complaint(error, Config.model_fields) + _hint(error)) from None


def _hint(error: ValidationError) -> str:
    """The nearest valid value, unless the fault that is reported is an unknown key."""
    faults = error.errors()
    if any(fault["type"] == "extra_forbidden" for fault in faults):
        return ""
    key, value = str(faults[0]["loc"][0]), faults[0]["input"]
    if key in ("format", "port") and isinstance(value, str):
        return " Write the number without quotes."
    if faults[0]["type"] != "literal_error":
        return ""
    return nearest(str(value).lower(), map(str, get_args(Config.model_fields[key].annotation)))
