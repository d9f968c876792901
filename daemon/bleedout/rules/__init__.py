"""What every ruleset has in common, whether it is a rule file or in Python."""
