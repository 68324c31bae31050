"""Repository text as Markdown that does nothing but show it."""

import re
from urllib.parse import quote

from kg_action.errors import printable

_LONGEST_TEXT = 300


def code(text: str) -> str:
    """Only a code span stops mentions, references and HTML. A table still splits at a pipe inside one."""
    text = shortened(printable(text).strip(), _LONGEST_TEXT) or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if len(fence) > 1 else ""
    return fence + padding + text.replace("|", "\\|") + padding + fence


def link(text: str, repository_url: str | None, page: str, line: int = 0) -> str:
    if repository_url is None:
        return code(text)
    anchor = f"#L{line}" if line else ""
    return f"[{code(text)}]({repository_url}/{quote(page, errors='replace')}{anchor})"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def shell_block(command: str) -> str:
    """One line that starts with a program's name cannot close the fence."""
    return f"```sh\n{printable(command)}\n```"
