"""Numbered and bulleted lists, alone or inside a post."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from bleedout.model.table import range_in
from bleedout.tables.markdown import plain
from bleedout.tables.sheet import (
    FOOTNOTE_MARK,
    MAX_LINES,
    Line,
    Sheet,
    bare,
    follows,
    overlap,
    several_ranges,
    starts_again,
)

_FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n)(?:.*\n)*?---\n")
_BULLET = re.compile(r"(?:[-*+–] |[•◦▪●‣·])\s*")
_LEAD_IN = re.compile(r"(?:on an?|(?:an? )?roll(?: of)?|nat(?:ural)?) (?=\d)", re.I)
# What may stand between an item's total and its words.
_MARK = re.compile(
    r"(?:\[\^?\w\w?\])?[.):\]]+(?!\d)\s*|\s+(?:[-–—=]+>?|→)\s+"
    r"|[-–—](?=[^\W\d]| +[^\W\d])\s*|\t\s*|, (?=[^\W\d])"
)
_SPACE = re.compile(r"\s+|$")
_LONGEST_TOTAL = 40
_MONTH = (
    "(?:jan|janv|feb|févr|mar|mär|mrz|mrt|mars|apr|avr|abr|may|mai|mei|jun|juin|jul|juil|aug|août"
    r"|sep|sept|oct|okt|nov|dec|déc|dez|dic|ene|fev|gen|mag|giu|lug|ago|set|ott)\.?"
)
# Here a date needs a month that we know, since "1-Dead" is an item.
_DATE = re.compile(
    rf"(?:\d\d?[-/]{_MONTH}(?:[-/]\d+)?|{_MONTH}[-/]\d+|\d+([-/.])\d+\1\d{{2,4}})"
    r"(?=[\t,;:|]|$| +(?-i:[^a-z]))",
    re.I,
)
# A heading, a code fence or a rule never continues an item.
_BREAKS = ("#", "```", "---")


@dataclass
class _Item:
    number: int
    indent: int
    total: str | None
    words: str
    # The lines from here to the next item, by their numbers.
    below: dict[int, str] = field(default_factory=dict)

    @property
    def paragraph(self) -> list[int]:
        """The lines that follow with no break."""
        return self._paragraph_from(self.number + 1)

    def _paragraph_from(self, start: int) -> list[int]:
        numbers = (n for n in self.below if n >= start)
        return list(takewhile(lambda n: _is_prose(self.below[n]), numbers))

    def first_paragraphs(self, count: int) -> list[int]:
        """Its own paragraph, and `count` more."""
        numbers = self.paragraph
        for _ in range(count):
            end = max(numbers, default=self.number)
            later = (n for n, line in self.below.items() if n > end and line.strip())
            numbers += self._paragraph_from(next(later, MAX_LINES + 1))
        return numbers

    def is_subheading(self, number: int) -> bool:
        """A heading, or a few words that stand apart from this item and lead to the next."""
        line = self.below[number].strip()
        leads = not self.below.get(number - 1, "x").strip() and number + 1 not in self.below
        return line.startswith("#") or (leads and bool(re.fullmatch(r"[*A-Z][^.!?]{0,40}", line)))

    def holds(self, line: str) -> bool:
        return _indent(line) > self.indent + 1


def _is_prose(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(_BREAKS)


def sheets(text: str) -> tuple[list[Sheet], list[Sheet]]:
    """The lists whose items give their totals, and those that are counted from 1."""
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    lines = text.split("\n")[:MAX_LINES]
    return _sheets(lines, _numbered(lines)), _sheets(lines, _bulleted(lines))


def _bulleted(lines: list[str]) -> dict[int, _Item]:
    bullets = {n: _BULLET.match(line.lstrip()) for n, line in enumerate(lines)}
    return {
        n: _Item(n + 1, _indent(lines[n]), None, bullet.string[bullet.end() :])
        for n, bullet in bullets.items()
        if bullet
    }


def _numbered(lines: list[str]) -> dict[int, _Item]:
    """Where most totals end with a mark, as in "3.", a line that starts "2 weeks" is no item."""
    starts = [_unadorned(line) for line in lines]
    marked = [_split(start, _MARK) for start in starts]
    spaced = [_split(start, _SPACE) for start in starts]
    longest = [
        max(pair, key=lambda split: len(split[0])) for pair in zip(marked, spaced, strict=True)
    ]
    with_marks = [split == mark for split, mark in zip(longest, marked, strict=True) if split[0]]
    uses_marks = 2 * sum(with_marks) >= len(with_marks)
    splits = {
        n: marked[n] if uses_marks and marked[n][0] else longest[n] for n in range(len(lines))
    }
    splits |= {
        n: (date[0], line.strip()[date.end() :])
        for n, line in enumerate(lines)
        if (date := _DATE.match(line.strip()))
    }
    found = [n for n in splits if splits[n][0]]
    # "6- You die" is an open range, unless a dash follows other totals too.
    dashed = [n for n in found if re.match(r"\d+[-–—] +\D", starts[n])]
    if len(dashed) == 1 and not any(re.match(r"\d+ ?[-–] ?\d+[-–—] ", each) for each in starts):
        splits[dashed[0]] = f"{splits[dashed[0]][0]}-", splits[dashed[0]][1]
    items: dict[int, _Item] = {}
    last = None
    for n, after in zip(found, [*found[1:], None], strict=False):
        total, words = splits[n]
        leads = not (items or "\t" in words) and after and follows(total, splits[after][0])
        sure = marked[n][0] or _DATE.match(total) or _is_bulleted_range(total, lines[n])
        if sure or not uses_marks or follows(last, total) or leads:
            items[n], last = _Item(n + 1, _indent(lines[n]), total, words), total
    # A few bullets that happen to start with a number don't make a numbered list.
    bullets = _bulleted(lines).keys()
    by_chance = not uses_marks and items.keys() <= bullets and 2 * len(items) <= len(bullets)
    return {} if by_chance else items


def _is_bulleted_range(total: str, line: str) -> bool:
    """A bullet that starts with one is an item, though it lacks the others' mark."""
    return bool(_BULLET.match(line.strip()) and not total.isdigit() and not line.startswith("    "))


