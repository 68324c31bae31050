"""Time a command, and watch the memory of every process that it starts."""

import contextlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.05


class Run(NamedTuple):
    seconds: float
    peak_megabytes: float  # Resident memory, summed: shared pages count once for each process, so it errs high.
    output: str


def measure(
    command: list[str],
    folder: Path,
    *,
    memory: bool = False,
    variables: dict[str, str] | None = None,
    expect: int | None = 0,
) -> Run:
    """Watching memory takes a little of the machine, so the short runs go without."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("KG_ACTION_")}
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=inherited | (variables or {}), stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        with watching(psutil.Process(process.pid)) if memory else contextlib.nullcontext([0]) as totals:
            code = process.wait()
        seconds = time.perf_counter() - started
        log.seek(0)
        output = log.read().decode(errors="replace")
    if expect is not None and code != expect:
        sys.exit(f"{' '.join(command)} exited with {code}:\n{output}")
    return Run(seconds, max(totals) / 1e6, output)


@contextlib.contextmanager
def watching(root: psutil.Process) -> Iterator[list[int]]:
    """Collect samples of the resident bytes of a process and all below it."""
    totals, finished = [0], threading.Event()
    threading.Thread(target=_watch, args=(root, totals, finished)).start()
    try:
        yield totals
    finally:
        finished.set()


def _watch(root: psutil.Process, totals: list[int], finished: threading.Event) -> None:
    while not finished.wait(_SAMPLE_SECONDS):
        with contextlib.suppress(psutil.Error):  # A process ended while it was being counted.
            totals.append(sum(process.memory_info().rss for process in (root, *root.children(recursive=True))))
