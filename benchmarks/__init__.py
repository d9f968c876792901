"""The daemon's speed beside a floor. `docs/speed.md` gives the method."""
