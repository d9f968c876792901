"""One event's handling: who may send it, and what it comes to."""

from msgspec.structs import replace
from pydantic import ValidationError

from bleedout import events
from bleedout.complaints import complaint
from bleedout.draft import Draft
from bleedout.journal import Journal, Record, Stage
from bleedout.protocol import Held, Problem, Refused, Request, Resolved
from bleedout.recording import record_of, true_amount
from bleedout.rules.cards import Line, Roll, Text, text
from bleedout.rules.dice import Roller, Source
from bleedout.rules.model import MAX_COUNT
from bleedout.rules.questions import BadAnswer, Person, Question, Refusal, Unanswered
from bleedout.rules.ruleset import AnyRuleset
from bleedout.rules.view import Action
from bleedout.state import OpenQuestion, State
from bleedout.world_rules import WorldRules

CORRECTABLE = frozenset({"amount", "type", "critical", "maximum", "magical"})


def handle(
    request: Request, world: str, rules: WorldRules, journal: Journal, roller: Roller
) -> Resolved | Refused | Held:
    if request.count == MAX_COUNT:
        raise Problem("state", f"count: a figure's revisions stop at {MAX_COUNT:,}.")
    draft = Draft(request, stored_state(request, world, journal), world, rules, Source(roller))
    try:
        Handling(draft, journal, roller).run()
    except Refusal as refusal:
        return Refused(ref=request.ref, reason=refusal.reason)
    record = record_of(draft)
    kills = draft.moment.figure.condition == "dead" and draft.before.figure.condition != "dead"
    if request.mode == "rehearse" or (request.mode == "backlog" and kills):
        journal.store(world, record, Stage.HELD)
        asks = draft.question is not None
        return Held(ref=request.ref, halted_at=draft.moment.halted_at, asks=asks)
    journal.store(world, record, Stage.ANSWERED)
    return Resolved(ref=request.ref, result=record.result)


def stored_state(request: Request, world: str, journal: Journal) -> State | None:
    if not isinstance(request.event, events.Mend):
        check_card(request, world, journal)
        return request.state
    record = journal.by_count(world, request.uuid, request.count)
    return record.result.state if record else None


def check_card(request: Request, world: str, journal: Journal) -> None:
    """A question's card is deleted when it closes, so edited state mustn't name another's."""
    state = request.state
    if not (state and state.question and state.card and state.uuid == request.uuid):
        return
    if journal.figure_of(world, state.card) not in (None, state.uuid):
        raise Problem("state", "state.card: that card is about another figure.")


def must_be(person: Person, click: events.Click) -> None:
    if not (click.by.gm or getattr(click.by, person)):
        raise Refusal("refused.gmOnly" if person == "gm" else "refused.notYours")


