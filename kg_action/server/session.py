"""Answer tool calls in turn, on one thread that owns the workspace.

During a long build, a second thread answers what it can from the committed graph.
"""

import contextlib
import queue
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, InvalidStateError, wait
from pathlib import Path

from kg_action.analysis.view import View
from kg_action.answers.answer import Answer
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from kg_action.answers.tools import request_for
from kg_action.answers.workspace import Workspace, base_state
from kg_action.cancellation import Cancellation, Cancelled, stop_if_cancelled, uninterrupted
from kg_action.errors import UserError
from kg_action.garbage import without_garbage_collection
from kg_action.server.collector import IDLE_SECONDS, Collector
from kg_action.server.current_view import CurrentView
from kg_action.server.first_answers import FirstAnswers
from kg_action.server.progress import Progress
from kg_action.server.replies import Reply, failure, not_ready, reply_from, reply_with

_POLL_SECONDS = 0.05
_MOST_KEPT = 8


class ToolCall(Future[Reply]):
    """A call is the future of its reply. Cancelling it stops the work, even once that has begun."""

    def __init__(self, request: Request) -> None:
        super().__init__()
        self.question = request._replace(cursor=None)
        self.cursor = request.cursor
        self.cancellation = Cancellation()
        self.is_put_off = False  # The client was told to ask again, so the work must still be done.

    def cancel(self) -> bool:
        self.cancellation.is_requested = super().cancel()
        return self.cancellation.is_requested

    def settle(self, reply: Reply) -> bool:
        """Give the reply, and say whether it was the first while the client still wanted one."""
        try:
            self.set_result(reply)
        except InvalidStateError:
            return False
        return True


class Session:
    def __init__(self, workspace: Workspace, progress: Progress | None = None) -> None:
        """`progress` must be the callback of the workspace's builders."""
        self.progress = progress or Progress()
        self._workspace = workspace
        self._view = CurrentView(workspace)
        self._collector = Collector()
        self._first_answers: FirstAnswers | None = None
        self._first_paged: dict[Request, Answer] = {}
        self._waiting: queue.SimpleQueue[ToolCall] = queue.SimpleQueue()
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        # These answers have more pages, or came too late. Each is kept with the state of its base.
        self._kept: dict[Request, tuple[object, Answer]] = {}
        self._unheard: set[Request] = set()
        self._late_failure: dict[Request, Reply] = {}
        # A daemon, so that a client which leaves during a long build does not leave the server behind.
        threading.Thread(target=self._work, name="graph", daemon=True).start()
        threading.Thread(target=self._answer_meanwhile, name="first answers", daemon=True).start()

    def warm_up(self) -> None:
        """Load in the background, ahead of the first question."""

        def load() -> None:
            self._current_view()

        self._jobs.put(load)

    def move_to(self, folder: Path) -> None:
        """Answer the next questions as if the server had been started there."""

        def move() -> None:
            if folder != self._workspace.seen_from:
                self._workspace.seen_from, self._first_paged = folder, {}
                self._view.forget()

        self._jobs.put(move)

    def call(self, tool: str, arguments: Mapping[str, object]) -> ToolCall:
        """Queue a question. Wrong arguments raise a `UserError` at once."""
        call = ToolCall(request_for(tool, arguments))
        self._jobs.put(lambda: self._reply_to(call))
        self._waiting.put(call)
        return call

    def put_off(self, call: ToolCall) -> Reply:
        """Reply now, if only to say how far the work is. It goes on, and its answer is kept for the next to ask."""
        call.is_put_off = True
        call.settle(not_ready(self.progress.describe(call.question), self._late_failure.get(call.question)))
        return call.result()

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=IDLE_SECONDS if self._collector.has_work else None)
            except queue.Empty:
                self._collector.collect()
                continue
            try:
                with without_garbage_collection():
                    job()
                    self._collector.after_question()
            except Cancelled:
                pass
            except Exception as error:
                failure(error)  # This logs it. The next question meets it again.

    def _reply_to(self, call: ToolCall) -> None:
        if call.done() and not call.is_put_off:
            return
        with call.cancellation.applied(), self.progress.answering(call.question, call.cancellation):
            reply = reply_from(lambda: self._answer(call))
        if call.settle(reply):
            self._unheard.discard(call.question)
            self._late_failure.pop(call.question, None)
        elif call.is_put_off and reply.is_error:
            # Asking again would only wait for it again, so the reply to that names it.
            self._late_failure = {call.question: reply}
        elif call.is_put_off:
            self._unheard.add(call.question)

    def _answer(self, call: ToolCall) -> str:
        view, question = self._current_view(), call.question
        stop_if_cancelled()
        if call.cursor and question in self._first_paged:
            with contextlib.suppress(UserError):  # The cursor is then of an answer from the index.
                return render_page(self._first_paged[question], call.cursor).text
        # A base such as `main` can move without any watched file changing.
        state = base_state(view, question)
        kept = self._kept.get(question) if call.cursor or question in self._unheard else None
        if kept and kept[0] == state and (not call.cursor or kept[1].is_whole):
            answer = kept[1]
        else:
            answer = self._workspace.answer(view, question._replace(is_first_page=not call.cursor))
        self._keep(question, state, answer)
        return render_page(answer, call.cursor).text

    def _keep(self, question: Request, state: object, answer: Answer) -> None:
        """Keep the latest answer, for its next page, and the last few that nobody has heard yet."""
        unheard = [each for each in self._kept if each in self._unheard and each != question][-_MOST_KEPT:]
        self._kept = {each: self._kept[each] for each in unheard} | {question: (state, answer)}
        self._unheard.intersection_update(self._kept)

    def _current_view(self) -> View:
        if view := self._view.if_unchanged():
            return view
        self._kept = {}
        try:
            with uninterrupted(), self.progress.loading():
                view = self._view.load()
        finally:
            self._first_answers = None
        self._collector.after_loading()
        return view

    def _answer_meanwhile(self) -> None:
        while True:
            call = self._waiting.get()
            while not call.done() and not self.progress.is_long_build.is_set():
                wait([call], _POLL_SECONDS)
            # Whatever goes wrong here, the other thread still answers.
            with contextlib.suppress(Exception):
                if not call.done() and (text := self._first_answer(call)):
                    call.settle(reply_with(text))

    def _first_answer(self, call: ToolCall) -> str | None:
        first_answers = self._first_answers = self._first_answers or FirstAnswers()
        if not (answer := first_answers.answer(self._workspace.find_project(), call.question)):
            return None
        page = render_page(answer, call.cursor)
        if page.next_cursor:
            self._first_paged[call.question] = answer
        return page.text
