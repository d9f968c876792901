"""The rulesets on offer. A new one is listed here and nowhere else."""

from importlib.resources import files

from bleedout.rules.files.reading import ruleset_from
from bleedout.rules.glog.rules import DeathAndDismemberment
from bleedout.rules.ruleset import AnyRuleset
from bleedout.rules.tft.rules import NewDeathAndDying

BOOKS = (
    "shadowdark", "5e", "deaths_door", "wwn", "cairn", "morkborg", "dcc", "many_rats", "house",
)  # fmt: skip


def _book(name: str) -> type[AnyRuleset]:
    return ruleset_from((files("bleedout.rules") / "books" / f"{name}.toml").read_text("utf-8"))


_IN_PYTHON: list[type[AnyRuleset]] = [NewDeathAndDying, DeathAndDismemberment]
RULESETS = {ruleset.id: ruleset for ruleset in (*_IN_PYTHON, *map(_book, BOOKS))}
