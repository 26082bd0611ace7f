"""Reads the files that a project keeps, however an editor saved them."""

from cardaudit.formats.encoding import Source
from cardaudit.problems import InputError, Problem


def refusal(cause: str, path: str, line: int | None = None) -> InputError:
    return InputError(Problem(cause, path, line, games=0))


def read_text(path: str, what: str, most_mib: int) -> bytes:
    """A whole file, in an encoding that extends ASCII. Raises `InputError`."""
    data = bytearray()
    try:
        with open(path, "rb") as stream:
            source = Source(stream)
            while piece := source.read():
                data += piece
                if len(data) > most_mib << 20:
                    raise ValueError(f"it is larger than the limit of {most_mib} MiB")
        if source.error is not None:
            raise source.error
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise refusal(f"cannot read the {what}: {cause}", path) from None
    return bytes(data)
