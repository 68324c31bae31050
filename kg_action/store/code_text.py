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
_TOKEN = re.compile(_COMMENT_OR_LITERAL.pattern + r"| [\w$]+ | \+\+ | -- | \S | \n", re.VERBOSE | re.DOTALL)


def code_lines(text: str) -> list[str]:
    """The same lines, with every comment and literal reduced to a space."""
    return _COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text).split("\n")


def tokens_by_line(text: str) -> list[list[str]]:
    """The tokens that start on each line, literals included and comments not."""
    lines: list[list[str]] = [[] for _ in range(text.count("\n") + 1)]
    line = 0
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        else:
            if not token.startswith(("//", "/*")):
                lines[line].append(token)
            line += token.count("\n")
    return lines
