"""The worlds that are connected, each with its election."""

from bleedout.engine.protocol import Problem, WorldStatus
from bleedout.server.election import Election
from bleedout.server.tab import Tab
from bleedout.storage.journal import Journal


class Worlds:
    def __init__(self, journal: Journal, patience: float) -> None:
        self._journal, self._patience = journal, patience
        self.elections: dict[str, Election] = {}

    async def join(self, address: str, tab: Tab) -> None:
        if address not in self.elections:
            self.elections[address] = Election(address, self._journal, self._patience)
        await self.elections[address].join(tab)

    async def leave(self, tab: Tab) -> None:
        if tab.hello.world and (election := self.elections.get(tab.world_address)):
            await election.leave(tab)
            if not election.tabs and self.elections.get(election.address) is election:
                del self.elections[election.address]

    def led_by(self, tab: Tab) -> Election:
        election = self.elections.get(tab.world_address)
        if not (election and election.leads(tab)):
            raise Problem("not_leader", "Only the leading tab may send that.")
        return election

    def statuses(self) -> tuple[WorldStatus, ...]:
        return tuple(filter(None, map(_status, self.elections.values())))


def _status(election: Election) -> WorldStatus | None:
    leader = election.tabs[0] if election.tabs else None
    if not (leader and leader.hello.world and leader.engine.rules):
        return None
    world, ruleset = leader.hello.world, leader.engine.rules.ruleset
    return WorldStatus(
        id=world.id,
        title=world.title,
        system=world.system,
        module=leader.hello.version,
        ruleset=ruleset.id if ruleset else None,
        tabs=len(election.tabs),
        down=election.down,
    )
