"""Death and dying automation for Foundry VTT."""
