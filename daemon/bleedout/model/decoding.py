"""The text of any file that a user gives, however their editor saved it."""

# The likeliest first. Left to try every code page, the library takes short Western files for
# other alphabets, and its own favourite garbles good UTF-8 that has a few odd signs.
ENCODINGS = ["utf_8", "utf_16", "cp1252", "utf_16_le", "utf_16_be"]


class NotText(ValueError):
    def __init__(self) -> None:
        super().__init__("this isn't a text file. Save it as plain text, in UTF-8.")


def decoded(data: bytes) -> str:
    # Imported here because most runs never see a user's file.
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False)
    if not readings:
        raise NotText
    first = min(readings, key=lambda each: min(map(ENCODINGS.index, each.could_be_from_charset)))
    return str(first)
