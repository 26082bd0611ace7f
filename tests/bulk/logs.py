"""Logs of interleaved matches, long enough to be cut into many pieces."""

import random

from msgspec.structs import replace

import cardaudit

SEATS = 4


def matches(count, length, seed=0):
    """Legal Fan Tan matches with running totals, a few of them going on at any time."""
    deals = cardaudit.simulate("fan-tan", players=SEATS, games=count * length, seed=seed)
    waiting = []
    for match in range(count):
        totals, played = [0] * SEATS, []
        for number in range(length):
            deal = next(deals)
            totals = [total + gain for total, gain in zip(totals, deal.payouts, strict=True)]
            played.append(replace(deal, id=f"{match}.{number}", match=f"m{match}", totals=totals))
        waiting.append(played)
    chance, log = random.Random(seed), []
    while waiting:
        match = chance.choice(waiting[:5])
        log.append(match.pop(0))
        waiting = [each for each in waiting if each]
    return log


def with_faults(deals, every=7):
    """The last total of some matches is wrong, and so are some winners."""
    last = {deal.match: at for at, deal in enumerate(deals)}
    deals = list(deals)
    for at in list(last.values())[::2]:
        deals[at] = replace(deals[at], totals=[total + 1 for total in deals[at].totals])
    for at in range(0, len(deals), every):
        deals[at] = replace(deals[at], winners=[(deals[at].winners[0] + 1) % SEATS])
    return deals


def write_in_chunks(path, deals, size):
    with cardaudit.Recorder(path) as recorder:
        for at, deal in enumerate(deals, 1):
            recorder.write(deal)
            if at % size == 0:
                recorder.flush()
    return path
