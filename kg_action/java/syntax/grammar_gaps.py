"""Respell valid Java that tree-sitter-java rejects, in a way that it accepts. Every line keeps its number.

Only a file that fails to parse is respelt. An annotation that the grammar has no place for is dropped.
"""

import re
from unicodedata import ucd_3_2_0

# These stand-ins are legal in an identifier, and no Java programmer writes them.
CONSTRUCTOR_CALL_SUFFIX = "$$call"
_ESCAPED_CHARACTER = re.compile(r"\$\$([0-9a-f]+)\$\$")

_NAME = r"[\w$]++(?:\s*+\.\s*+[\w$]++)*+"
_ANNOTATION = rf"@\s*+{_NAME}(?:\s*+\((?:[^()]++|\([^()]*+\))*+\))?\s*+"
_MISPLACED_ANNOTATIONS = re.compile(rf"(?P<bar>\|\s*+)?(?:{_ANNOTATION})++(?P<dots>\.\.\.)?")
_NUMBER = re.compile(r"(?<![\w$])\d[\w.]*+")
_IDLE_ZEROS = re.compile(r"^0+(?=[0-9]+[.def])|(?<=p)0+(?=[0-9])")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
# These words are keywords only in some places. The grammar takes some of their other uses for keywords too.
_CONTEXTUAL_KEYWORD = re.compile(
    r"(?<![\w$])(?:(?:open|module|with|when)(?![\w$])|(?:record|sealed|permits|yield)(?=\s*+[.,:=)\[]))"
)
_SUBSTITUTIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"[\0\x1a]", " "),
        (r"@(\s++)interface\b", r"\1@interface"),
        (r"((?:\bcase|[(,])\s*+)final\b", r"\1"),  # A pattern variable may be final.
        (r"((?:\btry\s*+\(|;)\s*+)this(?=\s*+[;)])", r"\1$$this"),  # `this` may be a resource.
        (r"\(([^()]*+)\)(?=\s*+(?:[-+*/%&|^]|<<|>>>?)?=(?!=))", r" \1 "),  # An assigned variable may be in brackets.
        (r"\b(super|this)(?=\s*+\()", rf"\1{CONSTRUCTOR_CALL_SUFFIX}"),  # Statements may come before these calls.
    )
]
_PATTERN_START = re.compile(r"\b(?:case|instanceof)\s")
_PATTERN_TOKEN = re.compile(rf"\s*+({_ANNOTATION}|->|{_NAME}|.)", re.DOTALL)

# Java allows more in a name than the grammar does, such as currency signs. Unicode 3.2 is the one table that every
# Python has, and it is only asked what is certainly no part of a name.
_NEVER_IN_A_NAME = frozenset(("Cc", "No", "Pd", "Pe", "Pf", "Pi", "Po", "Ps", "Sm", "So", "Zl", "Zp", "Zs"))


def around_grammar_gaps(code: str) -> str:
    """Respell code that has no comments. `restored_name` undoes what this does to a name."""
    code = _NOT_ASCII.sub(_escape_letter, code)
    code = _CONTEXTUAL_KEYWORD.sub(lambda match: _escaped(match[0]), code)
    code = _NUMBER.sub(_plain_number, code)
    for pattern, replacement in _SUBSTITUTIONS:
        code = pattern.sub(replacement, code)
    code = _MISPLACED_ANNOTATIONS.sub(_drop_misplaced, code)
    pieces, position = [], 0
    while start := _PATTERN_START.search(code, position):
        simplified, end = _simplified_pattern(code, start.end(), in_case=start[0].startswith("case"))
        pieces += [code[position : start.end()], simplified]
        position = end
    return "".join([*pieces, code[position:]])


def restored_name(respelt: str) -> str:
    return _ESCAPED_CHARACTER.sub(lambda match: chr(min(int(match[1], 16), 0x10FFFF)), respelt)


def _escaped(word: str) -> str:
    return f"$${ord(word[0]):x}$${word[1:]}"


def _escape_letter(match: re.Match[str]) -> str:
    return match[0] if ucd_3_2_0.category(match[0]) in _NEVER_IN_A_NAME else _escaped(match[0])


def _plain_number(match: re.Match[str]) -> str:
    """The grammar rejects some underscores, an upper-case P, and leading zeros in a fraction or an exponent."""
    return _IDLE_ZEROS.sub("", match[0].replace("_", "").lower())


def _line_ends(text: str) -> str:
    return "\n" * text.count("\n")


def _drop_misplaced(match: re.Match[str]) -> str:
    if not match["bar"] and not match["dots"]:
        return match[0]
    return ("| " if match["bar"] else "") + _line_ends(match[0]) + (match["dots"] or "")


def _simplified_pattern(code: str, position: int, *, in_case: bool) -> tuple[str, int]:
    """Return a pattern without annotations, dots in record names, or alternatives, and where it ends.

    Alternatives can be dropped because they declare no variables. A list of constants has no pattern, and stays.
    """
    pieces: list[str] = []
    depth, words, alternatives, is_pattern, guard = 0, 0, 0, False, ""
    while match := _PATTERN_TOKEN.match(code, position):
        token = match[1]
        if token in ";{}" or (depth == 0 and (token == "->" or token in "):?&|=!>" or (token == "," and not in_case))):
            break
        position = match.end()
        if depth == 0 and words > 1 and token == _escaped("when"):
            guard = _line_ends(match[0]) + " when"
            break
        if token == "," and depth == 0:
            alternatives, words = alternatives or len(pieces), 0
        elif depth == 0 and (token == "(" or token[0].isalnum() or token[0] in "$_"):
            words += 1
            is_pattern |= words > 1
        if token == "(" and pieces:
            pieces[-1] = _line_ends(pieces[-1]) + " " + "".join(pieces[-1].split()).replace(".", _escaped("."))
        depth += (token in "(<") - (token in ")>")
        pieces.append(_line_ends(match[0]) + " " if token[0] == "@" else match[0])
    if is_pattern and alternatives:
        pieces[alternatives:] = [_line_ends("".join(pieces[alternatives:]))]
    return "".join(pieces) + guard, position
