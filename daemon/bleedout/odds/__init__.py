"""Exact odds for any ruleset, counted by playing its own rules."""
