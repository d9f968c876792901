"""Foundry v14's detached windows, where a press counts as it does in the main one."""

from tests.browser.game import DYING
from tests.browser.systems.cases import recorded
from tests.browser.test_self_test import run_self_test

# The test driver activates whichever window it runs a script in.
NEVER_ACTIVE = "void Object.defineProperty(navigator, 'userActivation', { value: {} })"
DAMAGE_CARD = """async () => {
  const roll = await new Roll("2").evaluate();
  const content = '<div class="damage-roll"><h4 class="dice-total">2</h4></div>';
  standin.select("Brunka");
  await ChatMessage.create({ content, rolls: [roll] });
}"""
# As a system or a module might, a moment after its button has dealt the blow.
MARKS_DEAD = """void Hooks.on("renderChatMessageHTML", (_message, html) =>
  html.addEventListener("click", () => standin.actor("Grom").toggleStatusEffect("dead")))"""


async def detach(tab, selector):
    js = "(frame) => void foundry.applications.instances.get(frame.id).detachWindow()"
    async with tab.page.expect_popup() as opened:
        await tab.page.locator(selector).evaluate(js)
    return await opened.value


async def test_the_skull_and_a_damage_button_work_in_detached_windows(play):
    game = await play(system="ose", generation=14)
    game.gm.errors.clear()  # The system's own menu entries are deprecated.
    await game.fight("Grom")
    await game.hit("Grom", 17, DYING)
    await game.gm.eval(NEVER_ACTIVE)
    await game.gm.eval(MARKS_DEAD)
    await game.run(DAMAGE_CARD)
    await game.gm.page.locator("#chat .chat-message").last.dispatch_event("contextmenu")
    await game.gm.page.locator(".context-item", has_text="Pop Out").dispatch_event("click")
    chat = await detach(game.gm, ".chat-popout")
    await game.gm.eval("void (performance.now = () => Date.now())")  # Those clicks are long past.
    await game.changing(chat.click("[data-action=apply-damage]"))
    assert "maximum" in recorded(game)[-1]
    assert game.standing("Grom") == (-4, "dying")

    await game.gm.eval("ui.combat.renderPopout().then(() => null)")
    tracker = await detach(game.gm, "#combat-popout")
    await game.changing(tracker.click("[data-action=toggleDefeated]"))
    assert game.standing("Grom") == (-4, "dead")


async def test_our_own_windows_work_when_detached(play):
    game = await play("house", system="dnd5e", generation=14)
    await game.open_menu("rules")
    rules = await detach(game.gm, "#bleedout-rules")
    ready = rules.locator("select:has(+ [name='option.clock'])")
    # What is parsed in that window is made of its own classes.
    await ready.evaluate("(list) => void (list.parentElement.innerHTML += '')")
    choice = await ready.locator("option").last.get_attribute("value")
    await rules.fill("[name='option.clock']", choice)
    await rules.keyboard.press("Tab")
    assert await ready.input_value() == choice
    await rules.close()

    text = await run_self_test(game)
    report = await detach(game.gm, "dialog:has(.report)")
    await report.click("[data-action=ok]")
    await game.told(game.gm, "on the clipboard")
    await game.gm.eval("document.body.appendChild(document.createElement('textarea')).focus()")
    await game.gm.page.keyboard.press("ControlOrMeta+v")
    assert await game.gm.page.input_value("body > textarea") == text
