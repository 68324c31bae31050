"""Keep a workspace's graph current, and answer tool calls from it on one thread of its own.

During a long build, a second thread answers what it can from the committed graph.
"""

import contextlib
import functools
import gc
import os
import queue
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError, wait
from pathlib import Path
from typing import NamedTuple

from kg_action.analysis.view import View
from kg_action.answers.answer import Answer
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from kg_action.answers.tools import request_for
from kg_action.answers.workspace import Workspace
from kg_action.errors import UserError, as_user_error, printable
from kg_action.program import error_text
from kg_action.server.first_answers import FirstAnswers
from kg_action.server.watch import Watch
from kg_action.snapshot.inputs import is_watched

_LONG_BUILD_FILES = 1000
_POLL_SECONDS = 0.05


class Reply(NamedTuple):
    text: str
    is_error: bool = False


class LongBuild:
    """This follows a builder's progress, and knows when it has so many files to do that nobody should wait."""

    def __init__(self) -> None:
        self.is_running = threading.Event()

    def __call__(self, _phase: str, _done: int, total: int) -> None:
        if total >= _LONG_BUILD_FILES:
            self.is_running.set()


class Session:
    def __init__(self, workspace: Workspace, long_build: LongBuild | None = None) -> None:
        self._workspace = workspace
        self._is_building = (long_build or LongBuild()).is_running
        self._first_answers: FirstAnswers | None = None
        self._first_paged: dict[Request, Answer] = {}
        self._waiting: queue.SimpleQueue[tuple[Callable[[], Request], Future[Reply]]] = queue.SimpleQueue()
        self._jobs: queue.SimpleQueue[tuple[Callable[[], str], Future[Reply]]] = queue.SimpleQueue()
        self._loaded: tuple[Watch, View] | None = None
        self._paged: tuple[Request, Answer] | None = None
        # A daemon, so that a client which leaves during a long build does not leave the server behind.
        threading.Thread(target=self._work, name="graph", daemon=True).start()
        threading.Thread(target=self._answer_meanwhile, name="first answers", daemon=True).start()

    def warm_up(self) -> None:
        """Load in the background, ahead of the first question."""
        self._submit(self._load)

    def move_to(self, folder: Path) -> None:
        """Answer the next questions as if the server had been started there."""

        def move() -> str:
            if folder != self._workspace.seen_from:
                self._workspace.seen_from, self._loaded, self._first_paged = folder, None, {}
            return ""

        self._submit(move)

    def call(self, tool: str, arguments: Mapping[str, object]) -> Future[Reply]:
        request = functools.partial(request_for, tool, arguments)
        future = self._submit(lambda: self._answer(request()))
        self._waiting.put((request, future))
        return future

    def _submit(self, job: Callable[[], str]) -> Future[Reply]:
        future: Future[Reply] = Future()
        self._jobs.put((job, future))
        return future

    def _work(self) -> None:
        while True:
            job, future = self._jobs.get()
            if not future.done():
                _settle(future, _reply(job))

    def _answer_meanwhile(self) -> None:
        while True:
            request, future = self._waiting.get()
            while not future.done() and not self._is_building.is_set():
                wait([future], _POLL_SECONDS)
            # Whatever goes wrong here, the other thread still answers.
            with contextlib.suppress(Exception):
                if not future.done() and (text := self._first_answer(request())):
                    _settle(future, Reply(_as_utf8(text)))

    def _first_answer(self, request: Request) -> str | None:
        question = request._replace(cursor=None)
        first_answers = self._first_answers = self._first_answers or FirstAnswers()
        if not (answer := first_answers.answer(self._workspace.find_project(), question)):
            return None
        page = render_page(answer, request.cursor)
        if page.next_cursor:
            self._first_paged[question] = answer
        return page.text

    def _load(self) -> str:
        self._current_view()
        return ""

    def _answer(self, request: Request) -> str:
        view = self._current_view()
        question = request._replace(cursor=None)
        if request.cursor and question in self._first_paged:
            with contextlib.suppress(UserError):  # The cursor is then of an answer from the index.
                return render_page(self._first_paged[question], request.cursor).text
        # A base such as `main` can move without any watched file changing.
        is_next_page = request.cursor and not request.base and self._paged and self._paged[0] == question
        answer = self._paged[1] if is_next_page and self._paged else self._workspace.answer(view, question)
        page = render_page(answer, request.cursor)
        self._paged = (question, answer) if page.next_cursor else None
        return page.text

    def _current_view(self) -> View:
        if self._loaded and not self._loaded[0].changed():
            return self._loaded[1]
        # If loading fails, the next question tries again rather than answering from the old graph.
        self._loaded = self._paged = None
        watch = Watch()
        if project := self._workspace.find_project():
            watch.add_project(project)
        try:
            view = self._workspace.load(project)
        finally:
            self._is_building.clear()
            self._first_answers = None
        for graph in self._workspace.graph_files:
            watch.add([graph.absolute(), os.path.realpath(graph)])
        if project and view.sources:
            # A tracked file counts even in an ignored folder, which the walk does not enter.
            tracked = filter(is_watched, view.sources.snapshot.paths)
            watch.add(os.path.join(project.root, *path.split("/")) for path in tracked)
            watch.add(project.whole.root / path for path in view.sources.snapshot.lombok_configs)
        self._loaded = watch, view
        # Frozen objects are never scanned, so no full collection stalls a question. What the build left goes first.
        gc.collect()
        gc.freeze()
        return view


def _settle(future: Future[Reply], reply: Reply) -> None:
    with contextlib.suppress(InvalidStateError):  # The other thread was first, or the client has given up.
        future.set_result(reply)


def _as_utf8(text: str) -> str:
    """A file's name need not be UTF-8, and the protocol's text must be."""
    return text.encode(errors="backslashreplace").decode()


def _reply(job: Callable[[], str]) -> Reply:
    try:
        return Reply(_as_utf8(job()))
    except Exception as error:
        known = as_user_error(error)
        ours = f"internal error: {printable(repr(error))}\nhint: use grep for this question, and report the error"
        text = error_text(known, os.environ) if known else ours
    print(text, file=sys.stderr)
    return Reply(text, is_error=True)
