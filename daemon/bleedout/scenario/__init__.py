"""Fights with no Foundry, read from TOML."""
