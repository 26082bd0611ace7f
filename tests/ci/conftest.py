import pytest


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """Every test works in an empty project, and not in whatever checkout CI has."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return tmp_path
