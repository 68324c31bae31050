"""Bound the work that one walk spends on following values.

A single value may lead through a thousand files, so the bound must be able to stop work that has begun. What was
finished is kept, and the next walk starts with it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from kg_action.store.reads import Reads


class EffortSpent(Exception):
    """The step that was being judged must be left out."""


class Effort:
    """Work is counted in look-ups of the store, so a slow machine gives the same answer as a quick one."""

    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._most = inf

    @contextmanager
    def within(self, look_ups: float) -> Iterator[None]:
        self._reads.forget()
        self._most = look_ups
        try:
            yield
        finally:
            self._most = inf

    def check(self) -> None:
        if self._reads.count > self._most:
            raise EffortSpent
