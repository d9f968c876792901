"""Foundry has no transactions. Each of these is a race that one mechanism closes."""

import json

from tests.browser.game import API, DYING, eventually, is_commit
from tests.daemon_process import DaemonProcess
from tests.standin import party

GROM = "standin.actor('Grom')"


def next_round(index=0):
    return f"game.combats.contents[{index}].nextRound().then(() => null)"


async def test_two_quick_blows_do_not_both_read_the_final_sheet(play):
    game = await play()
    await game.run(f"Promise.all([10, 7].map(n => {API}.hit({GROM}, n)))", dice=DYING)
    assert game.standing("Grom") == (-4, "dying")
    assert game.world.actor("Grom")["system"]["damage"] == 17
    assert len(game.cards()) == 1


async def test_a_whole_stale_actor_undoes_nothing(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    await game.gm.eval(f"window.stale = {GROM}.toObject(), null")
    await game.step()
    await game.step()
    await game.run(
        f"{GROM}.update({{ system: stale.system, flags: stale.flags }}).then(() => null)"
    )
    assert game.standing("Grom") == (-5, "dying")
    assert game.world.actor("Grom")["system"]["damage"] == 18
    assert len(game.flags("Grom")["state"]) == 1


async def test_a_blow_that_races_our_bleed_loses_neither(play):
    game = await play(players=1)
    await game.hit("Grom", 17, DYING)
    await game.step()
    blow = game.hold(lambda write: write.user == "Player 1")
    await game.players[0].eval(f"void {GROM}.update({{ 'system.damage': 19 }})")
    await blow.reached.wait()
    await game.gm.eval(f"{API}.stepTurn()")
    await eventually(lambda: game.standing("Grom")[0] == -5)
    game.daemon.load(*DYING)
    blow.released.set()
    await game.settle()
    assert game.standing("Grom") == (-7, "dying")
    assert game.world.actor("Grom")["system"]["damage"] == 20


async def test_healing_4_at_minus_6_on_a_sheet_that_shows_0(play):
    game = await play(system="dnd5e")
    await game.hit("Grom", 19, DYING)
    await game.update("Grom", {"system.attributes.hp.value": 4})
    assert game.standing("Grom") == (-2, "dying")
    assert game.world.actor("Grom")["system"]["attributes"]["hp"]["value"] == 0


async def test_the_active_gm_may_have_no_daemon(play):
    game = await play(players=2)
    await game.table.join("Co-GM", storage={"bleedout.greeted": True})
    assert await game.gm.eval("game.users.activeGM.name") == "Co-GM"
    await game.hit("Grom", 17, DYING)
    assert (await game.rescue("Grom", "Brunka", (1,) * 5, tab=game.players[1]))["ok"]
    assert game.standing("Grom") == (-4, "stable")


async def test_another_daemon_leads_only_when_the_gm_says_so(play, tmp_path):
    game = await play()
    await game.hit("Grom", 17, DYING)
    other = await DaemonProcess(tmp_path / "other").start()
    try:
        co_gm = await game.table.join("Co-GM", storage=other.storage)
        await game.until_status(co_gm, "otherDaemon")
        await co_gm.page.click(".bleedout-light")
        await game.submit(co_gm, adopt=True)
        await game.until_status(co_gm, "leading")
        await game.until_status(game.gm, "otherDaemon")
        await game.step()
        await game.step()
        assert game.standing("Grom") == (-5, "dying")
    finally:
        await other.kill()


async def test_one_dose_does_not_help_two_patients(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    await game.hit("Lorens", 5, (1, 1, 1))
    await game.act("Lorens", "jolt", dice=(6, 6, 6))
    both = f"""Promise.all(['Grom', 'Lorens'].map((name) =>
        {API}.rescue(standin.actor(name), standin.actor('Brunka'), {{ dose: true }})))"""
    first, second = await game.run(both, dice=(6,) * 4)
    assert first["ok"] and "no dose" in second["message"]
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 0


async def test_a_helper_who_falls_at_the_same_moment_rescues_no_one(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    fall = game.hold(is_commit)
    game.daemon.load(*DYING)
    await game.gm.eval(f"{API}.hit(standin.actor('Brunka'), 15)")
    await fall.reached.wait()
    rescue = f"{API}.rescue({GROM}, standin.actor('Brunka'), {{ dose: true }})"
    await game.gm.eval(f"void (window.reply = {rescue})")
    fall.released.set()
    assert "Brunka" in (await game.gm.eval("reply"))["message"]
    await game.settle()
    assert (game.standing("Grom"), game.standing("Brunka")) == ((-4, "dying"), (-1, "dying"))
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 1


async def test_an_old_leaders_write_lands_late(play):
    game = await play()
    second = await game.join_gm("Co-GM", "standby")
    await game.hit("Grom", 17, DYING)
    await game.step()
    late = game.hold(is_commit)
    await game.gm.eval(f"{API}.stepTurn()")
    await late.reached.wait()
    await game.gm.close()
    await eventually(lambda: game.standing("Grom")[0] == -5)
    await second.eval(f"{API}.stepTurn()")
    await eventually(lambda: game.standing("Grom")[0] == -6)
    late.released.set()
    await game.settle()
    assert game.world.actor("Grom")["system"]["damage"] == 19
    assert len(game.flags("Grom")["state"]) == 1
    assert len(game.cards()) == 4


async def test_a_restored_backup_reuses_counts_but_not_revisions(play):
    game = await play()
    await game.hit("Grom", 17, DYING)
    backup = game.table.snapshot()
    await game.hit("Grom", 1, (6, 6, 6))
    lost = game.state("Grom")
    await game.table.restore(backup)
    await game.until_status(game.gm, "leading")
    await game.settle()
    assert (game.standing("Grom"), len(game.cards())) == ((-4, "dying"), 1)
    await game.hit("Grom", 1, (1, 1, 1))
    assert game.standing("Grom") == (-5, "stable")
    assert game.state("Grom")["count"] == lost["count"]
    assert game.state("Grom")["revision"] != lost["revision"]


async def test_a_crash_just_after_the_commit_is_finished_once(play):
    game = await play(players=2)
    await game.hit("Grom", 17, DYING)
    crashed = game.hold(lambda write: write.type == "Item")
    game.daemon.load(1, 1, 1, 1)
    await game.players[1].eval(
        f"void {API}.rescue({GROM}, standin.actor('Brunka'), {{ dose: true }})"
    )
    await crashed.reached.wait()
    await game.gm.reload()
    await eventually(lambda: len(game.cards()) == 2)
    crashed.released.set()
    await game.run("standin.actor('Brunka').toggleStatusEffect('prone', {active: false})")
    await game.reload_gm()
    assert (game.effects("Grom"), game.effects("Brunka")) == (["Stable"], [])
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 0
    assert game.dice() == [list(DYING), [1, 1, 1, 1]]


async def test_two_encounters_and_a_hand_step_share_one_turn(play):
    game = await play(system="worldbuilding", options={"st_score": "max_hp"})
    await game.fight("Brunka")
    await game.fight("Lorens")
    await game.hit("Grom", 14, DYING)
    for _ in range(2):
        await game.run(next_round(0))
        await game.run(next_round(1))
    assert game.standing("Grom") == (-2, "dying")
    await game.step()
    await game.run(next_round(0))
    assert game.standing("Grom") == (-3, "dying")


async def test_a_late_blow_gains_no_turn_of_grace(play):
    game = await play(players=1)
    blow = game.hold(lambda write: write.user == "Player 1")
    await game.players[0].eval(f"void {API}.hit({GROM}, 17)")
    await blow.reached.wait()
    await game.gm.eval(f"{API}.stepTurn()")
    game.daemon.load(*DYING)
    blow.released.set()
    await game.settle()
    await game.step()
    assert game.standing("Grom") == (-5, "dying")


async def test_a_missing_iq_is_asked_once_and_the_turns_it_held_up_go_to_the_gm(play):
    def no_iq(table):
        brunka = table.world.actor("Brunka")
        brunka["system"]["attributes"] = {}

    game = await play(
        players=2, prepare=no_iq, system="worldbuilding", options={"st_score": "max_hp"}
    )
    await game.hit("Grom", 17, DYING)
    await game.rescue("Grom", "Brunka", tab=game.players[1], dose=True)
    assert "their sheet has no IQ" in await game.chat()
    assert "no IQ" not in await game.chat(game.players[1])
    for _ in range(5):
        await game.step()
    await game.reload_gm()
    await game.gm.page.fill("#chat [name=score_int]", "11")
    await game.press(game.gm, "#chat [data-press=answer]", dice=(6,) * 4)
    assert game.standing("Grom") == (-4, "dying")
    assert game.item("Brunka", "Deathbane")["system"]["quantity"] == 0
    assert "5 turns have ended" in await game.chat()
    await game.press(game.gm, "#chat [data-press=waive]")
    await game.step()
    await game.rescue("Grom", "Brunka", (2, 2, 2, 2, 3), tab=game.players[1])
    assert game.standing("Grom") == (-5, "stable")


async def test_a_forged_question_cannot_spend_anothers_dose(play):
    game = await play(players=1)
    await game.hit("Grom", 17, DYING)
    state = game.state("Grom")
    by = {"gm": True, "owner": True, "helper": True}
    rescue = {
        "id": "x",
        "kind": "action",
        "turn": 0,
        "by": by,
        "revision": None,
        "action": "rescue",
        "values": {"dose": True},
    }
    question = {"to": "owner", "prompt": {"key": "title.roll", "values": {}}, "blanks": []}
    state["question"] = {
        "question": question,
        "event": rescue,
        "helper": "Actor.Brunka0000000000",
        "answers": {},
    }
    await game.edit_flags(
        "Grom", {f"state.r{state['count']}": json.dumps(state)}, tab=game.players[0]
    )
    await game.press(game.players[0], "#chat [data-press=answer]")
    assert "no record of this attempt" in await game.chat()
    assert game.item("Brunka", "Deathbane")["system"]["qty"] == 1


async def test_an_undone_tick_does_not_fire_again(play):
    game = await play()
    await game.hit("Grom", 22, DYING)
    await game.step()
    await game.step()
    assert game.standing("Grom") == (-10, "dead")
    await game.press(game.gm, "#chat [data-press=undo]")
    await game.reload_gm()
    assert (game.standing("Grom"), game.effects("Grom")) == ((-9, "dying"), ["Dying"])


async def test_an_unlinked_token_ignores_its_base_actors_state(play):
    game = await play(rules={"covers": "everyone"})
    await game.hit("Goblin", 1)
    await game.hit("Goblin 1", 6, (2, 2, 2))
    assert game.standing("Goblin") == (5, "up")
    assert (await game.gm.eval(f"{API}.read(standin.token('Goblin 1'))"))["condition"] == "dying"
    assert (await game.gm.eval(f"{API}.read(standin.token('Goblin 2'))"))["condition"] == "up"


async def test_a_figure_first_covered_below_0_is_safe_until_the_gm_says(play):
    def fallen(table):
        actor = party.build(table.system, party.Figure("Orsolya", 13))
        actor["system"]["damage"] = 30
        table.world.add_actor(actor, owner="Player 1")

    game = await play(prepare=fallen)
    assert (game.standing("Orsolya"), game.dice()) == ((-17, "unconscious"), [])
    assert "Orsolya is down already" in await game.chat()
