"""Exit codes, and the error that a user can put right."""

OK = 0
STALE = 1
BAD_INPUT = 2
INTERNAL_ERROR = 3


class UserError(Exception):
    """Bad usage or input: one line that names the cause, and a hint that names the fix."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


def as_user_error(error: BaseException) -> UserError | None:
    """The error as the user should hear of it, or None if it can only be a fault of ours."""
    if isinstance(error, UserError):
        return error
    if isinstance(error, BaseExceptionGroup):
        return as_user_error(error.exceptions[0])
    if isinstance(error, MemoryError):
        return UserError("out of memory", "free some, set KG_ACTION_WORKERS=1, or exclude generated sources")
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return UserError(f"{place}{error.strerror or error}", "check paths, permissions and free space, then run again")
    return None


def printable(text: str) -> str:
    """Repository text as one harmless line, for a terminal or a CI log."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # GitHub's runner takes "##[" anywhere in a line, and "::" at its start, for a command.
    text = text.replace("##[", "##\\[")
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text
