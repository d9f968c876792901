"""The rules, in the order of the rulebook."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from bleedout.rules.cards import Line, percent, text
from bleedout.rules.figure import Blow, Cure, Helper, ScoreLoss
from bleedout.rules.glog import odds, statuses
from bleedout.rules.glog.blanks import ACTIONS, DAMAGE_TYPE, table_name
from bleedout.rules.glog.notes import MAX_ROUNDS, HeldStatus, Notes
from bleedout.rules.glog.options import Options
from bleedout.rules.glog.view import view_of
from bleedout.rules.model import MAX_AMOUNT, MAX_DEATH_DICE
from bleedout.rules.questions import Person, Refusal, number, tick
from bleedout.rules.ruleset import OddsTable, Ruleset
from bleedout.rules.tables import DAMAGE_TYPES, Row, Table
from bleedout.rules.view import View

LONG_REST_HOURS = 6


class DeathAndDismemberment(Ruleset[Options, Notes]):
    id = "glog"
    options_type = Options
    notes_type = Notes
    actions = ACTIONS
    home_systems = ("glog", "glog2d6")
    table_names = DAMAGE_TYPES
    hit_blanks = (tick("critical"), tick("maximum"), DAMAGE_TYPE)
    healing_blanks = (tick("magical"),)

    def wound(self, blow: Blow) -> None:
        hp, held = max(0, self.figure.hp), self.notes.death_dice
        if self.dead() or (blow.exact and not self._injures(blow)):
            self._lose(blow.amount)
            return
        blow, table = self._complete(blow)
        injures = self._injures(blow)
        self._lose(blow.amount)
        if not injures:
            return
        self.notes.unexplained_healing = 0
        self.say("glog.wounded", amount=blow.amount, type=text(f"glog.type.{table}"))
        telling = self._telling(blow)
        if telling:
            self._injury("telling", table, blow.amount, telling)
        if self.dead():
            return
        if self.figure.hp == 0 and (telling or not held):
            self._injury("injury", table, blow.amount - hp, "excess")
        elif held and not telling:
            self._injury("injury", table, blow.amount, "held")

    def _injures(self, blow: Blow) -> bool:
        drops = blow.amount >= self.figure.hp
        return blow.amount > 0 and bool(drops or self.notes.death_dice or self._telling(blow))

    def _lose(self, amount: int) -> None:
        if amount:
            self.figure.hp = max(0, self.figure.hp - amount)

    def _telling(self, blow: Blow) -> str | None:
        if blow.critical and self.options.critical_injures:
            return "critical"
        return "maximum" if blow.maximum and self.options.maximum_injures else None

    def _complete(self, blow: Blow) -> tuple[Blow, str]:
        """Ask for all that is missing on one card, and only now that a roll needs it."""
        table = table_name(blow.type) or table_name(self.options.default_type)
        if table and blow.exact:
            return blow, table
        blanks = [] if blow.exact else [number("amount", blow.amount, MAX_AMOUNT, blow.amount)]
        if blow.critical is None and self.options.critical_injures:
            blanks.append(tick("critical"))
        if blow.maximum is None and self.options.maximum_injures:
            blanks.append(tick("maximum"))
        if not table:
            blanks.append(DAMAGE_TYPE)
        prompt = text("glog.ask.blow" if blow.exact else "ask.amount", amount=blow.amount)
        answers = self.ask(prompt, *blanks)
        return blow.model_copy(update=answers), table or answers["type"]

    def _injury(self, label: str, table: str, bonus: int, cause: str) -> None:
        dice = 1 + self.notes.death_dice
        purpose = text(f"glog.roll.{cause}", dice=dice, bonus=bonus)
        roll = self.roll(label, dice, 6, purpose)
        self.show(Line(text=purpose, roll=roll, bonus=bonus))
        self.moment.title = text("glog.title.injured")
        self._suffer(self.tables[table].row_for(roll.total + bonus))

    def _suffer(self, row: Row) -> None:
        figure, notes = self.figure, self.notes
        if row.text:
            self.show(Line(text("asTyped", text=row.text), style="aloud"))
        if row.outcome == "dead":
            figure.condition, notes.rounds_left, self.moment.title = "dead", None, None
            return
        if row.death_dice:
            notes.death_dice = min(MAX_DEATH_DICE, notes.death_dice + row.death_dice)
            self.say("glog.gains", count=row.death_dice)
        for status in row.statuses:
            self._afflict(
                HeldStatus(name=status.name, gained=self.moment.turn, rounds=status.rounds)
            )
        if row.injury:
            figure.injuries += (row.injury,)
            self.say("glog.lastingInjury", injury=row.injury)
        for loss in row.losses:
            taken = {each.number for each in figure.losses}
            next_number = next(n for n in itertools.count(1) if n not in taken)
            figure.losses += (ScoreLoss(next_number, loss.score, loss.amount, cause=row.injury),)
            self.say("glog.loses", amount=loss.amount, score=self.score_label(loss.score))
        if row.outcome == "fatal":
            self._fatal_wound()

    def _afflict(self, status: HeldStatus) -> None:
        held = {each.name: each for each in self.notes.statuses}
        held[status.name] = statuses.longer(held.get(status.name), status)
        self.notes.statuses = tuple(held.values())
        key = "glog.afflicted" if status.rounds is None else "glog.afflictedFor"
        self.say(key, status=statuses.status_name(status.name), count=status.rounds or 0)

    def exert(self) -> None:
        if self.figure.condition != "up":
            raise Refusal("glog.refused.senseless")
        if not self.must_check():
            return
        passed = self._check("exert", self.score("con"), "owner")
        self.notes.exerted = self.moment.turn
        if passed:
            self.moment.title = text("glog.title.pressesOn")
        else:
            self._fatal_wound()

    def must_check(self) -> bool:
        return self.at_risk() and self.notes.exerted != self.moment.turn

    def at_risk(self) -> bool:
        up = self.figure.condition == "up"
        return up and self.notes.death_dice > 0 and self.options.exertion_checks

    def _fatal_wound(self) -> None:
        self.moment.title = None
        self.say("glog.fatalWound")
        if self.figure.condition != "dying":
            self.figure.condition = "dying"
            self.notes.became_dying = self.moment.turn
            self.notes.rounds_left, self.notes.rolled_to_stabilise = None, False
        self._wind_clock()

    def _wind_clock(self) -> None:
        modifier = self.scores.get("con_mod")
        if modifier is None:
            modifier = odds.con_modifier(self.score("con"))
        purpose = text("glog.roll.clock")
        roll = self.roll("clock", 1, 6, purpose)
        self.show(Line(text=purpose, roll=roll, bonus=modifier, countdown=True))
        rounds = odds.clock(roll.total, modifier)
        self.notes.rounds_left = min(rounds, self.notes.rounds_left or MAX_ROUNDS)

    def end_turn(self) -> None:
        if self.dead():
            return
        self._wear_off()
        if self.figure.condition == "dying":
            self._run_clock()
        elif self.at_risk() and not self.moment.sheet.offstage:
            self.moment.title, self.moment.private = text("glog.title.exert"), True
            self.cite("glog.rule.exertion")

    def _wear_off(self) -> None:
        kept = []
        for status in self.notes.statuses:
            if status.rounds is None or status.gained == self.moment.turn:
                kept.append(status)
            elif status.rounds > 1:
                kept.append(replace(status, rounds=status.rounds - 1))
        self.notes.statuses = tuple(kept)

    def _run_clock(self) -> None:
        notes = self.notes
        if notes.rounds_left is None:
            self._wind_clock()
        elif self.in_grace():
            self.cite("glog.rule.grace")
        elif self._stabilises_alone():
            self.stabilised()
        elif notes.rounds_left > 1:
            notes.rounds_left -= 1
            self.say("glog.fades")
        else:
            self.figure.condition, notes.rounds_left = "dead", None
            self.cite("glog.rule.clock")

    def _stabilises_alone(self) -> bool:
        if not odds.self_rolls(1, self.options, self.notes.rolled_to_stabilise):
            return False
        purpose = text("glog.roll.alone", odds=percent(Fraction(1, 6)))
        roll = self.roll("alone", 1, 6, purpose)
        self.show(Line(text=purpose, roll=roll, passed=roll.total == 1))
        self.notes.rolled_to_stabilise = True
        return roll.total == 1

    def rescue(self) -> None:
        helper = self.rescuer()
        if helper.uuid in self.tried():
            raise Refusal("glog.refused.tried")
        saved = self._check("rescue", self.score("int", of=helper), "helper", half=True)
        self.notes.tried_by, self.notes.tried_in = (*self.tried(), helper.uuid), self.moment.turn
        self.moment.title = text("title.saved" if saved else "title.notSaved")
        if saved:
            self.stabilised()

    def stabilised(self) -> None:
        self.figure.condition, self.notes.rounds_left = "stable", None
        self._wake()
        if self.figure.condition == "stable":
            self.cite("glog.rule.stable")

    def _wake(self) -> None:
        recovered = self.notes.death_dice == 0 and self.figure.hp >= 1
        if recovered and self.figure.condition == "stable":
            self.figure.condition = "up"

    def heal(self, cure: Cure) -> None:
        if cure.hours is not None and self.figure.condition not in ("dying", "dead"):
            self.rest(cure.hours, cure.amount)
            return
        regained = self._regain(cure.amount)
        points = cure.amount if self.options.count_overheal else regained
        if self.dead() or points == 0:
            return
        if self.notes.death_dice or self.figure.condition != "up":
            self.say("glog.healed", amount=regained)
        unexplained = cure.magical is None and cure.hours is None and self.notes.death_dice
        self.notes.unexplained_healing = points if unexplained else 0
        if cure.magical:
            self._clear_dice(points // 2, "glog.rule.magical")
        elif self.notes.death_dice:
            self.cite("glog.rule.ordinary")
        self._wake()

    def was_magical(self) -> None:
        if not self.could_be_magical():
            raise Refusal("glog.refused.noHealing")
        self._clear_dice(self.notes.unexplained_healing // 2, "glog.rule.magical")
        self.notes.unexplained_healing = 0
        self._wake()

    def could_be_magical(self) -> bool:
        notes = self.notes
        return notes.unexplained_healing >= 2 and notes.death_dice > 0 and not self.dead()

    def rest(self, hours: int, hp: int) -> None:
        if self.figure.condition in ("dying", "dead"):
            raise Refusal("glog.refused.cannotRest")
        notes = self.notes
        regained = self._regain(hp)
        if notes.death_dice or self.figure.condition != "up":
            self.say("glog.rests", count=hours, amount=regained)
        notes.exerted, notes.tried_in, notes.tried_by = None, None, ()
        notes.unexplained_healing = 0
        notes.statuses = tuple(status for status in notes.statuses if status.rounds is None)
        if hours >= LONG_REST_HOURS:
            self._clear_dice(notes.death_dice, "glog.rule.longRest")
        elif notes.death_dice:
            self.cite("glog.rule.shortRest")
        self._wake()

    def _regain(self, amount: int) -> int:
        before = max(0, self.figure.hp)
        self.figure.hp = self.healed(before, amount)
        return self.figure.hp - before

    def _clear_dice(self, count: int, rule: str) -> None:
        held = self.notes.death_dice
        if held:
            self.cite(rule, count=min(count, held))
        self._hold(max(0, held - count))

    def _hold(self, death_dice: int) -> None:
        self.notes.death_dice = death_dice
        if death_dice == 0:
            self.notes.statuses = tuple(s for s in self.notes.statuses if s.rounds is not None)

    def set_death_dice(self, death_dice: int) -> None:
        self._hold(death_dice)
        self._wake()

    def set_clock(self, rounds: int) -> None:
        if self.figure.condition != "dying":
            self.figure.condition = "dying"
            self.take_over()
        self.notes.rounds_left = rounds

    def shift(self, hp: int) -> None:
        self.figure.hp = max(0, hp)
        self._wake()

    def lift(self, effect: str) -> None:
        super().lift(effect)
        kept = (s for s in self.notes.statuses if statuses.status_effect(s).id != effect)
        self.notes.statuses = tuple(kept)

    def take_over(self) -> None:
        notes, dying = self.notes, self.figure.condition == "dying"
        notes.became_dying = self.moment.turn if dying else None
        notes.exerted, notes.tried_in, notes.tried_by = None, None, ()
        if not dying:
            notes.rounds_left, notes.rolled_to_stabilise = None, False
        # Under these rules, having no HP puts no one down.
        if self.figure.condition == "unconscious":
            self.figure.condition = "up"

    def _check(self, label: str, score: int, by: Person, half: bool = False) -> bool:
        target = odds.highest_pass(score, half, self.options.strictly_under)
        chance = percent(Fraction(target, 20))
        purpose = text(f"glog.roll.{label}", score=score, target=target, odds=chance)
        roll = self.roll(label, 1, 20, purpose, by)
        self.show(Line(text=purpose, roll=roll, passed=roll.total <= target))
        return roll.total <= target

    def dead(self) -> bool:
        return self.figure.condition == "dead"

    def in_grace(self) -> bool:
        return self.notes.became_dying == self.moment.turn

    def tried(self) -> tuple[str, ...]:
        return self.notes.tried_by if self.notes.tried_in == self.moment.turn else ()

    def view(self) -> View:
        return view_of(self)

    def survival(self, helper: Helper | None) -> Fraction:
        chance = Fraction()
        if helper and "int" in helper.scores:
            chance = odds.check_chance(helper.scores["int"], True, self.options.strictly_under)
        rounds = self.notes.rounds_left
        tried = bool(helper and helper.uuid in self.tried())
        if rounds is None:
            scores = self.scores
            modifier = scores.get("con_mod", odds.con_modifier(scores.get("con", 9)))
            return odds.fatal_wound_survival(modifier, self.options, chance, 1 - tried)
        attempts = rounds + self.in_grace() - tried
        rolls = odds.self_rolls(rounds, self.options, self.notes.rolled_to_stabilise)
        return odds.survival(rolls, attempts, chance)

    def vitals(self, doses: int) -> dict[str, int | None]:
        return {"death_dice": self.notes.death_dice, "rounds_left": self.notes.rounds_left}

    @classmethod
    def odds_tables(cls, options: Options, tables: Mapping[str, Table]) -> list[OddsTable]:
        return odds.tables(options, tables)
