"""The rulesets on offer. A new one is listed here and nowhere else."""

from bleedout.rules.glog.rules import DeathAndDismemberment
from bleedout.rules.ruleset import AnyRuleset
from bleedout.rules.tft.rules import NewDeathAndDying

RULESETS: dict[str, type[AnyRuleset]] = {
    ruleset.id: ruleset for ruleset in (NewDeathAndDying, DeathAndDismemberment)
}
