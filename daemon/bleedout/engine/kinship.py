"""Which rulesets are versions of one rule, as a shipped one and the GM's edited copy are."""

import re

from bleedout.engine.protocol import Problem
from bleedout.engine.world_rules import WorldRules, find_ruleset

# Of the lines in both files. No two shipped rulesets come near it.
SHARE_IN_COMMON = 0.5


def is_kin(rules: WorldRules, other: str) -> bool:
    """The GM may have changed a downloaded file's id, or removed the file that came before."""
    ours = rules.ruleset
    if ours is None or ours.source is None:
        return False
    if _family(other) == _family(ours.id):
        return True
    try:
        mine, theirs = _lines(ours.source), _lines(find_ruleset(other, rules.files).source or "")
    except Problem:
        return False
    return 2 * len(mine & theirs) >= SHARE_IN_COMMON * (len(mine) + len(theirs))


def _family(id: str) -> str:
    """The id from before any download."""
    return re.sub(r"^(?:my_)+(.+?)(?:_\d+)?$", r"\1", id)


def _lines(source: str) -> set[str]:
    lines = ("".join(line.split()) for line in source.splitlines())
    return {line for line in lines if line and line[0] not in "#[]"}
