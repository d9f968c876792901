"""One event's work in progress, starting from the figure as the rules find it."""

from msgspec.structs import replace

from bleedout import events
from bleedout.journal import Before
from bleedout.protocol import HelperChange, Request
from bleedout.rules.cards import Line, text
from bleedout.rules.dice import Source
from bleedout.rules.figure import Figure
from bleedout.rules.model import Value
from bleedout.rules.ruleset import AnyRuleset, Moment
from bleedout.state import State
from bleedout.world_rules import WorldRules


class Draft:
    def __init__(
        self, request: Request, state: State | None, world: str, rules: WorldRules, source: Source
    ) -> None:
        self.request, self.state, self.world, self.rules = request, state, world, rules
        self.key = world.rpartition("/")[2]
        self.ruleset = rules.ruleset.id if rules.ruleset and request.covered else None
        # State that came with an import or a copied token brings no question and no history.
        at_home = state and (state.uuid, state.world) == (request.uuid, self.key)
        self.home = state if at_home else None
        self.undo = self.home.undo if self.home else None
        # A question, a card and a turn mean something only under the rules that made them.
        self.ongoing = self.home if self.home and self.home.ruleset == self.ruleset else None
        self.question = self.ongoing.question if self.ongoing else None
        self.turn = max(request.event.turn, self.ongoing.turn if self.ongoing else 0)
        if not self.ongoing and isinstance(request.event, events.Refresh | events.Mend):
            self.turn = request.present
        self.played: events.Event = request.event
        self.answers: dict[str, Value] = {}
        self.source = source
        self.settles: str | None = None
        self.strike: str | None = None
        self.restore: dict[str, int] = {}
        self.refund: HelperChange | None = None
        self.start_from(self._adopted_figure())

    def start_from(self, figure: Figure) -> None:
        self.before = Before(figure=figure, ruleset=self.ruleset, undo=self.undo)
        self.moment = self.moment_for(figure)
        # The rules that played the event to its end, if any did.
        self.played_by: AnyRuleset | None = None

    def moment_for(self, figure: Figure) -> Moment:
        request = self.request
        return Moment(figure, request.sheet, self.turn, self.source, request.helper)

    def taken_over(self, figure: Figure) -> Figure:
        rules = self.rules_for(figure)
        rules.take_over()
        return rules.settled()

    def rules_for(self, figure: Figure) -> AnyRuleset:
        """The rules change their figure in place, so they get a copy."""
        return self.rules.at(self.moment_for(replace(figure)))

    def note(self, key: str, **values: int | str) -> None:
        self.moment.lines.append(Line(text=text(key, **values)))

    def _adopted_figure(self) -> Figure:
        seen, sheet = self.request.seen, self.request.sheet
        figure = self.state.figure if self.state else Figure(hp=sheet.hp if seen is None else seen)
        if self.ruleset is None:
            return figure
        if not self.ongoing:
            figure = self.taken_over(figure)
        if self.state is None:
            return self._shifted(figure, figure.hp)
        # A sheet that shows 0 may be hiding what lies below.
        if seen is None or seen == figure.hp or (seen == 0 and figure.hp < 0):
            return figure
        return self._shifted(figure, seen)

    def _shifted(self, figure: Figure, hp: int) -> Figure:
        rules = self.rules_for(figure)
        rules.shift(hp)
        return rules.settled()
