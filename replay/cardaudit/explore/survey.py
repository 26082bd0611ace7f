"""Looks for faults in a set of rules: by random deals of the full pack, and on a reduced one."""

from collections.abc import Iterator
from itertools import count
from random import Random

from msgspec import Struct

from cardaudit.explore.positions import Fault, Kind, Search, imbalance
from cardaudit.explore.reduction import reduced
from cardaudit.explore.styles import LEGAL_STYLES, Style, fouling
from cardaudit.explore.table import Table, deal_cards, layouts
from cardrules import Deal, Pass, Rules

_STYLES = (*LEGAL_STYLES, fouling)
_LONGEST_PLAYOUT = 600  # moves, after which the position is searched for an ending
_MOVES_PER_DEAL = 20  # what dealing counts for, so that deals with few moves are bounded too
_SEARCH_COST = 3  # a move searched costs about as much as this many played
_FEWEST_REDUCED_DEALS = 2
_REDUCED_TABLES = 2


class Witness(Struct):
    """A fault, with the deal and rules in which it arose."""

    fault: Fault
    rules: Rules
    deal: Deal
    reduced: bool

    def table(self) -> Table:
        """The position of the fault."""
        table = Table(self.rules, self.deal)
        table.replay(self.fault.line)
        return table

    def record(self) -> Deal:
        table = self.table()
        for move in self.fault.loop:
            table.push(move)
        return table.game.record()


class Reduction(Struct):
    """How much of one reduced game was searched."""

    seats: int
    cards: int
    deals: int = 0
    complete: int = 0  # deals of which every line was searched
    positions: int = 0


class Survey:
    """Plays `bound` moves on the full pack, and searches a third as many on reduced ones.

    A fault of a reduced game may be due to the reduction. It is sought again on the full pack, and
    stands as a witness only if none is found there.
    """

    def __init__(self, rules: Rules, bound: int) -> None:
        self._rules = rules
        self._chance = Random(0)
        self._layouts = layouts(rules)
        self._best: dict[Kind, Witness] = {}
        self.seats: set[int] = set()
        self.deals = self.moves = 0
        self.reductions: list[Reduction] = []
        if self._layouts:
            self._play(bound)
            for seats in list(self._layouts)[:_REDUCED_TABLES]:
                self._search_reduced(seats, bound // _SEARCH_COST // _REDUCED_TABLES)
            if any(witness.reduced for witness in self.witnesses):
                self._play(bound)

    @property
    def witnesses(self) -> list[Witness]:
        return list(self._best.values())

    def _keep(self, witness: Witness) -> None:
        best = self._best.setdefault(witness.fault.kind, witness)
        if _weakness(witness) < _weakness(best):
            self._best[witness.fault.kind] = witness

    def _tables(self, rules: Rules, seats: int) -> Iterator[Table]:
        """One table, dealt afresh each time."""
        layout = layouts(rules)[seats]
        table = Table(rules, deal_cards(layout, self._chance, seats - 1))
        while True:
            yield table
            table.game.restart(deal_cards(layout, self._chance, seats - 1))

    def _play(self, bound: int) -> None:
        tables = [self._tables(self._rules, seats) for seats in self._layouts]
        spent = 0
        for number in count():
            if spent >= bound:
                return
            table = next(tables[number % len(tables)])
            moves = self._play_out(table, _STYLES[number // len(tables) % len(_STYLES)], bound)
            self.seats.add(len(table.game.deal.hands))
            self.deals += 1
            self.moves += moves
            spent += moves + _MOVES_PER_DEAL

    def _play_out(self, table: Table, style: Style, bound: int) -> int:
        """Play one deal, and return the number of moves that it took to judge it."""
        game = table.game
        passes, round_of_passes = 0, 2 * len(game.deal.hands)
        while not game.over and passes < round_of_passes and len(game.events) < _LONGEST_PLAYOUT:
            moves = table.moves()
            if not moves:
                break
            move = style(table, moves, self._chance)
            passes = passes + 1 if isinstance(move, Pass) else 0
            table.push(move)
        played = len(game.events)
        if game.over:
            if imbalance(table):
                fault = Fault("unbalanced-counters", list(game.events))
                self._keep(Witness(fault, self._rules, game.deal, reduced=False))
            return played
        if game.findings:  # a witness of endless play or a stuck seat has no foul in it
            return played
        search = Search(table, min(bound, _LONGEST_PLAYOUT), until_ending=True)
        for fault in search.faults():
            self._keep(Witness(_cut_short(fault, table), self._rules, game.deal, reduced=False))
        return played + _SEARCH_COST * search.tried

    def _search_reduced(self, seats: int, bound: int) -> None:
        rules = reduced(self._rules, seats)
        if rules is None:
            return
        reduction = Reduction(seats, len(layouts(rules)[seats].pack))
        self.reductions.append(reduction)
        spent = 0
        for table in self._tables(rules, seats):
            search = Search(table, bound // _FEWEST_REDUCED_DEALS)
            for fault in search.faults():
                self._keep(Witness(fault, rules, table.game.deal, reduced=True))
            reduction.deals += 1
            reduction.complete += search.complete
            reduction.positions += search.positions
            spent += search.tried + _MOVES_PER_DEAL
            if spent >= bound:
                return


def _weakness(witness: Witness) -> tuple[bool, bool, int, int]:
    fault = witness.fault
    moves = len(fault.line) + len(fault.loop)
    return witness.reduced, fault.cards_move, moves, len(witness.deal.hands)


def _cut_short(fault: Fault, table: Table) -> Fault:
    """Start the loop of endless play where it first began: the line may have gone round already."""
    line, loop = fault.line, fault.loop
    if not loop:
        return fault
    table.replay([])
    positions = []
    for move in line + loop:
        positions.append(table.game.position())
        table.push(move)
    places = {position: at for at, position in enumerate(positions[len(line) :])}
    first = next(at for at, position in enumerate(positions) if position in places)
    turn = places[positions[first]]
    return Fault(fault.kind, line[:first], loop[turn:] + loop[:turn], fault.cards_move)
