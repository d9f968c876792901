"""D&D 5e with no ruleset: what the system does by itself, which Bleedout must match."""

from tests.browser.systems.cases import DND5E, DND5E_6, over
from tests.standin.systems.dnd5e_compendium import add_heroes

DEATH = "system.attributes.death"


@over(DND5E, DND5E_6)
async def test_the_systems_own_death_save_spells_and_concentration(open_table, system):
    table = await open_table(party=False, **system.table)
    add_heroes(table.world, table.system, generation=system.generation)
    gm = await table.join("GM")
    await gm.eval("standin.bar('Pip', '-18').then(() => null)")
    await gm.eval("standin.actor('Maren').items.getName('Bless').use().then(() => null)")
    await gm.eval("void standin.select('Pip')")
    await gm.page.click("#chat .apply-effect")
    await gm.until("standin.actor('Pip').effects.getName('Blessed')")
    await gm.eval(
        "void Hooks.on('dnd5e.preRollDeathSave', ({ rolls }) => void rolls[0].parts.push('1'))"
    )

    await gm.page.click("#party [data-name=Pip] .open-sheet")
    await gm.page.click("[data-action=deathSave]")
    await gm.page.fill(".roll-configuration input", "2")
    # Luck rolls the 1 again, and Bless adds the 2.
    await gm.eval("standin.faces(1, 3, 5, 2)")
    await gm.page.click(".roll-configuration [data-action=advantage]")
    await gm.until(f"standin.actor('Pip').{DEATH}.success === 1")
    assert await gm.eval("game.messages.contents.at(-1).rolls[0].total") == 10

    await gm.eval("standin.actor('Maren').endConcentration().then(() => null)")
    await gm.until("!standin.actor('Pip').effects.size")
    await gm.eval("standin.faces(1, 1)")
    await gm.page.click("[data-action=deathSave]", modifiers=["Shift"])
    await gm.until(f"standin.actor('Pip').{DEATH}.failure === 2")
