"""Puts the page together. Text from a log gets into it only by `_escaped`, or as JSON."""

import base64
import hashlib
import html
import io
import re
from importlib.resources import files
from string import Template

import msgspec
from msgspec import Struct

from cardaudit.reports.html.cases import Row
from cardaudit.reports.screen import TONES, Block, Line, Screen, Span, Table
from cardaudit.reports.terminal import Found, described
from cardaudit.safe_text import printable
from cardaudit.version import VERSION

MOST_FILES = 3  # named in the title
_CLASSES = {style: tone for tone, style in TONES.items()} | {
    "bold green": "good",
    "bold": "strong",
    "dim": "dim",
}

# As in table.js, for the text that is there without scripts.
_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff"
_RIGHT_TO_LEFT = re.compile(f"[{_LETTERS}](?![ -]?[{_LETTERS}])")


class Content(Struct):
    files: list[str]
    conclusion: list[Block]
    problems: list[Block]
    panels: list[list[Block]]
    first: list[Found]  # shown where scripts do not run
    rows: list[Row]
    packs: list[str]


def _escaped(words: str) -> str:
    return html.escape(_RIGHT_TO_LEFT.sub("\\g<0>\u200e", printable(words)))


def _element(tag: str, span: Span, *classes: str) -> str:
    names = " ".join(filter(None, (*classes, _CLASSES.get(span[1]))))
    attribute = f' class="{names}"' if names else ""
    return f"<{tag}{attribute}>{_escaped(span[0])}</{tag}>"


def _table(table: Table) -> str:
    def row(tag: str, spans: list[Span]) -> str:
        cells = [
            _element(tag, span, "" if column < table.words else "number")
            for column, span in enumerate(spans)
        ]
        return f"<tr>{''.join(cells)}</tr>"

    head = row("th", [(title, "") for title in table.head])
    return f"<table>{head}{''.join([row('td', spans) for spans in table.rows])}</table>"


def _paragraph(line: Line) -> str:
    spans = [_element("span", span) for span in line.lead + line.body if span[0].strip()]
    return f"<p>{''.join(spans)}</p>"


def _blocks(blocks: list[Block]) -> str:
    return "\n".join(_table(b) if isinstance(b, Table) else _paragraph(b) for b in blocks)


def _as_text(found: list[Found]) -> str:
    stream = io.StringIO()
    Screen(stream, plain=True).write(described(found))
    return html.escape(stream.getvalue())


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def render(content: Content) -> str:
    style, script = _source("report.css"), _source("table.js") + _source("report.js")
    names = ", ".join(content.files[:MOST_FILES])
    problems = f"<h2>Not checked</h2>{_blocks(content.problems)}" if content.problems else ""
    data = msgspec.json.encode({"rows": content.rows, "packs": content.packs}).decode()
    return Template(_source("report.html")).substitute(
        version=VERSION,
        files=_escaped(names + (" and others" if len(content.files) > MOST_FILES else "")),
        style=style,
        style_digest=_digest(style),
        script=script,
        script_digest=_digest(script),
        conclusion=_blocks(content.conclusion),
        problems=problems,
        panels="\n".join(f'<div class="panel">{_blocks(p)}</div>' for p in content.panels if p),
        first=_as_text(content.first),
        data=data.replace("<", "\\u003c"),
    )
