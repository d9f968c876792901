"""Steps for fights that are written out, under tft."""

from .acts import Step, act

DYING, STABLE, DEAD = [3, 3, 3], [1, 1, 1], [6, 6, 6]


def step(*acts, **dice):
    return Step(acts, dice)


def hit(name, amount, dice=()):
    return step(act("hit", "player", figure=name, amount=amount, details={}), **{name: list(dice)})


def rescue(patient, helper, face):
    """With a dose. Every die shows `face`."""
    given = {"figure": patient, "action": "rescue", "helper": helper, "values": {"dose": True}}
    return step(act("action", "player", **given), **{patient: [face] * 4})


def undo(name):
    return step(act("undo", figure=name))
