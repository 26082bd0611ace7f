"""The situations of Yellow Dwarf."""

from collections.abc import Iterator
from typing import Any

from cardaudit.fuzz.corners.common import KINGS, goes_out_with, plays
from cardaudit.fuzz.situations import Situation
from cardrules import Pass
from cardrules.families.dwarf import DwarfReferee


def situations(referee: DwarfReferee, o: Any) -> Iterator[Situation]:
    board = sum(1 << card for card in referee.pool_cards)

    def in_one_turn(r: DwarfReferee, _: None) -> bool:
        return not r.interrupted & r.winners and r.have_played != r.winners

    yield Situation("a seat goes out", "end", lambda r, _: True, telling=False)
    yield Situation("a forced pass", "move", lambda _, e: isinstance(e, Pass), telling=False)
    yield Situation("a King ends a run", "move", plays(KINGS))
    yield Situation(
        "a stop",
        "position",
        lambda r, _: r.length and not r.wanted and not (KINGS >> r.run[r.length - 1]) & 1,
    )
    yield Situation("a pool won", "move", plays(board), board, telling=False)
    yield Situation("a pool won with the last card", "move", goes_out_with(board), board, True)
    yield Situation("a forfeit", "end", lambda r, _: r.held & board, board and o.forfeits)
    yield Situation("a Grand Opera", "end", lambda r, _: r.opera, o.opera != "never")
    yield Situation(
        "a Grand Opera with a forfeit",
        "end",
        lambda r, _: r.opera and r.held & board,
        o.opera != "never" and board and o.forfeits,
        telling=False,
    )
    yield Situation("out in one turn after an opponent's card", "end", in_one_turn)
