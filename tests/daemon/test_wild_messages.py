"""No message gives an internal error, hangs, or leaves something that can't be read back."""

import json
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bleedout.engine import events
from bleedout.engine.protocol import Resolved
from bleedout.rules.plain import from_data, to_data
from bleedout.storage.wording import card_text
from tests.daemon.wire import Host, history_in, rules
from tests.rules.game import GM, Ally, Game, dying_grom, dying_lorens, stable_grom

WILD = [
    *(None, True, False, 0, 1, -1, 99, 100, 9_999, 10**6, -(10**6), 10**9, 10**9 - 1, 10**30),
    *(1.5, float("nan"), "", "x" * 200, "x" * 300, "\0\n{name}", "a.b", "roll", "tft", "glog"),
    *("dying", "stable", "dead", "waive", "dice", "lines", "amount", "override"),
    *([], [1], [[]], {}, {"amount": "x"}, {"amount": True}, {"con_mod": 10**6}),
]
ANY_JSON = st.recursive(
    st.sampled_from(WILD) | st.integers() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=4,
)


def games():
    hurt = Game("glog", hp=4)
    hurt.hit(12, 1, 2, 2, 3, type="piercing", maximum=True)
    unsure = Game("glog", floor=0, scores={})
    unsure.hit(13, exact=False, type=None)
    waiting = dying_grom()
    waiting.use("tft", rolls="owner")
    waiting.rescue(Ally(doses=1), dose=True)
    return [dying_grom(), stable_grom(), dying_lorens(), hurt, unsure, waiting]


def messages_about(game):
    state, ally = game.state, Ally(doses=1, talents=("master",))
    plays = [
        game.event(events.Wound, amount=2, type="piercing", critical=True),
        game.event(events.Healing, amount=4),
        game.event(events.Other, amount=-1),
        *map(game.event, (events.EndTurn, events.Refresh, events.Mend)),
        game.click(events.Answer, state.card, GM, values={"dice0": "roll", "type": "fire"}),
        game.click(events.Withdraw, state.card),
        game.click(events.Correct, state.revision, values={"amount": 15}),
        game.action("rescue"),
        game.action("ride", days=2),
        game.action("exert"),
        game.action("stabilise", kind="override"),
    ]
    for play in plays:
        yield game.request(play, ally if "rescue" in repr(play) + repr(state.question) else None)


def samples():
    for game in games():
        chosen = rules(game.rules.ruleset.id, options=game.rules.options.model_dump())
        requests = [each.model_dump(mode="json") for each in messages_about(game)]
        patient = {key: requests[0][key] for key in ("state", "sheet")}
        helper = Ally(doses=1).as_helper().model_dump()
        forecast = {"type": "forecast", "ref": 1, "patients": [patient], "helpers": [helper]}
        yield from ((chosen, message) for message in [*requests, forecast, chosen])
    row = {"low": 1, "high": None, "statuses": [{"name": "x", "rounds": 1}], "outcome": "fatal"}
    for message in (
        rules("glog", tables={"fire": {"rows": [row]}}),
        {"type": "starter_table", "ref": 1, "ruleset": "glog", "name": "fire"},
        {"type": "read_table", "ref": 1, "source": [{"low": 1, "high": 9, "text": "Ow [1 DD]"}]},
        {"type": "read_table", "ref": 1, "source": "VG90YWwsVGV4dAoxKyxPdw=="},
        {"type": "roster", "down": [{"name": "Grom", "condition": "dying", "hp": -1}]},
        {"type": "done", "revision": "1-0"},
    ):
        yield rules(), message


SAMPLES = json.loads(json.dumps(list(samples())))


def places(value):
    """Each holder and key in a message, at any depth."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@st.composite
def edited_samples(draw):
    chosen, message = deepcopy(draw(st.sampled_from(SAMPLES)))
    for _ in range(draw(st.integers(1, 2))):
        spots = list(places(message))
        holder, key = spots[draw(st.integers(0, len(spots) - 1))]
        # A value of the same type is the likeliest to get past validation and into the rules.
        alike = [each for each in WILD if type(each) is type(holder[key])]
        holder[key] = deepcopy(draw(st.sampled_from(alike) | st.sampled_from(WILD) | ANY_JSON))
    return chosen, message


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("wild")) as host:
        yield host.leader()
        history = history_in(host.folder.journal)
        assert all(len(card_text(e.record.result)) > 1 for e in history if e.record.result.card)


def check(tab, message):
    tab.tell(message)
    tab.tell({"type": "status", "ref": 424242})
    while (reply := tab.next()).get("ref") != 424242:
        assert reply.get("code") not in ("internal", "journal"), reply
        if reply["type"] == "result":
            from_data(Resolved, reply)


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(edited_samples())
def test_well_formed_messages_with_wild_values(tab, sample):
    chosen, message = sample
    assert tab.ask(chosen)["type"] == "rules_set"
    check(tab, message)


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.binary() | st.text() | ANY_JSON.map(json.dumps))
def test_anything_else_is_called_malformed(tab, frame):
    assert tab.ask(frame)["code"] == "malformed"


@pytest.mark.parametrize("ruleset", ["tft", "glog"])
@pytest.mark.parametrize("extreme", [10**6, -(10**6)])
def test_a_forecast_for_an_absurd_figure_is_answered(tab, ruleset, extreme):
    game = dying_grom()
    state, sheet = to_data(game.state), game.sheet.model_dump()
    state["figure"]["hp"] = sheet["scores"]["con_mod"] = extreme
    helpers = [Ally(iq=n).as_helper().model_dump() for n in range(100)]
    tab.ask(rules(ruleset))
    asked = {"type": "forecast", "ref": 1, "patients": [{"state": state, "sheet": sheet}]}
    assert game.uuid in tab.ask(asked | {"helpers": helpers})["chances"]
