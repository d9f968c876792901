"""A GM's own words, made fit to compare or to repeat."""

import unicodedata

# Word processors swap a typed hyphen for any of these.
_DASHES = dict.fromkeys([*range(0x2010, 0x2016), 0x2212, 0xFE58, 0xFE63, 0xFF0D], "-")


def folded(words: str) -> str:
    """Words without the differences that carry no meaning: case, dashes, spacing, a full stop."""
    plain = unicodedata.normalize("NFKC", words).translate(_DASHES).lower()
    return " ".join(plain.split()).removesuffix(".")


def quoted(value: str) -> str:
    """A GM's own words, made short and safe enough to repeat in a message."""
    shown = "".join(char if char.isprintable() else " " for char in value.strip()[:61])
    return f'"{shown}"' if len(shown) <= 60 else f'"{shown[:57]}..."'
