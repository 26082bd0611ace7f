"""What holds whatever the format: the exit status, the output file and the choice of codes."""

from pathlib import Path

import pytest

from cardaudit.reports.choice import FORMATS
from ci.logs import clean, codes, half_seen, misplayed, overpaid, unfinished, write


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_has_the_same_status_and_shows_bad_input(run, form):
    def verify(*deals):
        return run("verify", write("a.jsonl", *deals), "--format", form)

    assert verify(clean()).status == 0
    assert verify(clean(), overpaid()).status == 1
    assert verify().status == 2
    partly = verify(clean(), half_seen())
    assert partly.status == 0
    assert "1 clean, 1 partly checked" in partly.out + partly.err
    bad = verify(clean(), clean(table=["1X"]))
    assert bad.status == 2
    assert "is not a card" in bad.err
    assert form in ("text", "json") or "is not a card" in bad.out


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("out.xml", "<?xml"),
        ("out.sarif", '{"$schema"'),
        ("OUT.SARIF.JSON", '{"$schema"'),
        ("out.json", '{"file"'),
        ("out.log", "error[wrong-payout]"),
    ],
)
def test_the_name_of_the_output_sets_the_format(run, name, start):
    result = run("verify", write("a.jsonl", overpaid()), "-o", name)
    assert (result.status, result.out) == (1, "")
    assert Path(name).read_text(encoding="utf-8").startswith(start)
    assert "1 flagged" in result.err


@pytest.mark.parametrize("flag", ["-o", "--write-baseline"])
@pytest.mark.parametrize("name", ["logs/a.jsonl", "house.toml", "other.cardlog"])
def test_nothing_is_written_over_logs_or_rules(run, flag, name):
    write("logs/a.jsonl", overpaid())
    before = write(name, overpaid()).read_bytes()
    result = run("verify", "logs", flag, name)
    assert result.status == 2
    assert name in result.err
    assert Path(name).read_bytes() == before


def test_an_output_that_cannot_be_written_is_an_error(run):
    result = run("verify", write("a.jsonl", clean()), "-o", "nowhere/out.xml")
    assert result.status == 2
    assert "nowhere/out.xml: cannot write" in result.err


@pytest.mark.parametrize(
    ("flags", "left", "status"),
    [
        ("--select wrong-payout", ["wrong-payout"], 1),
        ("--select unfinished --select Illegal_Play", ["illegal-play", "unfinished"], 1),
        ("--ignore wrong-payout,illegal-play", ["unfinished"], 0),
        ("--select wrong-payout,unfinished --ignore wrong-payout", ["unfinished"], 0),
    ],
)
def test_select_and_ignore(run, flags, left, status):
    write("a.jsonl", overpaid(), misplayed(), unfinished())
    result = run("verify", "a.jsonl", "--format", "json", *flags.split())
    assert (codes(result), result.status) == (left, status)
    assert f"{3 - len(left)} finding" in result.err.splitlines()[-1]
    assert result.err.endswith("hidden by select or ignore.\n")


def test_a_misspelt_code_gets_the_nearest(run):
    result = run("verify", write("a.jsonl", overpaid()), "--select", "wrong-payuot")
    assert result.status == 2
    assert "Is it 'wrong-payout'?" in result.err


def test_bad_input_cannot_be_ignored(run):
    assert run("verify", write("a.jsonl", clean(), "{"), "--select", "unfinished").status == 2
