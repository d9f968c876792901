"""Each rule of the rulebooks at its edges, played as a scenario.

A case is a list of steps, each with exactly its dice. What follows a step is what must then be
true of the patient, Ash: a condition, an HP and a condition, or other fields.
"""

import pytest
import tomlkit

from bleedout.scenario.file import Scenario
from bleedout.scenario.hosts import in_memory

pytestmark = pytest.mark.usefixtures("no_odds")
AVERAGE = dict.fromkeys(("str", "dex", "con", "int", "wis"), 10)
UP, OUT, DYING, STABLE, DEAD = "up", "unconscious", "dying", "stable", "dead"
REFUSED = {"refused": True}
D20_TABLE = [{"total": "1-19", "text": "A scar."}, {"total": 20, "outcome": "dead"}]


def step(do, *dice, **fields):
    return {"do": do, "who": "Ash", "dice": list(dice), **fields}


def hit(amount, *dice, **fields):
    return step("damage", *dice, amount=amount, **fields)


def heal(amount, **fields):
    return step("heal", amount=amount, **fields)


def turn(*dice):
    return step("end_turn", *dice)


def rescue(*dice, by="Bo", **fields):
    return step("rescue", *dice, by=by, **fields)


def wait(*dice, **span):
    return step("wait", *dice, **span)


def all_wait(*dice, **span):
    return {"do": "wait", "dice": list(dice), **span}


def case(*script, ash=None, bo=None, table=None, **options):
    return script, ash or {}, bo or {}, table, options


def play(ruleset, script, ash, bo, table, options):
    """Gives each figure as it ends up."""
    steps = []
    for item in script:
        if isinstance(item, str):
            item = {"condition": item}
        elif isinstance(item, tuple):
            item = {"hp": item[0], "condition": item[1]}
        if "do" in item:
            steps.append({**item, "expect": {"refused": False}})
        else:
            steps[-1]["expect"] |= item
    figures = {name: {"hp": 10, **AVERAGE} for name in ("Ash", "Bo", "Cy", "Di")}
    for name, changes in (("Ash", ash), ("Bo", bo)):
        figures[name] = {k: v for k, v in (figures[name] | changes).items() if v is not None}
    document = {"ruleset": ruleset, "options": options, "figures": figures, "steps": steps}
    source = tomlkit.dumps(document | ({"table": table} if table else {}))
    with in_memory(Scenario(source.encode())) as fight:
        for outcome in fight.play():
            assert not outcome.mismatches, f"step {outcome.number}: {outcome.refusal or ''}"
    return outcome.figures


# fmt: off
SHADOWDARK = {
    "a blow to the dying changes nothing": case(
        hit(9), (1, UP), hit(50), (0, DYING), turn(2), hit(50, critical=True), (0, DYING),
        turn(1), DYING, turn(19), DEAD),
    "the stable fall again with a new timer": case(
        hit(10), turn(4), rescue(15), STABLE, turn(), hit(1), DYING, turn(1), turn(2), DEAD),
    "the modifier stops at +4": case(
        hit(10), turn(1), *[turn(2)] * 4, DYING, turn(2), DEAD, ash={"con": 30}),
    "the modifier stops at -4": case(
        hit(10), rescue(18), DYING, turn(4), rescue(19), STABLE, bo={"int": 1}),
    "a 20 on the last turn": case(hit(10), turn(1), turn(20), (1, UP), turn(), (1, UP)),
    "each ally tries once a round": case(
        hit(10), rescue(14), DYING, rescue(), REFUSED, rescue(14, by="Cy"), turn(3), rescue(15),
        (0, STABLE), rescue(by="Cy"), REFUSED),
    "rescue_dc": case(hit(10), rescue(11), DYING, rescue(12, by="Cy"), STABLE, rescue_dc=12),
    "any healing but 0": case(hit(10), heal(0), (0, DYING), heal(1), (1, UP), turn(), UP),
    "no time passes before the timer": case(
        hit(10), wait(minutes=1), REFUSED, rescue(20), wait(days=1), (0, STABLE)),
    "the dead stay dead": case(
        hit(10), turn(1), turn(1), DEAD, heal(5), DEAD, hit(1), turn(), DEAD),
    "a blow for nothing": case(hit(10), rescue(20), hit(0), STABLE),
    "only the up can rescue": case(hit(10, who="Bo"), hit(10), rescue(), REFUSED),
}

