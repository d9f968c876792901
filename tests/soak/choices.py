"""Makes up a fight, one step at a time, from what the table would let people do."""

from .acts import Step, act
from .outcome import state_of
from .setting import TOKEN, UUIDS

TYPES = ["slashing", "piercing", "bludgeoning", "fire"]
DICE_EACH = 40


class Chooser:
    def __init__(self, random, ruleset, world):
        self.random, self.ruleset, self.world = random, ruleset, world
        self.focus = "Grom"

    def step(self):
        # Staying with one figure is what makes a late write meet a newer one.
        if self.random.random() < 0.25:
            self.focus = self.random.choice(list(UUIDS))
        options = [*self._for_figure(self.focus), *self._for_table()]
        (acts,) = self.random.choices([acts for _, *acts in options], [w for w, *_ in options])
        dice = {name: self.random.choices(range(1, 7), k=DICE_EACH) for name in UUIDS}
        return Step(tuple(acts), dice)

    def _for_table(self):
        ticking = any(state and state["view"]["ticking"] for state in self._states().values())
        turn = self._turn()
        yield 5 if ticking else 0.5, turn
        yield 1, self._blow(self.focus), turn
        yield 1, turn, self._blow(self.focus)
        yield 1, *map(self._blow, self.random.sample(list(UUIDS), 2))
        if self.world.combats:
            (combat,) = self.world.combats.values()
            yield 0.3, act("endCombat")
            yield 0.5 * (combat["round"] > 1), act("previousRound")
        else:
            yield 8, act("new encounter"), act("add combatants"), act("startCombat")
        for name in UUIDS:
            for effect in self.world.actor(name)["effects"]:
                if effect["name"] == "Prone" and "bleedout" not in effect.get("flags", {}):
                    yield 3, act("stand up", self._owner(name), figure=name)
        yield from self._for_party()

    def _for_party(self):
        states = self._states().items()
        action, values = ("ride", {"days": 5}) if self.ruleset == "tft" else ("rest", {"hp": 3})
        able = [name for name, state in states if action in offered(state)]
        if len(able) > 1:
            yield 3, act("party", action=action, figures=able, values=values)

    def _for_figure(self, name):
        state, random = state_of(self.world, name), self.random
        condition = state["figure"]["condition"] if state else "up"
        yield {"up": 10, "dead": 0.5, "dying": 1}.get(condition, 5), self._blow(name)
        yield 0.5 if condition == "dead" else 1, self._blow(name), self._blow(name)
        if state is None:
            return
        magical = random.choice([{}, {"magical": True}])
        amount = random.randint(1, 9)
        yield 1.5, act("heal", self._owner(name), figure=name, amount=amount, details=magical)
        if state["question"]:
            yield 30, self._answer(name, state["question"])
            yield 2, act("withdraw", figure=name)
        if undo := state["undo"]:
            yield (
                7 if condition == "dead" or undo["kind"] == "action" else 2,
                act("undo", figure=name),
            )
            if undo["amount"] is not None:
                yield 2, act("correct", figure=name, values={"amount": random.randint(1, 15)})
        yield from self._actions(name, state)
        if condition == "dead":
            yield 6, act("override", figure=name, action="revive")
        elif condition == "dying":
            yield 0.7, act("override", figure=name, action=random.choice(["stabilise", "kill"]))

    def _actions(self, name, state):
        states = self._states().items()
        up = [each for each, held in states if not held or held["figure"]["condition"] == "up"]
        for action in offered(state):
            if action == "rescue" and up:
                helper = self.random.choice(up)
                dosed = self.ruleset == "tft" and helper != TOKEN and self.random.random() < 0.8
                values = {"dose": True} if dosed else {}
                by = self._owner(helper)
                yield (
                    16,
                    act("action", by, figure=name, action=action, helper=helper, values=values),
                )
            elif action in ("exert", "was_magical"):
                yield 3, act("action", self._owner(name), figure=name, action=action)
            elif action == "jolt":
                yield 2, act("action", figure=name, action=action)

    def _blow(self, name):
        random, state = self.random, state_of(self.world, name)
        hp = state["figure"]["hp"] if state else 11
        amount = max(hp, 0) + random.randint(1, 3 if self.ruleset == "tft" else 12)
        if random.random() < 0.15:
            amount = random.randint(1, 4)
        if random.random() < 0.25:
            return act("bar", self._owner(name), figure=name, amount=amount)
        details = {"type": random.choice(TYPES)} if random.random() < 0.8 else {}
        return act("hit", self._owner(name), figure=name, amount=amount, details=details)

    def _answer(self, name, asked):
        question = asked["question"]
        values = {blank["name"]: self._fill(blank) for blank in question["blanks"]}
        theirs = question["to"] != "gm" and UUIDS[TOKEN] not in (UUIDS[name], asked["helper"])
        return act("answer", "player" if theirs else "gm", figure=name, values=values)

    def _fill(self, blank):
        random = self.random
        match blank["kind"]:
            case "number":
                return blank["low"] + random.randint(0, 9)
            case "choice":
                return random.choice(blank["choices"])["value"]
            case "dice":
                faces = [random.randint(1, blank["high"]) for _ in range(blank["dice"])]
                return random.choice([faces, "roll"])
        return random.random() < 0.2

    def _turn(self):
        by_round = self.world.combats and self.random.random() < 0.6
        return act("nextRound" if by_round else "hand step")

    def _owner(self, name):
        return "gm" if name == TOKEN or self.random.random() < 0.4 else "player"

    def _states(self):
        return {name: state_of(self.world, name) for name in UUIDS}


def offered(state):
    offers = state["view"]["offers"] if state and not state["question"] else []
    return [offer["action"] for offer in offers if not offer["blocked"]]
