"""Faults that users of similar modules have reported, each with the right outcome."""

import asyncio
import json

import pytest

from tests.browser.game import API, DYING, SCRIPTS, WAY, is_commit
from tests.standin import party

NEXT_ROUND = "game.combats.contents[0].nextRound().then(() => null)"


async def test_f1_two_gms_make_one_roll_one_card_and_one_effect(play):
    game = await play()
    co_gm = await game.join_gm("Co-GM", "standby")
    await game.hit("Grom", 17, DYING, tab=co_gm)
    assert game.dice() == [list(DYING)]
    assert game.effects("Grom") == ["Dying"]


async def test_f2_a_second_tab_takes_over_the_bleeding(play):
    game = await play()
    second = await game.join_gm("GM", "standby")
    await game.hit("Grom", 17, DYING)
    await game.step()
    await game.step()
    assert game.standing("Grom") == (-5, "dying")
    await game.gm.close()
    await game.until_status(second, "leading")
    await game.step(tab=second)
    assert game.standing("Grom") == (-6, "dying")


async def test_f3_our_bleed_is_no_wound_to_the_players_client(play):
    game = await play(players=1, system_version="1.3.0")
    await game.hit("Grom", 17, DYING, tab=game.players[0])
    await game.step()
    await game.step()
    assert game.standing("Grom") == (-5, "dying")
    assert game.world.actor("Grom")["system"]["damage"] == 18
    assert game.dice() == [list(DYING)]
    assert game.effects("Grom") == ["Dying"]


async def test_f4_a_rewind_gives_no_second_tick_or_attempt(play):
    game = await play()
    await game.fight("Grom", "Brunka")
    await game.hit("Grom", 17, DYING)
    for _ in range(4):
        await game.run(NEXT_ROUND)
    await game.rescue("Grom", "Brunka", (6,) * 5)
    await game.run("game.combats.contents[0].previousRound().then(() => null)")
    assert "already tried" in (await game.rescue("Grom", "Brunka"))["message"]
    await game.run(NEXT_ROUND)
    assert "already tried" in (await game.rescue("Grom", "Brunka"))["message"]
    assert game.standing("Grom") == (-5, "dying")


async def test_f5_a_player_ends_the_round_and_it_ticks_once(play):
    game = await play(players=2)
    await game.join_gm("Co-GM", "standby")
    await game.fight("Brunka")
    await game.hit("Grom", 17, DYING)
    for _ in range(4):
        await game.run("game.combats.contents[0].nextTurn().then(() => null)", tab=game.players[1])
    assert game.standing("Grom") == (-5, "dying")
    assert len(game.cards()) == 3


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


async def test_f10_two_allies_click_together(play):
    game = await play(players=2, options={"reach": "remind"})
    await game.hit("Grom", 17, DYING)
    game.daemon.load(*(6,) * 5)
    js = f"h => {API}.rescue(standin.actor('Grom'), standin.actor(h))"
    replies = await asyncio.gather(
        *map(lambda tab, h: tab.eval(js, h), game.players, ("Lorens", "Brunka"))
    )
    await game.settle()
    (refused,) = (reply for reply in replies if not reply["ok"])
    assert "Someone has already tried to save Grom this turn" in refused["message"]
    assert game.dice() == [list(DYING), [6] * 5]
    assert not [write for write in game.table.writes if write.error]


async def test_f11_a_player_cannot_use_anothers_figure_or_a_gm_action(play):
    game = await play(players=1)
    await game.hit("Grom", 14, (1, 1, 1))
    await game.hit("Grom", 3, DYING)
    grom = {"uuid": "Actor.Grom000000000000", "revision": game.state("Grom")["revision"]}
    send = f"async click => (await import('{SCRIPTS}/link/clicks.js')).send(click)"
    brunkas_dose = {"helper": "Actor.Brunka0000000000", "values": {"dose": True}}
    writes = len(game.table.writes)
    for click, why in [
        ({"kind": "action", "action": "rescue", **brunkas_dose}, "your own"),
        ({"kind": "action", "action": "rescue"}, "your own"),
        ({"kind": "override", "action": "stabilise"}, "Only the GM"),
        ({"kind": "action", "action": "stabilise"}, "no such action"),
        ({"kind": "action", "action": "jolt", "by": {"gm": True}}, "Only the GM"),
        ({"kind": "undo"}, "Only the GM"),
        ({"kind": "verdict", "choice": "waive", "figures": []}, "Only the GM"),
        ({"kind": "wound", "amount": 5}, "no such action"),
    ]:  # fmt: skip
        reply = await game.run(send, grom | click, tab=game.players[0])
        assert not reply["ok"] and why in reply["message"], (click, reply)
    assert len(game.table.writes) == writes


