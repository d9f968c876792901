"""A rule file as a GM downloads it, to edit and upload."""

from collections.abc import Container
from itertools import count
from typing import Any

from bleedout.language.reading import ruleset_from
from bleedout.model.base import Validated


def exported(source: str, options: Validated, taken: Container[str]) -> tuple[str, str]:
    """The id and the text, with the options as its defaults. An id that is `taken` is changed."""
    # Imported here because most runs export nothing. It keeps the file's comments and layout.
    import tomlkit

    file = ruleset_from(source).file
    document: Any = tomlkit.parse(source)
    for name, value in options:
        if value != file.options[name].default:
            document["options"][name]["default"] = value
    id = file.id
    if id in taken:
        ids = (f"my_{file.id}{f'_{n}' if n > 1 else ''}" for n in count(1))
        document["id"] = id = next(each for each in ids if each not in taken)
        document["name"] = f"{file.name} (my version)"
        # Only the shipped ruleset is to be offered to a new world.
        document.pop("systems", None)
    return id, tomlkit.dumps(document)
