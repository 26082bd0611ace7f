"""Spoilt content under valid checksums: a finding or a problem, and never a crash."""

import os
import random

import pytest
import zstandard

import cardaudit
from cardaudit.formats.cardlog import frames
from cardrules.tape.writer import TapeWriter
from tools import ROOT

ROUNDS = int(os.environ.get("CARDAUDIT_FUZZ_ROUNDS", "1"))
CASES = sorted((ROOT / "corpus/cases").glob("*.jsonl"))
CHUNKS = 60


def spoil(payload, chance):
    data = bytearray(payload)
    first = 0 if chance.random() < 0.1 else payload.index(b"\n") + 1
    for _ in range(chance.choice([1, 1, 2, 8])):
        at = chance.randrange(min(first, len(data) - 1), len(data))
        kind = chance.random()
        if kind < 0.4:
            data[at] ^= 1 << chance.randrange(8)
        elif kind < 0.7:
            data[at] = chance.choice([0, 1, 31, 32, 52, 53, 55, 63, 0x7F, 0x80, 0xB5, 0xF7, 0xFF])
        elif kind < 0.95:
            other = chance.randrange(at, len(data))
            data[at], data[other] = data[other], data[at]
        else:
            data[at : at + chance.randrange(3)] = chance.randbytes(chance.randrange(1, 9))
    return bytes(data)


def spoilt_log(deals, chance):
    log, index, writer = bytearray(frames.file_header()), frames.Index(), TapeWriter()
    for _ in range(CHUNKS):
        first = chance.randrange(len(deals))
        for deal in deals[first : first + 2]:
            writer.add(deal)
        batch = writer.take()
        payload = spoil(frames.chunk_payload(batch), chance)
        counts = index.games, batch.count, len(payload)
        index.add(len(log), batch.count)
        log += frames.frame(frames.CHUNK, frames.ZSTD, *counts, zstandard.compress(payload))
    return log + index.frame(len(log)), index.games


@pytest.mark.parametrize("cases", CASES, ids=lambda path: path.stem)
def test_a_spoilt_chunk(run, tmp_path, cases):
    deals, log = list(cardaudit.read(cases)), tmp_path / "spoilt.cardlog"
    saved = tmp_path / "saved.cardlog"
    for seed in range(ROUNDS):
        chance = random.Random(f"{cases.stem}/{seed}")
        data, games = spoilt_log(deals, chance)
        log.write_bytes(data)
        assert run("verify", log, "--format", "json").findings, seed
        assert run("verify", log, "--format", "html").status in (1, 2), seed
        assert run("lint", log).status in (1, 2), seed
        assert run("show", log, "--game", chance.randrange(games)).status in (0, 1, 2), seed
        # Whatever is saved as intact can be written in any format, and is the same there.
        run("recover", log, saved)
        for copy in (tmp_path / "copy.cardlog", tmp_path / "copy.jsonl", tmp_path / "copy.txt"):
            assert run("convert", saved, copy).status == 0, seed
            assert len(list(cardaudit.read(copy))) == len(list(cardaudit.read(saved))), seed
