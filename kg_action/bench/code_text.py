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


def code_lines(text: str) -> list[str]:
    """The same lines, with every comment and literal reduced to a space."""
    return _COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text).split("\n")
