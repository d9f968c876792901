"""The stand-in has the awkward habits that the module must survive."""

import asyncio
from pathlib import Path

import pytest
from playwright.async_api import Error, expect

import tests.standin

PROBE = Path(tests.standin.__file__).parent / "probe"
GROM = "standin.actor('Grom')"


@pytest.fixture
def open_probe(open_table):
    return lambda **options: open_table(module_dir=PROBE, **options)


async def seen(tab, name):
    return [entry[1:] for entry in await tab.eval("seen") if entry[0] == name]


async def test_writes_and_sockets_between_clients(open_probe):
    table = await open_probe()
    gm, player = await table.join("GM", {"probe.secret": "12"}), await table.join("Player 1")
    assert await gm.eval("seen.flat()") == ["init", "i18nInit", "setup", "ready"]
    assert await gm.eval("game.settings.get('probe', 'secret')") == "12"

    await player.eval(f"{GROM}.update({{'system.damage': '3'}}, {{mark: 1}})")
    assert await player.eval(f"{GROM}.update({{'system.damage': 3}})") is None
    await player.eval("game.socket.emit('module.probe', 'hi')")
    await table.settled()
    uuid = "Actor.Grom000000000000"
    assert (await seen(player, "preUpdateActor"))[0] == [uuid, {"damage": "3"}, 1]
    assert await seen(gm, "preUpdateActor") == []
    assert await seen(gm, "updateActor") == [[uuid, {"damage": 3}, 1]]
    assert await seen(gm, "socket") == [["hi", "Player1000000000"]]
    assert await seen(player, "socket") == []
    assert [(write.tab, write.type) for write in table.writes] == [(player, "Actor")]

    for js in (
        "standin.actor('Brunka').update({name: 'x'})",
        "game.settings.set('probe','saved',1)",
    ):
        with pytest.raises(Error, match="lacks permission"):
            await player.eval(js)

    table.world.twin_settings = {}
    await gm.eval("Promise.all([1, 2].map((n) => game.settings.set('probe', 'saved', n)))")
    (first, twin) = await gm.eval("game.settings.storage.get('world')")
    assert first["key"] == twin["key"] != first["_id"] != twin["_id"]
    assert await gm.eval("game.settings.get('probe', 'saved')") == 1

    await table.join("Co-GM")
    await gm.until("game.users.activeGM.name === 'Co-GM'")


async def test_unlinked_tokens_inherit_from_their_base_actor(open_probe):
    table = await open_probe()
    table.world.actor("Goblin")["items"].append({"_id": "i" * 16, **table.system.item("Rope")})
    gm = await table.join("GM")
    await gm.eval("""async () => {
      await standin.actor("Goblin").setFlag("probe", "a", {base: 1});
      const one = standin.actor("Goblin 1");
      await one.update({"flags.probe.a": {"x.y": 2, base: 5}, "system.damage": 2});
      await one.unsetFlag("probe", "a.base");
      await one.items.getName("Rope").update({"system.qty": 4});
      await standin.actor("Goblin 2").items.getName("Rope").delete();
    }""")
    assert table.world.actor("Goblin 1")["flags"]["probe"]["a"] == {"base": 1, "x": {"y": 2}}
    assert await gm.eval("""[1, 2, 3].map((n) => standin.actor(`Goblin ${n}`))
      .map((a) => [a.system.st.value, a.items.map((i) => i.system.qty), fromUuidSync(a.uuid) === a])
    """) == [[4, [4], True], [6, [], True], [6, [1], True]]