FIFTH = {
    "excess just under the maximum": case(hit(13), (0, DYING), ash={"hp": 4, "max_hp": 10}),
    "excess at the maximum": case(hit(14), (0, DEAD), ash={"hp": 4, "max_hp": 10}),
    "a blow at 0 of the maximum": case(hit(10), hit(9), DYING, hit(10), DEAD),
    "a critical fall is no failure": case(
        hit(10, critical=True), hit(1), hit(1), DYING, hit(1), DEAD),
    "a critical blow is two": case(hit(10), hit(1, critical=True), DYING, turn(9), DEAD),
    "the stable are hit": case(
        hit(10), turn(2), turn(2), rescue(10), STABLE, hit(1), DYING, turn(2), DYING, turn(2),
        DEAD),
    "the stable are hit for the maximum": case(hit(10), rescue(10), hit(10), DEAD),
    "three successes": case(
        hit(10), turn(10), turn(9), turn(19), turn(9), DYING, turn(10), (0, STABLE), turn(), hit(1),
        turn(10), turn(10), DYING),
    "a 1 is two failures": case(hit(10), turn(1), DYING, turn(1), DEAD),
    "a 20 resets the counts": case(hit(10), turn(1), turn(20), (1, UP), hit(1), turn(1), DYING),
    "healing resets the counts": case(hit(10), turn(1), heal(3), (3, UP), hit(3), turn(1), DYING),
    "save_dc": case(hit(10), turn(14), turn(15), turn(14), DYING, turn(14), DEAD, save_dc=15),
    "medicine comes before WIS": case(
        hit(10), rescue(10), DYING, turn(10), rescue(11), STABLE, bo={"medicine": -1, "wis": 18}),
    "medicine of 0 is still the sheet's": case(
        hit(10), rescue(9), DYING, bo={"medicine": 0, "wis": 18}),
    "WIS where there is no medicine": case(
        hit(10), rescue(5), DYING, turn(10), rescue(6), STABLE, bo={"wis": 18}),
    "a kit that isn't carried": case(hit(10), rescue(dose=True), REFUSED, rescue(10), STABLE),
    "a kit needs no score": case(hit(10), rescue(dose=True), STABLE, bo={"doses": 1, "wis": None}),
    "hours add up": case(
        hit(10), wait(hours=1), REFUSED, rescue(10), wait(2, minutes=30), wait(hours=1, minutes=29),
        (0, STABLE), wait(minutes=1), (1, UP)),
    "a blow discards the hours": case(
        hit(10), rescue(10), wait(4, hours=3), hit(1), rescue(10, by="Cy"), wait(2, hours=1),
        STABLE,
        wait(hours=1), (1, UP)),
    "healing discards the hours": case(
        hit(10), rescue(10), wait(4, hours=1), heal(5), wait(days=1), (5, UP)),
    "the sixth fall kills": case(
        *[hit(10), DYING, heal(10)] * 5, hit(10), DEAD, exhaustion_on_fall=True),
    "the sheet's exhaustion counts": case(
        hit(10), DEAD, ash={"exhaustion": 5}, exhaustion_on_fall=True),
    "a blow to the stable doesn't exhaust": case(
        hit(10), rescue(10), hit(1), {"exhaustion": 1}, exhaustion_on_fall=True),
    "no injury by default": case(hit(1, critical=True), hit(9), DYING, table=D20_TABLE),
    "injury on a fall": case(
        hit(1, critical=True), hit(9, 19), DYING, heal(1), hit(1, 20), DEAD,
        table=D20_TABLE, injury_on="fall"),
    "injury on a critical hit": case(
        hit(1, 5, critical=True), (9, UP), hit(9), DYING, table=D20_TABLE, injury_on="critical"),
    "injury on both": case(
        hit(1, 5, critical=True), hit(9, 5), DYING, table=D20_TABLE, injury_on="both"),
    "injury with no table": case(hit(10), DYING, injury_on="fall"),
}

DEATHS_DOOR = {
    "exactly 0": case(hit(10), (0, DYING), turn(), (0, DYING), turn(), (-1, DYING)),
    "just short of the limit": case(hit(19), (-9, DYING), hit(1), (-10, DEAD)),
    "past the limit": case(hit(25), (-15, DEAD)),
    "death_at": case(hit(12), turn(), (-2, DYING), turn(), (-3, DEAD), death_at=-3),
    "no new grace for the dying": case(hit(10), turn(), hit(2), turn(), (-3, DYING)),
    "new grace for the stable": case(
        hit(11), turn(), rescue(), (-1, STABLE), turn(), hit(2), turn(), (-3, DYING), turn(),
        (-4, DYING)),
    "healing": case(
        hit(15), heal(0), DYING, heal(1), (-4, STABLE), heal(4), (0, STABLE), heal(1), (1, UP)),
    "time": case(hit(12), wait(days=1), REFUSED, rescue(), wait(days=30), (-2, STABLE)),
    "recovery_days": case(
        hit(10), heal(1), wait(days=1, hours=23), {"weakened": 1}, wait(hours=1), {"weakened": 0},
        recovery_days=2),
    "a scratch doesn't weaken": case(hit(3), heal(3), {"weakened": 0}),
}

