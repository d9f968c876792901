"""Death and dying automation for Foundry VTT."""

VERSION = "1.3.0"
