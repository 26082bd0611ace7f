"""Progress and time left on standard error, once a run has turned out to be long."""

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    import rich.progress

_PATIENCE = 1.0  # seconds before a bar appears
_REDRAW = 0.1
_LOG_EVERY = 10.0  # seconds between plain lines, where standard error is no terminal


class Progress:
    """Counts towards `total`, in any unit; None if that is not known. Use it in a `with` block."""

    def __init__(self, doing: str, total: float | None) -> None:
        self._doing = doing
        self._total = total
        self._done = 0.0
        self._terminal = sys.stderr.isatty()
        self._began = time.monotonic()
        self._next = self._began + (_PATIENCE if self._terminal else _LOG_EVERY)
        self._bar: rich.progress.Progress | None = None

    def advance(self, amount: float, status: str = "") -> None:
        self.reach(self._done + amount, status)

    def reach(self, done: float, status: str = "") -> None:
        self._done = done
        now = time.monotonic()
        if now < self._next:
            return
        self._next = now + (_REDRAW if self._terminal else _LOG_EVERY)
        if self._total and self._done:
            share = min(self._done / self._total, 1)
            left = round((now - self._began) * (1 - share) / share)
            status = (
                f"{share:.0%}, {left // 60}:{left % 60:02} left{', ' if status else ''}{status}"
            )
        if self._terminal:
            self._draw(status)
        else:
            print(f"{self._doing}: {status}", file=sys.stderr, flush=True)

    def _draw(self, status: str) -> None:
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            self._bar = progress.Progress(
                progress.TextColumn(self._doing, markup=False),
                progress.BarColumn(),
                progress.TextColumn("{task.description}", markup=False),
                console=Console(stderr=True),
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(status, total=self._total)
            self._bar.start()
        task = self._bar.task_ids[0]
        self._bar.update(task, completed=self._done, description=status, refresh=True)

    def clear(self) -> None:
        """Take the bar off the screen before printing. It comes back by itself."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()
