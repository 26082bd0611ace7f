"""The arguments by which a project says what to check: its settings, codes and baseline."""

import argparse
import os
from contextlib import suppress

from cardaudit.ci import config
from cardaudit.ci.files import refusal
from cardaudit.ci.selection import parse_codes
from cardaudit.cli.arguments import rulebook
from cardaudit.formats.sources import LOG_ENDINGS, STANDARD_INPUT, expand, has_ending
from cardaudit.problems import InputError, Problem
from cardaudit.reports.choice import format_of


def _codes(text: str) -> list[str]:
    try:
        return parse_codes(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def add_project(parser: argparse.ArgumentParser, baseline: bool = True) -> None:
    group = parser.add_argument_group("what to report")
    for flag, meaning in (("--select", "report only these"), ("--ignore", "do not report these")):
        meaning += " finding codes, with commas between; may be repeated"
        group.add_argument(flag, type=_codes, action="extend", metavar="CODES", help=meaning)
    if baseline:
        use = group.add_mutually_exclusive_group()
        use.add_argument("--baseline", metavar="FILE", help="hide the findings that it records")
        use.add_argument(
            "--write-baseline", metavar="FILE", help="record the findings of this run as known"
        )
        use.add_argument(
            "--no-baseline", action="store_true", help="leave out the baseline in the settings"
        )
    add_config(parser)


def add_config(parser: argparse.ArgumentParser) -> None:
    source = parser.add_argument_group("settings").add_mutually_exclusive_group()
    source.add_argument(
        "--config",
        metavar="FILE",
        help="take settings from here, not from the nearest cardaudit.toml or pyproject.toml",
    )
    source.add_argument("--isolated", action="store_true", help="take settings from no file")


def apply_settings(args: argparse.Namespace, folder: str = "") -> None:
    """Fill in whatever the command takes and its flags leave open, from the project's settings."""
    if args.isolated:
        return
    settings = config.find(folder) if args.config is None else config.read(args.config)
    flags, values = vars(args), settings.values
    if flags.get("report_has_output") and args.output and format_of(args.output):
        values.pop("format", None)
    if values.get("format") not in flags.get("report_formats", ()):
        values.pop("format", None)
    if "ignore" in flags:
        ignored = [code for code in values.pop("ignore", ()) if code not in (args.select or ())]
        args.ignore = [*ignored, *(args.ignore or ())]
    for key, value in values.items():
        name = key.replace("-", "_")
        if flags.get(name, False) is None:
            flags[name] = value
    if "settings" in flags:
        _check_changes(settings, args.rules)
        args.settings = [*[change for change, _ in settings.changes], *args.settings]


def _check_changes(settings: config.Settings, rules: str | None) -> None:
    """Blame the line that sets a wrong option, not a ``--set`` that nobody typed."""
    for change, line in settings.changes:
        try:
            rulebook(argparse.Namespace(rules=rules, settings=[change]))
        except InputError as error:
            if not error.problem.cause.startswith("--set"):
                raise
            cause = error.problem.cause.removeprefix("--set").lstrip(": ")
            raise InputError(Problem(cause, settings.path, line, games=0)) from None


def _same_file(path: str, other: str) -> bool:
    if path == STANDARD_INPUT:
        with suppress(OSError, ValueError):
            return os.path.samestat(os.fstat(0), os.stat(other))
        return False
    with suppress(OSError, ValueError):
        return os.path.samefile(path, other)
    return os.path.abspath(path) == os.path.abspath(other)


def _is_projects(file: str, baselines: list[str]) -> bool:
    if os.path.basename(file) in (config.OWN_FILE, config.PYPROJECT):
        return True
    return any(_same_file(file, baseline) for baseline in baselines)


def input_files(
    args: argparse.Namespace, endings: tuple[str, ...] = LOG_ENDINGS
) -> list[str | Problem]:
    """The files to check, less a folder's settings and baseline. Refuses an output among them."""
    baselines = list(filter(None, (args.baseline, args.write_baseline)))
    named = set(args.paths)
    files = [
        file
        for file in expand(args.paths, endings)
        if isinstance(file, Problem) or file in named or not _is_projects(file, baselines)
    ]
    inputs = [file for file in [*files, args.rules, args.config] if isinstance(file, str)]
    for output, others in ((args.write_baseline, []), (args.output, baselines)):
        if output is None or output == STANDARD_INPUT:
            continue
        if any(_same_file(file, output) for file in [*inputs, *others]):
            raise refusal("this file is an input, so it will not be written over", output)
        if has_ending(output, (".toml", ".cardlog")):  # a rules file may extend any other
            raise refusal("this is a name for rules or a log, not for a report", output)
    return files
