"""What tests need from the machine."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def need(found, what):
    """Skip a test that needs something which is missing. In CI nothing may be."""
    if not found:
        if os.environ.get("CI"):
            pytest.fail(f"{what} is missing, and CI must have it")
        pytest.skip(f"{what} is not installed")
    return found
