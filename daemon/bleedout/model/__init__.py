"""The things that the rules speak of: figures, dice, cards, questions and tables."""
