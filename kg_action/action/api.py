"""Reach GitHub's API through PyGithub, with bounded retries and one kind of failure."""

from collections.abc import Callable
from http import HTTPStatus
from time import sleep, time
from typing import TypeVar

from github import Auth, Github, GithubException, RateLimitExceededException

from kg_action import __version__
from kg_action.action.event import Event

TIMEOUT_SECONDS = 15
ATTEMPTS = 4
MOST_SECONDS_WAITED = 130  # Two of the minutes that GitHub asks for after a secondary rate limit.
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
        self._waited = 0.0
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
            try:
                return operation()
            # PyGithub lets through the errors of requests and json, and asserts on an answer that surprises it.
            except Exception as error:
                delay = _delay(error, attempt)
                if delay is None or attempt == ATTEMPTS or self._waited + delay > MOST_SECONDS_WAITED:
                    refused = delay is None and isinstance(error, GithubException) and error.status in _REFUSALS
                    raise ApiFailure(_describe(error).replace(self._token, "***"), refused=refused) from None
            sleep(delay)
            self._waited += delay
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
