"""One mistake does not yield a page of consequences, and hides no other."""

from collections import Counter
from random import Random

import pytest

from reports.club import eights, log, misplayed, play
from reports.mishaps import ALL_RULES, SLIPS, faults, hidden, legal_deals, spoilt, verdict_of


@pytest.mark.parametrize("name", ALL_RULES)
def test_one_miswritten_move_gives_few_findings(name):
    rules, deals = legal_deals(name, 6)
    chance = Random(0)
    counts = Counter()
    for deal in deals:
        for slip in SLIPS:
            if case := spoilt(deal, slip, chance):
                found = faults(verdict_of(case[0], rules))
                assert len(found) <= 4, (slip, case[1], [each.message for each in found])
                counts[len(found)] += 1
    assert counts[1] > 0.7 * counts.total()


def test_the_replay_goes_on_where_the_table_is_clear(run):
    findings = run("verify", log(misplayed(winners=[1])), "--format", "json").findings
    assert [each["code"] for each in findings] == ["illegal-play", "wrong-winner"]


def test_a_stopped_replay_says_how_much_went_unchecked(run):
    deal = eights(events=[play(0, "5H"), play(1, "7H"), play(0, "8C")], payouts=[1, -1])
    out = run("verify", log(deal)).out
    assert "Ann played 5H without holding it. 2 later events and the result went unchecked." in out
    assert "Found 1 error." in out


@pytest.mark.parametrize("name", ["fan-tan", "crazy-eights", "muggins", "yellow-dwarf"])
def test_nor_does_it_in_one_players_view(name):
    rules, deals = legal_deals(name, 6)
    chance = Random(0)
    for deal in deals:
        for slip in SLIPS:
            if case := spoilt(hidden(deal, lambda seat: seat != 0), slip, chance):
                found = faults(verdict_of(case[0], rules))
                errors = [each for each in found if each.severity == "error" and each.event]
                assert len(errors) <= 1, (slip, case[1], [each.message for each in found])
