"""Do one part of a report on a second core, in a copy of this process that has all that was read so far."""

import contextlib
import multiprocessing
import sys
from collections.abc import Callable, Iterator
from typing import TypeVar

from kg_action.extract.builder import Builder
from kg_action.extract.pool import available_cores

_T = TypeVar("_T")


@contextlib.contextmanager
def meanwhile(work: Callable[[], _T], builder: Builder) -> Iterator[Callable[[], _T]]:
    """Give a function that waits for the result. If the copy fails, it does the work itself, and so meets any error."""
    # Windows cannot fork, and the system libraries of macOS may crash in a copy.
    if sys.platform != "linux" or (builder.workers or available_cores()) < 2:
        yield work
        return
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def in_copy() -> None:
        receiver.close()  # Or the copy would wait for ever to send to a parent that was killed.
        with contextlib.suppress(Exception, KeyboardInterrupt):
            builder.cache.reconnect()
            sender.send(work())

    def result() -> _T:
        with contextlib.suppress(EOFError, OSError):
            received: _T = receiver.recv()
            return received
        return work()

    copy = multiprocessing.get_context("fork").Process(target=in_copy)
    with sender, contextlib.suppress(OSError):
        copy.start()
    try:
        with receiver:
            yield result
    finally:
        if copy.is_alive():
            copy.kill()
            copy.join()
