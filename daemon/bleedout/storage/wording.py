"""Cards as plain text, in the module's own words."""

import json
import re
from collections.abc import Mapping
from functools import cache, reduce
from typing import Any

from bleedout.bundled import MODULE
from bleedout.engine.protocol import Result
from bleedout.model.cards import Line, Text, text
from bleedout.model.questions import Choice
from bleedout.rules.ruleset import AnyRuleset
from bleedout.rulesets.catalogue import RULESETS


@cache
def _language() -> Any:
    return json.loads((MODULE / "lang" / "en.json").read_bytes())["BLEEDOUT"]


_LEARNED: dict[str, type[AnyRuleset]] = {}


def learn(ruleset: type[AnyRuleset]) -> None:
    """Make the words of a GM's rule file known to `say`."""
    _LEARNED[ruleset.id] = ruleset


def _template(key: str, count: object) -> str | None:
    id, _, rest = key.partition(".")
    ruleset = RULESETS.get(id) or _LEARNED.get(id)
    own = ruleset.words if ruleset else {}
    singular = own.get(f"{rest}One") if count == 1 else None
    found = _translated(key, count) or singular or own.get(rest)
    return None if found is None else printable(found)


def _translated(key: str, count: object) -> str | None:
    *path, last = key.split(".")
    try:
        group = reduce(lambda node, part: node[part], path, _language())
        template = group[f"{last}One" if count == 1 and f"{last}One" in group else last]
    except (KeyError, TypeError):
        return None
    return template if isinstance(template, str) else None


def printable(words: str) -> str:
    """Users' text can't move the cursor or start a line of its own."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in words)


def say(words: Text, names: Mapping[str, str] | None = None) -> str:
    """A player can edit their figure's state, so an unknown key or name is shown as it is."""
    values = {**(names or {}), **words.values}

    def fill(match: re.Match[str]) -> str:
        value = values.get(match[1], match[0])
        return say(value, names) if isinstance(value, Text) else printable(str(value))

    template = _template(words.key, words.values.get("count"))
    return printable(words.key) if template is None else re.sub(r"\{(\w+)\}", fill, template)


def line_text(line: Line, names: Mapping[str, str]) -> str:
    words = say(line.text, names)
    if line.roll is None:
        return f'"{words}"' if line.style == "aloud" else words
    faces = " ".join(f"[{face}]" for face in line.roll.faces)
    if line.roll.dropped:
        dropped = ", ".join(map(str, line.roll.dropped))
        faces += f" ({say(text('card.dropped', faces=dropped))})"
    bonus = "".join(f" {part:+}" for part in (line.bonus, line.roll.added) if part)
    marks = [] if line.passed is None else ["card.passed" if line.passed else "card.failed"]
    marks += ["card.physical"] * line.roll.physical
    after = "".join(f", {say(text(mark))}" for mark in marks)
    return f"{words}: {faces}{bonus} = {line.roll.total + line.bonus}{after}"


def _option_text(choice: Choice, names: Mapping[str, str]) -> str:
    cost = say(text("offer.cost", cost=choice.cost), names) if choice.cost else None
    odds = choice.odds and f"{printable(choice.odds)} {say(text('offer.toLive'))}"
    parts = filter(None, (say(choice.label, names), cost, odds))
    return f"- {printable(choice.value)}: {'. '.join(parts)}"


def card_text(result: Result) -> list[str]:
    """The title, then the card's lines."""
    card = result.card
    if card is None:
        return []
    names = {"name": card.name, "helper": card.helper or ""}
    lines = [say(card.title, names), *(line_text(line, names) for line in card.lines)]
    if result.state.question:
        question = result.state.question.question
        lines.append(say(question.prompt, names))
        choices = (choice for blank in question.blanks for choice in blank.choices)
        lines += [_option_text(choice, names) for choice in choices if question.offer]
    return [*lines, " | ".join(line_text(line, names) for line in result.view.standing)]
