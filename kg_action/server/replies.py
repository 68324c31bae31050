"""Put the outcome of a tool call into the text that the client gets."""

import os
import sys
from collections.abc import Callable
from typing import NamedTuple

from kg_action.cancellation import Cancelled
from kg_action.errors import UserError, as_user_error, printable
from kg_action.program import error_text

_ASK_AGAIN = "the work goes on, so ask the same again; use grep meanwhile"


class Reply(NamedTuple):
    text: str
    is_error: bool = False

    @property
    def asks_to_wait(self) -> bool:
        return self.is_error and _ASK_AGAIN in self.text


def reply_with(text: str, *, is_error: bool = False) -> Reply:
    # A file's name need not be UTF-8, and the protocol's text must be.
    return Reply(text.encode(errors="backslashreplace").decode(), is_error)


def reply_from(work: Callable[[], str]) -> Reply:
    try:
        return reply_with(work())
    except Cancelled:
        raise
    except Exception as error:
        return failure(error)


def failure(error: Exception) -> Reply:
    known = as_user_error(error)
    ours = f"internal error: {printable(repr(error))}\nhint: use grep for this question, and report the error"
    text = error_text(known, os.environ) if known else ours
    print(text, file=sys.stderr)
    return reply_with(text, is_error=True)


def not_ready(state: str, earlier_failure: Reply | None = None) -> Reply:
    """Say that there is no answer yet. This is an error, so that no client takes it for an empty result."""
    text = error_text(UserError(f"no answer yet: {state}", _ASK_AGAIN), os.environ)
    if earlier_failure:
        text += f"\nThe last attempt ended with this {earlier_failure.text}"
    return reply_with(text, is_error=True)
