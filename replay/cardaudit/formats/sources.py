"""From the paths that a user gives to open streams: folders, standard input, URLs and gzip."""

import io
import os
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, BinaryIO, cast

from msgspec import Struct

from cardaudit.formats.cardlog.scan import looks_like_log
from cardaudit.problems import InputError, Problem

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

STANDARD_INPUT = "-"
LOG_ENDINGS = (".cardlog", ".jsonl", ".ndjson", ".json", ".txt")
READ_ERRORS = (OSError, EOFError, zlib.error, InputError)
_GZIP = b"\x1f\x8b"


def is_url(path: str) -> bool:
    return "://" in path


def display_name(path: str) -> str:
    if path == STANDARD_INPUT:
        return "<stdin>"
    return path.encode(errors="replace").decode()


def has_ending(path: str, endings: tuple[str, ...]) -> bool:
    return path.lower().removesuffix(".gz").endswith(endings)


def as_problem(error: Exception) -> Problem:
    """One of the `READ_ERRORS`, in words."""
    if isinstance(error, InputError):
        return error.problem
    if isinstance(error, OSError):
        missing = "No such file or directory" if isinstance(error, FileNotFoundError) else ""
        return Problem(error.strerror or missing or str(error), games=0)
    cause = f"the gzip data is damaged or cut short, and any later games are lost ({error})"
    return Problem(cause, games=0, kind="damaged")


def _file_system(url: str) -> tuple[Any, str]:
    try:
        import fsspec
    except ImportError:
        cause = "a URL needs the optional packages: pip install '.[cluster]'"
        raise InputError(Problem(cause, url, games=0)) from None
    try:
        system, path = fsspec.core.url_to_fs(url)
    except Exception as error:  # each file system has its own errors
        raise InputError(Problem(str(error), url, games=0)) from None
    return system, path


def expand(paths: Iterable[str], endings: tuple[str, ...] = LOG_ENDINGS) -> Iterator[str | Problem]:
    """Each path, with a folder replaced by the files in it that have one of the endings."""
    for path in paths:
        errors: list[OSError] = []
        try:
            inside = _listing(path, errors)
        except InputError as error:
            yield error.problem
            continue
        for failure in errors:
            yield Problem(failure.strerror or str(failure), str(failure.filename or path), games=0)
        if inside is None:
            yield path
            continue
        files = sorted(file for file in inside if has_ending(file, endings))
        yield from files
        if not files:
            yield Problem(f"the folder has no {', '.join(endings)} file", path, games=0)


def _listing(path: str, errors: list[OSError]) -> list[str] | None:
    """The files under a folder, leaving out hidden ones; None if the path is no folder."""
    if is_url(path):
        system, inner = _file_system(path)
        try:
            found = system.find(inner) if system.isdir(inner) else None
        except Exception:  # each file system has its own errors; opening the path reports them
            return None
        return None if found is None else [system.unstrip_protocol(file) for file in found]
    if not os.path.isdir(path):
        return None
    files: list[str] = []
    visited: set[str] = set()
    for folder, folders, names in os.walk(path, onerror=errors.append, followlinks=True):
        if os.path.realpath(folder) in visited:
            folders.clear()
            continue
        visited.add(os.path.realpath(folder))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += [os.path.join(folder, name) for name in names if not name.startswith(".")]
    return files


class _Counted(io.RawIOBase):
    """Counts the bytes that are read from a stream, after looking at the first few."""

    def __init__(self, stream: BinaryIO) -> None:
        self.stream = stream
        self.start = self.ahead = stream.read(64)
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        if self.ahead:
            size = min(len(view), len(self.ahead))
            view[:size], self.ahead = self.ahead[:size], self.ahead[size:]
        else:
            stream = cast(io.BufferedIOBase, self.stream)
            size = stream.readinto1(view) if hasattr(stream, "read1") else stream.readinto(view)
        self.count += size
        return size


class Source(Struct):
    stream: BinaryIO  # decompressed
    is_log: bool
    plain_file: bool  # another process on this machine can read the same bytes by offset
    counted: _Counted

    def position(self) -> int:
        """How much of the file, as stored, has been read."""
        return self.counted.count


def size_of(path: str) -> int | None:
    """A file's size as stored, if that can be told."""
    try:
        if is_url(path):
            system, inner = _file_system(path)
            return int(system.size(inner))
        return os.path.getsize(path) if os.path.isfile(path) else None
    except Exception:  # opening the path reports it
        return None


@contextmanager
def open_source(path: str) -> Iterator[Source]:
    """Raises any of `READ_ERRORS`. The content, not the name, says whether it is gzipped."""
    with ExitStack() as stack:
        if path == STANDARD_INPUT:
            raw = sys.stdin.buffer if sys.stdin else io.BytesIO()
        elif is_url(path):
            raw = stack.enter_context(io.BufferedReader(_Remote(path)))
        else:
            raw = stack.enter_context(open(path, "rb"))
        counted = inner = _Counted(raw)
        if counted.start.startswith(_GZIP):
            import gzip

            unzipped = gzip.GzipFile(fileobj=io.BufferedReader(counted))
            inner = _Counted(cast(BinaryIO, unzipped))
        is_log = looks_like_log(inner.start) or has_ending(path, (".cardlog",))
        plain = inner is counted and path != STANDARD_INPUT and os.path.isfile(path)
        yield Source(io.BufferedReader(inner), is_log, plain, counted)


class _Remote(io.RawIOBase):
    """A file behind a URL. Each file system has its own errors, and all become `OSError`."""

    def __init__(self, url: str) -> None:
        self._system, inner = _file_system(url)  # an archive is closed when its system is let go
        self._file = self._call(self._system.open, inner, "rb")

    def _call(self, method: Any, *arguments: object) -> Any:
        try:
            return method(*arguments)
        except OSError:
            raise
        except Exception as error:
            raise OSError(str(error) or type(error).__name__) from None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        data = self._call(self._file.read, len(view))
        view[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if hasattr(self, "_file"):
            self._call(self._file.close)
        super().close()
