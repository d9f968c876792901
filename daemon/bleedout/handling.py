"""One event's handling: from the state that was sent to the result that is committed."""

from typing import Any

from pydantic import ValidationError

from bleedout import events
from bleedout.complaints import complaint
from bleedout.journal import Before, Journal, Record, Stage
from bleedout.protocol import Held, HelperChange, Learned, Refused, Request, Resolved, Result
from bleedout.rules.cards import Card, Line, Roll, Text, text
from bleedout.rules.dice import Roller, Source
from bleedout.rules.figure import Figure
from bleedout.rules.model import MAX_HEALTH, Value
from bleedout.rules.questions import BadAnswer, Person, Refusal, Unanswered
from bleedout.rules.ruleset import AnyRuleset, Moment
from bleedout.rules.view import Action, View
from bleedout.state import OpenQuestion, State, Undoable, next_revision
from bleedout.world_rules import WorldRules

CORRECTABLE = frozenset({"amount", "type", "critical", "maximum", "magical"})


def handle(
    request: Request, world: str, rules: WorldRules, journal: Journal, roller: Roller
) -> Resolved | Refused | Held:
    handling = Handling(request, world, rules, journal, roller)
    try:
        record = handling.run()
    except Refusal as refusal:
        return Refused(ref=request.ref, reason=refusal.reason)
    state = record.result.state
    kills = state.figure.condition == "dead" and record.before.figure.condition != "dead"
    if request.mode == "rehearse" or (request.mode == "backlog" and kills):
        journal.store(world, record, Stage.HELD)
        halted_at = handling.moment.halted_at
        return Held(ref=request.ref, halted_at=halted_at, asks=state.question is not None)
    journal.store(world, record, Stage.ANSWERED)
    return Resolved(ref=request.ref, result=record.result)


