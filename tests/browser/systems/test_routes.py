"""The true amount, and what else a system knows of a blow, by each way of changing health."""

import pytest

from tests.browser.systems.cases import (
    DEEP,
    DND5E,
    DND5E_6,
    GLOG2D6,
    GLOG2D6_EARLY,
    OSE,
    SHADOWDARK,
    SURVIVES,
    SYSTEMS,
    answer,
    bar,
    card,
    do,
    healing,
    over,
    read,
    recorded,
    strike,
    type_health,
    wound,
)

GROM = "standin.actor('Grom')"
TEMP = "system.attributes.hp.temp"


# Whether Foundry clamps an update before its hook is unknown, so each way gets half the systems.
# Those whose schema clamps get both: D&D 5e has two versions, and Shadowdark is played twice.
@pytest.mark.parametrize(
    ("system", "libwrapper"),
    [*((each, n % 2 == 0) for n, each in enumerate(SYSTEMS)), (SHADOWDARK, True)],
    ids=lambda each: str(each) if isinstance(each, bool) else f"{each.id}-{each.version}",
)
async def test_the_whole_blow_counts_once(play, system, libwrapper):
    game = await play(options=DEEP, libwrapper=libwrapper, clean_first=libwrapper, **system.table)

    await strike(game, system, "Grom", 3)
    await bar(game, "Grom", "-2")
    await bar(game, "Grom", "7")
    await type_health(game, system, "Grom", 6)
    assert game.standing("Grom") == (6, "up")

    await bar(game, "Grom", "-8", SURVIVES)
    assert game.standing("Grom") == (-2, "stable")
    await bar(game, "Grom", "-3", SURVIVES)
    await strike(game, system, "Grom", 4, SURVIVES)
    assert game.standing("Grom") == (-9, "stable")
    shown = await read(game, "Grom", system.health)
    await type_health(game, system, "Grom", shown - 1, SURVIVES)
    assert game.standing("Grom") == (-10, "stable")

    await bar(game, "Grom", "+4")
    assert game.standing("Grom") == (-6, "stable")
    assert await read(game, "Grom", system.health) == (0 if system.stops_at_zero else -6)
    await bar(game, "Grom", "+30")
    assert game.standing("Grom") == (13, "up")
    await type_health(game, system, "Grom", -5, SURVIVES)
    assert game.standing("Grom") == (-5, "stable")
    assert [each["amount"] for each in recorded(game)] == [3, 2, 1, 1, 8, 3, 4, 1, 4, 30, 18]


@over(*(each for each in SYSTEMS if each.stops_at_zero))
async def test_a_typed_zero_is_asked_about(play, system):
    game = await play(players=1, **system.table)
    await type_health(game, system, "Grom", 0, tab=game.players[0])
    await answer(game, amount=15, dice=SURVIVES)
    assert game.standing("Grom") == (-2, "stable")
    await bar(game, "Brunka", "0")
    await answer(game, amount=14)
    assert game.standing("Brunka") == (0, "unconscious")


@over(*(each for each in SYSTEMS if each.tells))
async def test_a_card_gives_what_it_knows(play, system):
    game = await play(**system.table)
    await card(game, "Grom", "1d4+1", faces=(4,), type="fire")
    await card(game, "Grom", "2d4", faces=(4, 1), type="cold", critical=True)
    names_weapon = system in (OSE, SHADOWDARK)
    wielded = {"attacker": "Brunka", "weapon": "Deathbane"} if names_weapon else {}
    await card(game, "Grom", "1", type="fire", **wielded)
    await bar(game, "Grom", "-1")
    uuid = await read(game, "Brunka", "items.getName('Deathbane').uuid")

    def told(amount, **details):
        return wound(amount, **{key: details[key] for key in system.tells})

    assert recorded(game) == [
        told(5, type="fire", critical=False, maximum=True),
        told(5, type="cold", critical=True, maximum=False),
        told(1, type="fire", critical=False, maximum=False) | ({"weapon": uuid} if wielded else {}),
        wound(1),
    ]
    assert await read(game, "Grom", system.health) == 1


@over(DND5E, SHADOWDARK)
async def test_magical_healing_clears_death_dice(play, system):
    game = await play("glog", **system.table)
    await game.hit("Grom", 8, type="piercing", critical=True, dice=(4,))
    assert game.notes("Grom")["death_dice"] == 3
    await card(game, "Grom", "1d8", faces=(4,), healing=True, magical=True)
    assert game.standing("Grom") == (9, "up")
    assert game.notes("Grom")["death_dice"] == 1


@pytest.mark.parametrize(
    ("system", "rest"),
    [(DND5E, "longRest"), (GLOG2D6_EARLY, "rest")],
    ids=["dnd5e", "glog2d6"],
)
async def test_a_night_clears_death_dice_even_at_full_health(play, system, rest):
    game = await play("glog", **system.table)
    for healed in (0, 8):
        await game.hit("Grom", 8, type="piercing", critical=True, dice=(4,))
        await game.heal("Grom", healed, magical=False)
        assert game.notes("Grom")["death_dice"] == 3
        await do(game, f"await {GROM}.{rest}()")
        assert recorded(game)[-1] == healing(8 - healed, hours=8)
        assert game.standing("Grom") == (13, "up")
        assert not game.notes("Grom").get("death_dice")


