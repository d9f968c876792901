"""What a figure looks like under these rules: its standing, its effects and its buttons."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from bleedout.rules.cards import Line, percent, text
from bleedout.rules.glog import odds, statuses
from bleedout.rules.ruleset import offer
from bleedout.rules.view import Aid, Effect, Offer, View

if TYPE_CHECKING:
    from bleedout.rules.glog.rules import DeathAndDismemberment


def view_of(rules: "DeathAndDismemberment") -> View:
    notes, condition = rules.notes, rules.figure.condition
    timed = not rules.dead() and any(status.rounds is not None for status in notes.statuses)
    return View(
        standing=tuple(_standing(rules)),
        effects=(*_effects(rules), *rules.loss_effects()),
        offers=tuple(_offers(rules)),
        ticking=condition == "dying" or rules.at_risk() or timed,
        in_danger=condition != "up" or notes.death_dice > 0,
    )


def _standing(rules: "DeathAndDismemberment") -> Iterator[Line]:
    notes, hp = rules.notes, max(0, rules.figure.hp)
    yield Line(text("glog.standing.hp", hp=hp, max=rules.moment.sheet.max_hp))
    if notes.death_dice and not rules.dead():
        yield Line(text("glog.deathDice", count=notes.death_dice))
    if notes.rounds_left:
        key = "glog.standing.roundsAfter" if rules.in_grace() else "glog.standing.roundsLeft"
        yield Line(text(key, count=notes.rounds_left), countdown=True)
        unaided = text("glog.standing.unaided", odds=percent(rules.survival(None)))
        yield Line(unaided, countdown=True)


def _effects(rules: "DeathAndDismemberment") -> Iterator[Effect]:
    if rules.dead():
        return
    if rules.notes.death_dice:
        yield statuses.death_dice_effect(rules.notes.death_dice)
    yield from map(statuses.status_effect, rules.notes.statuses)


def _offers(rules: "DeathAndDismemberment") -> Iterator[Offer]:
    notes = rules.notes
    if rules.figure.condition == "dying":
        yield Offer(action="rescue", aid=_aid(rules))
    elif not rules.dead():
        yield offer("rest", hp=int(rules.figure.hp <= 0))
    if rules.at_risk():
        yield _exertion(rules)
    if rules.could_be_magical():
        count = min(notes.death_dice, notes.unexplained_healing // 2)
        yield Offer(action="was_magical", note=text("glog.wouldClear", count=count))
    yield offer("set_death_dice", death_dice=notes.death_dice)
    yield offer("set_clock", rounds=notes.rounds_left or 1)


def _aid(rules: "DeathAndDismemberment") -> Aid:
    return Aid(
        score="int",
        explain="glog.aid",
        dice=1,
        fewer_for_talent={},
        fewer_for_dose=0,
        odds=odds.rescue_lookup(rules.options.strictly_under),
        tried=rules.tried(),
    )


def _exertion(rules: "DeathAndDismemberment") -> Offer:
    if not rules.must_check():
        return Offer(action="exert", blocked=text("glog.checked"))
    con = rules.scores.get("con")
    if con is None:
        return Offer(action="exert")
    chance = percent(odds.check_chance(con, False, rules.options.strictly_under))
    return Offer(action="exert", note=text("glog.exertOdds", score=con, odds=chance))
