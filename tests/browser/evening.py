"""An evening of two fights of six rounds, in which three of the party go down.

A round is a list of steps: what is done, to whom, the dice, and any details. Its end comes last,
with the dice that it rolls. Someone tries a rescue in every round that has a friend to save.
"""

SYSTEMS = {"tft": "worldbuilding", "glog": "worldbuilding", "5e": "dnd5e"}
DYING, NO, YES = (3, 3, 4), (5,) * 5, (1,) * 5

TFT = [
    [("hit", "Grom", 6), ("hit", "Brunka", 3), ("end",)],
    [("hit", "Grom", 9, DYING), ("help", "Grom", "Brunka", NO), ("end",)],
    [("help", "Grom", "Brunka", NO), ("hit", "Lorens", 6, DYING), ("end",)],
    [("help", "Grom", "Brunka", NO), ("help", "Lorens", "Shuren", NO), ("end",)],
    [("help", "Grom", "Brunka", YES), ("help", "Lorens", "Shuren", NO), ("end",)],
    [("heal", "Lorens", 2), ("help", "Lorens", "Shuren", YES), ("end",)],
    [("heal", "Grom", 15), ("heal", "Lorens", 6)],
    [("hit", "Shuren", 2), ("end",)],
    [("hit", "Shuren", 5, DYING), ("end",)],
    [("help", "Shuren", "Lorens", NO), ("end",)],
    [("hit", "Shuren", 1, DYING), ("help", "Shuren", "Lorens", NO), ("end",)],
    [("help", "Shuren", "Lorens", NO), ("end",)],
    [("help", "Shuren", "Lorens", YES), ("end",)],
    [("heal", "Shuren", 9)],
]

GLOG = [
    [("hit", "Lorens", 6, (5,)), ("hit", "Grom", 6), ("end",)],
    [("exert", "Lorens", (4,)), ("hit", "Grom", 9, (6,)), ("end",)],
    [("exert", "Lorens", (19, 5)), ("exert", "Grom", (2,)), ("end",)],
    [("help", "Lorens", "Shuren", (17,)), ("hit", "Grom", 9, (5, 5, 4)), ("end", (4,))],
    [("help", "Lorens", "Shuren", (2,)), ("help", "Grom", "Brunka", (12,)), ("end", (3,))],
    [("help", "Grom", "Brunka", (1,)), ("end",)],
    [("rest", "Grom"), ("rest", "Lorens")],
    [("hit", "Shuren", 7, (6,)), ("end",)],
    [("exert", "Shuren", (7,)), ("hit", "Brunka", 15, (4,)), ("end",)],
    [("exert", "Brunka", (3,)), ("hit", "Shuren", 8, (6, 5, 3)), ("end",)],
    [("help", "Shuren", "Lorens", (16,)), ("end", (5,))],
    [("help", "Shuren", "Lorens", (11,)), ("exert", "Brunka", (9,)), ("end", (2,))],
    [("help", "Shuren", "Lorens", (3,)), ("end",)],
    [("rest", "Shuren"), ("rest", "Brunka")],
]

# The tracker isn't moved within a round, so death saves come at its end, in order of name.
FIFTH = [
    [("hit", "Grom", 6), ("end",)],
    [("hit", "Grom", 9), ("end", (12,))],
    [("help", "Grom", "Brunka", (3,)), ("end", (4,))],
    [("hit", "Lorens", 5), ("help", "Grom", "Brunka", (15,)), ("end", (1,))],
    [("help", "Lorens", "Shuren", (2,)), ("end", (14,))],
    [("heal", "Lorens", 3), ("end",)],
    [("heal", "Grom", 13)],
    [("hit", "Shuren", 2), ("end",)],
    [("hit", "Shuren", 5), ("end", (11,))],
    [("help", "Shuren", "Lorens", (4,)), ("end", (8,))],
    [("hit", "Shuren", 1), ("help", "Shuren", "Lorens", (6,)), ("end", (16,))],
    [("help", "Shuren", "Lorens", (18,)), ("end",)],
    [("end",)],
    [("heal", "Shuren", 5)],
]
EVENINGS = {"tft": TFT, "glog": GLOG, "5e": FIFTH}
OWNERS = {"Grom": 0, "Lorens": 0, "Brunka": 1, "Shuren": 1}


async def evening(game, ruleset):
    """Play it with a GM and two players. Yields each round's number just before the round ends."""
    for number, steps in enumerate(EVENINGS[ruleset], 1):
        if number in (1, 8):
            await game.fight("Brunka", "Grom", "Lorens", "Shuren")
        for step, *given in steps:
            if step == "end":
                yield number
                move = "delete" if number in (6, 13) else "nextRound"
                js = f"game.combats.contents[0].{move}().then(() => null)"
                await game.run(js, dice=given[0] if given else ())
            else:
                await STEPS[step](game, *given)


async def _help(game, patient, helper, dice):
    button = f"#chat [data-uuid*={patient}] button.way[data-helper*={helper}]:not([data-dose])"
    await _press(game, helper, button, dice)


async def _exert(game, name, dice):
    await _press(game, name, f"#chat [data-uuid*={name}] [data-name=exert]", dice)


async def _press(game, name, selector, dice):
    """As its owner, whatever their sidebar shows."""
    button = game.players[OWNERS[name]].page.locator(f"{selector}:enabled")
    await game.changing(button.dispatch_event("click"), dice)


STEPS = {
    "hit": lambda game, name, amount, dice=(): game.hit(
        name, amount, dice, type="slashing", critical=False
    ),
    "heal": lambda game, name, amount: game.heal(name, amount),
    "rest": lambda game, name: game.act(name, "rest", hours=8, hp=20),
    "help": _help,
    "exert": _exert,
}
