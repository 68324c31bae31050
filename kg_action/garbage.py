"""Keep Python's garbage collector from slowing work that makes many long-lived objects."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def without_garbage_collection() -> Iterator[None]:
    """Python would otherwise scan the same long-lived objects again and again while more are made."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def leave_to_collector(*objects: object) -> None:
    """Tie the objects into a cycle. A short run never collects, so it exits without freeing them one by one."""
    cycle = list(objects)
    cycle.append(cycle)
