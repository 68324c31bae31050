"""Standard streams that never raise, so that trouble with output cannot change what a command decides."""

import io
import os
import select
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer


class Output(io.FileIO):
    """Drops whatever follows the first write that fails, and remembers why."""

    failure: OSError | None = None

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            while self.failure is None:
                written: int | None = super().write(data)
                if written is not None:
                    return written
                select.select([], [self], [])  # The pipe is full, and whoever made it asked not to block.
        except OSError as error:
            self.failure = error
        return memoryview(data).nbytes


def take_over_streams() -> Output:
    """Returns standard output, for the caller to see whether all of it was delivered."""
    for descriptor in range(3):
        try:
            os.fstat(descriptor)
        except OSError:
            # It was closed, so the next file that we opened would take its number and receive our messages.
            os.set_inheritable(os.open(os.devnull, os.O_RDWR), True)
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    output = Output(1, "w", closefd=False)
    sys.stdout, sys.stderr = _as_text(output), _as_text(Output(2, "w", closefd=False))
    return output


def _as_text(raw: Output) -> io.TextIOWrapper:
    buffered = io.BufferedWriter(raw)
    return io.TextIOWrapper(buffered, encoding="utf-8", errors="backslashreplace", newline="\n", line_buffering=True)
