"""Gathers each benchmark's figures, and prints them beside their targets when the run ends."""

import pytest


class Figures:
    def __init__(self):
        self.rows = []

    def add(self, measure, value, target=""):
        self.rows.append((measure, value, target))


_FIGURES = Figures()


@pytest.fixture(scope="session")
def figures():
    return _FIGURES


def pytest_terminal_summary(terminalreporter):
    if _FIGURES.rows:
        terminalreporter.section("figures")
        rows = [("Measure", "Figure", "Target"), ("---", "---", "---"), *_FIGURES.rows]
        for row in rows:
            terminalreporter.line(f"| {' | '.join(row)} |")
