"""Finds the deals of a log that repeat an earlier one's id or cards, in bounded memory."""

import sqlite3
from collections.abc import Sequence
from hashlib import blake2b
from operator import itemgetter

_CACHE_KIB = 24 * 1024
_DIGEST_BYTES = 12  # two of a billion deals share one less than once in 10**11 logs


def digest(key: bytes) -> bytes:
    return blake2b(key, digest_size=_DIGEST_BYTES).digest()


class Sightings:
    """The first game with each key. What outgrows a small cache goes to a temporary file."""

    def __init__(self) -> None:
        self._store = sqlite3.connect("")
        self._store.executescript(
            f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -{_CACHE_KIB};"
            "CREATE TABLE seen (key PRIMARY KEY, game INTEGER) WITHOUT ROWID"
        )

    def earlier(self, games: Sequence[tuple[bytes | str, int]]) -> dict[int, int]:
        """Take in some games with their keys. For each that is a repeat, give the first."""
        store, before = self._store, self._store.total_changes
        store.executemany(
            "INSERT OR IGNORE INTO seen VALUES (?, ?)", sorted(games, key=itemgetter(0))
        )
        if store.total_changes - before == len(games):
            return {}
        query = "SELECT game FROM seen WHERE key = ?"
        firsts = {game: store.execute(query, (key,)).fetchone()[0] for key, game in games}
        return {game: first for game, first in firsts.items() if first != game}

    def close(self) -> None:
        self._store.close()
