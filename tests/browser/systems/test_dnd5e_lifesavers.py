"""What keeps a character alive on D&D 5e: read from its own items, and paid for on them."""

import json

import pytest

from tests.browser.systems.cases import DND5E, DND5E_6, as_sent, bar, do, over, read, statuses, undo
from tests.standin.systems.dnd5e_compendium import Compendium, add_heroes

PIP, UGGA, MAREN = (f"standin.actor({name!r})" for name in ("Pip", "Ugga", "Maren"))
DEATH = "system.attributes.death"
INSPIRATION = "system.attributes.inspiration"
WARD = "Protection from Death"
DIALOG = ".roll-configuration"


@pytest.fixture
def heroes(play):
    async def heroes(system, edition="2024", prepare=lambda _world: None, **options):
        def seat(table):
            add_heroes(table.world, table.system, edition, system.generation)
            prepare(table.world)

        return await play("5e", prepare=seat, party=False, **options, **system.table)

    return heroes


async def choose(game, tab, option, dice=()):
    await game.press(tab, f"#chat [data-press=answer][data-value={option}]", dice)


async def use(game, who, item, target=None, tab=None, dice=()):
    targets = f"[standin.actor({target!r})]" if target else "[]"
    await do(game, f"await {who}.items.getName({item!r}).use({{ targets: {targets} }})", dice, tab)


async def apply(game, name, button=".apply-effect"):
    await game.gm.eval(f"void standin.select({name!r})")
    await game.gm.page.locator(f"#chat {button}").last.click()
    await game.settle()


def spent(game, item):
    return game.item("Ugga", item)["system"]["uses"]["spent"]


async def marks(game, name="Pip"):
    death = await read(game, name, DEATH)
    return death["success"], death["failure"]


@pytest.mark.parametrize(("system", "edition"), [(DND5E, "2014"), (DND5E_6, "2024")])
async def test_a_feature_counts_by_its_identifier_and_only_while_it_works(heroes, system, edition):
    book = Compendium(edition, system.generation)

    def translate(world):
        feat = {"name": "Lucky", "type": "feat", "system": {"type": {"value": "feat"}}}
        world.actor("Maren")["items"] += [book.periapt(), book.survivor(), feat | {"_id": "f" * 16}]
        for actor in world.actors.values():
            for each in [*actor["items"], *actor["effects"]]:
                each["name"] = each["name"] if each["name"] == "Lucky" else each["name"][::-1]

    game = await heroes(system, edition, translate)
    features = {"lucky", "defy_death", "periapt", "relentless_rage", "spare_the_dying", "revivify"}

    async def has(name):
        return (features | {"party_revivify"}) & (await as_sent(game, name))["scores"].keys()

    async def edit(who, identifier, changes):
        item = f"{who}.items.find((each) => each.identifier === {identifier!r})"
        await do(game, f"await {item}.update({json.dumps(changes)})")

    always = {"spare_the_dying"} | ({"defy_death"} if book.modern else set())
    assert await has("Pip") == {"lucky", "party_revivify"}
    assert await has("Ugga") == {"relentless_rage", "party_revivify"}
    assert await has("Maren") == always | {"periapt", "revivify"}
    ugga = await as_sent(game, "Ugga")
    read_off = [ugga["scores"][name] for name in ("con_save", "barbarian_level", "edition_2014")]
    assert read_off == [7, 11, not book.modern]
    assert (ugga["counters"]["death_ward"], ugga["counters"]["relentless_endurance"]) == (1, 1)
    assert ("rage_uses" in ugga["counters"]) == book.modern

    await edit(MAREN, "revivify", {"system.prepared": 0})
    await edit(MAREN, "periapt-of-wound-closure", {"system.attuned": False})
    assert await has("Maren") == always
    await edit(MAREN, "periapt-of-wound-closure", {"system": {"attuned": True, "equipped": False}})
    await do(
        game, f"await {UGGA}.items.getName('egaR').effects.contents[0].update({{disabled: true}})"
    )
    assert (await has("Maren"), await has("Ugga")) == (always, set())

    # A ward outlasts the spell that it came from.
    await do(game, f"await {MAREN}.items.getName('draW htaeD').delete()")
    assert (await as_sent(game, "Ugga"))["counters"]["death_ward"] == 1


