"""Carries out a rule file's steps."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from bleedout.language import names
from bleedout.language.format import Step
from bleedout.language.formulas import Dice, Formula, Tree, parse
from bleedout.language.notes import MAX_HELD, MAX_ROUNDS, Held
from bleedout.language.rolls import Thrown, pass_chance, picked, throw
from bleedout.language.values import FileValues, own_text
from bleedout.language.words import BLANK, Words
from bleedout.model.base import MAX_AMOUNT, MAX_COUNT, Condition
from bleedout.model.cards import PUBLIC, Line, Roll, Text, percent, public, text
from bleedout.model.dice import Source
from bleedout.model.figure import ScoreLoss
from bleedout.model.questions import Person, Refusal, Unanswered
from bleedout.model.table import MAX_INJURY, known_status
from bleedout.rules.chance import Replay

STEP_WORK = 5
ROLL_WORK = 25
MOST_NESTED = 30
# Of lasting injuries, and of losses.
MOST_KEPT = 200
# The level that kills, of a counter that the sheet keeps. The sheet can show no more.
FATAL_ON_SHEET = {"exhaustion": 6}
MINUTES_IN = {"minutes": 1, "hours": 60, "days": 24 * 60}


class FileSteps(FileValues):
    # The file's triggers and its own lists of steps.
    named_steps: ClassVar[Mapping[str, Sequence[Step]]]
    # The names that it reads when no blow is being struck.
    read_later: ClassVar[frozenset[str]]
    _nested = 0
    # The condition in which a step set the clock to 0. A later step may yet save the figure.
    _zeroed_while: Condition | None = None
    # Who rolls, and whether all that is said gives away the countdown.
    roller: Person = "owner"
    counting_down = False

    def trigger(self, name: str) -> None:
        if name == "fall":
            self._note_the_fall()
        self.run(self.named_steps.get(name, ()))

    def run(self, steps: Sequence[Step]) -> bool:
        """Whether one of them said to stop. Death stops them too."""
        alive, stopped = self.figure.condition != "dead", False
        for step in steps:
            self.work(STEP_WORK)
            stopped = self.holds(step.when) and self.take(step)
            if stopped := stopped or (alive and self.figure.condition == "dead"):
                break
        self.check_clock()
        return stopped

    def check_clock(self) -> None:
        """Once an event's steps are over, a clock that they left at 0 has run out."""
        if self._zeroed_while and not self._nested:
            was, self._zeroed_while = self._zeroed_while, None
            if self.figure.condition == was and not self.notes.rounds_left:
                self._clock_out()

    def take(self, step: Step) -> bool:
        """One step, whatever its `if`. Whether it said to stop."""
        if self._nested > MOST_NESTED:
            raise Refusal("ruleFile.endless")
        self._nested += 1
        alive = self.figure.condition != "dead"
        passed = self._roll(step)
        self._speak(step)
        self._change(step)
        stopped = (
            (alive and self.figure.condition == "dead")
            or self.run(step.passed if passed else step.failed)
            or self._take_first(step.rows)
            or self.run(step.then)
        )
        if step.do and not stopped:
            self.trigger(step.do)
        self._nested -= 1
        return stopped or step.stop

    def _take_first(self, rows: Sequence[Step]) -> bool:
        alive = self.figure.condition != "dead"
        for row in rows:
            self.work(1)
            if self.holds(row.when):
                self.work(STEP_WORK)
                return self.take(row) or (alive and self.figure.condition == "dead")
        return False

    def if_it_can(self, play: Callable[[], object], may_kill: bool = False) -> None:
        """For when nothing may be rolled or asked. If anything would be, nothing is done."""
        moment, was = self.moment, self.copy()
        source, said, title = moment.source, len(moment.lines), moment.title
        moment.source = Source(lambda sides: 1, people_roll=True)
        try:
            play()
            done = may_kill or self.figure.condition != "dead" or was.figure.condition == "dead"
        except (Unanswered, Refusal):
            done = False
        moment.source = source
        if not done:
            vars(self.figure).update(vars(was.figure))
            self.notes, self._nested, self._zeroed_while = was.notes, was._nested, was._zeroed_while
            moment.lines[said:], moment.title = [], title

    # Dice and words

    def _roll(self, step: Step) -> bool:
        formula = step.roll or step.test
        if formula is None:
            return True
        tree = self.filled(formula)
        secret = self.counting_down or id(step) in self.secrets.rolls or self.is_secret(formula)
        thrown = (
            Thrown(tree, bool(tree)) if isinstance(tree, int) else self._rolled(step, tree, secret)
        )
        if step.test and tree == 0:
            self.show(Line(text("ruleFile.cannotPass"), countdown=secret))
        for name in {"roll", step.keep_as or "roll"}:
            self.facts[name] = thrown.total
            (self.secret_facts.add if secret else self.secret_facts.discard)(name)
        return thrown.passed

    def _rolled(self, step: Step, tree: Tree, secret: bool) -> Thrown:
        # A copy that is played to count odds has no reader.
        source = self.moment.source
        if isinstance(source, Replay) and (result := picked(tree, source)):
            self.work(ROLL_WORK)
            return result
        rolls: list[Roll] = []
        asked: list[Text] = []
        why = self.said(step.why) if step.why else text("ruleFile.aRoll")
        purpose = text("ruleFile.roll", why=why, dice=names.printed_formula(tree))
        counted = step.test and not isinstance(source, Replay)
        if counted and (chance := pass_chance(tree)) is not None:
            purpose = text("ruleFile.test", odds=percent(chance), **purpose.values)
        purpose = public(purpose, not secret and (not step.why or PUBLIC in why.values))

        def roll(dice: Dice) -> int:
            self.work(ROLL_WORK)
            label = step.why.key if step.why else "roll"
            asked.append(text(f"ruleFile.{dice.digit}", roll=purpose) if dice.digit else purpose)
            rolls.append(self.roll(label, dice.number, dice.sides, asked[-1], self.roller))
            return rolls[-1].total

        thrown = throw(tree, roll)
        passed = thrown.passed if step.test else None
        if len(rolls) == 1:
            bonus = 0 if Formula(tree).joins_tests else thrown.total - rolls[0].total
            self.show(Line(purpose, rolls[0], bonus, passed, countdown=secret))
            return thrown
        for words, each in zip(asked, rolls, strict=True):
            self.show(Line(words, each, countdown=secret))
        key = {None: "total", True: "passes", False: "fails"}[passed]
        total = public(text(f"ruleFile.{key}", total=thrown.total), not secret)
        self.show(Line(total, countdown=secret))
        return thrown

    def _speak(self, step: Step) -> None:
        self.detail = step.detail or self.detail
        if step.say:
            secret = self.counting_down or id(step) in self.secrets.sayings
            self.show(Line(self.said(step.say), countdown=secret))
        if step.title:
            self.moment.title = self.said(step.title)

    # Changes

    def _change(self, step: Step) -> None:
        # Every formula sees the figure as it was before the step.
        values = {name: self.number(formula) for name, formula in step.set.items()}
        added = {name: self.number(formula) for name, formula in step.add.items()}
        lost = {score: self.number(formula) for score, formula in step.lose.items()}
        minutes = sum(self.number(getattr(step, unit)) * each for unit, each in MINUTES_IN.items())
        rounds = self.number(step.rounds)
        if step.become:
            self.become(step.become)
        can_run_out = self._can_run_out(step)
        for name, amount in added.items():
            if name in values or name != "rounds_left" or self.notes.rounds_left:
                values[name] = values.get(name, self.value(name)) + amount
        raised = {name: n for name, n in values.items() if n > self.value(name)}
        for name, value in values.items():
            self.set_to(name, value)
        for score, amount in lost.items():
            self._lose(score, amount)
        self.notes.held = tuple(each for each in self.notes.held if each.name not in step.end)
        if step.gain:
            self._gain(step.gain, minutes if step.timed else None, rounds if step.rounds else None)
        if step.injury:
            self._record(step.injury)
        if step.become:
            self.enter()
        if step.table:
            self._consult(step.table, step.row)
        if not self.worn_out(raised) and can_run_out and values.get("rounds_left", 1) <= 0:
            if "rounds_left" in added or step.set["rounds_left"].tree != 0:
                self._clock_out()
            else:
                self._zeroed_while = self.figure.condition

    def _can_run_out(self, step: Step) -> bool:
        """A clock that is set to 0 for a figure in no danger is only stopped."""
        condition = self.figure.condition
        if step.become in ("up", "stable") or condition == "dead":
            return False
        rolled = "clock_out" in self.file.on and step.set.get("rounds_left") != Formula(0)
        return condition == "dying" or bool(self.notes.rounds_left) or rolled

    def worn_out(self, counts: Mapping[str, int]) -> bool:
        """Kills a figure if one of these counts, just raised, is fatal in its game system."""
        for name, count in counts.items():
            level = self._fatal_level(name)
            if level and min(count, self.file.counters[name].high) >= level:
                if self.figure.condition != "dead":
                    label = self.said(self.file.counters[name].name)
                    self.tell("ruleFile.fatalLevel", label=label, n=level)
                    self.die()
                return True
        return False

    def _fatal_level(self, name: str) -> int | None:
        kept = name in self.moment.sheet.counters and name in self.file.counters
        return FATAL_ON_SHEET.get(name) if kept else None

    def set_to(self, name: str, value: int) -> None:
        if name == "hp":
            self.figure.hp = self.floored(min(value, max(self.figure.hp, self.ceiling)))
        elif name == "rounds_left":
            self.notes.rounds_left = min(value, MAX_ROUNDS) if value > 0 else None
        else:
            count = min(value, self.file.counters[name].high, self._fatal_level(name) or value)
            counters = {**self.notes.counters, name: count}
            self.notes.counters = {key: count for key, count in counters.items() if count > 0}

    def floored(self, hp: int) -> int:
        return hp if hp >= 0 or self.holds(self.file.below_zero) else 0

    def _clock_out(self) -> None:
        if "clock_out" in self.file.on:
            self.trigger("clock_out")
        else:
            self.cite("ruleFile.clockOut")
            self.die()

    def _lose(self, score: str, amount: int) -> None:
        losses, amount = self.figure.losses, min(amount, MAX_AMOUNT)
        declared = self.file.scores.get(score)
        on_sheet = bool(declared and declared.pool) and score in self.moment.sheet.pools
        earlier = [x for x in losses if on_sheet and x.on_sheet and x.score == score]
        kept = tuple(loss for loss in losses if loss not in earlier)
        if amount > 0 and len(kept) < MOST_KEPT:
            number = 1 + max((loss.number for loss in kept), default=0)
            total = min(amount + sum(loss.amount for loss in earlier), MAX_AMOUNT)
            self.figure.losses = (*kept, ScoreLoss(number, score, total, "", on_sheet))
            loses = text("ruleFile.loses", amount=amount, score=self.score_label(score))
            self.show(Line(public(loses, self.shows_loss(score))))

    def _gain(self, name: str, minutes: int | None, rounds: int | None) -> None:
        if name in self.file.options:
            if chosen := getattr(self.options, name):
                self.afflict(known_status(chosen) or chosen, None)
            return
        status = self.file.statuses[name]
        kept = tuple(each for each in self.notes.held if status.stacks or each.name != name)
        if any(lasts is not None and lasts <= 0 for lasts in (minutes, rounds)):
            self.run(status.then)
        elif len(kept) < MAX_HELD:
            taken = {each.number for each in kept if each.name == name}
            number = next(n for n in itertools.count(1) if n not in taken)
            detail = str(self.detail) if status.stacks else ""
            minutes, rounds = (
                minutes and min(minutes, MAX_COUNT),
                rounds and min(rounds, MAX_ROUNDS),
            )
            new = Held(name, number, minutes, detail, rounds and rounds + 1)
            self.notes.held = (*kept, new)

    def _record(self, injury: Words) -> None:
        said = self.said(injury)
        values: dict[str, object] = {**said.values, "detail": self.detail}
        helper = self.moment.helper
        values |= {"name": self.moment.sheet.name, "helper": helper.name if helper else ""}
        written = BLANK.sub(lambda blank: self._english(values[blank[1]]), injury)[:MAX_INJURY]
        if len(self.figure.injuries) < MOST_KEPT:
            self.figure.injuries += (written,)
        self.show(Line(public(text("ruleFile.injury", injury=written), PUBLIC in said.values)))

    def _english(self, value: object) -> str:
        if isinstance(value, Text):
            return self.words[value.key.removeprefix(f"{self.id}.")]
        return str(value)

    def _consult(self, table: str, row: Formula | None) -> None:
        self.work(ROLL_WORK * 10)
        name = own_text(self.file, self.file.tables[table])
        if row is None and table in self.tables:
            self.roll_on(table, table, name)
        elif row is None:
            self.say("ruleFile.noTable", table=name)
        elif table in self.tables:
            self.say("ruleFile.row", table=name, row=self.number(row))
            self.read_at(table, self.number(row))
        else:
            self.say("ruleFile.lookUp", table=name, row=self.number(row))

    # Conditions

    def become(self, condition: Condition) -> None:
        """Call `enter` once the rest of the change is made."""
        if condition != self.figure.condition:
            self.figure.condition = condition
            self.fit_notes()
            self.notes.entering = True

    def fit_notes(self) -> None:
        """Drop what belonged to the last condition."""
        notes, now = self.notes, self.figure.condition
        # The dead keep the counters that killed them, until they are raised.
        lasting = (None,) if notes.condition == "dead" else (None, now)
        if now != "dead":
            counters = notes.counters.items()
            notes.counters = {name: n for name, n in counters if self.during(name) in lasting}
        dangers = [name for name, each in self.file.statuses.items() if each.danger]
        notes.held = tuple(
            each
            for each in notes.held
            if self.during(each.name) in (None, now)
            and not (now == "dead" and each.name in dangers)
        )
        notes.condition, notes.entering, notes.rounds_left = now, False, None
        notes.fell_in = self.moment.turn if now in ("dying", "unconscious") else None
        if now == "up":
            notes.felled_by = {}

    def enter(self) -> None:
        if self.notes.entering:
            self.notes.entering = False
            self.trigger(self.figure.condition)

    def _go(self, condition: Condition) -> None:
        self.become(condition)
        self.enter()

    def _note_the_fall(self) -> None:
        self.facts["fell"] = 1
        chosen = (
            getattr(self.options, n) for n, each in self.file.options.items() if each.is_formula
        )
        used = {use.name for written in chosen if written for use in parse(written).names}
        wanted = (name for name in names.OF_THE_BLOW if name in used or name in self.read_later)
        if self.blow:
            self.notes.felled_by = {name: self.value(name) for name in wanted}

    # What a table's row, or the GM, can do

    def die(self) -> None:
        self._go("dead")

    def fatal_wound(self) -> None:
        self._go("dying")

    def stabilised(self) -> None:
        self._go("stable")

    def knock_out(self) -> None:
        if self.figure.condition == "up":
            self._go("unconscious")

    def come_round(self) -> None:
        if self.figure.condition == "unconscious" and self.can_stand():
            self._go("up")
