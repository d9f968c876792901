"""Numbered and bulleted lists, alone or inside a post."""

import re
from dataclasses import dataclass, field

from bleedout.rules.tables import range_in
from bleedout.tables.markdown import plain
from bleedout.tables.sheet import MAX_LINES, Line, Sheet, follows

_FRONT_MATTER = re.compile(r"\A---\n(?:\w+:.*\n)(?:.*\n)*?---\n")
_BULLET = re.compile(r"(?:[-*+–] |[•◦▪●‣·])\s*")
# What may stand between an item's total and its words.
_MARK = re.compile(r"[.):\]]+(?!\d)\s*|\s+[-–—=]+\s+|[-–—](?=[^\W\d])|\t\s*")
_SPACE = re.compile(r"\s+|$")
_LONGEST_TOTAL = 24
# A heading, a code fence or a rule never continues an item.
_BREAKS = ("#", "```", "---")


@dataclass
class _Item:
    number: int
    indent: int
    total: str | None
    words: str


@dataclass
class _List:
    title: str
    preamble: str
    items: list[_Item] = field(default_factory=list)
    has_paragraphs: bool = False

    def goes_on_with(self, item: _Item) -> bool:
        turns_back = self.items[1:] and self.items[-2].total == item.total
        return follows(self.items[-1].total, item.total) and not turns_back


def sheets(text: str) -> tuple[list[Sheet], list[Sheet]]:
    """The lists whose items give their totals, and those that are counted from 1."""
    text = _FRONT_MATTER.sub(lambda matter: "\n" * matter[0].count("\n"), text)
    lines = text.split("\n")[:MAX_LINES]
    return _sheets(_lists(lines, _numbered(lines))), _sheets(_lists(lines, _bulleted(lines)))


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
    items: dict[int, _Item] = {}
    last = None
    for n, line in enumerate(lines):
        total, words = marked[n] if uses_marks and marked[n][0] else longest[n]
        if total and (marked[n][0] or not uses_marks or follows(last, total)):
            items[n], last = _Item(n + 1, _indent(line), total, words), total
    # A few bullets that happen to start with a number don't make a numbered list.
    bullets = _bulleted(lines).keys()
    by_chance = not uses_marks and items.keys() <= bullets and 2 * len(items) <= len(bullets)
    return {} if by_chance else items


def _unadorned(line: str) -> str:
    start = line.strip().lstrip("#> ")
    bullet = _BULLET.match(start)
    start = start[bullet.end() :] if bullet else start
    return plain(start).lstrip("([") if re.match(r"[*_`(\[]*[^\d\n]{0,10}\d", start) else ""


def _split(line: str, separator: re.Pattern[str]) -> tuple[str, str]:
    """The longest start that is a range, and the words after it. Both are empty if none is."""
    for gap in reversed(list(separator.finditer(line, 1, _LONGEST_TOTAL + 9))):
        total = line[: gap.start()]
        ends = None if total.endswith(tuple("-–—.:)")) else range_in(total)
        if ends and (ends[0] is None or ends[1] is None or ends[0] <= ends[1]):
            return total, line[gap.end() :]
    return "", ""


def _indent(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())


def _lists(lines: list[str], items: dict[int, _Item]) -> list[_List]:
    lists: list[_List] = []
    # The lines since the last item that may belong to it, or may introduce the next list.
    loose: list[str] = []
    inner: set[int] = set()
    for n, line in enumerate(lines):
        item, last = items.get(n), lists[-1].items[-1] if lists else None
        goes_on = bool(item and lists and lists[-1].goes_on_with(item))
        nested = last and _indent(line) > last.indent + 1 and not any(loose)
        # A first item often loses its indent in copying, so depth alone makes no sublist.
        if item and (not nested or (goes_on and n - 1 not in inner)):
            if last and (goes_on or not any(loose)):
                lists[-1].has_paragraphs |= _add_paragraphs(last, loose)
            else:
                _finish(lists, loose)
                lists.append(_start(loose))
            lists[-1].items.append(item)
            loose = []
        elif last and line.strip() and (nested or not (loose or line.startswith(_BREAKS))):
            last.words += f" {plain(line)}"
            inner |= {n} if item else set()
            loose = []
        else:
            loose.append(line.strip())
    _finish(lists, loose)
    return lists


def _add_paragraphs(item: _Item, lines: list[str]) -> bool:
    words = [plain(line) for line in lines if line and not line.startswith("#")]
    item.words = " ".join([item.words, *words])
    return bool(words)


def _finish(lists: list[_List], after: list[str]) -> None:
    """The last item has a paragraph of its own only if the others have."""
    if lists and lists[-1].has_paragraphs:
        paragraph = "\n".join(after).strip().partition("\n\n")[0]
        _add_paragraphs(lists[-1].items[-1], paragraph.split("\n"))


def _start(before: list[str]) -> _List:
    said = [line for line in before if line]
    title = next((line.lstrip("# ") for line in reversed(said) if line.startswith("#")), "")
    return _List(title or "".join(said[-1:]), " ".join(said[-2:]))


def _sheets(lists: list[_List]) -> list[Sheet]:
    return [
        Sheet(_lines(each.items), each.title, each.preamble) for each in lists if each.items[1:]
    ]


def _lines(items: list[_Item]) -> list[Line]:
    # Markdown lets every item be numbered 1.
    counted = {item.total for item in items} in ({None}, {"1"})
    return [
        Line(f"line {item.number}", [str(n) if counted else item.total or "", _words(item)])
        for n, item in enumerate(items, 1)
    ]


def _words(item: _Item) -> str:
    return item.words if item.total else plain(item.words)