WWN = {
    "six rounds after the fall": case(hit(30), (0, DYING), *[turn()] * 6, DYING, turn(), DEAD),
    "a blow to the dying": case(hit(10), hit(0), DYING, hit(1), DEAD),
    "a blow to the stable": case(hit(10), rescue(6, 6), STABLE, hit(1), DEAD),
    "untrained with no kit needs 11": case(
        hit(10), rescue(5, 5), DYING, rescue(by="Cy"), REFUSED, turn(), rescue(5, 6), STABLE),
    "each lost round adds 1": case(
        hit(10), turn(), turn(), rescue(4, 4), DYING, turn(), rescue(5, 5), STABLE,
        bo={"heal": 0, "doses": 1}),
    "the better modifier": case(
        hit(10), rescue(3, 4), DYING, turn(), rescue(4, 4), STABLE,
        bo={"heal": 0, "int": 3, "dex": 18}),
    "both modifiers low": case(
        hit(10), rescue(4, 4), DYING, turn(), rescue(4, 5), STABLE,
        bo={"heal": 2, "int": 3, "dex": 7}),
    "17 is +1": case(
        hit(10), rescue(4, 4), DYING, turn(), rescue(4, 5), STABLE, bo={"heal": 0, "int": 17}),
    "ten minutes": case(
        hit(10), wait(minutes=10), REFUSED, rescue(6, 6), wait(minutes=9), (0, STABLE),
        wait(minutes=1), (1, UP), hit(1), DEAD),
    "a minute short of a week": case(
        hit(10), rescue(6, 6), wait(days=7, minutes=9), (1, UP), hit(1), DEAD),
    "left-over time counts": case(hit(10), rescue(6, 6), wait(days=7, minutes=10), hit(1), DYING),
    "other healing does nothing": case(
        hit(10), heal(5), (0, DYING), rescue(6, 6), heal(5), (0, STABLE), wait(minutes=10), heal(5),
        (6, UP), hit(5), UP, hit(1), DEAD),
    "magic for the dying": case(
        hit(10), heal(0, magical=True), DYING, heal(4, magical=True), (4, UP), hit(4), DYING),
    "magic for the stable": case(
        hit(10), rescue(6, 6), heal(4, magical=True), (4, UP), wait(minutes=10), (4, UP), hit(4),
        DYING),
    "magic ends Frail": case(
        hit(10), rescue(6, 6), wait(minutes=10), heal(1, magical=True), hit(2), DYING),
}

CAIRN = {
    "STR 0 needs no roll": case(hit(20), (0, DEAD)),
    "losses add up": case(hit(14, 6), (0, UP), hit(5, 1), (0, UP), hit(1), DEAD),
    "the save is against the new STR": case(hit(13, 8), (0, DYING)),
    "20 always fails": case(hit(11, 20), DYING, ash={"str": 25}),
    "the fallen only lose STR": case(
        hit(11, 20), hit(3), DYING, rescue(), STABLE, hit(5), STABLE, hit(1), DEAD),
    "an hour, and no rounds": case(
        hit(11, 20), *[turn()] * 3, wait(minutes=30), hit(1), wait(minutes=29), DYING,
        wait(minutes=1), DEAD),
    "the stable are safe": case(hit(11, 20), wait(minutes=59), rescue(), wait(days=2), (0, STABLE)),
    "a new fall has a new hour": case(
        hit(11, 20), wait(minutes=59), rescue(), heal(1), hit(2, 20), wait(minutes=59), DYING),
    "healing": case(hit(11, 20), heal(5), (0, DYING), rescue(), heal(0), STABLE, heal(5), (5, UP)),
    "exactly 0 rolls nothing": case(hit(10), (0, UP), {"str": 10}),
    "scars are read at the HP lost": case(
        hit(7), hit(3), (0, UP), heal(4), hit(4), DEAD,
        table=[{"total": "1-3", "text": "A scar."}, {"total": "4+", "outcome": "dead"}]),
    "no scar past 0": case(hit(11, 1), UP, table=[{"total": "1+", "outcome": "dead"}]),
    "scars off": case(hit(10), UP, table=[{"total": "1+", "outcome": "dead"}], scars=False),
    "Mausritter": case(
        hit(10), UP, hit(1, 20), UP, {"injured": 0}, hit(10, 15), DYING, {"injured": 1},
        ash={"str": 25}, table=[{"total": "1+", "outcome": "dead"}], mausritter=True),
}

