"""A step's `roll` or `test`: its dice, and their lines on the card."""

from bleedout.language import names
from bleedout.language.format import Step
from bleedout.language.role import Role
from bleedout.language.rolls import Thrown, pass_chance, picked, throw
from bleedout.language.voice import Voice
from bleedout.language.work import ROLL_WORK
from bleedout.model.cards import PUBLIC, Line, Roll, Text, percent, public, text
from bleedout.model.formulas import Dice, Formula, Tree
from bleedout.model.questions import Person
from bleedout.rules.chance import Replay


class Rolling(Role):
    roller: Person = "owner"

    def __init__(self, voice: Voice) -> None:
        super().__init__(voice.ruleset, voice.file)
        self.values, self.voice = voice.values, voice

    def passes(self, step: Step) -> bool:
        """Makes its roll or its test, if it has one."""
        formula = step.roll or step.test
        if formula is None:
            return True
        tree = self.values.filled(formula)
        secret = (
            self.voice.counting_down
            or id(step) in self.voice.secrets.rolls
            or self.voice.is_secret(formula)
        )
        thrown = (
            Thrown(tree, bool(tree)) if isinstance(tree, int) else self._rolled(step, tree, secret)
        )
        if step.test and tree == 0:
            self.ruleset.show(Line(text("ruleFile.cannotPass"), countdown=secret))
        for name in {"roll", step.keep_as or "roll"}:
            self.values.facts[name] = thrown.total
            (self.voice.secret_facts.add if secret else self.voice.secret_facts.discard)(name)
        return thrown.passed

    def _rolled(self, step: Step, tree: Tree, secret: bool) -> Thrown:
        # A copy that is played to count odds has no reader.
        source = self.moment.source
        if isinstance(source, Replay) and (result := picked(tree, source)):
            self.values.work.spend(ROLL_WORK)
            return result
        rolls: list[Roll] = []
        asked: list[Text] = []
        why = self.voice.said(step.why) if step.why else text("ruleFile.aRoll")
        purpose = text("ruleFile.roll", why=why, dice=names.printed_formula(tree))
        counted = step.test and not isinstance(source, Replay)
        if counted and (chance := pass_chance(tree)) is not None:
            purpose = text("ruleFile.test", odds=percent(chance), **purpose.values)
        purpose = public(purpose, not secret and (not step.why or PUBLIC in why.values))

        def roll(dice: Dice) -> int:
            self.values.work.spend(ROLL_WORK)
            label = step.why.key if step.why else "roll"
            asked.append(text(f"ruleFile.{dice.digit}", roll=purpose) if dice.digit else purpose)
            rolls.append(self.ruleset.roll(label, dice.number, dice.sides, asked[-1], self.roller))
            return rolls[-1].total

        thrown = throw(tree, roll)
        passed = thrown.passed if step.test else None
        if len(rolls) == 1:
            bonus = 0 if Formula(tree).joins_tests else thrown.total - rolls[0].total
            self.ruleset.show(Line(purpose, rolls[0], bonus, passed, countdown=secret))
            return thrown
        for words, each in zip(asked, rolls, strict=True):
            self.ruleset.show(Line(words, each, countdown=secret))
        key = {None: "total", True: "passes", False: "fails"}[passed]
        total = public(text(f"ruleFile.{key}", total=thrown.total), not secret)
        self.ruleset.show(Line(total, countdown=secret))
        return thrown