@pytest.mark.parametrize(("generation", "duplicate_id"), [(13, "replace"), (14, "reject")])
async def test_generations_and_duplicate_ids(open_probe, generation, duplicate_id):
    table = await open_probe(generation=generation, duplicate_id=duplicate_id)
    gm = await table.join("GM")
    outcome = ".then(() => 'replace', () => 'reject')"
    post = f"ChatMessage.create({{_id: 'm'.repeat(16)}}, {{keepId: true}}){outcome}"
    assert [await gm.eval(post), await gm.eval(post)] == ["replace", duplicate_id]
    effect = "{_id: 'e'.repeat(16), name: 'E', img: 'icons/svg/blood.svg', statuses: ['e']}"
    add = f"ActiveEffect.create({effect}, {{parent: {GROM}, keepId: true}}){outcome}"
    assert [await gm.eval(add), await gm.eval(add)] == ["replace", "reject"]

    old = generation == 13
    await expect(gm.page.locator("[data-name=Grom] .effect")).to_have_count(int(old))
    assert await gm.eval("!foundry.data.operators && !CONFIG.statusEffects.dead") == old
    await gm.eval(f"{GROM}.update({{'flags.probe.-=a': null}})")
    assert old or "Deprecated" in gm.errors.pop()
    with pytest.raises(Error, match=r"does not model Actor\.sheet"):
        await gm.eval(f"{GROM}.sheet")
    assert "does not model" in gm.errors.pop()


async def test_token_bar_clamps_and_adding_to_text_concatenates(open_probe):
    table = await open_probe(system="worldbuilding")
    gm = await table.join("GM")
    await gm.page.fill("[data-name=Lorens] [name=bar]", "-12")
    await gm.page.keyboard.press("Enter")
    await gm.until("standin.actor('Lorens').system.health.value === 0")
    changes = [{"key": "system.attributes.int.value", "mode": 2, "value": "-1"}]
    await gm.eval(
        f"(changes) => ActiveEffect.create({{name: 'E', changes}}, {{parent: {GROM}}})", changes
    )
    assert await gm.eval(f"{GROM}.system.attributes.int.value") == "9-1"


@pytest.mark.parametrize("version", ["1.2.0", "1.3.0"])
async def test_fantasy_trip_automation(open_probe, version):
    table = await open_probe(system_version=version, libwrapper=True, clean_first=version > "1.3")
    gm = await table.join("GM")
    await gm.eval("standin.damage('Grom', 3).then(() => standin.damage('Grom', 5))")
    await gm.eval("standin.actor('Brunka').update({'system.damage': 20})")
    await table.settled()
    assert table.world.actor("Grom")["system"]["damage"] == 35
    assert (await seen(gm, "preUpdateActor"))[1][1] == {"damage": "35" if version < "1.3" else 35}
    assert await gm.eval(f"{GROM}.statuses") == ["dead"]
    assert await gm.eval("standin.actor('Brunka').statuses.has('dead')") == (version == "1.3.0")
    target = "CONFIG.Actor.dataModels.character.prototype.isDead"
    await gm.eval("(target) => libWrapper.register('probe', target, (next) => !next())", target)
    assert await gm.eval(f"{GROM}.system.isDead") is False


async def test_chat_and_combat(open_probe):
    table = await open_probe()
    gm, player = await table.join("GM", {"core.rollMode": "gmroll"}), await table.join("Player 1")
    message = await gm.eval("""async () => {
      standin.faces(2, 5);
      const rolls = [await new Roll("2d6+1").evaluate()];
      return ChatMessage.create({content: `<b onclick="x()">${rolls[0].total}</b>`, rolls});
    }""")
    assert message["content"] == "<b>8</b>"
    await expect(player.page.locator(".chat-message")).to_contain_text("privately rolled")
    assert await seen(player, "render") == [[message["_id"]]]
    await gm.page.click(".chat-message", button="right")
    await gm.page.click("#context-menu >> text=Pop Out")
    await expect(gm.page.locator(".chat-message")).to_have_count(2)

    await gm.eval("standin.combat(['Brunka', 'Grom'])")
    await table.settled()
    with pytest.raises(Error, match="lacks permission"):
        await player.eval("game.combat.nextTurn()")
    await gm.eval("game.combat.nextTurn()")
    await player.page.click("#combat [data-action=nextTurn]")
    await gm.until("game.combat.round === 2")
    assert (await seen(gm, "combatRound"), await seen(player, "combatRound")) == ([], [[]])
    assert len(await seen(gm, "combatTurnChange")) == 3


