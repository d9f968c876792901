"""A GM's tab, as far as the daemon can tell."""

from contextlib import contextmanager

from websockets.sync.client import connect

from bleedout import VERSION
from bleedout.engine.protocol import PROTOCOL, AskStatus, Hello, Roster, SetRules, World
from bleedout.server.client import Client

WORLD = World(key="key", id="cidri", title="The Long Ride", system="fantasy-trip")


@contextmanager
def open_world(address, token, down=(), tls=None, version=VERSION):
    with connect(address, ssl=tls, proxy=None) as connection:
        client = Client(
            connection, Hello(protocol=PROTOCOL, token=token, version=version, world=WORLD)
        )
        client.ask(SetRules(ref=1, ruleset="tft", stamp="stamp"))
        connection.send(Roster(down=down).model_dump_json())
        # Messages are handled in order, so after this answer the roster is in.
        client.ask(AskStatus(ref=2))
        yield client
