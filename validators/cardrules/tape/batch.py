"""Deals on tape, and the texts that they share."""

from typing import Any

import msgspec
from msgspec import Struct


class TapeError(ValueError):
    """Bytes that are not a tape."""


class Batch(Struct):
    """`count` deals, one after another in `data`. They refer to `texts` by index."""

    texts: list[str]
    data: bytes
    count: int


class Terms(Struct, omit_defaults=True):
    """The rules that a deal says it was played by. A tape holds them as JSON, among its texts."""

    rules: str | None = None
    options: dict[str, Any] | None = None


def from_json(text: str | bytes, kind: Any = Any) -> Any:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError) as error:
        raise TapeError(f"bad JSON in a deal: {error}") from None
