"""Reduce a file's text to its code, before the parser sees it. Every line keeps its number."""

import re

_COMMENT_OR_LITERAL = re.compile(
    r"""/(?:/[^\r\n]*+|\*(?:[^*]*+\*++(?:[^/*][^*]*+\*++)*+/|.*))"""
    r'''|"(?:""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|(?:[^"\\\n]++|\\[^\n])*+"?)'''
    r"""|'(?:[^'\\\n]|\\[^\n]){1,16}+'""",
    re.DOTALL,
)
_UNICODE_ESCAPES = re.compile(r"\\\\|(?:\\u+[0-9a-fA-F]{4})+")
_CONFLICT_MARKER = re.compile(r"([<|=>])\1{6}(?: |$)")


def code_and_literals(text: str) -> tuple[str, list[str]]:
    """Drop the comments, and replace each string or character literal with its number in the list that is returned.

    No child of a node is then a comment, and the parser has less to read.
    """
    literals: list[str] = []

    def blank(match: re.Match[str]) -> str:
        found = match[0]
        quote, line_ends = found[0], "\n" * found.count("\n")
        if quote == "/":
            return line_ends or " "
        literals.append(found)
        return f"{quote}{len(literals) - 1}{quote}{line_ends}"

    # An escape can stand for any character, even a quote, so escapes come first (JLS 3.3).
    code = _COMMENT_OR_LITERAL.sub(blank, _UNICODE_ESCAPES.sub(_unescape, text) if "\\u" in text else text)
    # Java ignores invisible formatting characters in a name (JLS 3.8).
    return code if code.isascii() else re.sub("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff]", "", code), literals


def _unescape(match: re.Match[str]) -> str:
    if match[0] == "\\\\":
        return match[0]  # An escaped backslash starts no Unicode escape.
    units = bytes.fromhex(match[0].replace("\\", "").replace("u", ""))
    # An escaped line end closes a comment, but editors show no new line there. The parser counts only LF.
    return units.decode("utf-16-be", "replace").replace("\n", "\r")


def our_side_of_conflicts(text: str) -> tuple[str, int | None]:
    """Return the text with only the first side of each merge conflict, and the line of the first marker."""
    if "<<<<<<<" not in text:
        return text, None
    lines = text.split("\n")
    first = start = theirs = None
    for number, line in enumerate(lines):
        marker = match[1] if (match := _CONFLICT_MARKER.match(line)) else ""
        if marker == "<":
            start, theirs = number, None
        elif marker in ("|", "=") and start is not None and theirs is None:
            theirs = number
        elif marker == ">" and start is not None and theirs is not None:
            lines[start] = ""
            lines[theirs : number + 1] = [""] * (number + 1 - theirs)
            first, start = first or start + 1, None
    return "\n".join(lines), first


def with_braces_closed(code: str) -> str:
    """Close the open braces, so that a file that was cut short still yields its classes."""
    return code + "}" * max(0, code.count("{") - code.count("}"))
