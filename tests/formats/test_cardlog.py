"""The binary log: what it holds, and the bytes that may never change."""

import io
import json
import struct
import zlib
from pathlib import Path

import msgspec
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

import cardaudit
from cardaudit import Deal, Draw, Pass, Play
from cardaudit.formats.cardlog import frames
from cardaudit.formats.cardlog.scan import Scan
from cardaudit.formats.cardlog.seek import chunk_of
from cardrules.tape.decode import read_deals
from cardrules.tape.writer import TapeWriter, to_batch
from formats.plain_cardlog import records
from text_reading import any_deal, seeded
from tools import ROOT

# Written by the first release. Every later one must read it, so it is never made again.
FROZEN = Path(__file__).with_name("frozen") / "version-1.cardlog"
FROZEN_DEALS = FROZEN.with_suffix(".jsonl")


def test_a_log_of_version_1_reads_as_it_always_did():
    assert zlib.crc32(FROZEN.read_bytes()) == 0xAE47F055
    assert list(cardaudit.read(FROZEN)) == list(cardaudit.read(FROZEN_DEALS))


def test_deals_are_still_written_as_in_version_1(tmp_path):
    """All but zstd's own output, which differs between its versions."""

    def unpacked(path):
        with path.open("rb") as stream:
            return [zstandard.decompress(chunk.stored) for chunk in Scan(stream)]

    cardaudit.write(tmp_path / "new.cardlog", cardaudit.read(FROZEN_DEALS))
    assert unpacked(tmp_path / "new.cardlog") == unpacked(FROZEN)
    assert (tmp_path / "new.cardlog").read_bytes()[:34] == FROZEN.read_bytes()[:34]


def test_a_recorder_appends_to_a_log_of_version_1(tmp_path):
    log, deals = tmp_path / "old.cardlog", list(cardaudit.read(FROZEN_DEALS))
    log.write_bytes(FROZEN.read_bytes())
    with cardaudit.Recorder(log) as recorder:
        recorder.write(deals[0])
    assert list(cardaudit.read(log)) == [*deals, deals[0]]


def test_the_specification_is_enough_to_read_a_log(tmp_path):
    lines = FROZEN_DEALS.read_text(encoding="utf-8").splitlines()
    assert list(records(FROZEN.read_bytes())) == list(map(json.loads, lines))
    cases = ROOT / "corpus/cases/muggins.jsonl"
    cardaudit.write(tmp_path / "log.cardlog", cardaudit.read(cases))
    expected = list(map(json.loads, cases.read_text().splitlines()))
    assert list(records((tmp_path / "log.cardlog").read_bytes())) == expected


def test_the_example_in_the_specification():
    page = (ROOT / "docs/cardlog.md").read_text(encoding="utf-8")
    example = page.partition("## An example")[2]
    record = example.partition("```json\n")[2].partition("```")[0]
    rows = [row for row in example.splitlines() if row.startswith("| `")]
    data = bytes.fromhex("".join(row.split("`")[1] for row in rows))
    assert to_batch(msgspec.json.decode(record, type=Deal)).data == data


@settings(seeded, max_examples=150)
@given(st.lists(any_deal(), min_size=1, max_size=3))
def test_any_deals_survive_a_chunk(deals):
    writer = TapeWriter()
    for deal in deals:
        deal.unknown = deal.unknown or None
        writer.add(deal)
    frame = frames.chunk_frame(writer.take(), 0)
    header = frames.read_header(frame[: frames.FRAME_HEADER_SIZE])
    assert list(read_deals(frames.read_chunk(header, frame[frames.FRAME_HEADER_SIZE :]))) == deals


def test_a_common_event_costs_one_byte():
    def size(events):
        return len(to_batch(Deal(hands=[[], [], []], events=events)).data)

    assert size([Play(0, "7H"), Pass(1), Draw(2, "KS"), Play(2, "KS"), Pass(0)]) == size([]) + 5


def test_the_index_leads_to_every_game(tmp_path):
    log = tmp_path / "log.cardlog"
    with cardaudit.Recorder(log) as recorder:
        for game in range(3000):
            recorder.write(Deal(id=str(game), hands=[[]], events=[]))
            if game % 70 == 0:
                recorder.flush()
    with log.open("rb") as stream:
        for game in (0, 1, 70, 71, 999, 1000, 1051, 2999):
            chunk = chunk_of(stream, game)
            deals = list(read_deals(frames.read_chunk(chunk.header, chunk.stored)))
            assert deals[game - chunk.header.first_game].id == str(game)
        assert chunk_of(stream, 3000) is None


def log_with(tmp_path, *parts):
    """A log of one legal deal, after some other frames."""
    [deal] = cardaudit.simulate("fan-tan", players=3, games=1)
    stream, index = io.BytesIO(), frames.Index()
    stream.write(b"".join([frames.file_header(), *parts]))
    index.add(stream.tell(), 1)
    stream.write(frames.chunk_frame(to_batch(deal), 0))
    stream.write(index.frame(stream.tell()))
    (tmp_path / "log.cardlog").write_bytes(stream.getvalue())
    return tmp_path / "log.cardlog"


@pytest.mark.parametrize(("kind", "status"), [("n", 0), ("N", 2)])
def test_only_a_frame_of_a_lower_case_kind_may_be_passed_over(run, tmp_path, kind, status):
    result = run("verify", log_with(tmp_path, frames.frame(ord(kind), 0, 0, 0, 2, b"hi")))
    assert result.status == status
    assert ("needs a newer cardaudit" in result.err) == bool(status)
    assert "Verified 1 deal" in result.out + result.err


def test_a_later_version_is_refused(run, tmp_path):
    log = log_with(tmp_path)
    header = frames.MAGIC + struct.pack("<I", 2)
    log.write_bytes(header + struct.pack("<I", zlib.crc32(header)) + log.read_bytes()[16:])
    result = run("verify", log)
    assert result.status == 2
    assert "format version 2 needs a newer cardaudit" in result.err