class Handling:
    def __init__(
        self, request: Request, world: str, rules: WorldRules, journal: Journal, roller: Roller
    ) -> None:
        self.request, self.world, self.rules, self.journal = request, world, rules, journal
        self.roller = roller
        self.state = self._stored_state()
        # State that came with an import or a copied token brings no question and no history.
        at_home = self.state and (self.state.uuid, self.state.world) == (request.uuid, self.key)
        self.home = self.state if at_home else None
        self.ruleset = rules.ruleset.id if rules.ruleset and request.covered else None
        self.continues = bool(self.home and self.home.ruleset == self.ruleset)
        self.question = self.home.question if self.home and self.continues else None
        self.turn = request.event.turn
        if self.home and self.continues:
            self.turn = max(self.turn, self.home.turn)
        self.played: events.Event = request.event
        self.answers: dict[str, Value] = {}
        self.source = Source(roller)
        self.extras: dict[str, Any] = {}
        self.undo = self.home.undo if self.home else None
        self._start_from(self._adopted_figure())

    @property
    def key(self) -> str:
        return self.world.rpartition("/")[2]

    def run(self) -> Record:
        event = self.request.event
        if self.ruleset is None and not isinstance(event, events.Refresh | events.Mend):
            raise Refusal("refused.notCovered")
        match event:
            case events.Refresh() | events.Mend():
                self._refresh()
            case events.Answer():
                self._answer(event)
            case events.Withdraw():
                self._withdraw(event)
            case events.Undo():
                self._undo(event)
            case events.Correct():
                self._correct(event)
            case events.Act():
                self._allow(event)
                self._play(event)
            case _:
                self._play(event)
        return self._record()

    # Where the figure starts from

    def _stored_state(self) -> State | None:
        request = self.request
        if not isinstance(request.event, events.Mend):
            return request.state
        record = self.journal.by_count(self.world, request.uuid, request.count)
        return record.result.state if record else None

    def _adopted_figure(self) -> Figure:
        seen, sheet = self.request.seen, self.request.sheet
        figure = self.state.figure if self.state else Figure(hp=sheet.hp if seen is None else seen)
        if self.ruleset is None:
            return figure
        rules = self._rules_for(figure)
        if not self.continues:
            rules.take_over()
        if self.state is None:
            rules.shift(figure.hp)
        # A sheet that shows 0 may be hiding what lies below.
        elif seen is not None and seen != figure.hp and not (seen == 0 and figure.hp < 0):
            rules.shift(seen)
        rules.save_notes()
        return rules.figure

    def _rules_for(self, figure: Figure) -> AnyRuleset:
        return self.rules.at(self._moment_for(figure))

    def _moment_for(self, figure: Figure) -> Moment:
        request = self.request
        return Moment(figure.model_copy(), request.sheet, self.turn, self.source, request.helper)

    def _start_from(self, figure: Figure) -> None:
        self.before = Before(figure=figure, ruleset=self.ruleset, undo=self.undo)
        self.moment = self._moment_for(figure)

    # The kinds of event

    def _refresh(self) -> None:
        if isinstance(self.request.event, events.Mend):
            if self.state is None:
                raise Refusal("refused.cannotMend")
            self._note("mended")
        if not self.continues:
            self.turn = self.request.present
        elif self.home:
            self.turn = self.home.turn
            self.before = self.before.model_copy(update={"figure": self.home.figure})
        # A card under the old rules would offer buttons that the new ones lack.
        switched = self.state and self.ruleset and not self.continues
        if switched and self.moment.figure.condition == "dying":
            self._note("takenOver")

    def _allow(self, act: events.Act) -> None:
        action = self._action(act)
        self._must_be(action.by, act)
        if act.kind == "override":
            self._go_ahead()
        elif self.question:
            raise Refusal("refused.question")
        if act.revision == (self.state.revision if self.state else None):
            return
        if action.once_a_turn and act.turn == self.turn:
            if not self.journal.by_event(self.world, self.request.uuid, act.id):
                return
        elif action.once_a_turn:
            raise Refusal("refused.turnOver")
        raise Refusal("refused.stale")

    def _action(self, act: events.Act) -> Action:
        actions = self.rules.ruleset.actions if self.rules.ruleset else ()
        for action in actions:
            if (action.name, action.kind) == (act.action, act.kind):
                return action
        raise Refusal("refused.unknownAction")

    def _must_be(self, person: Person, click: events.Click) -> None:
        if not (click.by.gm or getattr(click.by, person)):
            raise Refusal("refused.gmOnly" if person == "gm" else "refused.notYours")

    def _go_ahead(self) -> None:
        """Settle up to the present and close any question, so that no old turn fires later."""
        self.turn = max(self.turn, self.request.present)
        self.question = None

    def _open_question(self, click: events.Click) -> OpenQuestion:
        if not (self.home and self.question and click.revision == self.home.card):
            raise Refusal("refused.answered")
        return self.question

    def _answer(self, answer: events.Answer) -> None:
        asked = self._open_question(answer)
        self._must_be(asked.question.to, answer)
        given = {
            blank.name: blank.read(answer.values.get(blank.name)) for blank in asked.question.blanks
        }
        self.answers = {**asked.answers, **given}
        self._go_ahead()
        if isinstance(asked.event, events.EndTurn):
            self.turn = asked.event.turn
        try:
            self._check_against_journal(asked)
            self._play(asked.event)
        except BadAnswer:
            raise
        except Refusal as refusal:
            self._drop(asked, refusal.reason)
        if not self.question:
            self.turn = max(self.turn, self.request.present)

    def _check_against_journal(self, asked: OpenQuestion) -> None:
        """A player can edit their own flags, so a question there can't commit someone else."""
        if asked.helper is None and self.request.helper is None:
            return
        record = self.journal.by_event(self.world, self.request.uuid, asked.event.id)
        if record is None or record.result.state.question != asked:
            raise Refusal("refused.unknownQuestion")

    def _withdraw(self, click: events.Withdraw) -> None:
        self._must_be("gm", click)
        asked = self._open_question(click)
        self._go_ahead()
        self._drop(asked, text("withdrawn"))
        self.extras["restore"] = getattr(asked.event, "restore", {})

    def _drop(self, asked: OpenQuestion, reason: Text) -> None:
        self._start_from(self.before.figure)
        self.source = Source(self.roller)
        self.played = asked.event
        self.extras["settles"] = asked.event.id
        self.moment.lines.append(Line(text=reason))

    def _take_back(self, click: events.Click) -> Record:
        self._must_be("gm", click)
        if self.undo is None:
            raise Refusal("refused.nothingToUndo")
        if self.undo.revision != click.revision:
            raise Refusal("refused.stale")
        record = self.journal.by_revision(self.world, self.request.uuid, self.undo.revision)
        if record is None:
            raise Refusal("refused.notInJournal")
        self._go_ahead()
        self.undo = record.before.undo
        rules = self._rules_for(record.before.figure)
        if record.before.ruleset != self.ruleset:
            rules.take_over()
            rules.save_notes()
        self._start_from(rules.figure)
        self.extras["strike"] = record.result.state.revision
        return record

    def _undo(self, click: events.Undo) -> None:
        record = self._take_back(click)
        self.extras["restore"] = getattr(record.played, "restore", {})
        if spent := record.result.helper:
            prone = False if spent.prone else None
            self.extras["helper"] = spent.model_copy(update={"doses": -spent.doses, "prone": prone})
        self._note(f"undone.{record.played.kind}", amount=getattr(record.played, "amount", 0))

    def _correct(self, click: events.Correct) -> None:
        record = self._take_back(click)
        if not isinstance(record.played, events.Wound | events.Healing):
            raise Refusal("refused.cannotCorrect")
        changes = {**record.answers, **click.values}
        fields = dict(record.played) | {k: v for k, v in changes.items() if k in CORRECTABLE}
        fields |= {"id": click.id, "turn": self.turn}
        if "amount" in changes and "exact" in fields:
            fields["exact"] = True
        try:
            corrected = type(record.played).model_validate(fields)
        except ValidationError as error:
            raise BadAnswer("badAnswer.other", cause=complaint(error)) from None
        self._play(corrected, record.dice + record.spare_dice)
        was = record.answers.get("amount", record.played.amount)
        note = text("corrected", was=str(was), amount=corrected.amount)
        self.moment.lines.insert(0, Line(text=note))

    def _play(self, event: events.Play, dice: tuple[Roll, ...] = ()) -> None:
        if earlier := self.journal.by_event(self.world, self.request.uuid, event.id):
            dice = earlier.dice + earlier.spare_dice
        self.played, self.question = event, None
        self.source = Source(self.roller, dice, self.answers, self.rules.people_roll)
        rules = self._rules_for(self.before.figure)
        self.moment = rules.moment
        try:
            self._apply(event, rules)
        except Unanswered as stop:
            self._wait_for_answer(event, stop)
            return
        rules.save_notes()
        rules.figure.hp = max(-MAX_HEALTH, min(MAX_HEALTH, rules.figure.hp))
        self.extras["settles"] = event.id

    def _apply(self, event: events.Play, rules: AnyRuleset) -> None:
        waived = self.request.mode == "waive"
        match event:
            case events.Wound() if waived:
                rules.shift(rules.figure.hp - event.amount)
                self._note("waivedBlow", amount=event.amount)
            case events.Wound():
                rules.wound(event)
            case events.Healing():
                rules.heal(event)
            case events.Other():
                rules.shift(rules.figure.hp + event.amount)
            case events.Lift():
                rules.lift(event.effect)
            case events.EndTurn():
                if waived:
                    self._note("waivedTurns")
                else:
                    rules.end_turn()
                self.turn += 1
            case events.Act():
                action = self._action(event)
                values = {b.name: b.read(event.values.get(b.name)) for b in action.blanks}
                self.moment.by_gm = event.by.gm
                if action.kind == "override":
                    self._note("overridden", action=action.label)
                getattr(rules, action.name)(**values)

    def _wait_for_answer(self, event: events.Play, stop: Unanswered) -> None:
        """Keep what has been said so far for the card, and nothing else."""
        helper, lines = self.request.helper, self.moment.lines
        self.question = OpenQuestion(
            question=stop.question,
            event=event,
            helper=helper.uuid if helper else None,
            answers=self.answers,
        )
        self.moment = self._moment_for(self.before.figure)
        self.moment.lines = lines
        self.moment.title = text("title.question" if stop.question.to == "gm" else "title.roll")

    def _note(self, key: str, **values: int | str | Text) -> None:
        self.moment.lines.append(Line(text=text(key, **values)))

    # The result

    def _record(self) -> Record:
        request, figure = self.request, self.moment.figure
        parent = self.state.revision if self.state else None
        count = request.count + 1
        revision = next_revision(count, f"{self.world} {request.uuid}", parent, request.event.id)
        if self.question is None and (figure != self.before.figure or self.source.rolled):
            correctable = isinstance(self.played, events.Wound | events.Healing)
            amount = self.answers.get("amount", getattr(self.played, "amount", None))
            self.undo = Undoable.model_validate(
                {
                    "revision": revision,
                    "kind": self.played.kind,
                    "amount": amount if correctable else None,
                }
            )
        card = self._card()
        live_card = self.home.card if self.home and self.continues else None
        if self.home and self.home.question and self.home.question is not self.question:
            self.extras["retire"] = self.home.card
        state = State(
            world=self.key,
            uuid=request.uuid,
            count=count,
            revision=revision,
            turn=self.turn,
            ruleset=self.ruleset,
            stamp=self.rules.stamp,
            figure=figure,
            question=self.question,
            undo=self.undo,
            card=revision if card else live_card,
        )
        view = self._rules_for(figure).view() if self.ruleset else View()
        extras = {"helper": self._helper_change(), "learned": self._learned(), **self.extras}
        return Record(
            name=request.sheet.name,
            sent=request.event,
            played=self.played,
            helper=request.helper.uuid if request.helper else None,
            mode=request.mode,
            answers=self.answers,
            dice=tuple(self.source.rolled),
            spare_dice=tuple(self.source.unused),
            before=self.before,
            result=Result(parent=parent, state=state, view=view, card=card, **extras),
        )

    def _card(self) -> Card | None:
        moment, helper = self.moment, self.request.helper
        was, now = self.before.figure.condition, moment.figure.condition
        if not (moment.lines or moment.title or was != now):
            return None
        return Card(
            title=moment.title or text(f"title.{'still' if was == now else 'now'}.{now}"),
            name=self.request.sheet.name,
            helper=helper.name if helper else None,
            lines=tuple(moment.lines),
            private=moment.private,
        )

    def _helper_change(self) -> HelperChange | None:
        moment, helper = self.moment, self.request.helper
        if helper is None or not (moment.dose_spent or moment.helper_prone):
            return None
        return HelperChange(
            uuid=helper.uuid,
            item=helper.dose.item if moment.dose_spent and helper.dose else None,
            doses=-int(moment.dose_spent),
            prone=True if moment.helper_prone and not helper.prone else None,
        )

    def _learned(self) -> tuple[Learned, ...]:
        helper, uuid = self.request.helper, self.request.uuid
        return tuple(
            Learned(
                uuid=helper.uuid if helper and who == "helper" else uuid, score=score, value=value
            )
            for who, score, value in self.moment.learned
        )
