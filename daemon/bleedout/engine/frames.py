"""What can be learned from a frame that can't be parsed: its `ref`, and where the fault is."""

import re
from collections.abc import Callable

from pydantic_core import from_json

# A string, even one that is cut short; a run of opening or closing brackets; or a separator.
_TOKENS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[{]++|[\]}]++|[:,]')
# How many keys deep a fault is followed.
MOST_KEYS = 3
CUT_SHORT = "is cut short"
# The parser's words, and ours.
CAUSES = {
    "recursion limit": "is nested too deep",
    "number out of range": "holds a number that is too long",
    "hex escape": "holds half of a character (a lone surrogate)",
    "EOF while": CUT_SHORT,
}


def fields_of(source: str) -> dict[str, str]:
    """The text of each of an object's fields, found by counting brackets."""
    fields: dict[str, str] = {}
    depth, key, start = 0, "", None
    for token in _TOKENS.finditer(source):
        mark = token[0][0]
        if mark in "[{":
            depth += len(token[0])
        elif mark in "]}":
            depth -= len(token[0])
            if depth <= 0:
                source = source[: token.end() + depth - 1]
                break
        elif depth == 1 and mark == "," and start is not None:
            fields[key], start = source[start : token.start()].strip(), None
        elif depth == 1 and start is None:
            key, start = (key, token.end()) if mark == ":" else (token[0].strip('"'), None)
    if start is not None:
        fields[key] = source[start:].strip()
    return fields


def syntax_fault(source: str) -> tuple[list[str], str]:
    """The keys that lead to the fault, and its cause."""
    error = _parse_error(source)
    if error is None:
        # Decoding has replaced the bytes that were at fault.
        return [], "isn't UTF-8"
    cause = next((ours for its, ours in CAUSES.items() if its in error), f"isn't JSON ({error})")
    return _path(source, lambda field: _parse_error(field) is not None), cause


def biggest_part(source: str) -> list[str]:
    """The keys that lead to more than half of it, if any do."""
    return _path(source, lambda field: len(field) > len(source) / 2)


def _path(source: str, at_fault: Callable[[str], bool]) -> list[str]:
    path: list[str] = []
    while len(path) < MOST_KEYS and source.lstrip().startswith("{"):
        found = next((each for each in fields_of(source).items() if at_fault(each[1])), None)
        if found is None:
            break
        key, source = found
        path.append(key[:60])
    return path


def _parse_error(source: str) -> str | None:
    try:
        from_json(source)
    except ValueError as error:
        return str(error)
    return None