async def test_windows_and_controls(open_probe):
    table = await open_probe(generation=14)
    gm = await table.join("GM")
    await gm.page.click("[data-tool=probe]")
    assert await gm.notifications() == [{"type": "warning", "text": "Probed"}]
    await gm.page.click("[data-name=Grom] .token", button="right")
    await expect(gm.page.locator("#token-hud .col.left")).to_have_text("Grom")

    await gm.page.click("#open-settings")
    await gm.page.click("[data-key='probe.form']")
    await expect(gm.page.locator("#probe-form")).to_contain_text("Hello, GM")
    await gm.page.click("#probe-form [type=submit]")
    await gm.until("!foundry.applications.instances.has('probe-form')")
    assert table.world.settings["probe.saved"] == {"a.count": None, "a.on": True}

    ask = "foundry.applications.api.DialogV2.input({content: '<input name=n type=number>'})"
    answer = asyncio.create_task(gm.eval(ask))
    await gm.page.fill("dialog [name=n]", "4")
    await gm.page.keyboard.press("Enter")
    assert await answer == {"n": 4}


ROLL = """async (more) => {
  standin.faces(2, 5);
  const rolls = [await new Roll("2d6").evaluate()];
  return (await ChatMessage.create({content: "<p>Rolled</p>", rolls, ...more})).id;
}"""
TO_GM = {"whisper": ["GM00000000000000"]}


async def test_a_closed_sidebar_sounds_and_enriched_text(open_probe):
    table = await open_probe()
    gm, player = await table.join("GM"), await table.join("Player 1", {"standin.sidebar": "closed"})
    await player.page.clock.install()
    await gm.eval(ROLL, TO_GM)
    await gm.eval("(data) => ChatMessage.create(data)", {"content": "Secret", **TO_GM})
    await table.settled()
    assert (await gm.alerts(), await player.alerts()) == (["sound"], ["sound", "card"])
    shown = player.page.locator(".chat-message:visible")
    await expect(shown).to_contain_text("privately rolled")
    await player.page.clock.fast_forward(5000)
    await expect(shown).to_have_count(0)

    await player.page.set_viewport_size({"width": 900, "height": 700})
    await player.page.click("#sidebar [data-tab=combat]")
    await gm.eval(ROLL, {"sound": None})
    await table.settled()
    assert await player.alerts() == ["pip"]
    await expect(player.page.locator("#sidebar #combat")).to_be_visible()
    await player.sidebar("chat")
    await expect(shown).to_have_count(2)

    text = "[[1d1+2]] &#91;&#91;1d1]] @UUID[Actor.x]{Boss} [[no dice]]"
    stored = await gm.eval("(content) => ChatMessage.create({content})", text)
    assert stored["content"].count("inline-result") == 1
    await expect(shown.last.locator("a")).to_have_text(["3", "1", "Boss"])


async def test_dice_so_nice(open_probe):
    table = await open_probe(dice_so_nice=True)
    gm, player = await table.join("GM"), await table.join("Player 1")
    wait = "(id) => void game.dice3d.waitFor3DAnimationByMessageID(id).then(() => seen.push([id]))"
    rolled = await gm.eval(ROLL, {})
    await gm.eval(wait, rolled)
    await table.settled()
    assert (await seen(gm, rolled), await gm.alerts()) == ([], [])
    await gm.land_dice()
    await expect(gm.page.locator(".chat-message")).to_be_visible()
    await expect(player.page.locator(".chat-message")).to_be_hidden()
    await gm.eval(wait, rolled)
    await gm.eval(ROLL, TO_GM)
    await gm.eval("""async () => {
      standin.faces(6);
      game.dice3d.showForRoll(await new Roll("1d6").evaluate(), game.user, true);
    }""")
    await gm.land_dice()
    await table.settled()
    assert await seen(gm, rolled) == [[]]
    assert await gm.eval("standin.dice.shown") == [[2, 5], [2, 5], [6]]
    assert await player.eval("standin.dice.shown") == [[2, 5], [6]]