async def test_a_priest_who_is_no_enemy_can_cast_revivify(heroes):
    def hire(world):
        world.actor("Maren")["ownership"] = {"default": 0}

    game = await heroes(DND5E, prepare=hire)
    await game.hit("Pip", 40)
    assert "Revivify can still work" in await game.chat()
    await do(game, "await canvas.scene.tokens.getName('Maren').update({ disposition: -1 })")
    assert "party_revivify" not in (await as_sent(game, "Ugga"))["scores"]


@over(DND5E, DND5E_6)
async def test_wards_and_uses_are_spent_once_and_given_back(heroes, system):
    game = await heroes(system, players=1)
    (owner,) = game.players
    await bar(game, "Ugga", "-200")
    assert (game.standing("Ugga"), game.effects("Ugga")) == ((1, "up"), [])
    await undo(game, name="Ugga")
    assert (game.standing("Ugga"), game.effects("Ugga")) == ((60, "up"), [WARD])
    await bar(game, "Ugga", "-70")

    await bar(game, "Ugga", "-5")
    await game.screenshot(owner, "dnd5e-relentless-rage")
    await choose(game, owner, "relentless_rage", (3,))
    assert (game.standing("Ugga"), spent(game, "Relentless Rage")) == ((22, "up"), 1)

    # The sheet's own buttons answer the offers, and post no healing to apply as well.
    await bar(game, "Ugga", "-25")
    await use(game, UGGA, "Relentless Rage", tab=owner, dice=(7,))
    await use(game, UGGA, "Relentless Endurance", tab=owner)
    both = ("Relentless Rage", "Relentless Endurance")
    assert (game.standing("Ugga"), [spent(game, each) for each in both]) == ((1, "up"), [2, 1])
    assert await game.gm.page.locator("#chat .apply-damage").count() == 0
    await game.reload_gm()
    await undo(game, name="Ugga")
    assert spent(game, "Relentless Endurance") == 0
    await choose(game, owner, "no")
    assert (game.standing("Ugga"), game.effects("Ugga")) == ((0, "dying"), ["Dying", "Prone"])
    assert [spent(game, each) for each in both] == [2, 0]

    # One who declined can still use it by hand.
    await use(game, UGGA, "Relentless Endurance", tab=owner)
    await apply(game, "Ugga", ".apply-damage")
    assert (game.standing("Ugga"), game.effects("Ugga")) == ((1, "up"), ["Prone"])
    assert spent(game, "Relentless Endurance") == 1
    await do(game, f"await {UGGA}.longRest()", tab=owner)
    assert [spent(game, each) for each in both] == [0, 0]


@over(DND5E, DND5E_6)
async def test_the_death_save_button_keeps_the_systems_dialog_keys_and_hooks(heroes, system):
    game = await heroes(system, players=1, rules={"rolls": "owner"}, options={"save_dc": 15})
    (owner,) = game.players
    adds = "(part) => Hooks.on('dnd5e.preRollDeathSave', (c) => void c.rolls[0].parts.push(part))"
    for tab in (game.gm, owner):
        await tab.eval(adds, "1d6")
    await game.fight("Maren", "Pip")
    await bar(game, "Pip", "-18")
    await do(game, "await game.combat.nextTurn()")
    await owner.page.click("#party [data-name=Pip] .open-sheet")
    button = owner.page.locator("[data-action=deathSave]")

    await button.dispatch_event("click")
    await button.dispatch_event("click")
    await owner.page.click(f"{DIALOG} [data-action=close]")
    await game.settle()
    assert (await owner.page.locator(DIALOG).count(), game.dice()) == (0, [])

    # The hook's d6 counts once, and so does what only this tab's modules add.
    await owner.eval(adds, "2")
    await button.click()
    await owner.page.fill(f"{DIALOG} input", "1d4 + 1")
    await game.changing(owner.page.click(f"{DIALOG} [data-action=advantage]"), (1, 4, 6, 3, 3))
    await game.screenshot(owner, "dnd5e-death-save")
    assert await marks(game) == (1, 0)

    await do(game, "await game.combat.nextRound(); await game.combat.nextTurn()")
    await game.changing(button.click(modifiers=["Control"]), (18, 5, 2))
    assert await marks(game) == (1, 0)
    await choose(game, owner, "inspiration")
    # The new die has no dialog of its own, which would add the bonuses again.
    await game.changing(button.click(), (14,))
    assert (await marks(game), await read(game, "Pip", INSPIRATION)) == ((2, 0), False)
    await undo(game, name="Pip")
    assert (await marks(game), await read(game, "Pip", INSPIRATION)) == ((1, 0), True)
    await choose(game, owner, "no")
    assert (await marks(game), await read(game, "Pip", INSPIRATION)) == ((1, 1), True)
    assert [each for each in game.world.messages.values() if "bleedout" not in each["flags"]] == []


