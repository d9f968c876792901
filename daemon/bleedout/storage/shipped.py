"""The injury tables that come with Bleedout, which a host hands to the engine."""

from functools import cache

from bleedout.bundled import CONFIG
from bleedout.model.phrases import quoted
from bleedout.model.table import DAMAGE_TYPES, Table, TableError
from bleedout.tables import read_text


@cache
def shipped(damage_type: str) -> Table:
    if damage_type not in DAMAGE_TYPES:
        raise TableError(
            f"There is no table for {quoted(damage_type)}: choose from {', '.join(DAMAGE_TYPES)}."
        )
    return read_text((CONFIG / "tables" / f"{damage_type}.csv").read_text("utf-8-sig")).table
