"""New Death and Dying, a house rule for The Fantasy Trip."""
