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


def printable(text: str) -> str:
    """Repository text as one harmless line, for a terminal or a CI log."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    # GitHub's runner takes "##[" anywhere in a line, and "::" at its start, for a command.
    text = text.replace("##[", "##\\[")
    return text.replace("::", "\\::", 1) if text.lstrip().startswith("::") else text
