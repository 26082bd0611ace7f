import re

import pytest
import yaml

from ci.logs import clean, overpaid, write
from tools import ROOT

HOOKS = {hook["id"]: hook for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())}


@pytest.mark.parametrize(
    ("path", "hooks"),
    [
        *[(path, ["cardaudit-verify"]) for path in ("a.jsonl", "b/a.jsonl.gz", "a.cardlog")],
        *[(path, ["cardaudit-lint"]) for path in ("rules.toml", "a/house-rules/club.toml")],
        *[(path, []) for path in ("package.json", "notes.txt", "pyproject.toml", "cardaudit.toml")],
    ],
)
def test_each_hook_takes_only_its_own_files(path, hooks):
    assert [name for name, hook in HOOKS.items() if re.search(hook["files"], path)] == hooks


@pytest.mark.parametrize(
    ("name", "path", "good", "bad"),
    [
        ("cardaudit-verify", "a.jsonl", clean(), overpaid()),
        ("cardaudit-lint", "rules.toml", 'extends = "jig"', 'extends = "jig"\nanet = 1'),
    ],
    ids=["verify", "lint"],
)
def test_a_hook_fails_on_a_fault(run, name, path, good, bad):
    program, *arguments = HOOKS[name]["entry"].split()
    assert program == "cardaudit"
    assert run(*arguments, write(path, good)).status == 0
    assert run(*arguments, write(path, bad)).status == 1
