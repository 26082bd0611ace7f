"""Workers on a Dask cluster. A piece whose worker dies is run again elsewhere by Dask."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

from cardaudit.bulk.run import Pending
from cardaudit.bulk.task import Checked, Job, check
from cardaudit.bulk.workers import WorkerError
from cardaudit.formats.pieces import Piece
from cardaudit.version import VERSION

_PATIENCE = 30  # seconds to wait for the scheduler, and for a worker when there is none


def _version() -> str:
    return VERSION


class _Call:
    """A task as one opaque object, so that Dask does not search its arguments."""

    def __init__(self, job: Job, piece: Piece) -> None:
        self.job = job
        self.piece = piece

    def __call__(self) -> object:
        return check(self.job, self.piece)


class _Remote:
    """A task under way. Dask would wait for ever on a cluster that has lost all its workers."""

    def __init__(self, client: Any, future: Any) -> None:
        self.client = client
        self.future = future

    def result(self) -> Checked:
        while True:
            try:
                checked: Checked = self.future.result(timeout=1)
                return checked
            except TimeoutError:
                if self.future.status == "error":
                    raise
            try:
                self.client.wait_for_workers(1, timeout=_PATIENCE)
            except TimeoutError:
                raise WorkerError(f"it has had no worker for {_PATIENCE} seconds") from None


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._room = 3 * sum(client.nthreads().values())

    def room(self) -> int:
        return self._room

    def submit(self, job: Job, piece: Piece) -> Pending:
        return _Remote(self._client, self._client.submit(_Call(job, piece), pure=False))


@contextmanager
def cluster(address: str) -> Iterator[Cluster]:
    try:
        import distributed
    except ImportError:
        raise WorkerError(
            "--scheduler needs the optional packages: pip install '.[cluster]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WorkerError(f"{address}: cannot reach the scheduler: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            versions = set(client.run(_version).values())
        except (OSError, ImportError) as error:
            raise WorkerError(f"{address}: no worker that can run cardaudit: {error}") from None
        if versions != {VERSION}:
            raise WorkerError(f"{address}: every worker needs cardaudit {VERSION}")
        try:
            yield Cluster(client)
        except (dask.KilledWorker, dask.comm.CommClosedError, CancelledError, WorkerError) as error:
            raise WorkerError(f"{address}: not every game was checked: {error}") from None
