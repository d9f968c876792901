"""The rulesets that Bleedout ships: two in Python, and a rule file for each of the rest."""
