"""The pytest plugin at work: each log is one test, which does what ``cardaudit verify`` does."""

import argparse
import glob
import io
import os
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Final

import pytest

from cardaudit.bulk.run import verify_files
from cardaudit.bulk.task import Job
from cardaudit.cli import TROUBLE, complain, verify
from cardaudit.cli.arguments import rulebook
from cardaudit.cli.project import apply_settings
from cardaudit.cli.reporting import Reporter
from cardaudit.formats.sources import LOG_ENDINGS, expand, has_ending
from cardaudit.problems import InputError
from cardaudit.safe_text import printable

_UNMISTAKABLE: Final = (".cardlog", ".jsonl", ".ndjson")  # a project has other .json and .txt files


def _logs(pattern: str, root: Path) -> set[Path]:
    literal = os.path.lexists(root / pattern)
    paths = [pattern] if literal else glob.glob(pattern, root_dir=root, recursive=True)
    files = expand([os.path.normpath(root / path) for path in paths], _UNMISTAKABLE)
    return {Path(file) for file in files if isinstance(file, str)}


class LogFinder:
    """A log that the configuration lists is never passed over in silence by a whole run."""

    def __init__(self, config: pytest.Config) -> None:
        root = config.rootpath
        self._everywhere = config.getoption("cardaudit")
        self._listed: set[Path] = set()
        self._collected: set[Path] = set()
        self._whole_run = (
            config.args_source != pytest.Config.ArgsSource.ARGS
            and config.invocation_params.dir == root
        )
        for pattern in config.getini("cardaudit_logs"):
            logs = _logs(pattern, root)
            if self._whole_run and not logs:
                raise pytest.UsageError(f"cardaudit_logs: no log matches {pattern!r} in {root}")
            self._listed |= logs

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> "LogFile | None":
        endings = LOG_ENDINGS if parent.session.isinitpath(file_path) else _UNMISTAKABLE
        if file_path in self._listed or (self._everywhere and has_ending(file_path.name, endings)):
            self._collected.add(file_path)
            return LogFile.from_parent(parent, path=file_path)
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        """Add the logs that are beyond `testpaths`, or in a folder such as build/."""
        ignored = [os.path.abspath(path) for path in session.config.getoption("ignore") or ()]
        for log in sorted(self._listed - self._collected) if self._whole_run else ():
            if not any(map(log.is_relative_to, ignored)):
                items += session.genitems(LogFile.from_parent(session, path=log))


class LogFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        item = LogTest.from_parent(self, name="verify")
        item.add_marker("cardaudit")
        yield item


class LogTest(pytest.Item):
    def runtest(self) -> None:
        said = io.BytesIO()
        screen = io.TextIOWrapper(said, "utf-8", write_through=True)
        with redirect_stdout(screen), redirect_stderr(screen):
            status, has_findings = self._verify()
        report = said.getvalue().decode().rstrip()
        if status:
            pytest.fail(report, pytrace=False)
        self.add_report_section("call", "cardaudit", report)
        if has_findings:
            self.warn(UserWarning(f"cardaudit: {report}"))

    def _verify(self) -> tuple[int, bool]:
        path = str(self.path).removeprefix(os.path.join(os.getcwd(), ""))
        parser = argparse.ArgumentParser()
        verify.configure(parser)
        parser.set_defaults(command="verify")
        args = parser.parse_args(["--format", "text", "--", path])
        try:
            apply_settings(args, str(self.config.rootpath))
            book = rulebook(args)
            with Reporter(args) as reporter:
                for outcome in verify_files([path], Job(book, keep=reporter.wants_deals)):
                    reporter.add(outcome)
                return reporter.close(), bool(reporter.severities)
        except InputError as error:
            complain(error)
            return TROUBLE, False

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"cardaudit verify {printable(self.path.name)}"
