"""Run a program for a question that may be cancelled, and then end it with all that it started."""

import atexit
import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from pathlib import Path

from kg_action.cancellation import Cancelled, stop_if_cancelled

_POLL_SECONDS = 0.05
_CLEAN_UP_SECONDS = 0.5


def run_stoppably(
    command: list[str], folder: Path, environment: Mapping[str, str], stdin: bytes, seconds: float
) -> subprocess.CompletedProcess[bytes]:
    """Do as `subprocess.run` does, unless the question is cancelled first."""
    stop_if_cancelled()
    pipe = subprocess.PIPE
    # A session of its own lets one signal reach the program's children too.
    process = subprocess.Popen(
        command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
    )
    output: Future[tuple[bytes, bytes]] = Future()
    is_ended = threading.Event()

    def communicate() -> None:
        try:
            output.set_result(process.communicate(stdin, seconds))
        except Exception as error:
            output.set_exception(error)

    def end() -> None:
        is_ended.set()
        _end_with_children(process)

    atexit.register(end)
    try:
        # Polling with `communicate` itself would not do: after a time-out it sends no more of the input.
        threading.Thread(target=communicate, daemon=True).start()
        while not wait([output], _POLL_SECONDS).done:
            stop_if_cancelled()
        stdout, stderr = output.result()
    except BaseException:
        end()
        raise
    finally:
        atexit.unregister(end)
    if is_ended.is_set():
        raise Cancelled  # The server is exiting, and the signal must not pass for the program's answer.
    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)


def _end_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        # The first signal lets git remove its lock files.
        for number in (signal.SIGTERM, signal.SIGKILL):
            with contextlib.suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(_CLEAN_UP_SECONDS)
