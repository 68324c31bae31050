"""Work out a part of the report in a copy of this process, which starts with all that this one has read."""

import multiprocessing
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from kg_action.extract.builder import Build
from kg_action.extract.pool import available_cores

_T = TypeVar("_T")
_FEWEST_FILES = 1000  # A smaller project is done before a second process has helped.


@contextmanager
def aside(task: Callable[[], _T], build: Build) -> Iterator[Callable[[], _T]]:
    """Yield a function that waits for the result. If the copy fails, the task is done here, where its error shows."""
    # Elsewhere a fork is missing or unsafe.
    if sys.platform != "linux" or (build.workers or available_cores()) < 2 or len(build.versions) < _FEWEST_FILES:
        yield task
        return
    context = multiprocessing.get_context("fork")
    reader, writer = context.Pipe(duplex=False)

    def work() -> None:
        build.cache.keep_to_itself()
        with suppress(Exception, KeyboardInterrupt):
            writer.send(task())

    def result() -> _T:
        try:
            value: _T = reader.recv()
        except (EOFError, OSError):
            return task()
        return value

    process = context.Process(target=work, daemon=True)
    with writer, suppress(OSError):
        process.start()
    try:
        yield result
    finally:
        reader.close()
        if process.pid:
            process.kill()
            process.join()
