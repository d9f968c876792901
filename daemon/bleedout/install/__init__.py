"""Putting Bleedout on a computer, running it there, and taking it off."""