def _unadorned(line: str) -> str:
    start = line.strip().lstrip("#> ")
    bullet = _BULLET.match(start)
    start = start[bullet.end() :] if bullet else start
    if not re.match(r"[*_`(\[]*[^\d\n]{0,10}\d", start):
        return ""
    start = plain(start).lstrip("([")
    lead_in = _LEAD_IN.match(start)
    return start[lead_in.end() :] if lead_in else start


def _split(line: str, separator: re.Pattern[str]) -> tuple[str, str]:
    """The longest start that is a range, and the words after it. Both are empty if none is."""
    for gap in reversed(list(separator.finditer(line, 1, _LONGEST_TOTAL + 9))):
        total = bare(line[: gap.start()])
        # Only a mark after it shows that a dash is the open end of "6-:".
        is_open = separator is _MARK and re.fullmatch(r"\d+[-–—]", total)
        ends = range_in(total) if is_open or not total.endswith(tuple("-–—.:)")) else None
        if separator is _MARK and several_ranges(total):
            return total, line[gap.end() :]
        if ends and (ends[0] is None or ends[1] is None or ends[0] <= ends[1]):
            return total, line[gap.end() :]
    return "", ""


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _outermost(lines: list[str], items: dict[int, _Item]) -> list[_Item]:
    """Each with the lines below it, among which are the items of any list inside it."""
    outer: list[_Item] = []
    unbroken = False
    for n, line in enumerate(lines):
        item = items.get(n)
        nested = bool(outer) and unbroken and outer[-1].holds(line)
        # A first item often loses its indent in copying, so depth alone makes no sublist.
        in_sublist = bool(outer) and n - 1 in items and outer[-1].number != n
        if item and (not nested or (_goes_on(outer, item) and not in_sublist)):
            outer.append(item)
            unbroken = True
        elif outer:
            after_break = not lines[n - 1].strip() or not _is_prose(line)
            unbroken &= nested or not (line.strip() and after_break)
            outer[-1].below[n + 1] = line
    return outer


