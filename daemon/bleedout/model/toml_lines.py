"""Which line of a TOML text each key is on. Neither tomllib nor tomlkit keeps that."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator

Place = tuple[str | int, ...]

_TEXT = r'''"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"''' + r"""|'''.*?'{3,5}|'[^']*'"""
# A comment, a sign, or all of one key or plain value.
_TOKEN = re.compile(rf"""#[^\n]*|[][{{}}=,\n]|(?:{_TEXT}|[^][{{}}=,\n#"'])+""", re.DOTALL)


class Lines:
    """For a text that is valid TOML."""

    def __init__(self, source: str) -> None:
        self._lines: dict[Place, int] = {}
        self._tokens = self._read(source)
        self._line = 1
        table: Place = ()
        entries: Counter[Place] = Counter()
        for token in self._tokens:
            if token == "[":
                table = self._heading(entries)
            elif token != "]":
                self._pair(table, token)

    def of(self, place: Place) -> int:
        """For a key that is missing, it is the line of what should hold it."""
        found: Place = ()
        for part in place:
            if (*found, part) in self._lines:
                found += (part,)
            # One thing may be written in place of a list of one.
            elif part != 0:
                break
        return self._lines.get(found, 1)

    def _read(self, source: str) -> Iterator[str]:
        for token in _TOKEN.findall(source):
            if token.strip() and token[0] not in "#=,":
                yield token
            self._line += token.count("\n")

    def _note(self, place: Place) -> Place:
        for length in range(len(place)):
            self._lines.setdefault(place[: length + 1], self._line)
        return place

    def _heading(self, entries: Counter[Place]) -> Place:
        token = next(self._tokens)
        repeats = token == "["
        *outer, last = _keys(next(self._tokens) if repeats else token)
        place: Place = ()
        for key in outer:
            place += (key,)
            place += (entries[place] - 1,) if place in entries else ()
        place += (last,)
        if repeats:
            entries[place] += 1
            place += (entries[place] - 1,)
        return self._note(place)

    def _pair(self, table: Place, key: str) -> None:
        self._value(self._note((*table, *_keys(key))), next(self._tokens))

    def _value(self, place: Place, token: str) -> None:
        if token == "[":
            for index, first in enumerate(iter(self._tokens.__next__, "]")):
                self._value(self._note((*place, index)), first)
        elif token == "{":
            for key in iter(self._tokens.__next__, "}"):
                self._pair(place, key)


def _keys(dotted: str) -> Iterator[str]:
    inner = tomllib.loads(f"{dotted} = 0")
    while inner:
        ((key, inner),) = inner.items()
        yield key
