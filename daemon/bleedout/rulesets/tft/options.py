"""What a world may change. The defaults are the rules as written."""

from typing import Annotated, Literal

from pydantic import Field

from bleedout.model.base import Validated

Names = Annotated[str, Field(max_length=1_000)]


class Options(Validated):
    death_at: Annotated[int, Field(ge=-100, le=-1)] = -10
    reach: Literal["require", "remind"] = "require"
    travel_checks: bool = True
    healing_stabilises: bool = False
    automatic_results: bool = False
    st_score: Literal["str", "con", "dex", "wis", "max_hp"] = "str"
    physicker_names: Names = "Physicker"
    master_names: Names = "Master Physicker"
    dose_names: Names = "Healing Potion, Deathbane, Healing Draught"