async def test_other_modules_add_to_rolls_that_bleedout_makes(heroes):
    game = await heroes(DND5E)
    await game.update("Pip", {INSPIRATION: False})
    await game.gm.eval("""() => {
      window.calls = 0;
      Hooks.on("dnd5e.preRollSavingThrowV2", ({ rolls: [roll] }) => {
        // It is never the same twice, which mustn't set off refresh after refresh.
        roll.parts.push("@aura");
        roll.data.aura = 4 + (++calls % 2);
      });
      Hooks.on("dnd5e.preRollSkill", (config) => void (config.advantage = config.skill === "med"));
    }""")
    await bar(game, "Pip", "-18")
    await game.step((6,))
    assert await marks(game) == (1, 0)
    await game.rescue("Pip", "Maren", (2, 4))
    assert game.standing("Pip") == (0, "stable")


@pytest.mark.parametrize(
    ("system", "edition"), [(DND5E, "2024"), (DND5E_6, "2024"), (DND5E, "2014"), (DND5E_6, "2014")]
)
async def test_the_clerics_own_cards_work(heroes, system, edition):
    game = await heroes(system, edition)

    async def cast(spell):
        await use(game, MAREN, spell, "Pip")
        if edition == "2024":
            await apply(game, "Pip")

    await game.fight("Maren", "Pip")
    await cast("Death Ward")
    await bar(game, "Pip", "-18")
    assert (game.standing("Pip"), game.effects("Pip")) == ((1, "up"), [])
    await bar(game, "Pip", "-2")
    await cast("Spare the Dying")
    assert (game.standing("Pip"), game.effects("Pip")) == ((0, "stable"), ["Prone", "Stable"])
    await bar(game, "Pip", "-18")
    assert game.standing("Pip") == (0, "dead")
    await use(game, MAREN, "Revivify", "Pip")
    await apply(game, "Pip", ".apply-damage")
    assert (game.standing("Pip"), game.effects("Pip")) == ((1, "up"), ["Prone"])


@over(DND5E, DND5E_6)
async def test_a_fall_ends_concentration_and_undo_brings_it_back(heroes, system):
    game = await heroes(system)
    await use(game, MAREN, "Bless")
    await apply(game, "Pip")
    await bar(game, "Pip", "-18")
    assert game.state("Pip")["view"]["basis"]["save_dice"] == "1d4"

    await bar(game, "Maren", "-45")
    assert (game.effects("Maren"), game.effects("Pip")) == (["Dying", "Prone"],) * 2
    assert "save_dice" not in game.state("Pip")["view"]["basis"]
    assert "End concentration?" not in await game.chat()
    await undo(game, "correct", "Maren", amount=41)
    await game.reload_gm()
    await undo(game, name="Maren")
    assert await statuses(game, "Maren") == {"concentrating"}
    assert game.effects("Pip") == ["Blessed", "Dying", "Prone"]

    # The spell is still tied to its caster.
    await do(game, f"await {MAREN}.endConcentration()")
    assert game.effects("Pip") == ["Dying", "Prone"]


@over(DND5E, DND5E_6)
async def test_a_drained_maximum_and_exhaustion_kill_one_who_was_never_struck(heroes, system):
    game = await heroes(system)
    await game.update("Pip", {"system.attributes.hp.tempmax": -18})
    assert game.standing("Pip") == (0, "dead")
    for level in (5, 6):
        await game.update("Maren", {"system.attributes.exhaustion": level})
    assert game.standing("Maren")[1] == "dead"
    await game.update("Ugga", {"system.attributes.exhaustion": 6})
    assert game.standing("Ugga")[1] == "dead"
