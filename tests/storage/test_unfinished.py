"""What a new leader is handed when the last one was playing several figures side by side."""

import pytest

from tests.server.wire import Host, blow, event, undo


@pytest.fixture
def host(tmp_path):
    with Host(tmp_path) as host:
        yield host


def handed_on(host, old):
    """The figure of the last result if it is unfinished, and those of the others."""
    new = host.candidate()
    old.connection.close()
    lead = new.next()
    results = (lead["unfinished"], *lead["also_unfinished"])
    last, *others = (each and each["result"]["state"]["uuid"] for each in results)
    return last, others


def done(state):
    return {"type": "done", "revision": state["revision"]}


@pytest.mark.parametrize(("finished", "last"), [((), "31"), ((0, 7), "31"), ((7, 31), None)])
def test_every_result_of_a_round_that_is_not_done_is_handed_on(host, finished, last):
    old = host.leader()
    host.leader("another").ask(blow(uuid="elsewhere"))
    for number in range(32):
        old.tell(blow(uuid=str(number)))
    states = [old.next()["result"]["state"] for _ in range(32)]
    for number in finished:
        old.tell(done(states[number]))
    assert handed_on(host, old) == (last, [str(n) for n in range(31) if n not in finished])


def test_an_old_click_a_held_death_and_a_result_that_was_followed_are_not(host):
    old = host.leader()
    clicked = old.state_after(undo(old.state_after(blow())))
    assert clicked["figure"]["condition"] == "up"
    held = old.ask(blow(99, uuid="held") | {"mode": "backlog"})
    assert held["type"] == "held"
    first = old.state_after(blow(uuid="followed"))
    old.tell(done(old.state_after(event(first, "followed", kind="end_turn", id="turn"))))
    old.ask(blow(uuid="last"))
    assert handed_on(host, old) == ("last", [])


def test_an_overdue_roll_that_was_made_beside_another_is_handed_on(host):
    old = host.leader(rolls="owner")
    asked = old.state_after(blow())
    click = {"by": {"gm": True}, "revision": asked["card"], "values": {"dice0": "roll"}}
    assert not old.state_after(event(asked, kind="answer", id="overdue", **click))["question"]
    old.ask(blow(uuid="last"))
    assert handed_on(host, old) == ("last", ["Actor.grom"])
