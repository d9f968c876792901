"""A system's own rules at 0 stop for covered actors, and go on for the rest."""

from tests.browser.systems.cases import (
    DND5E,
    DND5E_6,
    FANTASY_TRIP,
    GLOG2D6,
    GLOG2D6_EARLY,
    OSE,
    SHADOWDARK,
    SURVIVES,
    card,
    defeated,
    do,
    either_wrapping,
    over,
    read,
    statuses,
    strike,
)

# What each system does, unaided, to a monster and to a character that take 15.
ITS_OWN_WAY = {
    FANTASY_TRIP: ({"dead"}, {"dead"}, ["Brunka", "Goblin 1"]),
    DND5E_6: ({"dead"}, {"unconscious", "incapacitated", "prone"}, ["Goblin 1"]),
    OSE: (set(), set(), ["Brunka", "Goblin 1"]),
    SHADOWDARK: ({"dead"}, {"prone", "unconscious"}, ["Brunka", "Goblin 1"]),
}


def leave_out_brunka(table):
    table.world.actor("Brunka")["flags"]["bleedout"] = {"choices": '{"covered": false}'}
    table.world.settings["dnd5e.autoApplyDowned"] = "all"


@over(*ITS_OWN_WAY)
@either_wrapping
async def test_only_the_uncovered_fall_by_the_system(play, system, libwrapper):
    game = await play(prepare=leave_out_brunka, libwrapper=libwrapper, **system.table)
    await do(game, "await standin.combat()")
    await strike(game, system, "Grom", 15, SURVIVES)
    await strike(game, system, "Brunka", 15)
    await strike(game, system, "Goblin 1", 15)

    monster, character, fallen = ITS_OWN_WAY[system]
    assert await statuses(game, "Goblin 1") == monster
    assert await statuses(game, "Brunka") == character
    assert await defeated(game) == fallen
    assert game.effects("Grom") == ["Stable"]
    assert [game.state(name) for name in ("Brunka", "Goblin 1")] == [None, None]


@over(DND5E)
@either_wrapping
async def test_dnd5e_death_saves_and_riders(play, system, libwrapper):
    game = await play(prepare=leave_out_brunka, libwrapper=libwrapper, **system.table)
    await strike(game, system, "Grom", 15, SURVIVES)
    await strike(game, system, "Brunka", 15)
    for name in ("Grom", "Brunka"):
        press = f"standin.actor({name!r}).rollDeathSave({{ event: {{ shiftKey: true }} }})"
        await do(game, f"standin.faces(20); await {press}")
    await game.told(game.gm, "take the place of death saves")
    assert game.standing("Grom") == (-2, "stable")
    assert await read(game, "Brunka", system.health) == 1

    await do(game, "await standin.actor('Brunka').toggleStatusEffect('unconscious')")
    assert game.effects("Brunka") == ["Prone", "Unconscious"]
    assert game.effects("Grom") == ["Stable"]


@over(GLOG2D6)
async def test_glog2d6_trauma_saves(play, system):
    game = await play(prepare=leave_out_brunka, **system.table)
    for name in ("Grom", "Brunka"):
        await card(game, name, "3", critical=True)
        await do(game, f"standin.faces(1, 1); await standin.actor({name!r}).rollDefense()")
    await strike(game, system, "Grom", 12, SURVIVES)
    assert game.standing("Grom") == (-2, "stable")
    assert await read(game, "Brunka", system.health) == 0
    saves = [each["flags"].get("glog2d6") for each in game.world.messages.values()]
    assert [each["actorId"] for each in saves if each] == [game.world.actor("Brunka")["_id"]] * 2


@over(GLOG2D6_EARLY, OSE, SHADOWDARK)
async def test_with_no_ruleset_nothing_is_touched(open_table, system):
    table = await open_table(**system.table)
    player = await table.join("Player 1")
    await player.eval("standin.bar('Grom', '-20').then(() => null)")
    assert await player.eval(f"standin.actor('Grom').{system.health}") == 0
    assert table.world.actor("Grom")["flags"] == {}
