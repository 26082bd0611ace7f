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
    """Is told of each line in turn, and says whether it begins a new deal."""

    def __init__(self) -> None:
        self._begun = self._dealt = self._played = False

    def begins_deal(self, data: bytes) -> bool:
        if not data.strip():
            return False
        line = data.decode(errors="replace")
        kind = words.kind_of(line)
        if kind == "blank":
            return False
        field = None if kind == "hand" else words.meant_tag(line)
        if field in words.TRAILING:
            self._played |= self._dealt and field in words.RESULTS
        elif kind == "tag" or field is not None:
            begins = self._played or (self._dealt and field in ("id", "rules"))
            if begins:
                self._dealt = self._played = False
            self._begun = True
            return begins
        elif kind == "hand":
            self._dealt |= self._begun or words.is_hand(line)
        elif self._dealt:
            self._played = True
        else:
            self._dealt = self._begun and words.holds_cards(line)
        return False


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
            if boundaries.begins_deal(line):
                yield spoilt or Block("sheet", bytes(deal), first_line)
                deal, first_line, spoilt = bytearray(), number, None
                parts = 0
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
