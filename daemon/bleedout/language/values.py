"""What a rule file's names and words come to, for one figure in one event."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import ClassVar

from bleedout.language import names
from bleedout.language.format import FileAction, RuleFile
from bleedout.language.formulas import Dice, Formula, Name, Tree, fill, parse
from bleedout.language.notes import Held, Notes
from bleedout.language.secrets import Secrets
from bleedout.language.words import Words
from bleedout.model.base import MAX_AMOUNT, Validated
from bleedout.model.cards import Text, public, text
from bleedout.model.figure import Blow, Cure, Helper
from bleedout.model.questions import Refusal, number, tick
from bleedout.model.table import SCORES, Table
from bleedout.rules.chance import Replay
from bleedout.rules.injuries import RollsOnTables
from bleedout.rules.moment import Moment

# The work that one event may take. Its unit is about what a short formula takes.
MOST_WORK = 5_000
# For all the timers that end in one span of time, each of which may take as much as an event.
MOST_WORK_WAITING = 40 * MOST_WORK
PARTS_A_UNIT = 8
# Whoever counts odds is told of each such amount.
WORK_A_STEP = 100


class FileValues(RollsOnTables[Validated, Notes]):
    file: ClassVar[RuleFile]
    notes_type = Notes

    def __init__(self, moment: Moment, options: Validated, tables: Mapping[str, Table]) -> None:
        super().__init__(moment, options, tables)
        self.blow: Blow | None = None
        self.cure: Cure | None = None
        # The event's own numbers: its rolls, whether a dose is used, and so on.
        self.facts: dict[str, int] = {}
        self.secret_facts: set[str] = set()
        self.detail = Words()
        self._work, self._work_before = 0, 0

    def work(self, amount: int) -> None:
        if (self._work + amount) // WORK_A_STEP > self._work // WORK_A_STEP:
            self.moment.source.work()
        self._work += amount
        if self._work - self._work_before > MOST_WORK:
            raise Refusal("ruleFile.endless")

    def work_afresh(self) -> None:
        if self._work > MOST_WORK_WAITING:
            raise Refusal("ruleFile.refused.longWait")
        self._work_before = self._work

    # Formulas

    def filled(self, formula: Formula, allies: bool = True) -> Tree:
        """With only its dice left, and the ally's scores if `allies` is false."""
        return self._filled(formula, allies, in_option=False)

    def number(self, formula: Formula | None) -> int:
        value = self.filled(formula) if formula else 0
        assert isinstance(value, int), "checking keeps dice out of such formulas"
        return value

    def holds(self, formula: Formula | None) -> bool:
        return formula is None or bool(self.number(formula))

    def _filled(self, formula: Formula, allies: bool, in_option: bool) -> Tree:
        def value_of(leaf: Name | Dice) -> Tree:
            if isinstance(leaf, Dice) or (leaf.name.startswith(names.ALLY) and not allies):
                return leaf
            if leaf.asks != "value":
                return self._asked(leaf)
            if leaf.name in self.file.formulas:
                return self._filled(self.file.formulas[leaf.name], allies, in_option)
            if option := self.file.options.get(leaf.name):
                chosen = getattr(self.options, leaf.name)
                if option.is_formula and chosen:
                    return self._filled(parse(chosen), allies, in_option=True)
                return int(option.kind == "test" if option.is_formula else chosen)
            if leaf.name in names.OF_THE_BLOW and (in_option or not (self.blow or self.cure)):
                return self.notes.felled_by.get(leaf.name, 0)
            return self.value(leaf.name)

        return self._fill(formula, value_of)

    def _fill(self, formula: Formula, value_of: Callable[[Name | Dice], Tree]) -> Tree:
        self.work(1 + formula.size // PARTS_A_UNIT)
        return fill(formula.tree, value_of)

    def _asked(self, use: Name) -> int:
        if use.asks == "minutes_left":
            return max((each.minutes or 0 for each in self.held(use.name)), default=0)
        if use.name == "type":
            return int(self._damage_type() == use.text)
        if use.name in self.file.options:
            return option_holds(self.options, use)
        return int(use.name in self.scores)

    def value(self, name: str) -> int:
        figure, file = self.figure, self.file
        if name in names.CONDITIONS:
            return int(figure.condition == name)
        if name in file.counters:
            return self.notes.counters.get(name, 0)
        if name in file.statuses:
            return len(self.held(name))
        if name in names.SHEET_SCORES or name in file.scores:
            return self._score(name, None)
        if name.startswith(names.ALLY):
            helper = self.moment.helper
            return self._of_ally(name.removeprefix(names.ALLY), helper) if helper else 0
        match name:
            case "hp":
                return figure.hp
            case "max_hp":
                return self.moment.sheet.max_hp
            case "rounds_left":
                return self.notes.rounds_left or 0
            case "amount":
                return self.cure.amount if self.cure else self.true_amount()
            case "excess" if self.blow:
                return max(0, self.true_amount() - max(0, self.facts["hp_before"]))
            case "critical" | "maximum" if self.blow:
                return self._ticked(name, getattr(self.blow, name))
            case "magical" if self.cure:
                return self._ticked(name, self.cure.magical)
        return self.facts.get(name, 0)

    def held(self, status: str) -> list[Held]:
        return [each for each in self.notes.held if each.name == status]

    # Scores

    def _of_ally(self, name: str, helper: Helper) -> int:
        health: int | None = getattr(helper, name) if name in names.ALLY_HEALTH else None
        return self._score(name, helper) if health is None else health

    def _score(self, name: str, of: Helper | None) -> int:
        on_sheet = name in (of.scores if of else self.scores)
        if not on_sheet and (formula := self.stand_in(name)):
            return self.worked_out(name, formula, lambda source: self._score(source, of))
        # One formula can need the same score of both, so their questions mustn't share a name.
        return self.score(name, of, asked_as="ally" if of else "score")

    def stand_in(self, name: str) -> Formula | None:
        """How a score is worked out on a sheet that lacks it."""
        if name in self.file.scores:
            return self.file.scores[name].otherwise
        return self.file.modifier if name in names.MODIFIERS else None

    def worked_out(self, name: str, formula: Formula, score: Callable[[str], int]) -> int:
        def value_of(leaf: Name | Dice) -> Tree:
            assert isinstance(leaf, Name)
            if leaf.name in self.file.options:
                return option_holds(self.options, leaf)
            if leaf.asks == "has":
                return self._asked(leaf)
            return score(names.MODIFIERS[name] if leaf.name == "score" else leaf.name)

        value = self._fill(formula, value_of)
        assert isinstance(value, int)
        return value

    def score_label(self, name: str) -> Text:
        return label_of(self.file, name)

    # What the game system may not have said. The GM is asked only once it matters.

    def true_amount(self) -> int:
        blow = self.blow
        if blow is None or blow.exact:
            return blow.amount if blow else 0
        blank = number("amount", blow.amount, MAX_AMOUNT, blow.amount)
        amount: int = self.ask(text("ask.amount", amount=blow.amount), blank)["amount"]
        return amount

    def _ticked(self, name: str, known: bool | None) -> int:
        # A question at every scratch would hold up the fight.
        if known is not None or (self.blow and self.figure.hp > 0):
            return int(bool(known))
        return int(self.ask(text(f"ruleFile.ask.{name}"), tick(name))[name])

    def _damage_type(self) -> str:
        if self.blow is None or self.blow.type is not None:
            return (self.blow.type or "").lower() if self.blow else ""
        blanks = [blank for blank in self.hit_blanks if blank.name == "type"]
        return str(self.ask(text("ruleFile.ask.type"), *blanks).get("type", ""))

    # Words

    def said(self, words: Words) -> Text:
        values: dict[str, int | str | Text] = {}
        for blank in words.blanks:
            if blank in self.file.options:
                values[blank] = option_in_words(self.file, self.options, blank)
            elif blank == "detail":
                values[blank] = own_text(self.file, self.detail)
            elif blank == "item":
                helper = self.moment.helper
                values[blank] = helper.dose.name if helper and helper.dose else ""
            elif blank == "type":
                values[blank] = self._damage_type()
            elif blank not in names.IN_WORDS:
                values[blank] = self.number(Formula(Name(blank)))
        numbers = (Formula(Name(blank)) for blank in values if blank not in self.file.options)
        return public(Text(f"{self.id}.{words.key}", values), not self.is_secret(*numbers))

    # What both playing and the view need

    @property
    def rounds_matter(self) -> bool:
        ticks = "own_turn" in self.file.on or "round_end" in self.file.on
        return ticks and self.figure.condition != "dead" and self.holds(self.file.rounds_matter)

    @property
    def lasts_rounds(self) -> bool:
        """Whether one of the file's statuses is counting rounds."""
        return any(each.rounds and self.ages(each) for each in self.notes.held)

    @property
    def in_grace(self) -> bool:
        return self.notes.fell_in == self.moment.turn

    @property
    def tried(self) -> tuple[str, ...]:
        return self.notes.tried_by if self.notes.tried_in == self.moment.turn else ()

    @property
    def timers(self) -> list[Held]:
        return [each for each in self.notes.held if each.minutes is not None and self.ages(each)]

    def ages(self, held: Held) -> bool:
        """Time stops for the dead, but for what belongs to being dead."""
        return self.figure.condition != "dead" or self.during(held.name) == "dead"

    @property
    def has_danger(self) -> bool:
        return any(each.danger and self.held(name) for name, each in self.file.statuses.items())

    def during(self, name: str) -> str | None:
        """The condition that a status or a counter ends with."""
        declared = self.file.statuses.get(name) or self.file.counters.get(name)
        return declared.during if declared else None

    @property
    def secrets(self) -> Secrets:
        ruleset: type = type(self)
        return _secrets_of(ruleset)

    def is_secret(self, *formulas: Formula | None) -> bool:
        """Whether an amount, health or the countdown could be worked out from what they come to."""
        # A copy that is played to count odds has no reader.
        read = not isinstance(self.moment.source, Replay)
        return read and self.secrets.tells(formulas, self.options, self.secret_facts)

    def shows_loss(self, score: str) -> bool:
        return score not in self.secrets.names

    def is_open(self, action: FileAction) -> bool:
        if action.when:
            return self.holds(action.when)
        condition = self.figure.condition
        return condition == "dying" if action.by == "helper" else condition != "dead"

    def uses_item(self, action: FileAction) -> bool:
        return bool(action.item and getattr(self.options, action.item))


@lru_cache(maxsize=64)
def _secrets_of(ruleset: type[FileValues]) -> Secrets:
    return Secrets(ruleset.file)


def own_text(file: RuleFile, words: Words) -> Text:
    """For words with no blanks."""
    return text(f"{file.id}.{words.key}") if words else text("asTyped", text="")


def label_of(file: RuleFile, score: str) -> Text:
    if score in file.scores:
        return own_text(file, file.scores[score].name)
    if score in names.MODIFIERS:
        return text("score.modifier", score=label_of(file, names.MODIFIERS[score]))
    return text(f"score.{score}") if score in (*SCORES, "level") else text("asTyped", text=score)


def option_holds(options: Validated, use: Name) -> int:
    chosen = getattr(options, use.name)
    if use.asks == "is":
        return int(chosen.lower() == use.text)
    return int(bool(chosen) if use.asks == "has" else chosen)


def option_in_words(file: RuleFile, options: Validated, name: str) -> int | str | Text:
    option, chosen = file.options[name], getattr(options, name)
    if option.choices:
        return text(f"{file.id}.option.{name}.{chosen}")
    if option.is_formula and chosen:
        return names.printed_formula(parse(chosen).tree)
    return chosen if isinstance(chosen, str) else int(chosen)
