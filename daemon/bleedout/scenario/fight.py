"""Plays a scenario: it stands where the module does, and keeps the sheets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random

from bleedout.engine import events
from bleedout.engine.protocol import Refused, Request, Resolved, Result
from bleedout.rules.cards import Text
from bleedout.rules.dice import Source
from bleedout.rules.figure import Dose, Figure, Helper, Sheet
from bleedout.rules.ruleset import Moment
from bleedout.scenario.file import Damage, Heal, Rescue, Scenario, ScenarioError, Step
from bleedout.scenario.wording import say

GM = events.Sender(gm=True)
Vitals = dict[str, int | str | None]


class ScriptedDice:
    """Gives the faces that a step lists, or random ones if it lists none."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = Random(seed)
        self._faces: list[int] | None = None
        self._used = 0
        self._fault: str | None = None

    def load(self, faces: list[int] | None) -> None:
        self._faces, self._used, self._fault = faces, 0, None

    def __call__(self, sides: int) -> int:
        self._used += 1
        if self._faces is None or self._used > len(self._faces):
            return self._random.randint(1, sides)
        face = self._faces[self._used - 1]
        if not 1 <= face <= sides:
            self._fault = self._fault or f"dice: a d{sides} can't show {face}."
        return max(1, min(face, sides))

    def check(self) -> None:
        if self._fault:
            raise ScenarioError(self._fault)
        if self._faces is not None and self._used > len(self._faces):
            raise ScenarioError(f"dice: too few. The step rolls more than {len(self._faces)}.")
        if self._faces is not None and self._used < len(self._faces):
            raise ScenarioError(
                f"dice: too many. The step rolls {self._used}, not {len(self._faces)}."
            )


@dataclass
class Outcome:
    number: int
    step: Step
    results: list[Result]
    refusal: str | None
    figures: dict[str, Vitals]
    mismatches: list[str]


class Fight:
    def __init__(
        self, scenario: Scenario, send: Callable[[Request], object], dice: ScriptedDice
    ) -> None:
        self._scenario, self._send, self._dice = scenario, send, dice
        self._turn = 0
        self._last: dict[str, Result] = {}
        self._doses = {name: sheet.doses for name, sheet in scenario.figures.items()}

    def play(self) -> Iterator[Outcome]:
        for number, step in enumerate(self._scenario.steps, 1):
            try:
                yield self._step(number, step)
            except ScenarioError as error:
                raise ScenarioError(f"step {number}: {error}") from None

    def _step(self, number: int, step: Step) -> Outcome:
        self._dice.load(step.dice)
        results: list[Result] = []
        refusal = None
        for name, event in self._events(f"step-{number}", step):
            helper = self._helper(step.by) if isinstance(step, Rescue) else None
            names = {"name": name, "helper": helper.name if helper else ""}
            outcome = self._resolve(name, event, helper)
            if isinstance(outcome, Text):
                refusal = say(outcome, names)
            else:
                results.append(outcome)
        self._dice.check()
        self._turn += step.do == "end_turn"
        figures = {name: self._vitals(name) for name in self._scenario.figures}
        found = {"refused": refusal is not None, **(figures[step.who] if step.who else {})}
        return Outcome(number, step, results, refusal, figures, self._mismatches(step, found))

    def _events(self, id: str, step: Step) -> list[tuple[str, events.Event]]:
        if step.do == "end_turn" or step.who is None:
            ticking = (
                n for n in self._scenario.figures if n in self._last and self._last[n].view.ticking
            )
            return [(name, events.EndTurn(id=id, turn=self._turn)) for name in ticking]
        return [(step.who, self._event(id, step.who, step))]

    def _event(self, id: str, who: str, step: Step) -> events.Event:
        state = self._last[who].state if who in self._last else None
        fields = step.model_dump(exclude={"do", "who", "by", "dice", "expect"})
        if isinstance(step, Damage):
            return events.Wound(id=id, turn=self._turn, **fields)
        if isinstance(step, Heal):
            return events.Healing(id=id, turn=self._turn, **fields)
        if step.do == "undo":
            last = state.undo.revision if state and state.undo else None
            return events.Undo(id=id, turn=self._turn, by=GM, revision=last)
        revision = state.revision if state else None
        return events.Act(
            id=id, turn=self._turn, by=GM, revision=revision, action=step.do, values=fields
        )

    def _resolve(self, name: str, event: events.Event, helper: Helper | None) -> Result | Text:
        state = self._last[name].state if name in self._last else None
        request = Request(
            ref=0,
            uuid=name,
            count=state.count if state else 0,
            state=state,
            sheet=self._sheet(name),
            seen=None,
            event=event,
            present=self._turn,
            helper=helper,
        )
        reply = self._send(request)
        if isinstance(reply, Refused):
            return reply.reason
        if not isinstance(reply, Resolved):
            raise ScenarioError(f"the daemon answered {reply!r}.")
        result = self._last[name] = reply.result
        if asked := result.state.question:
            lacking = helper.name if helper else name
            score = say(asked.question.blanks[0].label).lower()
            raise ScenarioError(f"this needs {score}, which figures.{lacking} lacks.")
        if result.helper:
            self._doses[result.helper.uuid] += result.helper.doses
        return result

    def _figure(self, name: str) -> Figure:
        if name in self._last:
            return self._last[name].state.figure
        return Figure(hp=self._scenario.figures[name].hp)

    def _sheet(self, name: str) -> Sheet:
        written = self._scenario.figures[name]
        full = written.hp if written.max_hp is None else written.max_hp
        by_key = {"str": full, "con": written.con, "int": written.intelligence, "iq": written.iq}
        by_key["int"] = by_key[self._scenario.ruleset.score_names.get("int", "int")]
        scores = {score: value for score, value in by_key.items() if value is not None}
        return Sheet(name=name, hp=self._figure(name).hp, max_hp=full, scores=scores)

    def _helper(self, name: str) -> Helper:
        talent, doses = self._scenario.figures[name].talent, self._doses[name]
        return Helper(
            uuid=name,
            name=name,
            condition=self._figure(name).condition,
            scores=self._sheet(name).scores,
            talents=(talent,) if talent else (),
            dose=Dose(item="dose", name="healing potion", carried=doses) if doses else None,
        )

    def _vitals(self, name: str) -> Vitals:
        figure = self._figure(name)
        rules = self._scenario.rules.at(
            Moment(figure, self._sheet(name), self._turn, Source(self._dice))
        )
        return {"hp": figure.hp, "condition": figure.condition, **rules.vitals(self._doses[name])}

    def _mismatches(self, step: Step, found: Vitals) -> list[str]:
        expected = step.expect.model_dump(exclude_unset=True)
        if unknown := expected.keys() - found.keys():
            ruleset = self._scenario.ruleset.id
            raise ScenarioError(f"expect.{min(unknown)}: the {ruleset} rules have no such field.")
        return [
            f"expected {key} = {_shown(value)}, but it is {_shown(found[key])}"
            for key, value in expected.items()
            if found[key] != value
        ]


def _shown(value: object) -> str:
    return str(value).lower()
