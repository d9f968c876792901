"""A rule file as a ruleset: which of its steps each event sets off."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import groupby
from typing import Any, ClassVar

from bleedout.language import names
from bleedout.language.format import FileAction
from bleedout.language.formulas import Name, fill
from bleedout.language.steps import MINUTES_IN, STEP_WORK, FileSteps
from bleedout.language.values import option_holds, option_in_words
from bleedout.language.view import counter_id, held_id, may_apply, span, view_of
from bleedout.model.base import Validated
from bleedout.model.cards import Line, Text, public, text
from bleedout.model.data import from_data
from bleedout.model.figure import Blow, Cure
from bleedout.model.questions import Refusal
from bleedout.model.view import Score, View


class FileRuleset(FileSteps):
    """`reading` makes a subclass for each file."""

    ships_tables = False
    turn_notes = ("fell_in", "tried_in", "tried_by")
    file_scores: ClassVar[tuple[Score, ...]]
    # The scores that its steps can lower.
    losable: ClassVar[frozenset[str]]

    # Blows and healing

    def wound(self, blow: Blow) -> None:
        figure, was = self.figure, self.figure.condition
        if blow.amount == 0:
            return
        self.blow, self.facts["hp_before"] = blow, self.floored(figure.hp)
        sinks = was != "dead" and blow.amount >= figure.hp and self.holds(self.file.below_zero)
        amount = self.true_amount() if sinks else blow.amount
        figure.hp = self.floored(self.facts["hp_before"] - amount)
        if was == "dead":
            return
        self.show(Line(text("ruleFile.wounded", amount=amount), countdown=figure.hp < 0))
        self.enter()
        if was in ("dying", "stable"):
            self._while_alive("hit_while_down")
        elif figure.hp <= 0:
            self._while_alive("fall")
        self._while_alive("blow", "always")
        self._say_nothing_of_a_scratch(was)

    def heal(self, cure: Cure) -> None:
        figure, was = self.figure, self.figure.condition
        if cure.amount == 0:
            return
        rest = cure.hours is not None
        self.cure = cure.model_copy(update={"magical": bool(cure.magical)}) if rest else cure
        self.facts |= {"hp_before": self.floored(figure.hp), "rest": rest}
        if was != "dead" and not self.holds(self.file.can_heal):
            self.say("ruleFile.noHealing")
            return
        figure.hp = self.healed(self.facts["hp_before"], cure.amount)
        if was != "dead":
            self.show(Line(text("ruleFile.healed", amount=cure.amount), countdown=figure.hp < 0))
            self._while_alive("healing", "always")
            self._say_nothing_of_a_scratch(was)

    def _while_alive(self, *triggers: str) -> None:
        for name in triggers:
            if self.figure.condition != "dead":
                self.trigger(name)

    def _say_nothing_of_a_scratch(self, was: str) -> None:
        lines = self.moment.lines
        if was == self.figure.condition == "up" and len(lines) == 1 and not self.moment.title:
            lines.clear()

    def shift(self, hp: int) -> None:
        # A shift can't ask a question, so where it would have to, HP may go below 0.
        was, self.figure.hp = self.figure.hp, hp
        self.if_it_can(lambda: setattr(self.figure, "hp", self.floored(hp)))
        if hp > max(0, was) and self.figure.condition not in ("up", "dead"):
            self.figure.condition = "up"
            self.fit_notes()
        self.drop_if_spent()

    def drop_if_spent(self) -> None:
        if self.figure.condition == "up" and not self.can_stand():
            self.become("stable")
            self.if_it_can(self.enter)

    # Time

    def own_turn(self) -> None:
        if self.rounds_matter:
            self._tick("own_turn")

    def end_turn(self) -> None:
        if self.rounds_matter and not self.in_grace:
            self._tick("round_end")
        elif self.in_grace and self.figure.condition == "dying" and may_apply(self, "round_end"):
            self.cite("ruleFile.grace")
        if self.lasts_rounds:
            self.notes.held = tuple(
                replace(each, rounds=each.rounds - 1) if each.rounds and self.ages(each) else each
                for each in self.notes.held
            )
            self._end_statuses()
        if self.figure.condition != "dead":
            self.wear_off()

    def _tick(self, trigger: str) -> None:
        self.counting_down = True
        self.enter()
        self._while_alive(trigger, "always")
        self.counting_down = False

    def wait(self, minutes: int, hours: int, days: int) -> None:
        if self._counts_rounds:
            raise Refusal("ruleFile.refused.rounds")
        whole = minutes + hours * MINUTES_IN["hours"] + days * MINUTES_IN["days"]
        if whole == 0:
            return
        start = len(self.moment.lines)
        self.notes.tried_in, self.notes.tried_by = None, ()
        self.outlast_rounds()
        self.enter()
        self._while_alive("time")
        mattered, left = bool(self.timers), whole
        while left and self.timers and not self._counts_rounds:
            left -= self._pass(left)
        # A status that renews itself would say the same thing hundreds of times.
        lines = self.moment.lines
        lines[start:] = [
            x for line, same in groupby(lines[start:]) for x in (same if line.roll else [line])
        ]
        if mattered:
            passed = whole - left if self._counts_rounds else whole
            passes = public(text("ruleFile.timePasses", span=span(passed)), passed == whole)
            self.moment.lines.insert(start, Line(passes))

    @property
    def _counts_rounds(self) -> bool:
        return self.rounds_matter or self.lasts_rounds

    def _pass(self, most: int) -> int:
        """Pass time as far as the next timer's end. Gives the minutes that passed."""
        timers = self.timers
        self.work_afresh()
        self.work(STEP_WORK + len(timers))
        minutes = min(most, *(each.minutes or 0 for each in timers))
        self.notes.held = tuple(
            replace(each, minutes=(each.minutes or 0) - minutes) if each in timers else each
            for each in self.notes.held
        )
        self._end_statuses()
        return minutes

    def _end_statuses(self) -> None:
        """One at a time, since the steps that follow one may end another, or kill."""
        alive = self.figure.condition != "dead"
        while ended := next((x for x in self.notes.held if 0 in (x.minutes, x.rounds)), None):
            self.notes.held = tuple(each for each in self.notes.held if each is not ended)
            status = self.file.statuses.get(ended.name)
            if status and not (alive and self.figure.condition == "dead"):
                if not (status.then or status.during):
                    self.say("ruleFile.ends", status=self.said(status.name))
                self.run(status.then)
        self._while_alive("always")

    def rest(self, hours: int, hp: int) -> None:
        if self.figure.condition in ("dying", "dead"):
            raise Refusal("ruleFile.refused.cannotRest")
        self.heal(Cure(amount=hp, hours=hours))

    # Actions and overrides

    def act(self, action: str, values: Mapping[str, Any]) -> None:
        if action in self.file.actions:
            self._take_action(self.file.actions[action], values.get("dose", False))
        elif action.startswith("set_counter_"):
            self._set_counter(action.removeprefix("set_counter_"), values["count"])
        else:
            super().act(action, values)

    def _take_action(self, action: FileAction, dose: bool) -> None:
        was, in_peril = self.figure.condition, self._in_peril
        if not self.is_open(action):
            reason = "ruleFile.refused.notNow" if action.when else "refused.notDying"
            raise Refusal("refused.dead" if was == "dead" and not action.when else reason)
        if action.by == "helper":
            self._admit_helper(action, dose)
            # Only the ally's own player sees its button, but everyone sees the card.
            self.secret_facts |= {names.ALLY + name for name in names.ALLY_HEALTH}
        self.enter()
        self.roller = action.by
        self.take(action)
        self.roller = "owner"
        self.check_clock()
        self._while_alive("always")
        if not self.moment.lines:
            self.show(Line(self.said(action.name)))
        if (
            action.by == "helper"
            and in_peril
            and not self.moment.title
            and self.figure.condition != "dead"
        ):
            if not self._in_peril:
                self.moment.title = text("title.saved")
            elif any(line.passed is False for line in self.moment.lines):
                self.moment.title = text("title.notSaved")

    @property
    def _in_peril(self) -> bool:
        return self.figure.condition == "dying" or self.has_danger

    def _admit_helper(self, action: FileAction, dose: bool) -> None:
        helper = self.moment.helper
        if helper is None or helper.condition != "up":
            raise Refusal("refused.helperDown")
        if helper.uuid in self.tried:
            raise Refusal("ruleFile.refused.tried")
        if action.allies and len(self.tried) >= action.allies:
            raise Refusal("ruleFile.refused.crowded")
        if self.uses_item(action):
            wanted = dose or action.item_is == "needed"
            if wanted and helper.dose is None:
                raise Refusal("ruleFile.refused.noItem", item=self.item_names(self.options)["dose"])
            self.facts["dose"] = wanted or (action.item_is == "carried" and bool(helper.dose))
            self.moment.dose_spent = wanted and action.item_is != "carried"
            if helper.dose and self.facts["dose"]:
                key = "spends" if self.moment.dose_spent else "uses"
                self.tell(f"ruleFile.{key}", item=helper.dose.name)
        self.notes.tried_by, self.notes.tried_in = (*self.tried, helper.uuid), self.moment.turn

    def _set_counter(self, name: str, count: int) -> None:
        if self.during(name) not in (None, self.figure.condition):
            raise Refusal("ruleFile.refused.notNow")
        self.set_to(name, count)
        self.worn_out({name: count})
        self._while_alive("always")

    def set_clock(self, rounds: int) -> None:
        if not self.notes.rounds_left:
            self.become("dying")
            self.if_it_can(self.enter)
        self.notes.rounds_left, self.notes.entering = rounds, False

    def lift(self, effect: str) -> None:
        super().lift(effect)
        self.notes.held = tuple(each for each in self.notes.held if held_id(each) != effect)
        for name in self.file.counters:
            if counter_id(name) == effect:
                self.set_to(name, 0)

    def adopt(self, counters: Mapping[str, int]) -> None:
        before = self.notes.counters
        for name, count in counters.items():
            if name in self.file.counters and self.during(name) in (None, self.figure.condition):
                self.set_to(name, count)
        if self.notes.counters != before:
            # A level that is seen for the first time may be one that the figure was revived with.
            raised = {name: n for name, n in counters.items() if 0 < before.get(name, 0) < n}
            self.if_it_can(lambda: self.worn_out(raised), may_kill=True)
            self.if_it_can(lambda: self._while_alive("always"), may_kill=True)

    def take_notes(self, is_kin: Callable[[str], bool]) -> None:
        """The versions of one rule have one set of notes, which goes to the one in use."""
        recent = self.recent_rules
        kin = [id for id in (*self.figure.notes, *recent) if id == self.id or is_kin(id)]
        last = kin[-1] if kin else self.id
        self.notes = from_data(self.notes_type, self.figure.notes.get(last, {}))
        for id in kin:
            self.keep_notes(id, {})
        if last not in recent:
            self.forget_fall()
        # With no other rules in between, the fight goes on: no new free round, and no second try.
        goes_on = last != self.id and recent[-1:] == (last,)
        if not (goes_on and self.notes.condition == self.figure.condition):
            self.take_over()
        self.drop_if_spent()

    def forget_fall(self) -> None:
        notes, dangers = self.notes, [n for n, each in self.file.statuses.items() if each.danger]
        self.notes = self.notes_type(
            counters={name: n for name, n in notes.counters.items() if not self.during(name)},
            held=tuple(x for x in notes.held if not (self.during(x.name) or x.name in dangers)),
        )

    def take_over(self) -> None:
        notes, condition = self.notes, self.figure.condition
        notes.tried_in, notes.tried_by = None, ()
        if notes.condition != condition:
            # Only the stable are sure to have a way back up.
            if condition == "unconscious" and not (condition in self.file.on or self.can_stand()):
                self.figure.condition = condition = "stable"
            self.fit_notes()
            # Getting up and dying have consequences only when these rules bring them about.
            notes.entering = condition not in ("up", "dead")
        notes.fell_in = self.moment.turn if condition in ("dying", "unconscious") else None
        self.if_it_can(self.enter)
        self.drop_if_spent()

    # What is shown and reported

    def view(self) -> View:
        return view_of(self)

    def vitals(self, doses: int) -> dict[str, int | None]:
        return {
            "doses": doses,
            "rounds_left": self.notes.rounds_left,
            **{name: self.value(name) for name in (*self.file.counters, *self.file.statuses)},
            **{name: self.scores[name] for name in self.scores if name in self.losable},
        }

    def forget_words(self) -> None:
        figure, notes = self.figure, self.notes
        figure.injuries, figure.links = (), ()
        figure.losses = tuple(replace(each, cause="") for each in figure.losses)
        notes.held = tuple(replace(each, detail="") for each in notes.held)
        notes.statuses = tuple(each for each in notes.statuses if each.rounds)

    @classmethod
    def declared_scores(cls) -> tuple[Score, ...]:
        return cls.file_scores

    @classmethod
    def item_names(cls, options: Validated) -> dict[str, str]:
        item = next((each.item for each in cls.file.actions.values() if each.item), None)
        return {"dose": getattr(options, item)} if item else {}

    @classmethod
    def summary(cls, options: Validated) -> tuple[Text, ...]:
        def chosen(leaf: object) -> int:
            assert isinstance(leaf, Name)
            return option_holds(options, leaf)

        return tuple(
            Text(
                f"{cls.id}.{each.say.key}",
                {blank: option_in_words(cls.file, options, blank) for blank in each.say.blanks},
            )
            for each in cls.file.summary
            if each.when is None or fill(each.when.tree, chosen)
        )