def _goes_on(items: list[_Item], item: _Item) -> bool:
    turns_back = items[1:] and items[-2].total == item.total
    return follows(items[-1].total, item.total) and not turns_back


def _lists(items: list[_Item]) -> list[list[_Item]]:
    lists: list[list[_Item]] = []
    current: list[_Item] = []
    for item, after in zip(items, [*items[1:], None], strict=False):
        if not (current and _goes_on(current, item)):
            # A list may be taken up again after another that one of its rows calls for.
            if lists[1:] and current is lists[-1] and _goes_on(lists[-2], item):
                current = lists[-2]
            elif not current or _ends_before(current, item, after):
                current = []
                lists.append(current)
        current.append(item)
    return lists


def _ends_before(items: list[_Item], item: _Item, after: _Item | None) -> bool:
    last = items[-1]
    own = last.paragraph
    parted = any(
        line.strip() and n not in own and not last.holds(line) for n, line in last.below.items()
    )
    # Bullets have no totals to go by, so a line that introduces more of them ends them.
    introduced = item.total is None and own and last.below[own[-1]].rstrip().endswith(":")
    totals = [each.total for each in items]
    again = after is not None and starts_again(totals, item.total, after.total)
    return bool(parted or introduced or again)


def _own_lines(items: list[_Item]) -> list[list[int]]:
    """The lines below each item that are its words. The last has more only as the others do."""
    *others, last = items
    own = [
        [n for n, line in item.below.items() if line.strip() and not item.is_subheading(n)]
        for item in others
    ]
    wrapped = any(item.paragraph for item in others)
    paragraphs = [
        sum(not item.below.get(n - 1, "x").strip() for n in lines)
        for lines, item in zip(own, others, strict=True)
    ]
    spaced = max(any(paragraphs), min(paragraphs, default=0))
    within = set(last.first_paragraphs(spaced))

    def is_own(n: int) -> bool:
        line = last.below[n]
        if last.holds(line) or not line.strip():
            return True
        number = re.match(r"\W*(?:[^\W\d]+ ){0,2}(\d+)(?!d?\d)", line)
        apart = re.match(FOOTNOTE_MARK, line) and not re.match(r"\*+\w.*\*", line)
        span = re.match(r"\W*(\d+[-–]\d+|\d+\+)", line)
        is_new = span and last.total and not any(overlap(each.total, span[1]) for each in items)
        if apart or is_new or (number and follows(last.total, number[1])):
            return False
        return n in within and bool(wrapped or spaced or not (last.words and line[0].isupper()))

    return [*own, [n for n in takewhile(is_own, last.below) if last.below[n].strip()]]


def _sheets(lines: list[str], items: dict[int, _Item]) -> list[Sheet]:
    found, end = [], 0
    for each in _lists(_outermost(lines, items)):
        own = _own_lines(each)
        above = [line.strip() for line in lines[end : each[0].number - 1] if line.strip()]
        numbers = [n for item, more in zip(each, own, strict=True) for n in (item.number, *more)]
        end = max(numbers)
        # Markdown lets every item be numbered 1.
        counted = {item.total for item in each} in ({None}, {"1"})
        rows = [
            Line(
                f"line {item.number}", [str(n) if counted else item.total or "", _words(item, more)]
            )
            for n, (item, more) in enumerate(zip(each, own, strict=True), 1)
        ]
        covers = frozenset(f"line {n}" for n in numbers)
        found += [Sheet(rows, _title(above), above, covers, counted)] if rows[1:] else []
    return found


def _title(above: list[str]) -> str:
    """The last heading, or else the last line that is no sentence."""
    headings = [line.lstrip("# ") for line in above if line.startswith("#")]
    names = [line for line in above[-3:] if not line.endswith((".", ":"))]
    return "".join((headings or names or above)[-1:])


def _words(item: _Item, more: list[int]) -> str:
    first = item.words if item.total else plain(item.words)
    return " ".join([first, *(plain(item.below[n]) for n in more)])
