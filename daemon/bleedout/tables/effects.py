"""Effects as GMs write them: "2 DD", "Shaken, 1 round", "-1 DEX", alone or as [tags] in prose."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import ValidationError

from bleedout.rules import tables
from bleedout.rules.tables import (
    Affliction,
    Loss,
    Outcome,
    Row,
    Table,
    TableError,
    folded,
    known_status,
    quoted,
)

# Room for the longest row that we write, and bounds on the work of the patterns below.
_MAX_WRITTEN = 5000
_MAX_PHRASE = 200

_SCORES = dict(
    zip(
        ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"),
        tables.SCORES,
        strict=True,
    )
) | {score: score for score in tables.SCORES}
_OUTCOMES: dict[str, Outcome] = {
    "fatal": "fatal",
    "fatal wound": "fatal",
    "dying": "fatal",
    "dead": "dead",
    "death": "dead",
}

DICE = r"(?:dds?|death ?(?:dice|die)|(?:(?:internal )?bleed(?:ing)?|pain)(?: dice| die)?)"
_NUMBER = r"([0-9]{1,9})(?:[.,]0+)?"
_SCORE = f"({'|'.join(_SCORES)})"
_DICE_FORMS = (rf"\+?{_NUMBER} ?{DICE}", rf"{DICE}:? ?\+?{_NUMBER}")
_TIMED = re.compile(
    r"(.+?)(?:[,:] ?| [-–—] | for | ?\(| )(?:([0-9]{1,9}) ?(?:rounds?|turns?)|until cleared)\)?\.?",
    re.I,
)
_MEASURE = re.compile(r"\d|\b(?:round|turn|minute|hour|day|week|until)s?\b", re.I)
# A comma parts two effects, unless it leads to a duration or is the decimal mark of "2,0".
_SEPARATOR = re.compile(
    r";|,(?!0| ?(?:for )?(?:(?:[0-9d+-]+ ?|[a-z]+ )(?:round|turn)s?\b|until ))"
    rf"|(?:\band |[&+/] ?)(?=(?:{'|'.join(tables.STATUSES).replace('_', '.')})\b)",
    re.I,
)
_BRACKETS = re.compile(
    r"\\(?P<escaped>[\\\[\]])"
    r"|(?P<foundry>\[\[[^\[\]]*\]\]|@\w+\[[^\[\]]*\])"  # inline rolls and links are prose
    r"|\[(?P<tag>(?:\\.|[^\\\[\]])*)\]"
    r"|[\[\]]"
)
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x2060, 0xFEFF])


@dataclass
class Draft:
    """A row being read. Each `add_` method takes the GM's words or raises TableError."""

    text: str = ""
    death_dice: int = 0
    statuses: list[Affliction] = field(default_factory=list)
    injuries: list[str] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    outcome: Outcome | None = None

    def take_tags(self, written: str) -> str:
        """Add the effects of every [tag], and return the words around them."""
        _at_most(len(written), _MAX_WRITTEN, f"characters in {quoted(written)}")
        return tidy(_BRACKETS.sub(self._take_tag, tidy(written)))

    def add_text(self, words: str) -> None:
        self.text = f"{self.text} {words}".strip()

    def add_injury(self, words: str) -> None:
        self.injuries.append(words)

    def add_dice(self, words: str) -> None:
        if not (self._try_dice(words) or self._try_dice(f"{words} DD")):
            raise TableError(
                f"{quoted(words)} is not a number of Death Dice: write a whole number such as 2."
            )

    def add_losses(self, words: str) -> None:
        for part in _parts(words):
            if not (self._try_loss(part) or self._try_loss(f"-{part}")):
                raise TableError(
                    f"{quoted(part)} is not a loss of score: write it like DEX -1, "
                    "with STR, DEX, CON, INT, WIS or CHA."
                )

    def add_outcome(self, words: str) -> None:
        if not self._try_outcome(words):
            raise TableError(
                f"{quoted(words)} is not an outcome: write Fatal or Dead, or leave it empty."
            )

    def add_statuses(self, words: str) -> None:
        for part in _parts(words):
            if not self._try_effect(part):
                self._add_status(part)

    def add_effects(self, words: str) -> None:
        for part in _parts(words):
            if not self._try_effect(part):
                raise _not_an_effect(part)

    def row(self, low: int | None, high: int | None) -> Row:
        injury = "; ".join(self.injuries)
        _at_most(len(self.text), tables.MAX_TEXT, f"characters in {quoted(self.text)}")
        _at_most(len(injury), tables.MAX_INJURY, f"characters in the injury {quoted(injury)}")
        _at_most(self.death_dice, tables.MAX_DEATH_DICE, "Death Dice")
        _at_most(len(self.statuses), tables.MAX_STATUSES, "statuses")
        _at_most(len(self.losses), len(tables.SCORES), "losses of score")
        return Row(
            low=low,
            high=high,
            text=self.text,
            death_dice=self.death_dice,
            statuses=tuple(self.statuses),
            injury=injury,
            losses=tuple(self.losses),
            outcome=self.outcome,
        )

    def _take_tag(self, match: re.Match[str]) -> str:
        if kept := match["escaped"] or match["foundry"]:
            return kept
        if match["tag"] is None:
            raise TableError(
                f"A square bracket in {quoted(match.string[max(match.start() - 20, 0) :])} has "
                "no partner: write each tag like [2 DD], and use round brackets in prose."
            )
        tag = re.sub(r"\\([\\\[\]])", r"\1", match["tag"]).strip()
        _at_most(len(tag), _MAX_PHRASE, f"characters in the tag {quoted(tag)}")
        if not self._try_labelled(tag):
            self.add_effects(tag)
        return ""

    def _try_effect(self, words: str) -> bool:
        return (
            self._try_labelled(words)
            or self._try_dice(words)
            or self._try_loss(words)
            or self._try_outcome(words)
            or self._try_status(words)
        )

    def _try_labelled(self, words: str) -> bool:
        match = re.fullmatch(r"(?:(injury)|status) ?: ?(.+)", words, re.I)
        if match:
            (self.add_injury if match[1] else self._add_status)(match[2])
        return bool(match)

    def _try_dice(self, words: str) -> bool:
        for form in _DICE_FORMS:
            if match := re.fullmatch(form, folded(words)):
                self.death_dice += int(match[1])
                return True
        return False

    def _try_loss(self, words: str) -> bool:
        plain = folded(words)
        if match := re.fullmatch(rf"- ?{_NUMBER} ?{_SCORE}", plain):
            amount, score = match.groups()
        elif match := re.fullmatch(rf"{_SCORE}:? ?- ?{_NUMBER}", plain):
            score, amount = match.groups()
        else:
            return False
        points = _from_one_to(tables.MAX_LOSS, amount, words)
        self.losses.append(Loss(score=_SCORES[score], amount=points))
        return True

    def _try_outcome(self, words: str) -> bool:
        outcome = _OUTCOMES.get(folded(words))
        if outcome and self.outcome != "dead":
            self.outcome = outcome
        return bool(outcome)

    def _try_status(self, words: str) -> bool:
        """Only our own names and timed ones: any other word might be a misspelt effect."""
        timed = _TIMED.fullmatch(words)
        if known_status(words) or (timed and not _MEASURE.search(timed[1])):
            self._add_status(words)
            return True
        return False

    def _add_status(self, words: str) -> None:
        timed = _TIMED.fullmatch(words)
        if not timed and _MEASURE.search(words):
            raise TableError(
                f"{quoted(words)} is not a status with a fixed number of rounds: write it like "
                '"Shaken, 2 rounds", or just "Shaken" to last until the Death Dice are cleared.'
            )
        name = timed[1].strip() if timed else words
        rounds = _from_one_to(tables.MAX_ROUNDS, timed[2], words) if timed and timed[2] else None
        _at_most(len(name), tables.MAX_STATUS_NAME, f"characters in the status {quoted(name)}")
        self.statuses.append(Affliction(name=name, rounds=rounds))


