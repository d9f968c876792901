"""A blow is read once from the sheet, and our effects follow the right figure."""

import pytest

from tests.browser.game import DYING
from tests.standin import party


async def test_f3_our_bleed_is_no_wound_to_the_players_client(play):
    game = await play(players=1, system_version="1.3.0")
    await game.hit("Grom", 17, DYING, tab=game.players[0])
    await game.step()
    await game.step()
    assert game.standing("Grom") == (-5, "dying")
    assert game.world.actor("Grom")["system"]["damage"] == 18
    assert game.dice() == [list(DYING)]
    assert game.effects("Grom") == ["Dying"]


@pytest.mark.parametrize("clean_first", [False, True])
async def test_f6_overkill_survives_a_clamp_and_an_unknown_amount_is_asked(play, clean_first):
    game = await play(
        "glog",
        options={"default_type": "piercing"},
        system="worldbuilding",
        clean_first=clean_first,
    )

    def bonuses():
        return [line["bonus"] for card in game.cards() for line in card["lines"] if line["roll"]]

    await game.run("standin.bar('Lorens', '-12')", dice=(5,))
    assert (game.standing("Lorens"), bonuses()) == ((0, "up"), [8])
    await game.run("standin.bar('Lorens', '-1')", dice=(1, 1, 1))
    assert bonuses() == [8, 1]
    await game.update("Shuren", {"system.health.value": 0})
    assert "How hard was the whole blow?" in await game.chat()
    await game.gm.page.fill("#chat [name=amount]", "9")
    await game.press(game.gm, "#chat [data-press=answer]", dice=(1,))
    assert bonuses() == [8, 1, 4]


async def test_f7_one_goblin_falls_and_a_pc_with_two_tokens_bleeds_once(play):
    def second_token(table):
        table.world.add_token(table.world.actor("Grom"), (9, 9), actorLink=True)

    game = await play(rules={"covers": "everyone"}, prepare=second_token)
    await game.hit("Goblin 2", 8, (2, 2, 2))
    await game.hit("Grom", 17, DYING)
    await game.step()
    await game.step()
    assert game.standing("Grom") == (-5, "dying")
    assert (game.standing("Goblin 2"), game.effects("Goblin 2")) == ((-3, "dying"), ["Dying"])
    for other in ("Goblin", "Goblin 1", "Goblin 3"):
        assert (game.state(other), game.effects(other)) == (None, [])
        assert game.world.actor(other)["system"]["damage"] == 0


async def test_f8_healing_rolls_nothing_and_removes_only_our_statuses(play):
    game = await play()
    await game.hit("Grom", 22, DYING)
    await game.run(
        "standin.actor('Grom').toggleStatusEffect('unconscious', {active: true}).then(() => null)"
    )
    await game.update("Grom", {"system.damage": 11})
    assert game.standing("Grom") == (2, "up")
    assert game.dice() == [list(DYING)]
    (left,) = game.world.actor("Grom")["effects"]
    assert (left["statuses"], "bleedout" in left["flags"]) == (["unconscious"], False)


async def test_f9_a_deleted_or_disabled_effect_comes_back_with_a_hint(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    await game.run("standin.actor('Grom').effects.contents[0].delete().then(() => null)")
    assert game.effects("Grom") == ["Dying"]
    await game.told(game.gm, "use Override")
    await game.run(
        "standin.actor('Grom').effects.contents[0].update({disabled: true}).then(() => null)"
    )
    assert game.world.actor("Grom")["effects"][0]["disabled"] is False


async def test_f17_dying_shows_on_v14_and_does_not_expire(play):
    game = await play(generation=14)
    await game.hit("Grom", 17, DYING)
    (effect,) = game.world.actor("Grom")["effects"]
    assert not effect.get("duration", {}).get("value")
    await game.gm.page.wait_for_selector("[data-name=Grom] .effect[src*=dying]")


@pytest.mark.parametrize(("defeated", "expected"), [("slain", "slain"), ("dead", "dead")])
async def test_f19_a_system_with_no_dead_status(play, defeated, expected):
    game = await play(system="worldbuilding")
    await game.gm.page.add_init_script(f"""addEventListener("DOMContentLoaded", function wait() {{
        if (!globalThis.Hooks) return setTimeout(wait);
        Hooks.once("i18nInit", () => {{
          const others = CONFIG.statusEffects.filter(({{ id }}) => id !== "dead");
          const slain = {{ id: "slain", name: "Slain", img: "icons/svg/skull.svg" }};
          CONFIG.statusEffects = [...others, slain];
          CONFIG.specialStatusEffects.DEFEATED = "{defeated}";
          globalThis.statusesReplaced = true;
        }});
    }})""")
    await game.reload_gm()
    assert await game.gm.eval("statusesReplaced")
    await game.fight("Grom")
    await game.hit("Grom", 30)
    assert game.world.actor("Grom")["effects"][0]["statuses"] == [expected]
    assert game.defeated() == ["Grom"]


async def test_the_damage_button_that_sends_3_and_5_as_35_counts_5(play):
    def ogre(table):
        table.world.add_actor(party.build(table.system, party.Figure("Ogre", 30)))

    game = await play(prepare=ogre, clean_first=True)
    for name in ("Grom", "Ogre"):
        for amount in (3, 5):
            await game.run(f"standin.damage('{name}', {amount})")
    assert game.standing("Grom") == (5, "up")
    assert game.cards() == []
    assert game.world.actor("Ogre")["system"]["damage"] == 35
    await game.update("Grom", {"system.damage": "80", "system.fatigue": 0})
    assert game.standing("Grom") == (-67, "dead")