MORKBORG = {
    "below 0": case(hit(11), (-1, DEAD)),
    "a 4": case(hit(10, 4), (0, DEAD)),
    "a 1": case(hit(10, 1, 2), (0, OUT), turn(), turn(), OUT, turn(4), (4, UP), turn(), (4, UP)),
    "a 2": case(hit(10, 2, 6, 1), (0, OUT), turn(), OUT, turn(2), (2, UP)),
    "waking stops at the maximum": case(hit(2, 1, 1), turn(), turn(4), (2, UP), ash={"hp": 2}),
    "a blow to the unconscious": case(hit(10, 1, 1), hit(0), OUT, hit(1), (-1, DEAD)),
    "no time or rescue for the unconscious": case(
        hit(10, 1, 1), wait(hours=1), REFUSED, rescue(), REFUSED, step("treat", by="Bo"), REFUSED),
    "a 3": case(
        hit(10, 3, 2), (0, UP), turn(), rescue(), REFUSED, wait(minutes=119), UP, wait(minutes=1),
        DEAD),
    "treated": case(
        hit(10, 3, 1), step("treat", by="Ash"), REFUSED, step("treat", by="Bo"), (0, UP),
        wait(days=1), UP),
    "healing wakes": case(hit(10, 1, 4), heal(0), OUT, heal(2), (2, UP), *[turn()] * 5, (2, UP)),
    "healing ends a Haemorrhage": case(hit(10, 3, 1), heal(1), wait(hours=2), (1, UP)),
    "healing for 0 doesn't": case(hit(10, 3, 1), heal(0), wait(hours=1), DEAD),
}

HERO, PEASANT = {"level": 2, "luck": 10}, {"level": 0, "luck": 10}
DCC = {
    "a round for each level": case(
        hit(30), (0, DYING), turn(), hit(30), turn(), (0, DYING), turn(), DEAD, ash=HERO),
    "no rescue, time or recovery for the dying": case(
        hit(10), rescue(), REFUSED, wait(hours=1), REFUSED, step("recover"), REFUSED, ash=HERO),
    "healing costs Stamina": case(
        hit(3), heal(3), {"con": 10}, hit(10), heal(0), DYING, heal(2), (2, UP), {"con": 9},
        ash=HERO),
    "one try for each death": case(
        hit(10), (0, DEAD), step("recover", 11), DEAD, step("recover"), REFUSED, ash=PEASANT),
    "another death, another try": case(
        hit(10), step("recover", 10, 1), (1, UP), {"str": 9}, hit(1), step("recover", 1, 2),
        {"dex": 9},
        hit(1), step("recover", 1, 3), {"con": 9}, ash=PEASANT),
    "within the hour": case(
        hit(10), wait(minutes=59), step("recover", 1, 1), UP, wait(minutes=59), {"groggy": 1},
        wait(minutes=1), {"groggy": 0}, ash=PEASANT),
    "after an hour": case(hit(10), all_wait(hours=1), step("recover"), REFUSED, ash=PEASANT),
    "a blow to the body gives no new try": case(
        hit(10), step("recover", 20), hit(1), step("recover"), REFUSED, ash=PEASANT),
    "not a death by the GM's ruling": case(step("kill"), DEAD, step("recover"), REFUSED, ash=HERO),
}

