"""Run Python's garbage collector between questions, so that no full collection stalls one."""

import ctypes
import gc
import sys
import time

IDLE_SECONDS = 1.0
_REPLY_SECONDS = 0.05
_MOST_QUESTIONS = 300
_QUESTIONS_PER_VIEW = 100  # A view that was replaced leaves its store behind, which weighs this much.


class Collector:
    def __init__(self) -> None:
        self._weight = 0

    @property
    def has_work(self) -> bool:
        """A collection takes as long as several questions, and a question leaves hardly any cycles behind."""
        return self._weight >= _QUESTIONS_PER_VIEW

    def after_loading(self) -> None:
        self._weight += _QUESTIONS_PER_VIEW
        gc.freeze()

    def after_question(self) -> None:
        """Frozen objects are never scanned. A server that is never idle must still collect now and then."""
        self._weight += 1
        gc.freeze()
        if self._weight >= _MOST_QUESTIONS:
            time.sleep(_REPLY_SECONDS)  # A collection stops every thread, also the one that is about to send the reply.
            self.collect()

    def collect(self) -> None:
        self._weight = 0
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        # An edit replaces the graph's large arrays, and glibc keeps their pages until it is asked.
        if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim(0)
