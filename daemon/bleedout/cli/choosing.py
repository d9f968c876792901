"""The ruleset that a user named, by its id or as a rule file."""

from pathlib import Path

from bleedout.cli.rules import load_rule_file
from bleedout.engine.world_rules import find_ruleset
from bleedout.rules.ruleset import AnyRuleset


def chosen_ruleset(name: str, folder: Path = Path()) -> type[AnyRuleset]:
    """No id has a full stop in it, so a name with one is a path from `folder`."""
    is_path = "." in name and name.isprintable()
    return load_rule_file(folder / name) if is_path else find_ruleset(name)
