"""The chance of living through a fall under `5e`, by trying every face, with none of its code."""

from collections import Counter
from fractions import Fraction as F
from functools import cache
from itertools import product

D20 = range(1, 21)


@cache
def d20s(count, lucky):
    """Each set of faces, lowest first, once a halfling has rolled the first 1 again."""
    found = Counter()
    for *faces, spare in product(D20, repeat=count + 1):
        if lucky and 1 in faces:
            faces[faces.index(1)] = spare
        found[tuple(sorted(faces))] += 1
    return {faces: F(ways, found.total()) for faces, ways in found.items()}


def added(*dice):
    """A die that is taken off has negative sides."""
    sides = (range(1, n + 1) if n > 0 else range(n, 0) for n in dice)
    found = Counter(map(sum, product(*sides)))
    return {total: F(ways, found.total()) for total, ways in found.items()}


def counted(faces, edge):
    return min(faces) if edge < 0 else max(faces)


def check(bonus, dc, edge=0, lucky=0, least=1, dice=()):
    return sum(
        p * q
        for faces, p in d20s(1 + abs(edge), lucky).items()
        for extra, q in added(*dice).items()
        if max(least, counted(faces, edge)) + bonus + extra >= dc
    )


def lives(
    aid=0,
    dice=(),
    old=False,
    *,
    lucky=0,
    defy_death=0,
    periapt=0,
    inspiration=0,
    save_edge=0,
    save_bonus=0,
    save_min=1,
):
    """`aid` is the chance of an ally's try, which comes before each save."""
    if old and periapt:
        return F(1)
    advantage, disadvantage = save_edge > 0 or bool(defy_death), save_edge < 0

    def marks(faces, edge, extra):
        die = max(counted(faces, edge), save_min, 10 * periapt)
        if die >= (18 if defy_death else 20):
            return 3, 0
        return (0, 2) if die == 1 else (1, 0) if die + save_bonus + extra >= 10 else (0, 1)

    @cache
    def saves(edge):
        """By its marks, and by how many faces of a new die would give each other result."""
        found = Counter()
        for faces, p in d20s(1 + abs(edge), lucky).items():
            for extra, q in added(*dice).items():
                again = Counter(marks((new, *faces[1:]), edge, extra) for new in D20)
                found[marks(faces, edge, extra), tuple(sorted(again.items()))] += p * q
        return found

    @cache
    def after(passed, failed, inspired):
        if passed >= 3 or failed >= 3:
            return F(passed >= 3)

        def marked(mark, inspired):
            return after(passed + mark[0], failed + mark[1], inspired)

        def best(mark, again):
            if old or not (inspired and mark[1]):
                return marked(mark, inspired)
            return max(marked(mark, 1), sum(marked(new, 0) * n for new, n in again) / 20)

        chance = sum(p * best(*way) for way, p in saves(advantage - disadvantage).items())
        if old and inspired and not advantage:
            spent = sum(p * marked(mark, 0) for (mark, _), p in saves(1 - disadvantage).items())
            chance = max(chance, spent)
        return aid + (1 - aid) * chance

    return after(0, 0, inspiration)
