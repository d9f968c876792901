"""Validation errors in words that name the place and the cause."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from bleedout.model.phrases import folded


class Explained(ValueError):
    """A validator's error whose words are complete, so the value isn't added to them."""


def nearest(word: str, known: Iterable[str]) -> str:
    by_folded = {folded(each): each for each in known}
    close = get_close_matches(folded(word[:200]), by_folded, n=1, cutoff=0.4)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""


def complaint(error: ValidationError, keys: Iterable[str] = (), show_value: bool = True) -> str:
    """The first fault. An unknown key comes first, since it often explains a missing one."""
    faults = error.errors(include_url=False)
    fault = next((each for each in faults if each["type"] == "extra_forbidden"), faults[0])
    place = ".".join(str(part)[:60] for part in fault["loc"])
    cause = cause_of(fault, keys, show_value and bool(place))
    return f"{place}: {cause}" if place else cause


def cause_of(fault: ErrorDetails, keys: Iterable[str] = (), show_value: bool = True) -> str:
    if fault["type"] == "extra_forbidden":
        return f"unknown key.{nearest(str(fault['loc'][-1])[:60], keys)}"
    if fault["type"] == "missing":
        return "missing."
    cause = fault["msg"].removeprefix("Value error, ")[:300].rstrip(".")
    value = fault["input"]
    if isinstance(fault.get("ctx", {}).get("error"), Explained):
        return cause if cause.endswith("?") else f"{cause}."
    got = f", not {repr(value)[:60]}" if show_value and isinstance(value, str | int | float) else ""
    return f"{cause}{got}."
