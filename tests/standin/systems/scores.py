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


def six_values(figure, field="value"):
    return {key: {field: value} for key, value in six_scores(figure).items()}