MANY_RATS = {
    "exactly 0 rolls nothing": case(hit(10), (0, UP)),
    "10 is only an injury": case(hit(11, 9, 1), (-1, UP), turn(), UP),
    "11 is fatal": case(hit(11, 10, 6), (-1, DYING), {"fatal_wounds": 1}),
    "15 and 16": case(
        hit(13, 12, 1), {"fatal_wounds": 1}, step("undo"), hit(14, 12, 1), {"fatal_wounds": 2}),
    "an injury held adds 1": case(
        hit(11, 1, 1), hit(1, 7, 1), (-2, UP), step("undo"), hit(1, 8, 1), DYING),
    "an injury lasts X days": case(
        hit(11, 2, 1), wait(days=2), {"injury": 1}, wait(days=1), {"injury": 0}),
    "a fatal blow leaves two injuries": case(
        hit(11, 10, 1), rescue(1), heal(1), hit(2, 7, 1), UP, step("undo"), hit(2, 8, 1), DYING),
    **{
        f"{kind} rolls no place": case(hit(11, 1, type=kind), (-1, UP))
        for kind in ("fire", "acid", "cold", "lightning", "venom", "poison", "magic")
    },
    **{
        f"{kind} rolls a place": case(hit(11, 1, 3, type=kind), (-1, UP))
        for kind in ("piercing", "bludgeoning", "claws")
    },
    "three rounds from the first": case(
        hit(11, 10, 1), turn(2), turn(6), hit(1, 12, 1), DYING, turn(1), DEAD),
    "a 1 on the last turn": case(
        hit(11, 10, 1), turn(2), turn(2), turn(1), (0, STABLE), heal(1), (1, UP)),
    "two allies a round, and half of INT passes": case(
        hit(11, 10, 1), rescue(6), DYING, rescue(), REFUSED, rescue(6, by="Cy"), rescue(by="Di"),
        REFUSED,
        turn(2), rescue(5, by="Di"), (0, STABLE)),
    "half of an odd INT": case(
        hit(11, 10, 1), rescue(6), DYING, turn(2), rescue(5), STABLE, bo={"int": 11}),
    "a rescue removes one": case(hit(14, 12, 1), rescue(1), DYING, rescue(1, by="Cy"), (0, STABLE)),
    "magic removes one for 2 points": case(
        hit(15, 12, 1), {"fatal_wounds": 3}, heal(1, magical=True), {"fatal_wounds": 3},
        heal(3, magical=True), DYING, {"fatal_wounds": 2}),
    "other healing removes none": case(hit(14, 12, 1), heal(2), DYING, {"fatal_wounds": 2}),
    "no time for the dying": case(hit(11, 10, 1), wait(days=1), REFUSED),
    "rest heals only to 0": case(hit(13, 1, 1), (-3, UP), step("rest", hours=8, hp=9), (0, UP)),
}

