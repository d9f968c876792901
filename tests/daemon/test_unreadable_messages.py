"""A message that can't be parsed is still answered, with its `ref` and the true cause."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bleedout.engine.frames import fields_of
from bleedout.engine.messages import read_message, ref_of
from bleedout.engine.protocol import MAX_MESSAGE_BYTES, Problem
from tests.daemon.wire import Host, blow, rules

DEEP_LIST = "[" * 300 + "]" * 300
DEEP_OBJECT = '{"ref":' * 300 + "7" + "}" * 300
HUGE = json.dumps("x" * MAX_MESSAGE_BYTES)
BAD_NOTES = blow(state={"count": 1, "figure": {"hp": 1, "notes": "?"}})


def holding(message, raw):
    """With `raw` in place of "?", and the `ref` last, beyond the fault."""
    ref_last = {key: value for key, value in message.items() if key != "ref"} | {"ref": 41}
    return json.dumps(ref_last).replace('"?"', raw)


CASES = {
    "event.state.figure.notes is nested too deep.": ("state", holding(BAD_NOTES, DEEP_LIST)),
    "event.state.figure.notes is nested too": ("state", holding(BAD_NOTES, DEEP_OBJECT)),
    "event.state.figure.notes is too big: the message is": ("state", holding(BAD_NOTES, HUGE)),
    "event.state.figure.notes holds half of": ("state", holding(BAD_NOTES, r'"\udc00"')),
    "event.sheet.name holds half of a character": ("malformed", holding(blow(name="\ud83d"), "")),
    "event.event.amount holds a number that is too": ("malformed", holding(blow("?"), "9" * 5000)),
    "event.event.amount isn't JSON": ("malformed", holding(blow("?"), "0x10")),
    "rules.tables.fire is too big": ("malformed", holding(rules(tables={"fire": "?"}), HUGE)),
    "event.state is cut short.": ("malformed", '{"type": "event", "ref": 41, "state": {"fig'),
    "The message is cut short.": ("malformed", '{"type": "status", "ref": 41'),
    "The message isn't UTF-8": ("malformed", b'{"type": "status", "x": "\xff", "ref": 41}'),
    "The message isn't JSON (trailing": ("malformed", '{"type": "status", "ref": 41} {"ref": 5}'),
}


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("unreadable")) as host:
        yield host.leader()


@pytest.mark.parametrize("words", CASES)
def test_the_answer_names_the_place_and_the_cause_and_play_goes_on(tab, words):
    code, frame = CASES[words]
    error = tab.ask(frame)
    assert (error["ref"], error["code"], error["message"][: len(words)]) == (41, code, words)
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
        with pytest.raises(Problem, match="is cut short"):
            read_message(frame[:end])


AWKWARD = st.text('"\\{}[]:, refé', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | AWKWARD,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(AWKWARD, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.dictionaries(st.sampled_from(["ref", "type", "a b"]), VALUES), st.sampled_from([None, 1]))
def test_fields_are_split_as_a_json_parser_splits_them(message, indent):
    fields = fields_of(json.dumps(message, indent=indent))
    assert {key: json.loads(raw) for key, raw in fields.items()} == message