async def test_f12_a_disguise_holds_and_a_hidden_fall_is_whispered(play):
    def disguise(table):
        table.world.token("Grom")["name"] = "Masked Rider"
        table.world.token("Brunka")["hidden"] = True

    game = await play(players=1, prepare=disguise)
    await game.hit("Grom", 17, DYING)
    await game.hit("Brunka", 17, DYING)
    masked, hidden = game.messages()
    assert "Masked Rider" in masked["content"] and masked["whisper"] == []
    # The sample party's ids and file names happen to spell their names.
    words = json.dumps(masked).replace("Grom000000000000", "")
    assert "Grom" not in words.replace(game.cards()[0]["img"], "")
    assert set(hidden["whisper"]) == {game.world.user(gm)["_id"] for gm in ("GM", "Co-GM")}
    chat = await game.chat(game.players[0])
    assert "Masked Rider is dying" in chat
    assert "Brunka" not in chat and "privately" not in chat


async def test_f13_secret_rolls_withhold_dice_odds_countdown_and_verdict(play):
    game = await play(players=2, rules={"secrecy": "gm"})
    await game.fight("Grom", "Brunka")
    await game.hit("Grom", 17, DYING)
    await game.step()
    await game.hit("Lorens", 5, (6, 6, 6))
    await game.hit("Brunka", 15, (6, 6, 6))
    assert [await game.chat(player) for player in game.players] == ["", ""]
    assert game.effects("Grom") == game.effects("Brunka") == ["Down"]
    assert game.defeated() == []
    assert "Brunka is dead" in await game.chat()
    await game.set_rules(secrecy="public")
    assert (game.effects("Brunka"), game.defeated()) == (["Dead"], ["Brunka"])


async def test_f16_a_daemon_killed_after_rolling_loses_and_repeats_nothing(play):
    game = await play()
    rolled, killed = asyncio.Event(), asyncio.Event()

    async def fail_until_killed(write):
        if is_commit(write) and not rolled.is_set():
            rolled.set()
            await killed.wait()
            raise RuntimeError("lost")

    game.table.intercept(fail_until_killed)
    game.daemon.load(1, 1, 2)
    await game.gm.eval(f"{API}.hit(standin.actor('Grom'), 17)")
    await rolled.wait()
    await game.daemon.kill()
    await game.until_status(game.gm, "offline")
    killed.set()
    await game.hit("Grom", 2)
    assert game.state("Grom") is None
    await game.restart_daemon(dice=DYING)
    assert game.dice() == [[1, 1, 2], list(DYING)]
    assert game.standing("Grom") == (-6, "dying")


async def test_f17_dying_shows_on_v14_and_does_not_expire(play):
    game = await play(generation=14)
    await game.hit("Grom", 17, DYING)
    (effect,) = game.world.actor("Grom")["effects"]
    assert not effect.get("duration", {}).get("value")
    await game.gm.page.wait_for_selector("[data-name=Grom] .effect[src*=dying]")


async def test_f18_a_card_drawn_again_or_popped_out_sends_one_request(play):
    game = await play(players=2)
    ally = game.players[1]
    await game.hit("Grom", 17, DYING)
    await game.gm.eval(
        "window.clicks = 0, "
        "game.socket.on('module.bleedout', (sent) => (clicks += sent.type === 'click')), null"
    )
    for _ in range(3):
        await ally.eval("ui.chat.updateMessage(game.messages.contents[0]).then(() => null)")
    await ally.page.click("#chat .bleedout-card .title", button="right")
    await ally.page.click("#context-menu .context-item:has-text('Pop')")
    game.daemon.load(*(6,) * 5)
    await ally.page.locator(".chat-popout button.way[data-helper*=Brunka]").first.dblclick()
    await ally.page.wait_for_selector(".chat-popout button.way:disabled")
    await game.settle()
    assert await game.gm.eval("clicks") == 1
    assert await ally.page.locator(f"{WAY}:enabled").count() == 0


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


async def test_f20_combat_ends_and_the_gm_steps_turns(play):
    game = await play()
    await game.fight("Grom")
    await game.hit("Grom", 20, DYING)
    await game.run("game.combats.contents[0].delete().then(() => null)")
    assert game.standing("Grom") == (-7, "dying")
    await game.gm.page.click("[data-tool=bleedoutStep]")
    await game.gm.until(f"{API}.read(standin.actor('Grom')).hp === -8")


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
