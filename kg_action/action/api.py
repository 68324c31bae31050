"""Reach GitHub's API through PyGithub, with bounded retries, one deadline and one kind of failure."""

import re
from collections.abc import Callable
from concurrent.futures import Future, wait
from http import HTTPStatus
from threading import Thread
from time import monotonic, sleep, time
from typing import TypeVar

from github import Auth, Github, GithubException, RateLimitExceededException

from kg_action import __version__
from kg_action.action.event import Event

TIMEOUT_SECONDS = 15
ATTEMPTS = 4
DEADLINE_SECONDS = 80  # For all requests together. It has room for the minute that follows a secondary rate limit.
_WORKFLOW_LOGIN = "github-actions[bot]"
_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)

_Result = TypeVar("_Result")


class ApiFailure(Exception):
    def __init__(self, message: str, *, refused: bool = False) -> None:
        super().__init__(message)
        self.refused = refused  # For lack of permission.


class Api:
    def __init__(self, event: Event, token: str) -> None:
        if not token:
            raise ApiFailure("input `token` is empty", refused=True)
        self._token = token
        self._deadline = monotonic() + DEADLINE_SECONDS
        self._repository_name = event.repository
        if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d{1,5})?(?:/.*)?", event.api_url):
            raise ApiFailure(f"GITHUB_API_URL is not a web address: {event.api_url}")
        self._github = Github(
            auth=Auth.Token(token),
            base_url=event.api_url,
            user_agent=f"kg-action/{__version__}",
            timeout=TIMEOUT_SECONDS,
            per_page=100,
            lazy=True,
            seconds_between_requests=None,
            seconds_between_writes=None,  # A run writes once, or a few times; `retrying` obeys any rate limit.
            retry=None,  # PyGithub's own retries repeat a POST blindly, and sleep through a rate limit of any length.
        )
        self.repository = self._github.get_repo(event.repository)

    def retrying(self, operation: Callable[[], _Result]) -> _Result:
        """The operation is repeated whole, so it must look before it writes."""
        attempt = 1
        while True:
            outcome = self._before_deadline(operation)
            try:
                return outcome.result()
            # PyGithub lets through the errors of requests and json, and asserts on an answer that surprises it.
            except Exception as error:
                delay = _delay(error, attempt)
                if delay is None or attempt == ATTEMPTS or monotonic() + delay >= self._deadline:
                    refused = delay is None and isinstance(error, GithubException) and error.status in _REFUSALS
                    raise ApiFailure(_describe(error).replace(self._token, "***"), refused=refused) from None
            sleep(delay)
            attempt += 1

    def login(self) -> str:
        """Whose name the token's comments bear."""
        for ask in (self._user_login, self._app_login):
            try:
                return ask()
            except GithubException as error:
                if _delay(error, 1) is not None:
                    raise
        return _WORKFLOW_LOGIN

    def change_comment(self, method: str, comment_id: int, fields: dict[str, str] | None = None) -> None:
        """PyGithub would go to the comment's `url` field, which Gitea does not send."""
        path = f"/repos/{self._repository_name}/issues/comments/{comment_id:d}"
        self._github.requester.requestJsonAndCheck(method, path, input=fields)

    def _before_deadline(self, operation: Callable[[], _Result]) -> Future[_Result]:
        """A request's own time-out starts afresh with each byte, and PyGithub repeats a request for ever on a 202.

        Neither can be interrupted, so the operation runs on a thread that can be left behind.
        """
        outcome: Future[_Result] = Future()

        def run() -> None:
            try:
                outcome.set_result(operation())
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=run, daemon=True).start()
        if not wait([outcome], timeout=self._deadline - monotonic()).done:
            raise ApiFailure(f"no complete answer from GitHub in {DEADLINE_SECONDS} seconds")
        return outcome

    def _user_login(self) -> str:
        return self._github.get_user().login

    def _app_login(self) -> str:
        # REST refuses this question from an app's token, of which the workflow's own is one. GraphQL answers it.
        _, answer = self._github.requester.graphql_query("query { viewer { login } }", {})
        return str(answer["data"]["viewer"]["login"]).removesuffix("[bot]") + "[bot]"


def _delay(error: Exception, attempt: int) -> float | None:
    """Seconds to wait before another attempt, or None if none can help."""
    backoff = 2.0 ** (attempt - 1)
    if not isinstance(error, GithubException):
        return backoff if isinstance(error, OSError | ValueError) else None
    headers = {name.lower(): str(value) for name, value in (error.headers or {}).items()}
    if headers.get("retry-after", "").isdecimal():
        return float(headers["retry-after"])
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return backoff
    if error.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
        return max(float(headers["x-ratelimit-reset"]) - time(), 0) + 1
    limited = error.status == HTTPStatus.TOO_MANY_REQUESTS or isinstance(error, RateLimitExceededException)
    return 60 if limited else None


def _describe(error: Exception) -> str:
    if isinstance(error, GithubException):
        message = error.data.get("message", "") if isinstance(error.data, dict) else ""
        return f"GitHub answered {error.status} {message}".strip()
    return f"no usable answer from GitHub ({type(error).__name__})"
