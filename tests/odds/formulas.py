"""The chance that a dying figure lives under `tft` and `glog`, worked out by hand."""

from fractions import Fraction

from bleedout.rulesets.glog.odds import check_chance, clock, con_modifier
from bleedout.rulesets.tft.odds import pass_chance, rescue_dice


def formula(rules, helper):
    return {"tft": tft, "glog": glog}[rules.id](rules, helper)


def tft(rules, helper):
    if helper is None:
        return 0
    notes, turn, options = rules.notes, rules.moment.turn, rules.options
    turns = max(1, rules.figure.hp - options.death_at) + (notes.became_dying == turn)
    attempts = turns - (notes.attempted == turn)
    bare, dosed = (
        pass_chance(rescue_dice(helper.talents, x), helper.scores["int"], options.automatic_results)
        for x in (False, True)
    )
    doses = min(helper.dose.carried if helper.dose else 0, attempts)
    # With automatic results a dose can lower the odds, and a wise rescuer keeps it.
    return 1 - (1 - max(bare, dosed)) ** doses * (1 - bare) ** (attempts - doses)


def glog(rules, helper):
    notes, turn, options = rules.notes, rules.moment.turn, rules.options
    chance = check_chance(helper.scores["int"], True, options.strictly_under) if helper else 0
    tried = bool(helper and notes.tried_in == turn and helper.uuid in notes.tried_by)

    def lives(rounds, waits):
        rolls = {"each_round": rounds, "once": not notes.rolled_to_stabilise, "never": 0}
        fails = (1 - chance) ** (rounds + waits - tried)
        return 1 - Fraction(5, 6) ** rolls[options.self_stabilise] * fails

    if notes.rounds_left:
        return lives(notes.rounds_left, notes.became_dying == turn)
    modifier = con_modifier(rules.scores["con"])
    return sum(lives(clock(face, modifier), 1) for face in range(1, 7)) / 6