BLEEDING = {"dies_at": "-con", "clock": "", "bleed": "1d4"}
HOUSE = {
    "the defaults": case(
        hit(15, 2), (0, DYING), hit(5), turn(), turn(), rescue(11), (0, DYING), turn(), DEAD),
    "the default rescue": case(hit(10, 1), rescue(10), STABLE, bo={"int": 14}),
    "the clock is at least 1": case(hit(10, 1), turn(), DYING, turn(), DEAD, ash={"con": 3}),
    "dies_at": case(hit(19, 1), (-9, DYING), hit(1), (-10, DEAD), dies_at="-con"),
    "dies_at rolls no save": case(hit(20), DEAD, dies_at="-con", save="1d20 <= con"),
    "division rounds down": case(
        hit(13), (-3, DYING), hit(1), DEAD, ash={"con": 7}, dies_at="-con / 2", clock=""),
    "save, then clock": case(hit(10, 10, 4), DYING, heal(1), hit(1, 11), DEAD, save="1d20 <= con"),
    "amount, excess and the rest": case(
        hit(13), {"rounds_left": 13 + 3 * 2 + 10 + 4}, ash={"level": 4},
        clock="amount + excess * 2 + max_hp + level + hp"),
    "excess is the felling blow's": case(
        hit(14), hit(9), turn(), turn(4), DYING, turn(5), STABLE, clock="", rally="1d6 > excess"),
    "no clock": case(hit(10), *[turn()] * 12, DYING, clock=""),
    "own_turn has no grace": case(hit(10, 2), turn(), DYING, turn(), DEAD, ticks="own_turn"),
    "a rally ends the tick": case(
        hit(10, 2), turn(), turn(2), turn(1), (0, STABLE), turn(), rally="1d6 == 1"),
    "bleed": case(hit(14), turn(), turn(4), (-8, DYING), turn(2), (-10, DEAD), **BLEEDING),
    "rally, then bleed": case(
        hit(14), turn(), turn(2, 3), (-7, DYING), turn(1), (-7, STABLE), **BLEEDING,
        rally="1d6 == 1"),
    "bleed, then the clock": case(
        hit(11), turn(), turn(3), (-4, DEAD), **BLEEDING | {"clock": "1"}),
    "the ally's health": case(
        hit(10, 4), hit(3, who="Bo"), rescue(8), DYING, turn(), rescue(7), STABLE,
        rescue="1d20 <= min(ally_hp, ally_max_hp)"),
    "a rescue with no roll": case(hit(10, 1), rescue(), STABLE, rescue=""),
    "a failed rescue spends the item": case(
        hit(10, 4), rescue(by="Cy"), REFUSED, rescue(1, dose=True), turn(), rescue(), REFUSED,
        bo={"doses": 1}, rescue_item="Bandage"),
    "wakes": case(hit(14, 4), heal(4), (0, DYING), heal(1), (1, UP), dies_at="-10"),
    "stabilises": case(
        hit(14, 4), heal(0), DYING, heal(1), (-3, STABLE), heal(4), (1, UP), dies_at="-10",
        healing="stabilises"),
    "healing does nothing": case(
        hit(10, 4), heal(5, magical=True), (0, DYING), rescue(20), heal(5), (5, UP),
        healing="nothing"),
    "hastens": case(hit(10, 2), hit(1), DYING, hit(1), DEAD, hit_while_down="hastens"),
    "kills": case(hit(10, 4), hit(1), DEAD, hit_while_down="kills"),
    "kills the stable": case(hit(10, 4), rescue(20), hit(1), DEAD, hit_while_down="kills"),
    **{
        f"a blow to the stable is a new fall under {way}": case(
            hit(10, 1, 4), rescue(20), turn(), hit(1, 1, 1), turn(), DYING, turn(), DEAD,
            save="1d20 <= con", hit_while_down=way)
        for way in ("nothing", "hastens")
    },
    **{
        f"{way} modifier of {con}": case(
            hit(10), {"rounds_left": 10 + bonus}, ash={"con": con}, clock="10 + con_mod",
            modifiers=way)
        for way, bonuses in {
            "modern": {3: -4, 9: -1, 11: 0, 22: 6},
            "classic": {3: -3, 5: -2, 6: -1, 8: -1, 9: 0, 12: 0, 13: 1, 16: 2, 18: 3},
            "glog": {3: -2, 8: -1, 9: 0, 18: 3},
        }.items()
        for con, bonus in bonuses.items()
    },
    "the sheet's own modifier": case(
        hit(10), {"rounds_left": 7}, ash={"con_mod": -3}, clock="10 + con_mod"),
    "injury after the save and the clock": case(
        hit(1, critical=True), hit(9, 5, 3, 20), DEAD, table=D20_TABLE, save="1d20 <= con",
        injury_on="fall"),
    "injury on a critical hit": case(
        hit(1, 19, critical=True), UP, hit(9, 1), DYING, table=D20_TABLE, injury_on="critical"),
    "injury on both": case(
        hit(1, 5, critical=True), hit(9, 1, 5), DYING, table=D20_TABLE, injury_on="both"),
}
# fmt: on

CASES = {
    "shadowdark": SHADOWDARK,
    "5e": FIFTH,
    "deaths_door": DEATHS_DOOR,
    "wwn": WWN,
    "cairn": CAIRN,
    "morkborg": MORKBORG,
    "dcc": DCC,
    "many_rats": MANY_RATS,
    "house": HOUSE,
}


@pytest.mark.parametrize(("ruleset", "name"), [(id, name) for id in CASES for name in CASES[id]])
def test_a_rule_at_its_edge(ruleset, name):
    play(ruleset, *CASES[ruleset][name])


@pytest.mark.parametrize(
    ("ruleset", "aid", "options", "left"),
    [
        ("5e", (hit(10), rescue(dose=True)), {}, 1),
        ("5e", (hit(10), rescue(10)), {}, 2),
        ("5e", (hit(10), rescue(dose=True), step("undo"), DYING), {}, 2),
        ("wwn", (hit(10), rescue(4, 5, dose=True), STABLE), {}, 2),
        ("house", (hit(10, 1), rescue(1)), {"rescue_item": "Bandage"}, 1),
        ("house", (hit(10, 1), rescue(1)), {}, 2),
    ],
)
def test_a_dose_is_spent_only_where_the_rule_says(ruleset, aid, options, left):
    assert play(ruleset, *case(*aid, bo={"doses": 2}, **options))["Bo"]["doses"] == left


def test_time_that_is_refused_for_one_passes_for_no_one():
    stable_then_dying = (hit(10), rescue(10), hit(10, who="Di"))
    later = (heal(1, who="Di"), all_wait(2, hours=1), turn(), STABLE, all_wait(hours=1), turn(), UP)
    play("5e", *case(*stable_then_dying, all_wait(days=1), REFUSED, *later))
