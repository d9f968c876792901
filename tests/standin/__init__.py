"""A strict fake of the parts of Foundry VTT that the module uses. It holds no Foundry code."""

from .server import Server
from .table import Tab, Table
from .world import World
from .writes import Write

__all__ = ["Server", "Tab", "Table", "World", "Write"]
