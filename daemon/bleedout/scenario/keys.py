"""Checks a TOML table whose keys depend on the ruleset."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bleedout.model.base import MAX_AMOUNT
from bleedout.model.validation import nearest

REQUIRED = object()


class ScenarioError(Exception):
    pass


@contextmanager
def at(place: str) -> Iterator[None]:
    """Puts the place, with its own punctuation, in front of any error."""
    try:
        yield
    except ScenarioError as error:
        raise ScenarioError(f"{place}{error}") from None


@dataclass(frozen=True)
class Key:
    # What is wrong with a value, or None.
    fault: Callable[[Any], str | None]
    default: Any = REQUIRED


def kind_of(wanted: str, fits: Callable[[Any], bool], default: Any = REQUIRED) -> Key:
    return Key(lambda it: None if fits(it) else f"should be {wanted}, not {shown(it)}.", default)


def number(low: int = 0, high: int = MAX_AMOUNT, default: Any = REQUIRED) -> Key:
    wanted = f"a whole number from {low} to {high}"
    return kind_of(wanted, lambda it: type(it) is int and low <= it <= high, default)


def switch(default: Any = False) -> Key:
    return kind_of("true or false", lambda it: isinstance(it, bool), default)


def words(default: Any = REQUIRED, longest: int = 20_000) -> Key:
    wanted = f"text in quotes, of up to {longest:,} characters"
    return kind_of(wanted, lambda it: isinstance(it, str) and len(it) <= longest, default)


def table(default: Any = REQUIRED) -> Key:
    return kind_of("a table in { }", lambda it: isinstance(it, dict), default)


def list_of(kind: type, wanted: str, default: Any = REQUIRED) -> Key:
    def fits(it: object) -> bool:
        return isinstance(it, list) and all(type(each) is kind for each in it)

    return kind_of(f"a list of {wanted}", fits, default)


def one_of(choices: Collection[str], default: Any = REQUIRED, unknown: str = "") -> Key:
    """`unknown` words the fault, with `{}` for the value, where the choices aren't to be listed."""

    def fault(it: object) -> str | None:
        if isinstance(it, str) and it in choices:
            return None
        said = shown(it)
        cause = unknown.format(said) if unknown else f"{said} is not one of {', '.join(choices)}."
        return cause + nearest(str(it), choices)

    return Key(fault, default)


def checked(given: Mapping[str, Any], keys: Mapping[str, Key]) -> dict[str, Any]:
    """With every default filled in. An unknown key comes first: it often explains a missing one."""
    for name in given:
        if name not in keys:
            raise ScenarioError(f"{name[:60]}: unknown key.{nearest(name, keys)}")
    for name, key in keys.items():
        if name not in given and key.default is REQUIRED:
            raise ScenarioError(f"{name}: missing.")
        if name in given and (fault := key.fault(given[name])):
            raise ScenarioError(f"{name}: {fault}")
    return {name: given.get(name, key.default) for name, key in keys.items()}


def shown(value: object) -> str:
    return (repr(value) if isinstance(value, str) else json.dumps(value, default=str))[:60]