async def test_notices_queue_windows_clip_and_redraws_wipe(open_probe):
    gm = await (await open_probe()).join("GM")
    await gm.eval("[...'abcdef'].forEach((n) => ui.notifications.warn(n, {permanent: true}))")
    assert await gm.notices() == [*"abcde"]
    await gm.page.click(".notification >> text=b")
    assert await gm.notices() == [*"acdef"]
    await gm.eval("ui.notifications.clear()")

    await gm.page.keyboard.press("Alt+b")
    await gm.page.keyboard.press("Tab")
    assert await gm.eval("document.activeElement === document.body")
    await gm.page.press("[data-name=Grom] [name=bar]", "Alt+b")
    assert await seen(gm, "key") == [[]]

    await gm.eval("""() => {
      const picture = Object.assign(document.createElement("canvas"), {ariaLabel: "Badge"});
      standin.token("Grom").object.addChild(PIXI.Sprite.from(picture)).width = 50;
    }""")
    badge = gm.page.get_by_alt_text("Badge")
    await expect(badge).to_have_css("width", "40px")
    await gm.eval("standin.token('Grom').update({'texture.src': 'grom.webm'})")
    await expect(badge).to_have_count(0)

    await gm.eval("standin.combat(['Grom']).then(ui.combat.renderPopout).then(() => null)")
    await expect(gm.page.locator("li.combatant .token-initiative")).to_have_text(["1", "1"])
    await gm.theme("light")
    await gm.eval("void foundry.applications.api.DialogV2.prompt({content: '<p>Row'.repeat(60)})")
    await expect(gm.page.locator("dialog")).to_have_css("color-scheme", "light")
    assert not await gm.reachable("dialog [data-action=ok]")
    await gm.eval("document.querySelector('dialog .window-content').classList.add('scrollable')")
    assert await gm.reachable("dialog [data-action=ok]")


async def test_a_held_write_lands_after_its_tab_has_closed(open_probe):
    table = await open_probe()
    first, second = await table.join("GM"), await table.join("GM")
    held, release = asyncio.Event(), asyncio.Event()

    async def hold(write):
        if write.tab is first:
            held.set()
            await release.wait()

    table.intercept(hold)
    await first.eval(f"void {GROM}.update({{'system.damage': 1}})")
    await held.wait()
    await first.close()
    await second.eval(f"{GROM}.update({{'system.damage': 2}})")
    await table.settled(ignore_held=True)
    release.set()
    await table.settled()
    assert await second.eval(f"{GROM}.system.damage") == 1


async def test_failed_writes_frozen_tabs_and_backups(open_probe):
    table = await open_probe()
    gm, player = await table.join("GM"), await table.join("Player 1")
    backup = table.snapshot()

    def fail(_write):
        raise OSError("disk full")

    unhook = table.intercept(fail)
    with pytest.raises(Error, match="disk full"):
        await gm.eval(f"{GROM}.update({{'system.damage': 1}})")
    unhook()

    await player.freeze()
    await gm.eval(f"{GROM}.update({{'system.damage': 2}})")
    await table.settled()
    await player.thaw()
    await player.until(f"{GROM}.system.damage === 2")

    await player.freeze()
    table.after_write(lambda write: player.close())
    await gm.eval(f"{GROM}.update({{'system.damage': 3}})")
    await table.restore(backup)
    assert await gm.eval(f"{GROM}.system.damage") == 0

    await gm.eval("console.error('oops')")
    with pytest.raises(AssertionError, match="oops"):
        await table.close()
