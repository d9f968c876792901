"""A message that can't be parsed is still answered, with its `ref` and the true cause."""

import json

import pytest

from bleedout.engine.messages import read_message, ref_of
from bleedout.engine.protocol import MAX_MESSAGE_BYTES, Problem
from tests.server.wire import Host, blow, rules

DEEP_LIST = "[" * 300 + "]" * 300
DEEP_OBJECT = '{"ref":' * 300 + "7" + "}" * 300
HUGE = json.dumps("x" * MAX_MESSAGE_BYTES)
BAD_NOTES = blow(state={"count": 1, "figure": {"hp": 1, "notes": "?"}})


def holding(message, raw):
    """With `raw` in place of "?", and the `ref` last, beyond the fault."""
    ref_last = {key: value for key, value in message.items() if key != "ref"} | {"ref": 41}
    return json.dumps(ref_last).replace('"?"', raw)


CASES = {
    "a deep list": ("recursion limit", holding(BAD_NOTES, DEEP_LIST)),
    "a deep object": ("recursion limit", holding(BAD_NOTES, DEEP_OBJECT)),
    "the ref first": ("recursion limit", f'{{"ref":41,"state":{DEEP_OBJECT}}}'),
    "a huge state": ("too big: it is 1,04", holding(BAD_NOTES, HUGE)),
    "a huge table": ("too big", holding(rules(tables={"fire": "?"}), HUGE)),
    "half a character": ("surrogate", holding(BAD_NOTES, r'"\udc00"')),
    "half a name": ("hex escape", holding(blow(name="\ud83d"), "")),
    "a long number": ("number out of range", holding(blow("?"), "9" * 5000)),
    "not a number": ("expected `,` or `}`", holding(blow("?"), "0x10")),
    "cut short": ("EOF while", '{"type": "event", "ref": 41, "state": {"fig'),
    "never closed": ("EOF while", '{"type": "status", "ref": 41'),
    "not UTF-8": ("invalid unicode", b'{"type": "status", "x": "\xff", "ref": 41}'),
    "two messages": ("trailing", '{"type": "status", "ref": 41} {"ref": 5}'),
}


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("unreadable")) as host:
        yield host.leader()


@pytest.mark.parametrize("case", CASES)
def test_the_answer_names_the_cause_and_play_goes_on(tab, case):
    cause, frame = CASES[case]
    error = tab.ask(frame)
    assert (error["ref"], error["code"]) == (41, "malformed")
    assert cause in error["message"]
    assert tab.ask(blow())["type"] == "result"


@pytest.mark.parametrize(
    "frame",
    ["[" * 100_000, '{"ref": ' + "9" * 5000 + "}", '{"a": {"ref": 1}}', '{"a": "\\"ref\\": 1"}'],
    ids=lambda frame: frame[:12],
)
def test_a_frame_with_no_ref_of_its_own_is_answered_with_none(tab, frame):
    error = tab.ask(frame)
    assert (error["ref"], error["code"]) == (None, "malformed")


def test_a_frame_cut_off_anywhere_after_its_ref_keeps_it():
    frame = json.dumps(blow(name='a "ref": 9, } \\'))
    for end in range(frame.index('"uuid"'), len(frame)):
        assert ref_of(frame[:end]) == 2
        with pytest.raises(Problem, match="EOF while"):
            read_message(frame[:end])
