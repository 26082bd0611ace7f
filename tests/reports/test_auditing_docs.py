"""The output on the page about auditing is what the commands print."""

import re

import pytest

from tools import ROOT

PAGE = (ROOT / "docs" / "auditing.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```console\n\$ cardaudit (.*?)\n(.*?)```", PAGE, re.DOTALL))


@pytest.mark.parametrize("command", EXAMPLES)
def test_an_example(run, monkeypatch, command):
    monkeypatch.chdir(ROOT)
    out = run(*command.split()).out
    for part in EXAMPLES[command].split("...\n"):
        assert part in out
