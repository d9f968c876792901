"""Plays a fight twice, without faults and with them, and compares the two after every step."""

from collections import Counter
from dataclasses import dataclass, field
from random import Random

from .acts import Step
from .choices import Chooser
from .driver import seated
from .faults import AWAY, LATE, Fault, kinds_at
from .outcome import differences
from .points import STRETCH
from .setting import Setting

STEPS = 60


@dataclass(frozen=True)
class Played:
    """A step of the fight without faults: the points that it passed, and what it came to."""

    step: Step
    trace: list[str]
    outcome: dict


@dataclass
class Result:
    steps: int = 0
    fired: list[Fault] = field(default_factory=list)
    # Lines that say where the two fights parted. Empty if they never did.
    mismatch: list[str] = field(default_factory=list)


async def play_clean(browser, daemon, setting, steps):
    """`steps(world)` yields the steps, and may look at the world between them."""
    played = []
    async with seated(browser, daemon, setting) as driver:
        for step in steps(driver.world):
            outcome = await driver.play(step)
            if outcome["errors"]:
                raise AssertionError(f"With no faults, {step} gave {outcome['errors']}")
            played.append(Played(step, list(driver.saboteur.trace), outcome))
    return played


async def replay(browser, daemon, setting, clean, faults, most=None):
    """`faults` has a fault, or None, for each step. It stops once `most` have fired."""
    result, most = Result(), most or len(clean)
    async with seated(browser, daemon, setting) as driver:
        result.fired = driver.saboteur.fired
        for played, fault in zip(clean, faults, strict=True):
            result.steps += 1
            spent = len(result.fired) >= most
            try:
                outcome = await driver.play(
                    played.step, None if spent else fault, played is clean[-1]
                )
                found = list(differences(played.outcome, outcome))
            except (TimeoutError, AssertionError) as error:
                found = [repr(error)]
            if found:
                result.mismatch = [
                    f"{setting}",
                    f"step {result.steps}: {played.step}",
                    f"fault: {fault if result.fired[-1:] == [fault] else None}",
                    f"last faults: {result.fired[-4:]}",
                    *found[:12],
                ]
            if found or (len(result.fired) >= most and not driver.saboteur.held):
                break
    return result


def plan(random, clean, standalone):
    """A fault for each step, at a point that the step is known to pass. Rare points go first."""
    seen = Counter()
    for index, played in enumerate(clean):
        passed = Counter(played.trace)
        if played.step.long:
            yield Fault(AWAY, STRETCH)
            continue
        seen.update(passed.keys())
        if not passed:
            yield None
            continue
        # Each step has its own seed, so a shorter fight has the same faults as far as it goes.
        chance = Random(random.random())
        names = sorted(passed)
        kinds = {name: kinds_at(name, standalone) for name in names}
        (point,) = chance.choices(names, [len(kinds[name]) / seen[name] for name in names])
        kind, nth = chance.choice(kinds[point]), chance.randint(1, passed[point])
        if kind not in LATE:
            yield Fault(kind, point, nth)
            continue
        after = chance.randint(0, 3)
        later = clean[index + after].trace if 0 < after < len(clean) - index else []
        lands_at = chance.choice(later) if later and chance.random() < 0.5 else None
        yield Fault(kind, point, nth, after, lands_at)


async def scripted_fight(browser, daemon, setting, script):
    """`script` lists (step, fault or None)."""
    clean = await play_clean(browser, daemon, setting, lambda _: (step for step, _ in script))
    return await replay(browser, daemon, setting, clean, [fault for _, fault in script])


async def random_fight(browser, daemon, seed, most, rig=None):
    """With a rig, the faults strike the standalone host. The clean fight is still a daemon's."""
    setting = Setting.of(seed)

    def steps(world):
        chooser = Chooser(Random(f"steps {seed}"), setting, world)
        return (chooser.step() for _ in range(min(STEPS, most + 5)))

    clean = await play_clean(browser, daemon, setting, steps)
    faults = list(plan(Random(f"faults {seed}"), clean, bool(rig)))
    return await replay(browser, rig or daemon, setting, clean, faults, most)
