"""The engine's entry point: one message in, its reply out."""

from dataclasses import dataclass

from bleedout.engine import protocol, rules_window, tables
from bleedout.engine.draft import Draft
from bleedout.engine.forecast import forecast
from bleedout.engine.handler import handle
from bleedout.engine.messages import ForEngine, Outgoing
from bleedout.engine.preview import AskPreview, preview
from bleedout.engine.protocol import Problem
from bleedout.engine.records import Past, Record, Stage
from bleedout.engine.world_rules import ShippedTables, WorldRules
from bleedout.model.dice import Roller


@dataclass(frozen=True)
class Answer:
    """The host must store the record, if there is one, before it sends the reply."""

    reply: Outgoing
    record: Record | None = None

    @property
    def stage(self) -> Stage:
        return Stage.HELD if isinstance(self.reply, protocol.Held) else Stage.ANSWERED


@dataclass
class Engine:
    """Serves one connection, and remembers only the rules that it last sent."""

    world: str
    past: Past
    shipped: ShippedTables
    roller: Roller
    rules: WorldRules | None = None

    def receive(self, message: ForEngine) -> Answer:
        """Raises `Problem` for a message that can't be used."""
        match message:
            case protocol.Request():
                return Answer(*handle(self._draft(message)))
            case AskPreview():
                return Answer(preview(message, self._draft(message.request)))
            case protocol.SetRules():
                self.rules = WorldRules.read(message, self.shipped, stored=True)
                return Answer(self.rules.receipt(message.ref))
            case protocol.AskForecast():
                return Answer(forecast(message, self._rules(), self._draft))
            case (
                rules_window.CheckRuleFile()
                | rules_window.ExportRuleFile()
                | rules_window.TryRules()
            ):
                return Answer(rules_window.answer(message, self.shipped))
            case _:
                return Answer(tables.answer(message, self.shipped, self.rules))

    def _draft(self, request: protocol.Request) -> Draft:
        return Draft(request, self.world, self._rules(), self.past, self.roller)

    def _rules(self) -> WorldRules:
        if self.rules is None:
            raise Problem("rules", "Send the world's rules first.")
        return self.rules
