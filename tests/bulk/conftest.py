import pytest

from cardaudit.formats import pieces


@pytest.fixture
def small_pieces(monkeypatch):
    """A few hundred deals make as many pieces as a large file does."""
    monkeypatch.setattr(pieces, "PIECE_GAMES", 20)
    monkeypatch.setattr(pieces, "PIECE_BYTES", 40_000)
