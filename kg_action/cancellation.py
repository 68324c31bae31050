"""Let the server stop a question that its client has cancelled. Outside the server, nothing here has any effect."""

import contextlib
import threading
from collections.abc import Iterator
from typing import TypeVar

_T = TypeVar("_T")


class Cancelled(BaseException):
    """This is no `Exception`, so that the handlers of ordinary errors let it pass."""


class _CancelledInHelper(Cancelled, Exception):
    """A thread that feeds a build's worker hands only an `Exception` back to the thread that waits for it."""


class Cancellation:
    """One thread does the work, perhaps with helpers, and any thread may request that it stop."""

    def __init__(self) -> None:
        self.is_requested = False
        self.shields = 0  # The number of `uninterrupted` blocks that the work is in.
        self._owner: int | None = None

    @contextlib.contextmanager
    def applied(self) -> Iterator[None]:
        """Make this the cancellation that `stop_if_cancelled` obeys on the current thread."""
        self._owner = self._owner or threading.get_ident()
        outer, _thread.cancellation = _thread.cancellation, self
        try:
            yield
        finally:
            _thread.cancellation = outer

    def stop_if_requested(self) -> None:
        if self.is_requested and not self.shields:
            raise Cancelled if threading.get_ident() == self._owner else _CancelledInHelper


class _Thread(threading.local):
    cancellation: Cancellation | None = None


_thread = _Thread()


def stop_if_cancelled() -> None:
    """Raise `Cancelled` if nobody wants this thread's work any more. Call it where no shared state is half changed."""
    cancellation = _thread.cancellation
    if cancellation is not None and cancellation.is_requested:
        cancellation.stop_if_requested()


def can_be_cancelled() -> bool:
    return _thread.cancellation is not None and not _thread.cancellation.shields


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Finish the block even if the question is cancelled, because other questions need its work too."""
    cancellation = _thread.cancellation or Cancellation()
    cancellation.shields += 1
    try:
        yield
    finally:
        cancellation.shields -= 1


def cancellable_anywhere(items: Iterator[_T]) -> Iterator[_T]:
    """Have a lazy iterator obey this thread's cancellation, whichever thread draws from it."""

    def drawn(cancellation: Cancellation) -> Iterator[_T]:
        while True:
            with cancellation.applied():
                try:
                    item = next(items)
                except StopIteration:
                    return
            yield item

    return drawn(_thread.cancellation) if _thread.cancellation else items