class Handling:
    def __init__(self, draft: Draft, journal: Journal, roller: Roller) -> None:
        self.draft, self.request = draft, draft.request
        self.journal, self.roller = journal, roller

    def run(self) -> None:
        event = self.request.event
        if self.draft.ruleset is None and not isinstance(event, events.Refresh | events.Mend):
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
                self._wait_in_line(event)
                self._play(event)

    def _refresh(self) -> None:
        draft = self.draft
        if isinstance(self.request.event, events.Mend):
            if draft.state is None:
                raise Refusal("refused.cannotMend")
            draft.note("mended")
        if draft.ongoing:
            draft.turn = draft.ongoing.turn
            draft.before = replace(draft.before, figure=draft.ongoing.figure)
        # A card under the old rules would offer buttons that the new ones lack.
        elif draft.state and draft.ruleset and draft.moment.figure.condition == "dying":
            draft.note("takenOver")

    # Whose turn it is

    def _wait_in_line(self, event: events.Play) -> None:
        if asked := self.draft.question:
            if asked.event.id != event.id:
                raise Refusal("refused.question")
            self.draft.answers = asked.answers

    def _allow(self, act: events.Act) -> None:
        draft, action = self.draft, self._action(act)
        must_be(action.by, act)
        if act.kind == "override":
            self._go_ahead()
        elif draft.question:
            raise Refusal("refused.question")
        if act.revision == (draft.state.revision if draft.state else None):
            return
        if action.once_a_turn and act.turn != draft.turn:
            raise Refusal("refused.turnOver")
        if not action.once_a_turn or self._earlier(act):
            raise Refusal("refused.stale")

    def _action(self, act: events.Act) -> Action:
        ruleset = self.draft.rules.ruleset
        for action in ruleset.actions if ruleset else ():
            if (action.name, action.kind) == (act.action, act.kind):
                return action
        raise Refusal("refused.unknownAction")

    def _go_ahead(self) -> None:
        """Settle up to the present and close any question, so that no old turn fires later."""
        self.draft.turn = max(self.draft.turn, self.request.present)
        self.draft.question = None

    # Questions

    def _open_question(self, click: events.Click) -> OpenQuestion:
        ongoing = self.draft.ongoing
        if not (ongoing and ongoing.question and click.revision == ongoing.card):
            raise Refusal("refused.answered")
        return ongoing.question

    def _answer(self, answer: events.Answer) -> None:
        draft, asked = self.draft, self._open_question(answer)
        must_be(asked.question.to, answer)
        given = {b.name: b.read(answer.values.get(b.name)) for b in asked.question.blanks}
        draft.answers = {**asked.answers, **given}
        self._go_ahead()
        if isinstance(asked.event, events.EndTurn):
            draft.turn = asked.event.turn
        try:
            self._check_against_journal(asked)
            self._play(asked.event)
        except BadAnswer:
            raise
        except Refusal as refusal:
            self._drop(asked, refusal.reason)
        if not draft.question:
            self._go_ahead()

    def _check_against_journal(self, asked: OpenQuestion) -> None:
        """A player can edit their own flags, so a question there can't commit someone else."""
        helper = self.request.helper
        if asked.helper is None and helper is None:
            return
        if (helper and helper.uuid != asked.helper) or not self._still_open(asked):
            raise Refusal("refused.unknownQuestion")

    def _still_open(self, asked: OpenQuestion) -> bool:
        """Whether the daemon asked this, and no answer to it has been carried out since."""
        for stage, record in self.journal.attempts(
            self.draft.world, self.request.uuid, asked.event.id
        ):
            if record.played == asked.event and record.result.state.question == asked:
                return True
            if stage == Stage.DONE:
                break
        return False

    def _withdraw(self, click: events.Withdraw) -> None:
        must_be("gm", click)
        asked = self._open_question(click)
        self._go_ahead()
        self._drop(asked, text("withdrawn"))
        self.draft.restore = getattr(asked.event, "restore", {})

    def _drop(self, asked: OpenQuestion, reason: Text) -> None:
        draft = self.draft
        # The dice are carried along, in case this is lost and the event is played after all.
        draft.source = Source(self.roller, self._dice_of(asked.event))
        draft.start_from(draft.before.figure)
        draft.played, draft.settles = asked.event, asked.event.id
        draft.moment.lines.append(Line(text=reason))

    def _wait_for_answer(self, event: events.Play, question: Question) -> None:
        """Keep what has been said so far for the card, and nothing else."""
        draft, helper = self.draft, self.request.helper
        draft.question = OpenQuestion(
            question=question,
            event=event,
            helper=helper.uuid if helper else None,
            answers=draft.answers,
        )
        said, draft.moment = draft.moment.lines, draft.moment_for(draft.before.figure)
        draft.moment.lines = said
        draft.moment.title = text("title.question" if question.to == "gm" else "title.roll")

    # Undo

    def _take_back(self, click: events.Click) -> Record:
        draft = self.draft
        must_be("gm", click)
        if draft.undo is None:
            raise Refusal("refused.nothingToUndo")
        if draft.undo.revision != click.revision:
            raise Refusal("refused.stale")
        record = self.journal.by_revision(draft.world, self.request.uuid, draft.undo.revision)
        if record is None or record.result.state.undo != draft.undo:
            raise Refusal("refused.notInJournal")
        self._go_ahead()
        draft.undo, draft.strike = record.before.undo, record.result.state.revision
        figure, same_rules = record.before.figure, record.before.ruleset == draft.ruleset
        draft.start_from(figure if same_rules else draft.taken_over(figure))
        return record

    def _undo(self, click: events.Undo) -> None:
        draft, record = self.draft, self._take_back(click)
        draft.restore = getattr(record.played, "restore", {})
        if spent := record.result.helper:
            prone = False if spent.prone else None
            draft.refund = replace(spent, doses=-spent.doses, prone=prone)
        amount = true_amount(record.played, record.answers)
        draft.note(f"undone.{record.played.kind}", amount=amount or 0)

    def _correct(self, click: events.Correct) -> None:
        record = self._take_back(click)
        if not isinstance(record.played, events.Wound | events.Healing):
            raise Refusal("refused.cannotCorrect")
        changes = {**record.answers, **click.values}
        fields = dict(record.played) | {k: v for k, v in changes.items() if k in CORRECTABLE}
        fields |= {"id": click.id, "turn": self.draft.turn}
        if "amount" in changes and "exact" in fields:
            fields["exact"] = True
        try:
            corrected = type(record.played).model_validate(fields, strict=True)
        except ValidationError as error:
            raise BadAnswer("badAnswer.other", cause=complaint(error)) from None
        self._play(corrected, record.dice + record.spare_dice)
        was = str(true_amount(record.played, record.answers))
        note = text("corrected", was=was, amount=corrected.amount)
        self.draft.moment.lines.insert(0, Line(text=note))

    # Playing the rules

    def _earlier(self, event: events.Play) -> Record | None:
        return self.journal.by_event(self.draft.world, self.request.uuid, event.id)

    def _dice_of(self, event: events.Play) -> tuple[Roll, ...]:
        earlier = self._earlier(event)
        return earlier.dice + earlier.spare_dice if earlier else ()

    def _play(self, event: events.Play, inherited: tuple[Roll, ...] = ()) -> None:
        draft, dice = self.draft, self._dice_of(event) or inherited
        draft.played, draft.question = event, None
        draft.source = Source(self.roller, dice, draft.answers, draft.rules.people_roll)
        rules = draft.rules_for(draft.before.figure)
        draft.moment = rules.moment
        try:
            self._apply(event, rules)
        except Unanswered as stop:
            self._wait_for_answer(event, stop.question)
        else:
            rules.settled()
            draft.played_by, draft.settles = rules, event.id

    def _apply(self, event: events.Play, rules: AnyRuleset) -> None:
        match event:
            case events.Wound() if self.request.mode == "waive":
                rules.shift(rules.figure.hp - event.amount)
                rules.say("waivedBlow", amount=event.amount)
            case events.Wound():
                rules.wound(event)
            case events.Healing():
                rules.heal(event)
            case events.Other():
                rules.shift(rules.figure.hp + event.amount)
            case events.Lift():
                rules.lift(event.effect)
            case events.EndTurn():
                self._end_turn(event, rules)
            case events.Act():
                self._act(event, rules)

    def _end_turn(self, event: events.EndTurn, rules: AnyRuleset) -> None:
        # A turn that is already settled must not tick again.
        if event.turn < self.draft.turn:
            return
        if self.request.mode == "waive":
            rules.say("waivedTurns")
        else:
            rules.end_turn()
        self.draft.turn += 1

    def _act(self, act: events.Act, rules: AnyRuleset) -> None:
        action = self._action(act)
        values = {blank.name: blank.read(act.values.get(blank.name)) for blank in action.blanks}
        rules.moment.by_gm = act.by.gm
        if action.kind == "override":
            rules.say("overridden", action=action.label)
        getattr(rules, action.name)(**values)
