"""Know what the server is working on and how far it is, so that a waiting client can be told."""

import contextlib
import threading
from collections.abc import Iterator

from kg_action.answers.request import Request
from kg_action.cancellation import Cancellation

_LONG_BUILD_FILES = 1000


class Progress:
    """Serve as the builder's `progress` callback. The session also tells it what the builder is working for."""

    def __init__(self) -> None:
        self.is_long_build = threading.Event()  # The index has so many files to do that nobody should wait.
        self._question: Request | None = None
        self._cancellation = Cancellation()
        self._is_loading = False
        self._step = ""

    def __call__(self, phase: str, done: int, total: int) -> None:
        self._step = f"{phase} {done:,} of {total:,} files"
        if self._is_loading and total >= _LONG_BUILD_FILES:
            self.is_long_build.set()
        self._cancellation.stop_if_requested()

    @contextlib.contextmanager
    def answering(self, question: Request, cancellation: Cancellation) -> Iterator[None]:
        self._question, self._cancellation = question, cancellation
        try:
            yield
        finally:
            self._question, self._cancellation, self._step = None, Cancellation(), ""

    @contextlib.contextmanager
    def loading(self) -> Iterator[None]:
        self._is_loading = True
        try:
            yield
        finally:
            self._is_loading, self._step = False, ""
            self.is_long_build.clear()

    def describe(self, waiting: Request) -> str:
        """Say what a question is waiting for."""
        current, step = self._question, self._step
        if self._is_loading or current is None or (step and not current.base):
            return f"the index is still being built ({step or 'listing the files'})"
        work = f"the comparison with {current.base}" if current.base else "the answer"
        whose = "" if current == waiting else " for an earlier question"
        return f"{work} is still being worked out{whose}" + (f" ({step})" if step else "")
