"""A worker process: run an object's methods as the parent asks, until its pipe closes.

multiprocessing is not used. Its spawned children import from the current folder, which is the analysed repository,
and they outlive a parent that was killed.
"""

import contextlib
import gc
import importlib
import marshal
import signal
import sys
from typing import IO, Any


def send(stream: IO[bytes], message: Any) -> None:
    data = marshal.dumps(message)
    stream.write(len(data).to_bytes(8))
    stream.write(data)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Raises EOFError if the other side has gone."""
    size = int.from_bytes(stream.read(8))
    data = stream.read(size)
    if not data or len(data) < size:
        raise EOFError
    return marshal.loads(data)


def serve(module: str, cls: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    engine = getattr(importlib.import_module(module), cls)()
    # Under PYTHONUNBUFFERED the standard stream is a raw one, whose writes may be partial.
    with contextlib.suppress(EOFError, BrokenPipeError), open(sys.stdout.fileno(), "wb", closefd=False) as replies:
        while True:
            method, arguments = receive(sys.stdin.buffer)
            send(replies, getattr(engine, method)(*arguments))
