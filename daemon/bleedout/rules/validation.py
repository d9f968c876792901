"""Validation errors in words that name the place and the cause."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError

from bleedout.rules.tables import folded


def nearest(word: str, known: Iterable[str]) -> str:
    by_folded = {folded(each): each for each in known}
    close = get_close_matches(folded(word[:200]), by_folded, n=1, cutoff=0.4)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""


def complaint(error: ValidationError, keys: Iterable[str] = (), show_value: bool = True) -> str:
    """The first fault. An unknown key comes first, since it often explains a missing one."""
    faults = error.errors(include_url=False)
    fault = next((each for each in faults if each["type"] == "extra_forbidden"), faults[0])
    path = [str(part)[:60] for part in fault["loc"]]
    place = ".".join(path)
    if fault["type"] == "extra_forbidden":
        return f"{place}: unknown key.{nearest(path[-1], keys)}"
    if fault["type"] == "missing":
        return f"{place}: missing."
    cause = fault["msg"].removeprefix("Value error, ")[:300].rstrip(".")
    value = fault["input"]
    got = f", not {repr(value)[:60]}" if show_value and isinstance(value, str | int | float) else ""
    return f"{place}: {cause}{got}." if place else f"{cause}."
