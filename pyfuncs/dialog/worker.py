"""Work off the window's thread. There is one worker, because COM ties Excel to one thread."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Generic, TypeVar

from pyfuncs.basics import progress

T = TypeVar("T")

_WORKER = ThreadPoolExecutor(1, "xlcluster")
_ENDING, _AT_WORK = threading.Event(), threading.Lock()
_SECONDS_TO_TIDY = 30


def tidy_and_exit(status: int) -> None:
    """End the process, once the job in hand has been cancelled and has tidied up."""
    _ENDING.set()
    # Not by `shutdown`: the signal may have interrupted `submit`, which holds the same lock.
    _AT_WORK.acquire(timeout=_SECONDS_TO_TIDY)
    os._exit(status)  # Tk would hold back a SystemExit until its window closes.


class Job(Generic[T]):
    """Starts when the jobs before it have ended, and speaks the language of whoever made it."""

    def __init__(self, work: Callable[[], T]) -> None:
        self.stage, self.fraction = "", 0.0
        self.cancelled = False
        self._future = _WORKER.submit(copy_context().run, self._run, work)

    @property
    def started(self) -> bool:
        return self._future.running() or self.done

    @property
    def done(self) -> bool:
        return self._future.done()

    def cancel(self) -> None:
        """The work stops at its next report of progress, and tidies up before it is done."""
        self.cancelled = True

    def result(self) -> T:
        return self._future.result()

    def _run(self, work: Callable[[], T]) -> T:
        with _AT_WORK, progress.listening(self._hear):
            progress.advance(0.0)
            return work()

    def _hear(self, stage: str, fraction: float) -> None:
        self.stage, self.fraction = stage, fraction
        if self.cancelled or _ENDING.is_set():
            raise progress.Cancelled
