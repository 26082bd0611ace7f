"""A log such as a game site keeps: interleaved matches of named players, with ids and totals."""

import random

import cardaudit

SEATS = 4
TABLES = 200  # matches that are going on at any time
LENGTH = 8
MEMBERS = 5000


def deals(name, games):
    chance = random.Random(0)
    tables = [None] * TABLES
    simulated = cardaudit.simulate(name, players=SEATS, games=2 * games)
    by_dealer = [[] for _ in range(SEATS)]
    for number in range(games):
        table = chance.randrange(TABLES)
        if tables[table] is None:
            players = [f"player-{n}" for n in chance.sample(range(MEMBERS), SEATS)]
            tables[table] = (f"match-{number}", players, 0, [0] * SEATS)
        match, players, played, totals = tables[table]
        while not by_dealer[played % SEATS]:
            fresh = next(simulated)
            by_dealer[fresh.dealer].append(fresh)
        deal = by_dealer[played % SEATS].pop()
        deal.id, deal.match, deal.players = f"deal-{number}", match, players
        deal.totals = [total + gain for total, gain in zip(totals, deal.payouts, strict=True)]
        tables[table] = (match, players, played + 1, deal.totals) if played + 1 < LENGTH else None
        yield deal
