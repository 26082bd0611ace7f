"""Finds where each deal of a score sheet begins, mistyped or not."""

import re
from collections.abc import Iterator
from typing import Final

from cardaudit.formats.encoding import MAX_LINE_BYTES, TOO_LONG, Source
from cardaudit.formats.entries import Block
from cardaudit.formats.lines import split_lines
from cardaudit.formats.sheet import words
from cardaudit.problems import Problem

MAX_PARTS: Final = 250_000  # the lines and opening braces of one deal

_JSON_LINE: Final = re.compile(r"""[\s\[,]*+\{\s*+(?:["']|$)""")


def looks_like_sheet(lines: list[bytes]) -> bool:
    """Whether more of these lines are tags or hands than open a JSON object."""
    votes = 0
    for line in lines:
        text = line[:500].decode(errors="replace")
        if _JSON_LINE.match(text):
            votes -= 1
        elif tag := words.tag_start(text):
            votes += words.field_of(tag[1]) is not None
        elif text.isprintable() or "\t" in text:
            votes += words.is_hand(text) and '"' not in text.rpartition(":")[2]
    return votes > 0


class Boundaries:
    """Is told of each line in turn, and says where a new deal begins.

    Unknown tags below a deal's moves are its own, unless they turn out to head the next deal.
    """

    def __init__(self) -> None:
        self._begun = self._dealt = self._played = False
        self._strays = self._blanks = 0  # such tags in a row, and the blank lines since

    def new_deal(self, data: bytes) -> int:
        """How many lines, up to and including this one, turn out to begin a new deal."""
        line = data.decode(errors="replace")
        kind = words.kind_of(line) if data.strip() else "blank"
        if kind == "blank":
            self._blanks += 1
            return 0
        field = None if kind == "hand" else words.meant_tag(line)
        strays, blanks, self._strays, self._blanks = self._strays, self._blanks, 0, 0
        adjoining = 0 if blanks else strays
        if kind == "tag" and field is None and self._played:
            self._strays = adjoining + 1
        elif field in words.TRAILING:
            self._played |= self._dealt and field in words.RESULTS
        elif kind == "tag" or field is not None:
            self._begun = True
            if self._played or (self._dealt and field in ("id", "rules")):
                self._dealt = self._played = False
                return adjoining + 1
        elif kind == "hand" and strays:
            self._begun, self._played = True, False
            return strays + blanks + 1
        elif kind == "hand":
            self._dealt |= self._begun or words.is_hand(line)
        elif self._dealt:
            self._played = True
        else:
            self._dealt = self._begun and words.holds_cards(line)
        return 0


def split_sheet(source: Source, size: int) -> Iterator[Block | Problem]:
    """Blocks of whole deals, and a problem for each deal that is too long to hold."""
    held = bytearray()
    first_line = 1
    for deal in _deals(source, size):
        if not isinstance(deal, Problem):
            first_line = first_line if held else deal.first_line
            held += deal.data
        if held and (len(held) >= size or isinstance(deal, Problem)):
            yield Block("sheet", bytes(held), first_line)
            held.clear()
        if isinstance(deal, Problem):
            yield deal
    if held:
        yield Block("sheet", bytes(held), first_line)


def _deals(source: Source, size: int) -> Iterator[Block | Problem]:
    boundaries = Boundaries()
    deal = bytearray()
    first_line, parts = 1, 0
    spoilt: Problem | None = None
    for block in split_lines(source, size):
        if isinstance(block, Problem):
            spoilt = spoilt or block
            continue
        for number, line in enumerate(
            block.data.removesuffix(b"\n").split(b"\n"), block.first_line
        ):
            if new := boundaries.new_deal(line):
                parts = 0 if spoilt else new - 1
                end = len(deal.rsplit(b"\n", parts + 1)[0]) + 1
                yield spoilt or Block("sheet", bytes(deal[:end]), first_line)
                deal, first_line, spoilt = deal[end:], number - parts, None
            if spoilt is not None:
                continue
            parts += 1 + line.count(b"{")
            if len(deal) + len(line) > MAX_LINE_BYTES:
                spoilt = Problem(f"the deal {TOO_LONG}", line=first_line)
            elif parts > MAX_PARTS:
                cause = f"the deal has more lines and comments than the limit of {MAX_PARTS:,}"
                spoilt = Problem(cause, line=first_line)
            else:
                deal += line + b"\n"
    if source.error is None:  # otherwise the last deal may have lost its end
        yield spoilt or Block("sheet", bytes(deal), first_line)