async def test_dnd5e_rests_have_their_length(play):
    game = await play("glog", **DND5E.table)
    await game.hit("Grom", 8, type="piercing", critical=True, dice=(4,))
    await do(game, f"standin.faces(2); await {GROM}.rollHitDie(); await {GROM}.shortRest()")
    await card(game, "Grom", "2", healing=True)
    assert recorded(game)[1:] == [
        healing(2, magical=False),
        healing(0, hours=1),
        healing(2, magical=False),
    ]
    assert game.notes("Grom")["death_dice"] == 3
    await do(game, "await game.settings.set('dnd5e', 'restVariant', 'gritty')")
    await do(game, f"await {GROM}.shortRest()")
    assert game.standing("Grom") == (9, "up")
    assert not game.notes("Grom").get("death_dice")
    await do(game, "await game.settings.set('dnd5e', 'restVariant', 'epic')")
    await do(game, f"await {GROM}.longRest()")
    assert recorded(game)[-1]["hours"] == 8


@over(DND5E, DND5E_6)
async def test_dnd5e_temporary_hp_and_resistance_come_first(play, system):
    game = await play(options=DEEP, **system.table)
    await card(game, "Grom", "8", type="temphp")
    await bar(game, "Grom", "-2")
    await game.hit("Grom", 1)
    assert await read(game, "Grom", TEMP) == 5
    assert recorded(game) == []

    await game.update("Grom", {"system.traits.dr.value": ["fire"]})
    cold = {"formula": "12", "type": "cold"}
    await card(game, "Grom", "16", type="fire", plus=cold, dice=SURVIVES)
    assert game.standing("Grom") == (-2, "stable")
    assert recorded(game) == [
        wound(15, type="cold", critical=False, maximum=False, restore={TEMP: 5})
    ]

    await card(game, "Grom", "3", type="temphp")
    await strike(game, system, "Grom", 3)
    assert game.standing("Grom") == (-2, "stable")
    await card(game, "Grom", "3", type="temphp")
    await game.hit("Grom", 4, dice=SURVIVES)
    assert game.standing("Grom") == (-3, "stable")
    assert await read(game, "Grom", TEMP) == 0


async def test_dnd5e_sheet_takes_sums(play):
    game = await play(options=DEEP, players=1, **DND5E.table)
    (owner,) = game.players

    async def enter(text, dice=()):
        await owner.eval(f"{GROM}.sheet.render(true).then(() => null)")
        field = owner.page.locator(".sheet.actor input").last
        await field.fill(text)
        game.daemon.load(*dice)
        await field.blur()
        await game.settle()
        return game.standing("Grom")

    assert await enter("10") == (10, "up")
    assert await enter("-12", SURVIVES) == (-2, "stable")
    assert await enter("-3", SURVIVES) == (-5, "stable")
    assert await enter("+16") == (11, "up")


async def test_dnd5e_changes_that_are_no_wound(play):
    game = await play("glog", **DND5E.table)
    hp = "system.attributes.hp"
    await do(game, f"await {GROM}.update({{'{hp}.value': 9}}, {{isAdvancement: true}})")
    await game.update("Grom", {f"{hp}.max": 9, f"{hp}.value": 5})
    assert recorded(game) == [{"kind": "other", "amount": -4}] * 2

    await game.update("Grom", {f"{hp}.tempmax": -6})
    assert game.standing("Grom") == (3, "up")
    await strike(game, DND5E, "Grom", 1)
    assert [each["amount"] for each in recorded(game)[2:]] == [1]
    assert game.standing("Grom") == (2, "up")


async def test_dnd5e_other_modules_have_the_last_word(play):
    game = await play(**DND5E.table)
    hook = "Hooks.once('dnd5e.preApplyDamage', (actor, amount, updates) => {{ {} }})"
    await do(game, hook.format("return false"))
    await strike(game, DND5E, "Grom", 30)
    await game.update("Grom", {DND5E.health: 12})
    assert game.standing("Grom") == (12, "up")
    await do(game, hook.format(f"updates['{DND5E.health}'] = 1"))
    await strike(game, DND5E, "Grom", 30)
    assert game.standing("Grom") == (1, "up")


@over(DND5E, OSE, SHADOWDARK)
async def test_blows_struck_together_each_count(play, system):
    game = await play(options=DEEP, **system.table)
    await do(game, f"await Promise.all([9, 8].map((n) => {GROM}.applyDamage(n)))", SURVIVES)
    assert game.standing("Grom") == (-4, "stable")
    assert await read(game, "Grom", system.health) == 0


async def test_ose_context_menu(play):
    game = await play(**OSE.table)
    await do(game, "standin.select('Grom'); standin.faces(6); await new Roll('1d6').toMessage()")
    for entry in ("Apply Damage", "Apply Damage", "Apply Healing"):
        await game.gm.page.click("#chat .dice-total", button="right")
        await game.gm.page.click(f"#context-menu :text-is('{entry}')")
        await game.settle()
    # Not the card's number, which would be put down to it so soon after a click.
    await do(game, f"await {GROM}.applyDamage(7, 0.5)")
    assert recorded(game) == [*[wound(6, maximum=True)] * 2, healing(6), wound(3)]


async def test_glog2d6_button_is_for_owners(play):
    game = await play(players=2, **GLOG2D6.table)
    owner, other = game.players
    await do(game, "await standin.damage('Grom', 3)", tab=other)
    await game.told(other, "Only a GM or this figure's owner")
    assert recorded(game) == []
    await owner.page.click("#chat .apply-damage-btn")
    await game.settle()
    assert game.standing("Grom") == (10, "up")
