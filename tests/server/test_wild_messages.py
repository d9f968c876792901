"""No message gives an internal error, hangs, or leaves something that can't be read back."""

import json
from base64 import b64encode
from copy import deepcopy
from functools import cache
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bleedout import standalone
from bleedout.engine import events
from bleedout.engine.messages import Incoming
from bleedout.engine.protocol import Resolved
from bleedout.model.data import from_data, to_data
from bleedout.rulesets.catalogue import RULESETS
from bleedout.storage.wording import card_text
from tests.engine.fights import ally_for, scores_for
from tests.engine.game import GM, Ally, Game, dying_grom, dying_lorens, stable_grom
from tests.server.wire import Host, history_in, rules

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


def felled(ruleset):
    game = Game(ruleset, hp=9, scores=scores_for(ruleset))
    game.roller, game.checks_replies = lambda sides: (sides + 1) // 2, False
    game.hit(11)
    return game


def games():
    hurt = Game("glog", hp=4)
    hurt.hit(12, 1, 2, 2, 3, type="piercing", maximum=True)
    unsure = Game("glog", floor=0, scores={})
    unsure.hit(13, exact=False, type=None)
    waiting = dying_grom()
    waiting.use("tft", rolls="owner")
    waiting.rescue(Ally(doses=1), dose=True)
    return [stable_grom(), dying_lorens(), hurt, unsure, waiting, *map(felled, RULESETS)]


def requests_about(game):
    state, ruleset = game.state, game.rules.ruleset
    ally = ally_for(ruleset.id, doses=1, talents=("master",))
    plays = [
        game.event(events.Wound, amount=2, type="piercing", critical=True),
        game.event(events.Healing, amount=4),
        game.event(events.Other, amount=-1),
        game.event(events.Lift, effect="loss-1"),
        *map(game.event, (events.OwnTurn, events.EndTurn, events.Lapse)),
        *map(game.event, (events.Refresh, events.Mend)),
        game.click(events.Withdraw, state.card),
        game.click(events.Undo, state.revision),
        game.click(events.Correct, state.revision, values={"amount": 15}),
    ]
    yield from map(game.request, plays)
    answer = game.click(events.Answer, state.card, GM, values={"dice0": "roll", "type": "fire"})
    yield game.request(answer, ally if state.question and state.question.helper else None)
    for action in ruleset.actions:
        numbers = {blank.name: blank.high for blank in action.blanks if blank.kind == "number"}
        act = game.action(action.name, kind=action.kind, **numbers)
        yield game.request(act, ally if action.by == "helper" else None)


def messages_about(game, chosen):
    requests = to_data(list(requests_about(game)))
    yield from requests
    state, sheet, wound = (requests[0][key] for key in ("state", "sheet", "event"))
    helper = to_data(ally_for(chosen["ruleset"], doses=1).as_helper())
    about = {key: chosen[key] for key in ("ruleset", "options")}
    yield {"type": "forecast", "patients": [{"state": state, "sheet": sheet}], "helpers": [helper]}
    yield {"type": "preview", "request": requests[0] | {"present": 2}, "inbox": [wound]}
    yield {"type": "try_rules", "party": [{"sheet": sheet, "helper": helper}], **about}
    yield {"type": "export_rule_file", **about}
    yield chosen


def other_messages():
    row = {"low": 1, "high": None, "statuses": [{"name": "x", "rounds": 1}], "outcome": "fatal"}
    table, csv = {"rows": [row]}, b64encode(b"Total,Text\n1+,Ow").decode()
    rule_file = RULESETS["5e"].source.replace('"5e"', '"ours"', 1)
    return [
        rules("glog", tables={"fire": table}),
        rules("ours", files={"ours": rule_file}),
        {"type": "check_rule_file", "file": b64encode(rule_file.encode()).decode(), "files": {}},
        {"type": "starter_table", "ruleset": "glog", "name": "fire"},
        {"type": "preview_table", "source": csv, "which": 1, "edits": {}, "sample": "2d6"},
        {"type": "preview_table", "source": table, "rolled_with": "table"},
        {"type": "download_table", "table": table},
        {"type": "status"},
    ]


UNANSWERED = [
    {"type": "roster", "down": [{"name": "Grom", "condition": "dying", "hp": -1}]},
    {"type": "done", "revision": "1-0"},
    {"type": "pong"},
]


@cache
def samples():
    """Well-formed messages by their type, each with the rules to send before it."""
    pairs = [(rules("glog"), message) for message in [*other_messages(), *UNANSWERED]]
    for game in games():
        chosen = rules(game.rules.ruleset.id, options=to_data(game.rules.options))
        pairs += [(chosen, message) for message in messages_about(game, chosen)]
    by_type = {}
    for chosen, message in pairs:
        sent = message if message in UNANSWERED else {"ref": 1, **message}
        by_type.setdefault(message["type"], []).append((chosen, sent))
    return by_type


def test_there_is_a_sample_of_every_message():
    assert samples().keys() == {kind.model_fields["type"].default for kind in get_args(Incoming)}


def places(value):
    """Each holder and key in a message, at any depth."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@st.composite
def edited_samples(draw):
    # Hypothesis favours the first items of a list, and every place deserves the same chance.
    random = draw(st.randoms(use_true_random=True))
    kind = "event" if random.random() < 0.6 else random.choice(list(samples()))
    chosen, message = json.loads(json.dumps(random.choice(samples()[kind])))
    for _ in range(random.randint(1, 2)):
        holder, key = random.choice(list(places(message)))
        # A value of the same type is the likeliest to get past validation and into the rules.
        alike = [each for each in WILD if type(each) is type(holder[key])]
        wild = random.choice(alike) if random.random() < 0.8 else draw(ANY_JSON)
        holder[key] = deepcopy(wild)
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
    replies = []
    while (reply := tab.next()).get("ref") != 424242:
        replies.append(reply)
        assert reply.get("code") not in ("internal", "journal"), reply
        if reply["type"] == "result":
            from_data(Resolved, reply)
    if type(ref := message.get("ref")) is int and 0 <= ref <= 10**9:
        assert [reply["ref"] for reply in replies] == [ref]


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=300,
    suppress_health_check=[HealthCheck.too_slow],
)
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


@pytest.mark.parametrize("kind", samples())
def test_the_browsers_host_answers_whatever_asks(kind):
    """The module takes silence for a host that has hung."""
    chosen, message = samples()[kind][-1]
    host = standalone.Host("world/key")
    host.receive(json.dumps(chosen))
    reply = json.loads(host.receive(json.dumps(message))[0] or "{}")
    assert (reply.get("ref"), reply.get("code")) == (message.get("ref"), None)
