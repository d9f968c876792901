"""A ruleset that was written for 1.0.0 still works. Never change `Strikes` to make this pass.

It uses every name that 1.0.0's own `tft` imported, with the same arguments.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import ClassVar

import pytest
from click.testing import CliRunner

from bleedout.cli import main
from bleedout.rules.cards import Line, Roll, Text, percent, text
from bleedout.rules.catalogue import RULESETS
from bleedout.rules.chance import totals
from bleedout.rules.figure import Blow, Cure, Helper
from bleedout.rules.model import MAX_AMOUNT, MAX_DAYS, Count, Model
from bleedout.rules.plain import Mutable
from bleedout.rules.questions import Person, Refusal, number, tick
from bleedout.rules.ruleset import COMMON_ACTIONS, OddsTable, Ruleset, offer
from bleedout.rules.tables import Table
from bleedout.rules.tft import odds
from bleedout.rules.tft.options import Options as TftOptions
from bleedout.rules.view import Action, Aid, Offer, View
from tests.daemon.wire import blow, event, hello, rules, undo


class Options(Model):
    strikes: int = 3
    dose_names: str = TftOptions().dose_names


class Notes(Mutable, omit_defaults=True):
    strikes: Count = 0
    attempted: Count | None = None
    saves: list[int] = []  # noqa: RUF012


def chance(dice: int, score: int) -> Fraction:
    return sum((p for total, p in totals(dice, 6).items() if total <= score), Fraction())


@lru_cache(maxsize=64)
def aid(options: Options) -> Aid:
    return Aid(
        score="int",
        explain="toy.aid",
        dice=3,
        fewer_for_talent=odds.FEWER_FOR_TALENT,
        fewer_for_dose=1,
        odds={n: tuple(percent(chance(n, score)) for score in range(19)) for n in (1, 2, 3)},
        reach="require",
    )


class Strikes(Ruleset[Options, Notes]):
    id = "toy"
    options_type = Options
    notes_type = Notes
    home_systems = ("toy-system",)
    score_names: ClassVar[Mapping[str, str]] = {"int": "iq"}
    actions = (
        Action(
            name="rescue",
            label=text("toy.rescue"),
            by="helper",
            blanks=(tick("dose"),),
            once_a_turn=True,
        ),
        Action(
            name="rest",
            label=text("toy.rest"),
            by="gm",
            blanks=(number("days", 1, MAX_DAYS, 1),),
            party=text("toy.restAll"),
            span="days",
        ),
        *COMMON_ACTIONS,
    )

    def wound(self, blow: Blow) -> None:
        amount = blow.amount
        if not blow.exact:
            blank = number("amount", blow.amount, MAX_AMOUNT, blow.amount)
            amount = self.ask(text("ask.amount", amount=blow.amount), blank)["amount"]
        self.figure.hp -= amount
        if self.figure.hp <= 0:
            self.figure.condition = "dying"
            self.say("toy.falls", amount=amount)
            self.cite("toy.rule", limit=self.options.strikes)

    def heal(self, cure: Cure) -> None:
        self.shift(self.healed(self.figure.hp, cure.amount))

    def shift(self, hp: int) -> None:
        self.figure.hp = hp
        if hp > 0 and self.figure.condition != "dead":
            self.figure.condition = "up"

    def end_turn(self) -> None:
        if self.figure.condition != "dying":
            return
        self.notes.strikes += not self._test("save", 3, self.score("con") - 1, "owner")
        if self.notes.strikes >= self.options.strikes:
            self.figure.condition = "dead"

    def rescue(self, dose: bool) -> None:
        helper = self.rescuer()
        if not (helper.adjacent or self.moment.by_gm):
            raise Refusal("toy.tooFar")
        saved = self._test("rescue", 3 - dose, self.score("int", of=helper), "helper")
        self.notes.attempted = self.moment.turn
        self.moment.dose_spent, self.moment.helper_prone = dose, True
        self.moment.title = text("title.saved" if saved else "title.notSaved")
        if saved:
            self.stabilised()

    def rest(self, days: int) -> None:
        self.moment.halted_at = days
        self.shift(min(self.figure.hp + days, self.moment.sheet.max_hp))

    def _test(self, label: str, dice: int, score: int, by: Person) -> bool:
        purpose: Text = text(f"toy.{label}", odds=percent(chance(dice, score)))
        roll: Roll = self.roll(label, dice, 6, purpose, by)
        self.show(Line(text=purpose, roll=roll, passed=roll.total <= score))
        self.notes.saves.append(len(roll.faces))
        return roll.total <= score

    def stabilised(self) -> None:
        self.figure.condition = "stable"

    def take_over(self) -> None:
        self.notes = Notes(strikes=0)

    def view(self) -> View:
        dying = self.figure.condition == "dying"
        blocked = text("toy.tried") if self.notes.attempted == self.moment.turn else None
        rescue = Offer(action="rescue", aid=aid(self.options), blocked=blocked)
        return View(
            standing=(Line(text("toy.strikes", count=self.notes.strikes), countdown=True),),
            effects=tuple(self.loss_effects()),
            offers=(rescue,) if dying else (offer("rest"),),
            ticking=dying,
            in_danger=self.figure.condition != "up",
        )

    def survival(self, helper: Helper | None) -> Fraction:
        return chance(3, helper.scores["int"]) if helper else Fraction()

    def vitals(self, doses: int) -> dict[str, int | None]:
        return {"doses": doses}

    @classmethod
    def odds_tables(cls, options: Options, tables: Mapping[str, Table]) -> list[OddsTable]:
        return [OddsTable("A rescue", "IQ", ["3 dice"], {"10": [chance(3, 10)]})]

    @classmethod
    def item_names(cls, options: Options) -> dict[str, str]:
        return {"dose": options.dose_names}


BRUNKA = {
    "uuid": "Actor.brunka",
    "name": "Brunka",
    "scores": {"int": 10},
    "dose": {"item": "potion", "name": "Deathbane", "carried": 1},
}


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    monkeypatch.setitem(RULESETS, "toy", Strikes)


def action(state, name, by, **values):
    revision = state["revision"]
    return event(
        state, kind="action", action=name, id=name, by=by, revision=revision, values=values
    )


@pytest.mark.parametrize("protocol", [1, 2])
def test_the_module_is_told_of_it(host, protocol):
    tab = host.stranger()
    books = tab.ask(hello(host.token, protocol=protocol))["rulebooks"]
    (book,) = (each for each in books if each["id"] == "toy")
    assert list(book["options_schema"]["properties"]) == ["strikes", "dose_names"]
    assert book["actions"][0]["label"] == {"key": "toy.rescue", "values": {}}
    assert "Deathbane" in tab.ask(rules("toy"))["item_names"]["dose"]


def test_it_gets_questions_dice_undo_helpers_and_a_forecast(host):
    tab = host.leader(ruleset="toy", options={"strikes": 1})
    asking = tab.state_after(blow(13, exact=False))
    click = {"id": "answer", "by": {"gm": True}, "revision": asking["card"]}
    fallen = tab.ask(event(asking, kind="answer", values={"amount": 14}, **click))["result"]
    assert fallen["view"]["offers"][0]["aid"]["odds"]["3"][10] == "50%"

    end_turn = event(fallen["state"], kind="end_turn", id="tick")
    dead = tab.state_after(end_turn)
    assert (tab.state_after(end_turn), host.thrown) == (dead, 3)
    assert dead["figure"]["condition"] == "dead"
    assert dead["figure"]["notes"] == {"toy": {"strikes": 1, "saves": [3]}}

    dying = tab.state_after(undo(dead))
    patients = [{"state": dying, "sheet": blow()["sheet"]}]
    forecast = tab.ask({"type": "forecast", "ref": 1, "patients": patients, "helpers": [BRUNKA]})
    chances = forecast["chances"]["Actor.grom"]
    assert (chances["unaided"], chances["aided"], chances["rescuer"]) == ("0%", "50%", "Brunka")

    rescue = action(dying, "rescue", {"helper": True}, dose=True) | {"helper": BRUNKA}
    saved = tab.ask(rescue)["result"]
    assert (saved["state"]["figure"]["condition"], saved["helper"]["doses"]) == ("stable", -1)
    rested = tab.state_after(action(saved["state"], "rest", {"gm": True}, days=3))["figure"]
    assert (rested["hp"], rested["condition"]) == (2, "up")


def test_its_odds_are_printed_and_its_scenarios_play(tmp_path):
    assert "1/2" in CliRunner().invoke(main, ["odds", "toy", "--fractions"]).stdout
    scenario = tmp_path / "toy.toml"
    scenario.write_text("""
        ruleset = "toy"
        figures.Grom = { hp = 13 }
        steps = [{ do = "damage", who = "Grom", amount = 14, expect = { condition = "dying" } }]
    """)
    played = CliRunner().invoke(main, ["play", str(scenario)])
    assert played.exit_code == 0, played.output
