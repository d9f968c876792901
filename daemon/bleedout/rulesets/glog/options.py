"""What a world may change. The defaults are the rules as written."""

from typing import Literal

from bleedout.model.base import Validated


class Options(Validated):
    default_type: Literal["ask", "slashing", "piercing", "bludgeoning", "claws", "fire", "cold"] = (
        "ask"
    )
    critical_injures: bool = True
    maximum_injures: bool = True
    exertion_checks: bool = True
    strictly_under: bool = False
    self_stabilise: Literal["each_round", "once", "never"] = "each_round"
    count_overheal: bool = False
