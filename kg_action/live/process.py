"""Run one process to its end or its time limit, and leave none of its descendants behind."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import psutil

_POLL_SECONDS = 0.2


def run_to_end(
    command: Sequence[str], *, stdin: str, cwd: Path, environment: Mapping[str, str], log: Path, timeout: float
) -> int | None:
    """The exit code, or None after a time-out. Output goes to `log`, and errors beside it."""
    # Files, not pipes: a descendant that holds a pipe open, or an agent that never reads, cannot block us.
    with tempfile.TemporaryFile() as source, log.open("wb") as output, error_log(log).open("wb") as errors:
        source.write(stdin.encode(errors="replace"))
        source.seek(0)
        process = subprocess.Popen(
            list(command), stdin=source, stdout=output, stderr=errors, cwd=cwd, env=environment, start_new_session=True
        )
        root = psutil.Process(process.pid)
        deadline = time.monotonic() + timeout
        # MCP servers get sessions of their own, and lose their link to the agent once it dies: note them early.
        tree = {root}
        try:
            while time.monotonic() < deadline:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    return process.wait(_POLL_SECONDS)
                tree.update(_descendants(root))
            return None
        finally:
            _end_tree(process.pid, tree)
            process.wait()


def error_log(log: Path) -> Path:
    return log.with_suffix(".stderr")


def _descendants(process: psutil.Process) -> list[psutil.Process]:
    try:
        return process.children(recursive=True)
    except psutil.Error:
        return []


def _end_tree(group: int, tree: set[psutil.Process]) -> None:
    """psutil checks each process's start time, so an id that was reused is left alone."""
    for process in list(tree):
        tree.update(_descendants(process))
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(group, signal.SIGKILL)
    for process in tree:
        with contextlib.suppress(psutil.Error):
            process.kill()
