"""TOML one statement at a time, so that each key has a line and each fault is found."""

import json
import re
import tomllib
from collections.abc import Iterator
from typing import Any, Final

from msgspec import Struct

from cardaudit.formats.encoding import TextError, decode
from cardaudit.problems import Problem

_TEXT: Final = "|".join(  # the four kinds of string, closed or not, and a comment
    (
        r'"""(?:[^\\]|\\.?+)*?(?:"{3,5}|\Z)',
        r"'''.*?(?:'{3,5}|\Z)",
        r'"(?:[^"\\\n]|\\[^\n])*+"?',
        r"'[^'\n]*+'?",
        r"#[^\n]*+",
    )
)
_MARKS: Final = re.compile(rf"{_TEXT}|[\[\]{{}}\n]", re.DOTALL)
_TRUTHS: Final = re.compile(rf"{_TEXT}|\b((?i:true|false))\b", re.DOTALL)
_NEXT_KEY: Final = re.compile(r"[ \t]*+[A-Za-z_][\w.-]*+[ \t]*+=")
_PLACE: Final = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_CAUSES: Final = {
    "Invalid value": 'this is not a value; text goes in straight quotes, as in "text"',
    "Expected '='": "a line must be key = value",
    "Invalid statement": "a line must be key = value, a [table] or a # comment",
    "Expected newline": "something follows the value; text goes in straight quotes",
    "Illegal character '\\n'": "the quotation is not closed on this line",
}
_LARGEST: Final = 10**30


class Setting(Struct):
    """A key and its value. A table is an empty one, followed by a setting for each entry."""

    path: tuple[str, ...]
    value: Any
    line: int


def settings(data: bytes) -> Iterator[Setting | Problem]:
    """The settings of a file, with a problem for each statement that cannot be read."""
    lines = []
    for number, raw in enumerate(data.split(b"\n"), 1):
        try:
            lines.append(decode(raw).rstrip("\r\x1a").lstrip("\ufeff").replace("\xa0", " "))
        except TextError as error:
            lines.append("")
            yield error.problem(raw.decode(errors="replace"), number)
    table: tuple[str, ...] | None = ()
    for number, statement in _statements("\n".join(lines) + "\n"):
        is_header = statement.lstrip().startswith("[")
        try:
            found = list(_leaves(_loads(statement)))
        except ValueError as error:
            table = None if is_header else table  # its entries would only mislead
            yield _problem(str(error), number)
            continue
        if is_header:
            table = found[0][0]
            yield Setting(table, found[0][1], number)
        elif table is not None:
            yield from (Setting((*table, *path), value, number) for path, value in found)


def _statements(text: str) -> Iterator[tuple[int, str]]:
    line, start, depth = 1, 0, 0
    for mark in _MARKS.finditer(text):
        depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
        end = mark.end()
        if mark[0] == "\n" and (depth <= 0 or _NEXT_KEY.match(text, end)):
            yield line, text[start:end]
            line, start, depth = line + text.count("\n", start, end), end, 0
    if text[start:].strip():
        yield line, text[start:]


def _loads(text: str) -> dict[str, Any]:
    """`tomllib.loads`, with true and false in any case. Raises only `ValueError`."""
    try:
        found = tomllib.loads(_TRUTHS.sub(lambda m: m[0].lower() if m[1] else m[0], text))
        _check(found, 8)
    except RecursionError:
        raise ValueError("the value is nested too deeply") from None
    except ValueError as error:
        if "integer string conversion" in str(error):
            raise ValueError("the number is too large") from None
        raise
    return found


def _check(value: object, levels: int) -> None:
    if not levels:
        raise RecursionError
    if isinstance(value, int) and abs(value) > _LARGEST:
        raise ValueError("the number is too large")
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _check(item, levels - 1)


def _leaves(table: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from (((key, *path), leaf) for path, leaf in _leaves(value))
        else:
            yield (key,), value


def _problem(message: str, line: int) -> Problem:
    place = _PLACE.search(message)
    message = message[: place.start()] if place else message
    plain = message[:1].lower() + message[1:200]
    cause = next((new for old, new in _CAUSES.items() if message.startswith(old)), plain)
    if place and place[1]:
        return Problem(cause, line=line + int(place[1]) - 1, column=int(place[2]))
    return Problem("the value is never closed" if place else cause, line=line)


def value(text: str) -> Any:
    """One TOML value. Raises `ValueError`."""
    found = _loads(f"value = {text}")
    if len(found) > 1:
        raise ValueError("more than one value")
    return found["value"]


def literal(value: object) -> str:
    """An option's value as TOML, on one line."""
    if isinstance(value, dict):
        entries = ", ".join(f"{key} = {literal(item)}" for key, item in value.items())
        return f"{{ {entries} }}"
    return json.dumps(value)


def comments(texts: list[str]) -> Iterator[str]:
    """Comment lines, out of which no text can break."""
    for text in texts:
        for line in text.splitlines() or [""]:
            seen = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)
            yield f"# {seen}".rstrip()
