"""The hot loop: from a batch of deals to their verdicts."""

from copy import copy
from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from cardrules.accounts import as_payments, pool_moves
from cardrules.claims import (
    claimed_payouts,
    claims_result,
    conclude,
    corrections,
    diagnose,
    due_payouts,
    payouts_by_totals,
)
from cardrules.dealing import begin
from cardrules.findings import Finding, Opening, Verdict
from cardrules.limits import MAX_SEATS
from cardrules.match import Match
from cardrules.payments import beyond_dues
from cardrules.referee import NOT_KNOWN, OVER, PLAYING, Referee
from cardrules.referees import referee_for
from cardrules.repair import drop_consequences
from cardrules.results import Audit
from cardrules.rulesets import Rulebook, RulesError
from cardrules.tape import layout
from cardrules.tape.batch import Batch, Terms, from_json
from cardrules.tape.decode import check_end, read_deal, unknown_fields
from cardrules.tape.reader import Tape
from cardrules.unknown import warn_of_unknown

_MOST_REFEREES: Final = 200
_SCORES: Final = layout.HAS_TOTALS | layout.HAS_COLUMNS


class Auditor:
    """Replays batches under one rulebook, keeping a referee for each set of rules that it meets.

    A deal with no finding is only counted, unless `every` is set. With `keep`, a verdict holds its
    deal, to be shown.
    """

    def __init__(self, rulebook: Rulebook, every: bool = False, keep: bool = False) -> None:
        self.rulebook = rulebook
        self.every = every
        self.keep = keep
        self.referees: dict[str, Referee | str] = {}  # by terms; a text says why there is none
        self.understudies: dict[str, Referee] = {}

    def _referee(self, text: str) -> Referee | str:
        found = self.referees.get(text)
        if found is None:
            if len(self.referees) == _MOST_REFEREES:
                self.referees.clear()
                self.understudies.clear()
            terms: Terms = from_json(text, Terms)
            try:
                found = referee_for(self.rulebook.rules_for(terms.rules, terms.options))
            except RulesError as error:
                found = str(error)
            self.referees[text] = found
        return found

    def audit(
        self, batch: Batch, matches: dict[str, Match], only: set[str] | None = None, gaps: int = 0
    ) -> Audit:
        """Replay a batch, or `only` its deals of some matches. `matches` is brought up to date.

        `gaps` counts the places before the batch at which deals of its log could not be read.
        Raises `TapeError` if the batch is malformed.
        """
        audit = Audit()
        tape = Tape(batch)
        winnings = vec[i64]([0] * (2 * (MAX_SEATS + len(batch.texts))))  # deals, and amount due
        terms: i64 = -1
        referee: Referee | str = ""
        deals: i64 = 0
        events: i64 = 0
        for index in range(batch.count):
            tape.advance()
            if only is not None and tape.match_name() not in only:
                continue
            if tape.terms != terms:
                terms = tape.terms
                referee = self._referee(tape.texts[terms])
                if not isinstance(referee, str) and referee.scored:
                    audit.units.add("points" if referee.in_points else "counters")
            match = _match_of(tape, matches) if tape.has(layout.HAS_MATCH) else None
            if isinstance(referee, str):
                audit.refused.append((index, referee))
                if match is not None:
                    match.deals += 1
                    match.lose_track()
                continue
            if match is not None and (match.gaps != gaps or match.pools_as_paid is not None):
                self._pick_up(referee, tape, match, gaps, winnings)
            deals += 1
            events += self._replay(referee, tape, index, match, audit, winnings)
        check_end(tape)
        audit.deals, audit.events = deals, events
        for slot in range(len(winnings) // 2):
            if winnings[2 * slot]:
                who: int | str = slot if slot < MAX_SEATS else batch.texts[slot - MAX_SEATS]
                audit.winnings[who] = (winnings[2 * slot], winnings[2 * slot + 1])
        return audit

    def _pick_up(
        self, referee: Referee, tape: Tape, match: Match, gaps: i64, winnings: vec[i64]
    ) -> None:
        """Where it is not certain how a match stood, go by what fits its next deal."""

        def findings(pools: dict[str, int | None] | None) -> int:
            trial = copy(match)
            trial.pools = pools
            self._replay(referee, tape, 0, trial, Audit(), winnings[:])
            return len(referee.findings)

        as_paid = match.pools_as_paid
        if as_paid is not None and findings(as_paid) <= findings(match.pools):
            match.pools, match.pools_astray = as_paid, True
        # Nothing says which matches lost deals in a gap. One that goes on well lost none.
        if match.gaps != gaps and findings(match.pools):
            match.lose_track()
        match.gaps = gaps

    def _replay(
        self,
        referee: Referee,
        tape: Tape,
        index: i64,
        match: Match | None,
        audit: Audit,
        winnings: vec[i64],
    ) -> i64:
        carried: dict[str, int | None] | None = None
        last_winners: i64 = 0
        astray = False
        if match is not None:
            carried, last_winners, astray = match.pools, match.winners, match.pools_astray
        begin(referee, tape, carried, last_winners)
        if match is not None:
            match.check_deal(referee, tape)
        events = tape.replay(referee)
        conclude(referee, tape, events)

        trusted = True
        if referee.findings and referee.errors:
            trusted = drop_consequences(referee, self._understudy(referee), carried, events)
        if match is None and tape.has(_SCORES):
            match = Match()
        if match is not None:
            match.go_on(referee, tape, trusted)
        settled = trusted and referee.phase == OVER and not referee.ledger.doubt
        if settled:
            named = tape.has(layout.HAS_PLAYERS)
            for seat in range(tape.seats):
                slot = 2 * (MAX_SEATS + tape.players[seat] if named else seat)
                winnings[slot] += 1
                winnings[slot + 1] += referee.ledger.balances[seat]
        plain = settled and not referee.hidden and not astray and (match is None or match.complete)
        if plain and not (referee.findings or self.every or tape.has(layout.HAS_UNKNOWN)):
            return events
        verdict = _verdict(referee, tape, index, trusted, match is None or match.complete)
        if self.keep and (verdict.findings or self.every):
            verdict.deal = read_deal(tape)
            verdict.opening = _opening(carried, last_winners, tape.seats)
            verdict.options = referee.rules.house_rules()
        if astray and settled:
            verdict.pool_moves = pool_moves(referee)
        if verdict.findings or verdict.pool_moves or self.every:
            audit.verdicts.append(verdict)
        return events

    def _understudy(self, referee: Referee) -> Referee:
        terms = referee.tape.texts[referee.tape.terms]
        if terms not in self.understudies:
            self.understudies[terms] = referee_for(referee.rules)
        return self.understudies[terms]


def _match_of(tape: Tape, matches: dict[str, Match]) -> Match:
    match = matches.get(tape.texts[tape.match])
    if match is None:
        match = matches[tape.texts[tape.match]] = Match()
    return match


def _opening(carried: dict[str, int | None] | None, winners: i64, seats: i64) -> Opening:
    known = winners != NOT_KNOWN
    return Opening(carried, [s for s in range(seats) if (winners >> s) & 1] if known else None)


def _gap_in_checks(referee: Referee, tape: Tape, scores_checked: bool) -> str:
    """Why a deal was not checked in full, if no finding says so already."""
    if referee.hidden:
        what = "moves and amounts" if referee.ledger.doubt else "moves"
        return f"Some cards were not seen, so the {what} that depend on them could not be checked."
    if referee.phase == OVER and referee.ledger.doubt:
        return "The previous deal of the match has no result, so some amounts could not be checked."
    abandoned = referee.phase == PLAYING and tape.has(layout.ABANDONED)
    if abandoned and (claims_result(tape) or tape.has(layout.HAS_POOLS_AFTER)):
        return "The deal was abandoned, so its claims could not be checked."
    if abandoned and referee.itemised and not referee.findings and beyond_dues(referee):
        return "The deal was abandoned, so the payments that settle it could not be checked."
    if not scores_checked:
        return "The running scores follow a result that is not known, so they could not be checked."
    return ""


def in_event_order(finding: Finding) -> int:
    return 1 << 30 if finding.event is None else finding.event


def _verdict(referee: Referee, tape: Tape, index: i64, trusted: bool, scores: bool) -> Verdict:
    cut_short = not trusted or referee.stopped_by is not None
    gap = _gap_in_checks(referee, tape, scores) if referee.hidden or not cut_short else ""
    if gap and (referee.stopped_by is None or referee.stopped_by.code != "partly-checked"):
        referee.report("partly-checked", -1, -1, gap)
    if tape.has(layout.HAS_UNKNOWN):
        warn_of_unknown(referee, list(unknown_fields(tape)))
    findings = sorted(referee.findings, key=in_event_order) if referee.findings else []
    deal_id = tape.id()
    for finding in findings:
        finding.game, finding.id = index, deal_id
        if finding.code == "wrong-payout" and referee.phase == OVER:
            diagnose(referee, finding, finding.found)
    verdict = Verdict(index, deal_id, referee.rules.name, tape.seats, findings)
    verdict.players, verdict.match = tape.player_names(), tape.match_name()
    verdict.complete = not (cut_short or gap)
    verdict.points = referee.in_points
    claimed = verdict.claimed = claimed_payouts(referee, tape)
    due = verdict.due = due_payouts(referee) if trusted else None
    if due is not None and findings:
        for finding in findings:
            if claimed is None and finding.code == "wrong-total":
                claimed = verdict.claimed = payouts_by_totals(due, finding)
                if claimed is not None:
                    diagnose(referee, finding, claimed)
        if referee.itemised and not referee.in_points and claimed == due:
            claimed = verdict.claimed = referee.paid.of_seats(tape.seats)
        if claimed is not None and claimed != due:
            _add_corrections(referee, verdict, claimed, due)
    return verdict


def _add_corrections(
    referee: Referee, verdict: Verdict, claimed: list[int], due: list[int]
) -> None:
    verdict.corrections = corrections(referee, referee.tape, claimed, due)
    by_totals = not referee.itemised and not referee.tape.has(layout.HAS_PAYOUTS)
    codes = ["wrong-total"] if by_totals else ["wrong-payout", "wrong-payment", "holdup-penalty"]
    for finding in reversed(verdict.findings):
        if finding.code in codes:
            finding.corrections = verdict.corrections
            if finding.account is None:
                finding.account = as_payments(referee, referee.ledger.transfers())
            return
