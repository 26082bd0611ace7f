import pytest

from cardaudit.fuzz import campaign, plans, search


@pytest.fixture
def brief(monkeypatch):
    """Rehearses few games, for a test that needs no rare situation."""
    monkeypatch.setattr(search, "POOL", 12)
    monkeypatch.setattr(plans, "_BATCH", 30)
    monkeypatch.setattr(campaign, "_REHEARSED", 30)
