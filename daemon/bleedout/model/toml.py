"""Reads TOML that a stranger may have written: a scenario or a rule file."""

import re
import tomllib
from contextlib import suppress
from typing import Any

# The TOML reader's time grows with the square of a dotted key's length.
_KEY = r"""[\w-]++|"(?:[^"\\\n]|\\.){0,200}+"|'[^'\n]{0,200}+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_KEY})[ \t]*+){{50}}")
_LONG_NUMBER = re.compile(r"\b[0-9]\w{16,}")
MOST_NESTING = 50


class TomlError(ValueError):
    """Its message is for the GM."""


def read_toml(source: str) -> dict[str, Any]:
    try:
        if _LONG_KEY.search(source):
            raise RecursionError
        document = tomllib.loads(source)
        _check_size(document, MOST_NESTING)
    except RecursionError:
        depths = [sum(map(line.count, "[{.")) for line in source.split("\n")]
        line = depths.index(max(depths)) + 1
        raise TomlError(f"line {line}: its brackets or keys are nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        raise TomlError(f"this isn't valid TOML: {error}{_text_at(error, source)}") from None
    except ValueError:
        raise TomlError(f"{_line_of_longest_number(source)}a number is too large.") from None
    return document


def _check_size(value: object, depth: int) -> None:
    """TOML's numbers stop at 64 bits. Python's reader goes on, and can't print all it reads."""
    if depth < 0:
        raise RecursionError
    if isinstance(value, int) and value.bit_length() > 64:
        raise ValueError
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            _check_size(inner, depth - 1)


def _line_of_longest_number(source: str) -> str:
    longest = max(_LONG_NUMBER.finditer(source), key=lambda found: len(found[0]), default=None)
    return f"line {source.count(chr(10), 0, longest.start()) + 1}: " if longest else ""


def _text_at(error: ValueError, source: str) -> str:
    """The text at the fault, in ASCII, which shows up a pasted fence or an invisible character."""
    place = re.search(r"line (\d+), column (\d+)\)$", str(error))
    if not place:
        return f". Something from line {_last_whole_line(source) + 1} on is never closed."
    line, start = source.split("\n")[int(place[1]) - 1], max(0, int(place[2]) - 30)
    return f", near {line[start : start + 60]!a}."


def _last_whole_line(source: str) -> int:
    """Where the text stops being TOML, for a fault that shows only at its end."""
    lines = source.split("\n")
    openers = [n for n, line in enumerate(lines) if re.search(r"""= *(\[|'|\"\"\")""", line)]
    for count in (len(lines) - 1, *openers[:-MOST_NESTING:-1]):
        with suppress(ValueError, RecursionError):
            tomllib.loads("\n".join(lines[:count]))
            return count
    return 0
