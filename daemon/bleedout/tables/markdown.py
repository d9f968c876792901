"""Markdown tables, alone or inside a post, and the plain words of Markdown and HTML."""

import re
from functools import cache
from html.parser import HTMLParser
from itertools import pairwise
from typing import TYPE_CHECKING

from bleedout.tables.effects import MAX_WRITTEN
from bleedout.tables.sheet import MAX_LINES, Line, Sheet

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_RULED = re.compile(r"-[ :]{0,9}\||\|[ :]{0,9}-")
_LONGEST_HTML = 3 * MAX_WRITTEN
_BREAKS = {"br", "p", "div", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6", "hr"}


@cache
def _parser() -> "MarkdownIt":
    # Imported here because most runs never see a GM's file.
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("table").disable("code")


def sheets(text: str) -> list[Sheet]:
    if not _RULED.search(text):
        return []
    source = text.split("\n")[:MAX_LINES]
    found: list[Sheet] = []
    title, end = "", 0
    # Only the blocks are parsed, since the rest of a long post is of no use here.
    parser, tokens = _parser(), list["Token"]()
    parser.block.parse("\n".join(source), parser, {}, tokens)
    for token, following in pairwise(tokens):
        if token.type == "heading_open":
            title = plain(following.content)
        # Rows that a blank line has cut off from their headings are only a paragraph to Markdown.
        elif token.type in ("table_open", "paragraph_open") and token.map:
            is_table = token.type == "table_open"
            rule = token.map[0] + 1
            rows = [n for n in range(*token.map) if (n != rule if is_table else "|" in source[n])]
            lines = [Line(f"line {n + 1}", _cells(source[n])) for n in rows]
            sheet = Sheet(lines, title, source[end : token.map[0]], frozenset(a for a, _ in lines))
            if is_table or (found and sheet.totals_column[1]):
                found.append(sheet)
                title, end = "", token.map[1]
    return found


def _cells(line: str) -> list[str]:
    """Split here, because the parser drops a row's extra cells in silence."""
    inner = line.lstrip("> \t").strip().removeprefix("|")
    cells = re.split(r"(?<!\\)\|", inner)
    return [plain(cell) for cell in (cells if cells[-1] else cells[:-1])]


def plain(markdown: str) -> str:
    # Words that are too long are refused later, and must not be slow to get there.
    if len(markdown.strip()) > MAX_WRITTEN or not re.search(r"[*_`\[<&\\]", markdown):
        return markdown.strip()
    # The star in 1d6*10 is no emphasis.
    return from_html(_parser().renderInline(re.sub(r"(?<=\d)\*(?=\d)", r"\\*", markdown)))


def from_html(html: str) -> str:
    if len(html) > _LONGEST_HTML:
        return html
    words = _Words()
    # No table has a marked section, and the parser raises on a broken one.
    words.feed(html.replace("<![", "&lt;!["))
    words.close()
    return "".join(words.parts).strip()


class _Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        # A footnote's number must not become a digit of the total before it.
        if tag == "sup" and self.parts and self.parts[-1][-1:].isdigit():
            self.parts.append("^")
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in _BREAKS:
            self.parts.append("\n")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem is None:
            self.parts.append(data)