def tidy(written: str) -> str:
    """One line with single spaces, free of the invisible marks that pasting brings along."""
    return " ".join(unicodedata.normalize("NFC", written.translate(_INVISIBLE)).split())


@contextmanager
def reading(place: str) -> Iterator[None]:
    """Open any refusal with its place, such as "row 4"."""
    try:
        yield
    except TableError as error:
        cause = str(error)
        raise TableError(f"In {place}, {cause[0].lower()}{cause[1:]}") from None
    except ValidationError:
        raise TableError(f"In {place}, some characters are not text: type it again.") from None


def assemble(rows: Sequence[tuple[str, Row]], how_to_add_effects: str) -> Table:
    """Make a table of named rows, given in any order."""
    ordered = sorted(rows, key=lambda named: named[1].start)
    tables.check_rows(ordered)
    if not any(row.has_effects for _, row in ordered):
        raise TableError(
            f"The table has no effects, so nobody could ever be hurt by it: {how_to_add_effects}."
        )
    return Table(rows=tuple(row for _, row in ordered))


def write_prose(text: str) -> str:
    """Text that won't be taken for tags."""
    reads_back = _reads_as(lambda draft: draft.add_text(draft.take_tags(text)), Draft(text=text))
    return text if reads_back else _escape(text)


def write_tag(words: str) -> str:
    return f"[{_escape(words)}]"


