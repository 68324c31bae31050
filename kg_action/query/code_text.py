"""Tell code from comments and literals, with no help from the parser, so that the parser can be checked by it."""

import re

_COMMENT_OR_LITERAL = re.compile(
    r"""
      //[^\n]*
    | /\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?
    | \"\"\"(?:[^"\\]++|\\.|"(?!""))*+(?:\"\"\")?
    | "(?:[^"\\\n]++|\\.)*+"?
    | '(?:[^'\\\n]++|\\.)*+'?
    """,
    re.VERBOSE | re.DOTALL,
)
_TOKEN = re.compile(_COMMENT_OR_LITERAL.pattern + r"| [\w$]+ | \+\+ | -- | \S", re.VERBOSE | re.DOTALL)


def code_lines(text: str) -> list[str]:
    """The same lines, with every comment and literal reduced to a space."""
    return _COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text).split("\n")


def tokens_by_line(text: str) -> list[list[str]]:
    """The tokens that start on each line, literals included and comments not."""
    lines: list[list[str]] = [[] for _ in range(text.count("\n") + 1)]
    line = position = 0
    for match in _TOKEN.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        if not match[0].startswith(("//", "/*")):
            lines[line].append(match[0])
    return lines
