"""Counting a rule's outcomes by replaying it."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from bleedout.model.cards import Roll, text
from bleedout.model.questions import Question, Unanswered, tick
from bleedout.rules.chance import Budget, TooManyOutcomes, outcomes


def roll(source, count, sides, label="roll"):
    rolled = source.roll(label, count, sides, text("roll"), "owner")
    assert len(rolled.faces) == count and all(1 <= face <= sides for face in rolled.faces)
    return rolled.total


def test_it_matches_a_count_of_every_face():
    def play(source):
        first = roll(source, 2, 4)
        return first + roll(source, 3, 3) if first > 5 else 0

    d4, d3 = range(1, 5), range(1, 4)
    ways = Counter(sum(x) if sum(x[:2]) > 5 else 0 for x in product(d4, d4, d3, d3, d3))
    assert outcomes(play) == {total: Fraction(n, ways.total()) for total, n in ways.items()}


def test_earlier_dice_keep_their_faces():
    found = outcomes(lambda source: roll(source, 2, 2), [Roll("roll", 2, (2,))])
    assert found == {3: Fraction(1, 2), 4: Fraction(1, 2)}


def test_a_question_passes_through_unless_it_is_answered():
    def play(source):
        return source.ask(Question(to="gm", prompt=text("ask"), blanks=(tick("sure"),)))["sure"]

    with pytest.raises(Unanswered):
        outcomes(play)
    assert outcomes(play, answers={"sure": True}) == {True: 1}


def endless(source):
    while roll(source, 1, 6) == 1:
        pass


@pytest.mark.parametrize(
    "play",
    [endless, lambda s: roll(s, 100, 1000), lambda s: sum(roll(s, 1, 20) for _ in range(9))],
)
def test_too_much_work_is_refused(play):
    with pytest.raises(TooManyOutcomes):
        outcomes(play, budget=Budget(500))
