"""What a rule file asks of each of its rolls. Results that answer alike are one case to count."""

from collections.abc import Iterator

from bleedout.language.format import AFTER_THE_DIE, LENGTHS, RuleFile, Step, steps_in, walk
from bleedout.language.spreads import Probes
from bleedout.model.formulas import Formula, Name, Op, Tree, fill, leaves
from bleedout.model.toml_lines import Place

# These are worked out straight after their own step's roll, so they can read no other.
AT_ONCE = ("set", "add", "lose", *LENGTHS)


def probes_of(file: RuleFile) -> dict[int, Probes]:
    """By the `id` of each step that rolls."""
    rolling = {at: x for at, x in walk(file) if isinstance(x, Step) and (x.roll or x.test)}

    def reader(place: Place) -> Step | None:
        at = next((n for n in (-1, -2) if len(place) > -n and place[n] in AT_ONCE), None)
        return rolling.get(place[:at]) if at else None

    formulas = [
        (part, reader(place))
        for place, part in walk(file)
        if isinstance(part, Formula) and not (place[-1] in AFTER_THE_DIE and place[:-1] in rolling)
    ]

    def probes(step: Step) -> Probes:
        facts = {name: name for name in file.roll_names} | {step.keep_as or "roll": "roll"}
        # A name of the step's own outlasts later rolls.
        own = {step.keep_as: "roll"} if step.keep_as else {}
        found = (
            probe
            for formula, only in formulas
            for probe in _asked(formula.tree, facts if only is None or only is step else own)
        )
        return tuple(dict.fromkeys(found))

    return {id(step): probes(step) for step in steps_in(file) if step.roll or step.test}


def _asked(tree: Tree, facts: dict[str, str]) -> Iterator[Tree]:
    """The largest parts of it that depend on these facts alone."""
    used = [isinstance(leaf, Name) and leaf.name in facts for leaf in leaves(tree)]
    if used and all(used):
        yield fill(tree, lambda leaf: Name(facts[leaf.name]) if isinstance(leaf, Name) else leaf)
    elif any(used) and isinstance(tree, Op):
        for arg in tree.args:
            yield from _asked(arg, facts)
