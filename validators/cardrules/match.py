"""What passes from deal to deal: pools, totals, columns, the deal itself.

A match goes on from each deal's own claims, right or wrong, so that one slip is reported once.
Where a deal has no claim and could not be replayed, what depends on it is None: not known.
"""

from collections.abc import Iterable
from typing import Final

from mypy_extensions import i64

from cardrules.claims import claimed_payouts, due_payouts, pools_as_paid, pools_by_index, pools_left
from cardrules.limits import MAX_AMOUNT
from cardrules.options import EightsOptions
from cardrules.referee import NOT_KNOWN, OVER, Referee
from cardrules.tape import layout
from cardrules.tape.reader import Tape
from cardrules.words import counted, signed

ANYONE: Final = -1


class Match:
    def __init__(self) -> None:
        self.deals: i64 = 0
        self.seats: i64 = 0
        self.dealer: i64 = ANYONE  # who should deal next
        self.winners: i64 = 0
        self.pools: dict[str, int | None] | None = None  # None before the first deal
        # Where the latest deal's payments left other pools than were due, and it claimed neither.
        self.pools_as_paid: dict[str, int | None] | None = None
        self.pools_astray = False  # a slip has left a pool with more or less than its due
        self.totals: list[int] | None = None
        self.stated = True  # the totals rest on claims alone, so they are what the table holds
        self.columns: list[list[int]] | None = None
        self.ended = ""  # why
        self.gaps: i64 = 0  # in the log, as of the latest deal: see `Auditor.audit`
        self.complete = True  # every claim of the latest deal could be checked

    def check_deal(self, referee: Referee, tape: Tape) -> None:
        """Check that a deal may come next. Call before its first event."""
        options = referee.rules.options
        if self.pools is None:
            if options.first_dealer != "any":
                self.dealer = 0 if options.first_dealer == "first-seat" else tape.seats - 1
        elif self.seats and tape.seats != self.seats:
            message = f"The deal has {counted(tape.seats, 'hand')}, but the last had {self.seats}."
            referee.bad_deal(-1, message).rule = "The same seats play all through a match."
            return
        if self.ended:
            message = f"The match had already ended: {self.ended}."
            referee.bad_deal(-1, message).rule = "No deal follows the end of a match."
        elif self.dealer != ANYONE and tape.dealer != self.dealer:
            due = referee.name(self.dealer)
            message = f"{referee.subject(tape.dealer)} dealt, but it was {due}'s deal."
            finding = referee.bad_deal(tape.dealer, message)
            finding.rule = "The deal passes in the order that the rules set."
            finding.expected, finding.found = int(self.dealer), int(tape.dealer)

    def lose_track(self) -> None:
        """Deals of the match may have gone unread."""
        self.dealer = ANYONE
        self.winners = NOT_KNOWN
        self.pools, self.pools_as_paid = {}, None
        self.totals = self.columns = None

    def go_on(self, referee: Referee, tape: Tape, trusted: bool) -> None:
        """Check a deal's running scores, and take over its result. `trusted`: the replay's too."""
        seats, options = tape.seats, referee.rules.options
        if self.pools is None:
            self.totals = [0] * seats
            games = options.columns if isinstance(options, EightsOptions) else 0
            self.columns = [[0] * games for _ in range(seats)] if games else None
        elif seats != self.seats:
            self.totals = self.columns = None
        self.deals += 1
        self.seats = seats
        self.complete = True
        replayed = trusted and referee.phase == OVER
        # A running score may follow from the payouts as claimed or as due: it is one slip at most.
        claimed, due = claimed_payouts(referee, tape), due_payouts(referee) if replayed else None
        gains = [each for each in (claimed, due) if each is not None]
        self.stated = tape.has(layout.HAS_TOTALS) or (self.stated and claimed is not None)
        self._add_totals(referee, tape, gains)
        if self.columns is not None or tape.has(layout.HAS_COLUMNS):
            self._add_columns(referee, tape, gains)
        self._carry_pools(referee, tape, replayed)
        self.winners = referee.winners if replayed else NOT_KNOWN
        if tape.has(layout.HAS_WINNERS):
            self.winners = 0
            for seat in tape.winners():
                self.winners |= 1 << seat
        self.dealer = self._next_dealer(options.next_dealer, tape, gains)
        if not self.ended:
            self.ended = self._ending(referee)

    def _add_totals(self, referee: Referee, tape: Tape, gains: list[list[int]]) -> None:
        before = self.totals
        sums: list[list[int]] = []
        if before is not None:
            sums = [[total + gain[seat] for seat, total in enumerate(before)] for gain in gains]
        self.totals = sums[0] if sums else None
        if not tape.has(layout.HAS_TOTALS):
            return
        found = tape.amounts(tape.totals_at)
        self.totals = found if len(found) == tape.seats else self.totals
        if len(found) != tape.seats:
            message = f"There are {counted(len(found), 'total')} for {counted(tape.seats, 'seat')}."
        elif not sums or found in sums:
            self.complete = bool(sums)
            return
        else:
            each = [
                f"{referee.name(seat)} {signed(found[seat])}, not {signed(total)}"
                for seat, total in enumerate(sums[0])
                if total != found[seat]
            ]
            message = f"The totals give {'; '.join(each)}."
        finding = referee.report("wrong-total", -1, -1, message)
        finding.expected, finding.found = sums[0] if sums else None, found

    def _add_columns(self, referee: Referee, tape: Tape, gains: list[list[int]]) -> None:
        options = referee.rules.options
        games = options.columns if isinstance(options, EightsOptions) else 0
        before = self.columns
        sheets: list[list[list[int]]] = []
        if before is not None:
            sheets = [_entered(before, gain, _column_target(referee)) for gain in gains]
        self.columns = sheets[0] if sheets else None
        if not tape.has(layout.HAS_COLUMNS):
            return
        found = tape.columns()
        if not games:
            message = f"There are columns, but {referee.rules.name} keeps none."
        elif len(found) != tape.seats or any(len(scores) != games for scores in found):
            message = f"The columns must have {counted(games, 'score')} for each seat."
        else:
            self.columns = found
            if not sheets or found in sheets:
                self.complete = self.complete and bool(sheets)
                return
            each = [
                f"{referee.name(seat)} {found[seat]}, not {scores}"
                for seat, scores in enumerate(sheets[0])
                if scores != found[seat]
            ]
            message = f"The columns give {'; '.join(each)}."
        rule = "A win counts in each open game in which the seat has scored, and in one more."
        finding = referee.report("wrong-total", -1, -1, message, rule)
        finding.expected, finding.found = sheets[0] if sheets else None, found

    def _carry_pools(self, referee: Referee, tape: Tape, replayed: bool) -> None:
        self.pools_as_paid = None
        if tape.has(layout.HAS_POOLS_AFTER):
            amounts = pools_by_index(referee, tape.pools(tape.pools_after_at))
            self.pools = _carried(referee, amounts)
            if replayed and referee.findings and not referee.ledger.doubt:
                self.pools_astray |= self.pools != pools_left(referee)
        elif replayed:
            self.pools = _carried(referee, pools_left(referee).values())
            if referee.itemised and referee.findings and not referee.ledger.doubt:
                as_paid = _carried(referee, pools_as_paid(referee))
                self.pools_as_paid = None if as_paid == self.pools else as_paid
        else:
            self.pools = {}

    def _next_dealer(self, rule: str, tape: Tape, gains: list[list[int]]) -> i64:
        if rule == "left" or rule == "right":
            return (tape.dealer + (1 if rule == "left" else tape.seats - 1)) % tape.seats
        if rule == "same":
            return tape.dealer
        if rule == "winner" and self.winners > 0:
            return int(self.winners & -self.winners).bit_length() - 1
        if rule.endswith("payout") and gains:
            return gains[0].index(max(gains[0]) if rule == "highest-payout" else min(gains[0]))
        return ANYONE

    def _ending(self, referee: Referee) -> str:
        options = referee.rules.options
        if self.deals == options.match_deals:
            return f"it is for {counted(self.deals, 'deal')}"
        totals, columns = self.totals, self.columns
        if totals is not None:
            if options.match_target and max(totals) >= options.match_target:
                return f"a total had reached {options.match_target}"
            if options.match_loss_limit and self.stated and min(totals) < -options.match_loss_limit:
                return f"a seat had lost more than {options.match_loss_limit}"
        if columns is not None and not _open_games(columns, _column_target(referee)):
            return "all its games were closed"
        return ""


def _carried(referee: Referee, amounts: Iterable[int | None]) -> dict[str, int | None]:
    return {
        name: amount if amount is None or abs(amount) <= MAX_AMOUNT else None
        for name, amount in zip(referee.pools, amounts, strict=True)
    }


def _column_target(referee: Referee) -> int:
    options = referee.rules.options
    return options.column_target if isinstance(options, EightsOptions) else 0


def _open_games(columns: list[list[int]], target: int) -> list[int]:
    games = range(len(columns[0]))
    return [game for game in games if all(scores[game] < target for scores in columns)]


def _entered(columns: list[list[int]], gains: list[int], target: int) -> list[list[int]]:
    """Each win goes in every open game in which that seat has scored, and in the first other."""
    games = _open_games(columns, target)
    after = [list(scores) for scores in columns]
    for seat, gain in enumerate(gains):
        if gain > 0:
            fresh = [game for game in games if not columns[seat][game]]
            for game in games:
                if game not in fresh[1:]:
                    after[seat][game] += gain
    return after
