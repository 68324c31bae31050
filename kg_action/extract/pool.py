"""Spread batches over worker processes. What a dead worker leaves undone is handed back to the caller."""

import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kg_action.extract.worker_process import receive, send

# What a batch is about, and the arguments of the method that does it.
Batch = tuple[list[str], tuple[Any, ...]]

# -P keeps the current folder off the path. The parent's copy of the package is used even if it is not installed.
_BOOTSTRAP = (
    "import sys; sys.path.append(sys.argv[1]); from kg_action.extract.worker_process import serve; serve(*sys.argv[2:])"
)


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    def __init__(self, size: int, engine: type) -> None:
        """Each worker makes one object of the class `engine`, and runs its methods."""
        self.size = size
        isolation = "-I" if sys.flags.isolated else "-P"
        command = [sys.executable, isolation, "-c", _BOOTSTRAP, str(Path(__file__).parents[2])]
        command += [engine.__module__, engine.__name__]
        self._workers: list[subprocess.Popen[bytes]] = []
        with contextlib.suppress(OSError):
            for _ in range(size):
                # A worker's failure shows when the caller does its batch again.
                pipe = subprocess.PIPE
                self._workers.append(subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL))

    def broadcast(self, method: str, *arguments: Any) -> None:
        self._on_each_worker(lambda worker: self._call(worker, method, arguments))

    def run(
        self, method: str, shares: Sequence[Iterator[Batch]], deliver: Callable[[list[str], Any], None]
    ) -> list[Batch]:
        """Give each worker the batches of one share, and return those that workers died on.

        The shares and `deliver` are used by one thread at a time.
        """
        lock = threading.Lock()
        dropped: list[Batch] = []

        def feed(worker: subprocess.Popen[bytes]) -> None:
            batches = shares[self._workers.index(worker)]
            while True:
                with lock:
                    batch = next(batches, None)
                if batch is None:
                    return
                results = self._call(worker, method, batch[1])
                with lock:
                    if results is None:
                        dropped.append(batch)
                        return
                    deliver(batch[0], results)

        self._on_each_worker(feed)
        return dropped

    def close(self) -> None:
        for worker in self._workers:
            worker.kill()
        for worker in self._workers:
            with contextlib.suppress(OSError), worker:
                pass

    def _call(self, worker: subprocess.Popen[bytes], method: str, arguments: tuple[Any, ...]) -> Any:
        assert worker.stdin and worker.stdout
        try:
            send(worker.stdin, (method, arguments))
            return receive(worker.stdout)
        except (EOFError, OSError, ValueError):
            worker.kill()
            return None

    def _on_each_worker(self, task: Callable[[subprocess.Popen[bytes]], object]) -> None:
        errors: list[Exception] = []

        def guarded(worker: subprocess.Popen[bytes]) -> None:
            try:
                task(worker)
            except Exception as error:
                errors.append(error)

        threads = [threading.Thread(target=guarded, args=(worker,), daemon=True) for worker in self._workers]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        if errors:
            raise errors[0]
