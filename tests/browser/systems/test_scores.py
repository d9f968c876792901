"""Scores reach the rules with their losses off, and no sheet can make a request malformed."""

import json

from tests.browser.game import DYING, SCRIPTS
from tests.browser.systems.cases import (
    DND5E,
    FANTASY_TRIP,
    GLOG2D6,
    OSE,
    SHADOWDARK,
    SURVIVES,
    WORLDBUILDING,
    as_sent,
    do,
    over,
    read,
)

# Stores a loss of 2 from three scores, writes the effects that show it, and takes the loss away
# again. It all happens with the daemon off, so the scores can be read between those steps.
LOSE_AND_REGAIN = f"""async () => {{
  const {{ sheetOf, helperOf }} = await import("{SCRIPTS}/actors/sheet.js");
  const {{ kept }} = await import("{SCRIPTS}/actors/state.js");
  const {{ reconcileEffects }} = await import("{SCRIPTS}/leader/effects.js");
  const actor = standin.actor("Grom");
  const {{ state, keys: [key] }} = kept(actor);
  const seen = [];
  const look = () => seen.push([sheetOf(actor).scores, helperOf(actor).scores]);
  const store = (scores) => {{
    const words = {{ key: "score.con", values: {{}} }};
    state.figure.losses = scores.map((score, n) => ({{ number: n, score, amount: 2, cause: "" }}));
    state.view.effects = scores.map((score, number) => ({{
      id: `loss-${{number}}`, name: words, reminder: words, icon: "loss", status: null, score,
      change: -2, removable: true,
    }}));
    const update = {{ [`flags.bleedout.state.${{key}}`]: JSON.stringify(state) }};
    return actor.update(update, {{ noHook: true }});
  }};
  look();
  await store(["str", "con", "int"]);
  look();
  await reconcileEffects(actor);
  look();
  await store([]);
  look();
  return seen;
}}"""


@over(FANTASY_TRIP, WORLDBUILDING, DND5E, OSE, SHADOWDARK, GLOG2D6)
async def test_a_loss_comes_off_exactly_once(play, system):
    def prepare(table):
        # The Fantasy Trip has no CON, and the others' own is used before the GM's.
        table.world.actor("Grom")["flags"]["bleedout"] = {"learned": {"con": 12}}

    game = await play("glog", prepare=prepare, **system.table)
    await game.hit("Grom", 1, critical=False, maximum=False)
    await game.stop_daemon()
    seen = await game.run(LOSE_AND_REGAIN)
    assert all(sheet == helper for sheet, helper in seen)
    whole, unwritten, written, regained = (sheet for sheet, _ in seen)

    def three(scores):
        return [scores[name] for name in ("str", "con", "int")]

    assert three(whole) == three(regained) == [13, 12, 9]
    assert three(unwritten) == three(written) == [11, 10, 7]
    if system is GLOG2D6:
        # Two points of the rules' scale are nearest to one of the sheet's, which had 8.
        assert await read(game, "Grom", "system.attributes.con.value") == 7
    assert "con_mod" not in unwritten
    assert written.get("con_mod") == (0 if system in (DND5E, OSE, SHADOWDARK) else None)


async def test_declared_scores_keep_their_range_and_a_blank_is_left_out(play):
    def prepare(table):
        attributes = table.world.actor("Grom")["system"]["attributes"]
        attributes["stats"]["con"]["value"] = 0
        attributes["stats"]["dex"]["value"] = 500
        attributes |= {"level": {"value": 0}, "heal": {"value": "-1"}, "grit": {"value": 2}}
        scores = {name: f"system.attributes.stats.{name}.value" for name in ("con", "dex")}
        paths = {"hp": WORLDBUILDING.health, "max": WORLDBUILDING.maximum, "belowZero": True}
        scores |= {"str": "", "int": "", "luck": "system.attributes.grit.value"}
        paths |= {"quantity": "system.quantity", "scores": scores}
        table.world.settings["bleedout.sheet"] = {"format": 1, "paths": paths}

    game = await play("dcc", prepare=prepare, **WORLDBUILDING.table)
    scores = (await as_sent(game, "Grom"))["scores"]
    assert (scores["level"], scores["luck"]) == (0, 2)
    assert scores["dex"] <= 99
    assert not {"con", "str", "int"} & set(scores)
    await game.hit("Grom", 13)
    assert game.standing("Grom") == (0, "dead")
    await game.set_rules(ruleset="wwn")
    assert (await as_sent(game, "Grom"))["scores"]["heal"] == -1


@over(WORLDBUILDING, FANTASY_TRIP)
async def test_nothing_on_a_sheet_makes_a_request_malformed(play, system):
    game = await play(**system.table)
    learned = {f"score{n}": n % 50 + 1 for n in range(500)}
    told = {"": 3, "x" * 300: 3, "\ud800": 3, "wis": 1e300, "cha": 2.5, "con": "many"}
    flags = {"learned": learned, "choices": json.dumps({"format": 1, "scores": told})}
    await game.edit_flags("Brunka", flags)
    wild = {system.maximum: 1e12, system.dexterity: -1e15}
    if system is WORLDBUILDING:
        wild |= {system.health: 1e18, "system.attributes.int.value": "8.75"}
    # Half of a surrogate pair can't be written as UTF-8, so only this tab has it.
    await do(
        game,
        f"""const brunka = standin.actor("Brunka");
        await brunka.update({json.dumps(wild)}, {{ noHook: true }});
        await brunka.items.getName("Deathbane").update({{ "{system.quantity}": 1e30 }});
        const name = "\\ud800" + "x".repeat(5000);
        brunka.getDependentTokens()[0].updateSource({{ name }});""",
    )
    helper = await as_sent(game, "Brunka", "helper")
    assert helper["name"] == "\ufffd" + "x" * 99
    assert helper["scores"]["int"] == 8

    await game.hit("Grom", 15, DYING)
    await game.rescue("Grom", "Brunka", dose=True, dice=(*SURVIVES, 1))
    assert game.standing("Grom") == (-2, "stable")
    await game.hit("Brunka", 1)
    assert game.state("Brunka")["undo"]["amount"] == 1
    assert not game.flags("Brunka").get("inbox")
