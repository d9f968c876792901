"""What the systems with six scores share."""


def six_scores(figure):
    return {
        "str": figure.strength,
        "dex": figure.dexterity,
        "con": figure.constitution,
        "int": figure.intelligence,
        "wis": 10,
        "cha": 10,
    }
