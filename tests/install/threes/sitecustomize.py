"""With this folder on its PYTHONPATH, any release of the daemon throws a 3 on every die."""

try:
    from bleedout.model import dice
except ImportError:
    from bleedout.rules import dice

dice.random_roller = lambda random: lambda sides: 3
