"""Who may do what, and when a click has come too late."""

from bleedout.engine import events
from bleedout.engine.draft import Draft
from bleedout.model.questions import Person, Refusal


def must_be(person: Person, click: events.Click) -> None:
    if not (click.by.gm or getattr(click.by, person)):
        raise Refusal("refused.gmOnly" if person == "gm" else "refused.notYours")


def allow(draft: Draft, act: events.Act) -> None:
    action = draft.action(act)
    must_be(action.by, act)
    if act.kind == "override":
        draft.go_ahead()
    elif draft.question:
        raise Refusal("refused.question")
    if act.revision == (draft.state.revision if draft.state else None):
        return
    if action.once_a_turn and act.turn != draft.turn:
        raise Refusal("refused.turnOver")
    if not action.once_a_turn or draft.earlier(act):
        raise Refusal("refused.stale")