def write_status(status: Affliction) -> str:
    name = status.name.replace("_", " ").capitalize() if known_status(status.name) else status.name
    if status.rounds is None:
        return name
    return f"{name}, {status.rounds} round{'' if status.rounds == 1 else 's'}"


def write_status_tag(status: Affliction) -> str:
    words = write_status(status)
    if known_status(status.name):
        return write_tag(words)
    # Without a duration after it, a name like "Curse 2" would be taken for a mistake.
    if status.rounds is None and (_MEASURE.search(words) or _TIMED.fullmatch(words)):
        words += ", until cleared"
    return write_tag(f"Status: {words}")


def write_statuses(statuses: Sequence[Affliction]) -> str:
    """A plain list, or tags if a name would be misread in one."""
    plain = "; ".join(map(write_status, statuses))
    wanted = Draft(statuses=list(statuses))
    if not is_blank(plain) and _reads_as(lambda d: d.add_statuses(d.take_tags(plain)), wanted):
        return plain
    return " ".join(map(write_status_tag, statuses))


def is_blank(words: str) -> bool:
    """Whether these words are a way of saying "nothing here"."""
    return folded(words) in {"", "-", "--", "0", "no", "none", "n/a", "na"}


def _reads_as(read: Callable[[Draft], None], wanted: Draft) -> bool:
    draft = Draft()
    try:
        read(draft)
    except (TableError, ValidationError):
        return False
    return draft == wanted


def _escape(words: str) -> str:
    return re.sub(r"[\\\[\]]", r"\\\g<0>", words)


def _parts(words: str) -> list[str]:
    parts = [part.strip() for part in _SEPARATOR.split(words) if part.strip()]
    for part in parts:
        _at_most(len(part), _MAX_PHRASE, f"characters in {quoted(part)}")
    return parts


def _not_an_effect(words: str) -> TableError:
    return TableError(
        f"{quoted(words)} is not an effect that Bleedout knows: write it like [2 DD], "
        "[Shaken, 1 round], [Status: Poisoned], [-1 DEX], [Injury: lost nose], [Fatal] or [Dead]. "
        "If it is only prose, put it in the text, in round brackets."
    )


def _at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise TableError(f"There are {count} {things}, which is too many: use {limit} or fewer.")


def _from_one_to(limit: int, digits: str, words: str) -> int:
    if not 1 <= int(digits) <= limit:
        raise TableError(f"The number in {quoted(words)} is out of bounds: use 1 to {limit}.")
    return int(digits)
