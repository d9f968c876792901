"""Where a system passes no damage type, the GM is asked once for each weapon."""

from tests.browser.systems.cases import (
    OSE,
    SHADOWDARK,
    System,
    answer,
    card,
    do,
    over,
    recorded,
    undo,
)

CHOICES = """() => [...[...document.querySelectorAll("#chat .choices")].at(-1).children]
    .map((button) => button.dataset.value)"""


def armed(table):
    for name in ("Spear", "Club"):
        weapon = {"_id": name.ljust(16, "0"), "name": name, "type": "weapon", "system": {}}
        table.world.actor("Goblin")["items"].append(weapon)


async def test_a_weapon_keeps_its_damage_type_and_the_last_one_comes_first(play):
    game = await play("glog", prepare=armed, **OSE.table)
    spear, club = ({"attacker": "Goblin 1", "weapon": name} for name in ("Spear", "Club"))
    await card(game, "Grom", 13, **spear)
    await game.reload_gm()
    await answer(game, (1,), "cold")
    await game.told(game.gm, "Goblin's Spear is remembered")

    # That was a slip.
    await undo(game)
    await card(game, "Grom", 13, **spear)
    assert (await game.gm.eval(CHOICES))[:2] == ["cold", "slashing"]
    await answer(game, (1,), "piercing")
    await card(game, "Lorens", 4, dice=(1,), **spear)
    assert (recorded(game)[-1]["type"], game.state("Lorens")["question"]) == ("piercing", None)

    await card(game, "Shuren", 5, **club)
    assert (await game.gm.eval(CHOICES))[:2] == ["piercing", "slashing"]
    await game.screenshot(game.gm, "weapon-question")

    # Apply Hit on any system's roll knows the weapon too, and teaches it.
    content = "<div data-actor-id='Goblin0000000000' data-item-id='Spear00000000000'></div>"
    roll = f"""standin.select("Brunka");
        const rolls = [await new Roll("2").evaluate()];
        const {{ applyRoll }} = await import("/modules/bleedout/scripts/ui/apply.js");
        applyRoll(await ChatMessage.create({{ content: "{content}", rolls }}));"""
    await do(game, roll)
    assert await game.gm.page.input_value("dialog [name=type]") == "piercing"
    await game.submit(type="fire")
    await card(game, "Brunka", 1, **spear)
    assert [change["type"] for change in recorded(game)[-2:]] == ["fire", "fire"]

    await game.gm.page.locator("#chat .damage-roll").last.click(button="right")
    await game.changing(game.gm.page.get_by_text("Forget this weapon's damage type").click())
    await card(game, "Brunka", 1, **spear)
    assert "type" not in recorded(game)[-1]


@over(SHADOWDARK, System("dcc", "0.70.46", generation=14), System("wwn", "1.6.1"))
async def test_other_cards_name_their_weapon_too(play, system):
    game = await play("glog", prepare=armed, **system.table)
    spear = {"attacker": "Goblin 1", "weapon": "Spear"}
    await card(game, "Grom", 13, **spear)
    await answer(game, (1,), "piercing")
    await card(game, "Brunka", 1, **spear)
    assert recorded(game)[-1]["type"] == "piercing"

    # The same amount, dealt later with no click, is another's blow.
    await game.gm.page.wait_for_timeout(2100)
    await do(game, "await standin.actor('Brunka').applyDamage(1, 1)")
    assert "type" not in recorded(game)[-1]
