import pytest

import cardaudit


@pytest.fixture
def lint(run, tmp_path):
    """Lints some deals as one log. The result has their findings."""

    def lint(deals, *flags, ending=".jsonl"):
        path = tmp_path / f"log{ending}"
        cardaudit.write(path, deals)
        return run("lint", path, "--isolated", "--format", "json", *flags)

    return lint
