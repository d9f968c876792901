"""The seeded fault run: a fight with faults must go exactly as the same fight without."""
