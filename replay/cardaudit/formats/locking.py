"""One writer for each log."""

import sys

from cardaudit.problems import InputError, Problem


def lock(descriptor: int, path: str) -> None:
    """Hold an open file against other writers, until it is closed or the process dies."""
    try:
        if sys.platform == "win32":
            import msvcrt
            import os

            os.lseek(descriptor, 1 << 60, os.SEEK_SET)  # a byte that no reader will ask for
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
            os.lseek(descriptor, 0, os.SEEK_SET)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(Problem("another writer has the file open", path, games=0)) from None
