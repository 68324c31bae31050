"""Rewrite source text into what the grammar reads well. Every line keeps its number."""

import re

# Stand-ins that are legal in an identifier, and that no Java programmer writes.
DOT = "$$dot$$"
CONSTRUCTOR_CALL_SUFFIX = "$$call"

_COMMENT_OR_LITERAL = re.compile(
    r"""/(?:/[^\n]*+|\*(?:[^*]*+\*++(?:[^/*][^*]*+\*++)*+/|.*))"""
    r'''|"(?:""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|(?:[^"\\\n]++|\\[^\n])*+"?)'''
    r"""|'(?:[^'\\\n]|\\[^\n]){1,16}+'""",
    re.DOTALL,
)
_UNICODE_ESCAPES = re.compile(r"(?:\\u+[0-9a-fA-F]{4})+")
_CONFLICT_MARKER = re.compile(r"([<|=>])\1{6}(?: |$)")

_ANNOTATION = r"@[\w.$]++(?:\s*+\([^()]*+\))?\s*+"
_MISPLACED_ANNOTATIONS = re.compile(rf"(?P<bar>\|\s*+)?(?:{_ANNOTATION})++(?P<dots>\.\.\.)?")
_FINAL_IN_PATTERN = re.compile(r"((?:\bcase|[(,])\s*+)final\b")
_CONSTRUCTOR_CALL = re.compile(r"\b(super|this)(?=\s*+\()")
_PATTERN_START = re.compile(r"\b(?:case|instanceof)\s")
_PATTERN_TOKEN = re.compile(r"\s*+(->|[\w$]++(?:\s*+\.\s*+[\w$]++)*+|.)", re.DOTALL)


def without_comments(text: str, *, keep_words: bool) -> str:
    """Drop comments and empty the literals, so that no child of a node is a comment and the parser has less to read."""

    def blank(match: re.Match[str]) -> str:
        found = match[0]
        if found[0] == "/":
            return "\n" * found.count("\n") or " "
        if found[0] == "'":
            return "'c'"
        return found if keep_words and found[1:-1].isidentifier() else '""' + "\n" * found.count("\n")

    text = _COMMENT_OR_LITERAL.sub(blank, text)
    return _UNICODE_ESCAPES.sub(_unescape, text) if "\\u" in text else text


def _unescape(match: re.Match[str]) -> str:
    units = bytes.fromhex(match[0].replace("\\", "").replace("u", ""))
    return units.decode("utf-16-be", "replace").replace("\n", " ")


def our_side_of_conflicts(text: str) -> tuple[str, int | None]:
    """The text with only the first side of each merge conflict, and the line of the first marker."""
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


def around_grammar_gaps(text: str) -> str:
    """Spell valid Java that tree-sitter-java rejects in a way that it accepts. Takes text without comments."""
    text = text.replace("\0", " ").replace("\x1a", " ")
    text = _MISPLACED_ANNOTATIONS.sub(_drop_misplaced, text)
    text = _FINAL_IN_PATTERN.sub(r"\1", text)
    text = _CONSTRUCTOR_CALL.sub(rf"\1{CONSTRUCTOR_CALL_SUFFIX}", text)
    pieces, position = [], 0
    while start := _PATTERN_START.search(text, position):
        pattern, end = _simplified_pattern(text, start.end(), in_case=start[0].startswith("case"))
        pieces += [text[position : start.end()], pattern]
        position = end
    return "".join([*pieces, text[position:]])


def _drop_misplaced(match: re.Match[str]) -> str:
    if not match["bar"] and not match["dots"]:
        return match[0]
    return ("| " if match["bar"] else "") + "\n" * match[0].count("\n") + (match["dots"] or "")


def _simplified_pattern(text: str, position: int, *, in_case: bool) -> tuple[str, int]:
    """A pattern with unqualified record names and no alternatives (those bind nothing), and where it ends."""
    pieces: list[str] = []
    depth, dropping = 0, False
    while match := _PATTERN_TOKEN.match(text, position):
        token = match[1]
        if token in ";{}" or (depth == 0 and (token in ("->", "when") or token in "):?&|=!>")):
            break
        if token == "," and depth == 0:
            if not in_case:
                break
            dropping = True
        depth += (token in "(<") - (token in ")>")
        if token == "(" and pieces:
            pieces[-1] = "\n" * pieces[-1].count("\n") + " " + "".join(pieces[-1].split()).replace(".", DOT)
        pieces.append("\n" * match[0].count("\n") if dropping else match[0])
        position = match.end()
    return "".join(pieces), position


def with_braces_closed(text: str) -> str:
    """A file cut short still yields its classes once their braces are closed."""
    return text + "}" * max(0, text.count("{") - text.count("}"))
