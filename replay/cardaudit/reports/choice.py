"""The formats of a report. Each is imported only if it is chosen."""

import io
import os
import sys
from contextlib import ExitStack, redirect_stdout
from typing import Final

from cardaudit.reports.base import Report

FORMATS: Final = ("text", "json", "html", "junit", "sarif", "github")
_BY_ENDING: Final = {
    ".json": "json",
    ".jsonl": "json",
    ".html": "html",
    ".htm": "html",
    ".xml": "junit",
    ".sarif": "sarif",
}


def format_of(path: str) -> str | None:
    """The format that a file's name calls for."""
    return _BY_ENDING.get(os.path.splitext(path.lower().replace(".sarif.json", ".sarif"))[1])


def open_report(
    form: str,
    path: str | None,
    stack: ExitStack,
    *,
    failing: tuple[str, ...],
    show_all: bool,
    replayed: bool,
) -> Report:
    """A report to standard output, or to a file that takes its place when `stack` closes."""
    stream = sys.stdout.buffer
    if path is not None:
        from cardaudit.formats.output import replacing

        stream = stack.enter_context(replacing(path))
    if form == "json":
        from cardaudit.reports.jsonl import JsonReport

        return JsonReport(stream)
    if form == "html":
        from cardaudit.reports.html import HtmlReport

        return HtmlReport(stream, replayed=replayed)
    if form == "junit":
        from cardaudit.reports.junit import JunitReport

        return JunitReport(stream, failing, replayed)
    if form == "sarif":
        from cardaudit.reports.sarif import SarifReport

        return SarifReport(stream, failing)
    if form == "github":
        from cardaudit.reports.github import GithubReport

        return GithubReport(stream, failing)
    from cardaudit.reports.terminal import TerminalReport

    screen = sys.stdout
    if path is not None:
        screen = io.TextIOWrapper(stream, "utf-8", write_through=True)
        stack.callback(screen.detach)
    with redirect_stdout(screen):
        return TerminalReport(show_all, replayed=replayed)
