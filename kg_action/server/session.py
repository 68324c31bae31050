"""Keep a workspace's graph current, and answer tool calls from it on one thread of its own."""

import gc
import os
import queue
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import NamedTuple

from kg_action.errors import as_user_error, printable
from kg_action.program import error_text
from kg_action.query.answer import Answer
from kg_action.query.pages import render_page
from kg_action.query.request import Request
from kg_action.query.tools import request_for
from kg_action.query.view import View
from kg_action.query.workspace import Workspace
from kg_action.server.watch import Watch


class Reply(NamedTuple):
    text: str
    is_error: bool = False


class Session:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._jobs: queue.SimpleQueue[tuple[Callable[[], str], Future[Reply]]] = queue.SimpleQueue()
        self._loaded: tuple[Watch, View] | None = None
        self._paged: tuple[Request, Answer] | None = None
        # A daemon, so that a client which leaves during a long build does not leave the server behind.
        threading.Thread(target=self._work, name="graph", daemon=True).start()

    def warm_up(self) -> None:
        """Load in the background, ahead of the first question."""
        self._submit(self._load)

    def call(self, tool: str, arguments: Mapping[str, object]) -> Future[Reply]:
        return self._submit(lambda: self._answer(request_for(tool, arguments)))

    def _submit(self, job: Callable[[], str]) -> Future[Reply]:
        future: Future[Reply] = Future()
        self._jobs.put((job, future))
        return future

    def _work(self) -> None:
        while True:
            job, future = self._jobs.get()
            if future.set_running_or_notify_cancel():
                future.set_result(_reply(job))

    def _load(self) -> str:
        self._current_view()
        return ""

    def _answer(self, request: Request) -> str:
        view = self._current_view()
        question = request._replace(cursor=None)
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
        view = self._workspace.load(project)
        if graph := self._workspace.graph_in_use:
            watch.add([graph.absolute(), os.path.realpath(graph)])
        if project and view.sources:
            # A tracked file counts even in an ignored folder, which the walk does not enter.
            tracked = view.sources.snapshot.settings.select_sources(view.sources.snapshot.paths)
            watch.add(os.path.join(project.root, *path.split("/")) for path in tracked)
        self._loaded = watch, view
        gc.freeze()  # Otherwise a full collection, which scans the whole graph, stalls a question now and then.
        return view


def _reply(job: Callable[[], str]) -> Reply:
    try:
        # A file's name need not be UTF-8, and the protocol's text must be.
        return Reply(job().encode(errors="backslashreplace").decode())
    except Exception as error:
        known = as_user_error(error)
        ours = f"internal error: {printable(repr(error))}\nhint: use grep for this question, and report the error"
        text = error_text(known, os.environ) if known else ours
    print(text, file=sys.stderr)
    return Reply(text, is_error=True)
