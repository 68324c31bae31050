"""Split a script into statements, without knowing its dialect. The body of a routine stays inside its statement."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from kg_action.frameworks.data.entities import bare_table

LITERAL = "'"
GROUP = "("
_BATCH_END = ";;"  # GO, a slash, or what DELIMITER names.
_UNCLOSED = "'..."  # A quote or a bracket has no partner.

_DELIMITER = re.compile(r"^[ \t]*delimiter[ \t]+([^\w\s'\"]{1,4})[ \t]*$", re.IGNORECASE | re.MULTILINE)
_MYSQL = re.compile(r"(?:table|exists|into|update) `|engine ?= ?(?:innodb|myisam)", re.IGNORECASE)
_PLACEHOLDER = r"\$\{[\w.:-]++\}"
_WORD = rf"(?:[@#]?\w|{_PLACEHOLDER})(?:\w++|\$\w|{_PLACEHOLDER})*+"
_PART = rf"""(?:{_WORD}|"(?:[^"\\]|\\.)*+"|`[^`]*+`|\[[^\W\d][\w $-]*+\])"""
_ESCAPING = r"'(?:[^'\\]|\\.|'')*+'"
# Elsewhere a backslash is a plain character, but MySQL's scripts are not always known as such: what follows decides.
_STANDARD = rf"e{_ESCAPING}|q'[\[{{(!].*?(?:[\]}})!]'|\Z)|'(?:[^'\\]|\\\\|\\'(?=\w)|\\|'')*+'"
_MYSQL_COMMENT = r"#[^\n]*|/\*.*?(?:\*/|\Z)"
_NESTING_COMMENT = r"(?:^#|#(?=[ #]))[^\n]*|/\*(?:[^*/]|/\*.*?(?:\*/|\Z)|\*(?!/)|/)*+(?:\*/|\Z)"
_COPIED_ROWS = r"(?<=stdin;)\n.*?(?:^\\\.$|\Z)"  # pg_dump writes them without quotes.
_WITH_BODIES = ("function", "procedure", "proc", "trigger", "package", "event")
_WITHOUT_BODIES = ("table", "view", "index", "sequence", "type", "schema", "publication")
# SQL Server needs no semicolon before these. Only a few statements quote them.
_OPENINGS = re.compile(
    r"(?:create|alter|drop|truncate)\s+table\b|create\s+(?:\w+\s+){0,2}index\b|insert\s+into\b|update\s+\S{1,200}\s+set\b"
    r"|delete\s+from\b",
    re.IGNORECASE,
)
_QUOTING = frozenset(("explain", "prepare", "grant", "revoke", "audit", "rule", "publication", "extension"))


class Token(str):
    """As a string, a token is in lower case and keeps its quotes. A literal is LITERAL, and brackets are one GROUP."""

    __slots__ = ("inside", "line", "meaning", "written")
    inside: "Sequence[Token]"
    line: int
    meaning: int
    written: str

    def __new__(cls, word: str, written: str, line: int) -> Self:
        token = super().__new__(cls, word)
        token.written, token.line, token.inside = written, line, ()
        token.meaning = hash(written if word[0] in "'\"" else word.replace("`", ""))
        return token

    @property
    def name(self) -> str:
        """Return the name without its schema and quotes, or nothing if the token is no name."""
        return bare_table(self.written) if self[0].isalpha() or self[0] in '_"`[$' else ""

    @property
    def code(self) -> str:
        """Return what stands between dollar quotes, or nothing if the token has none."""
        tag = self.written.find("$", 1) + 1
        return self.written[tag:-tag] if self == LITERAL and self.written[0] == "$" else ""


class Script(NamedTuple):
    statements: list[list[Token]]
    is_whole: bool  # Nothing is left open that could hide further statements.


def meaning_of(tokens: Sequence[Token]) -> int:
    return hash(tuple(each.meaning for each in tokens))


def read_script(text: str, first_line: int = 1) -> Script:
    statements: list[list[Token]] = [[]]
    body, is_whole = _Body(), True
    for token, opens_statement in _grouped(_tokens(text, first_line)):
        current = statements[-1]
        is_whole &= token != _UNCLOSED
        if token == _BATCH_END or (token == ";" and not body.is_open):
            statements.append([])
            body = _Body()
        elif opens_statement and not body.is_routine and _QUOTING.isdisjoint(current[:4]):
            statements.append([token])
            body = _Body()
        else:
            current.append(token)
            body.follow(current)
    return Script([each for each in statements if each], is_whole and not body.is_open)


class _Body:
    """Tell whether a semicolon is inside the body of a routine. The end of a batch, such as GO, ends any body."""

    def __init__(self) -> None:
        self.is_routine = False
        self._is_other = False
        self._blocks = 0
        self._fills_batch = False

    @property
    def is_open(self) -> bool:
        return self._blocks > 0 or self._fills_batch

    def follow(self, statement: list[Token]) -> None:
        if not self.is_routine:
            self._is_other |= statement[0] not in ("create", "alter") or statement[-1] in _WITHOUT_BODIES
            self.is_routine = not self._is_other and statement[-1] in _WITH_BODIES
            return
        match statement[-2:]:
            case ["as", "'"] | ["execute", "function" | "procedure"]:
                self._fills_batch = False
            case [_, "as" | "is" | "declare"] if not self._blocks:
                self._fills_batch = True
            case ["end", "if" | "loop" | "while" | "repeat"]:  # Their starts were not counted.
                self._blocks += 1
            case [_, "if"] if not self._blocks and statement[-3:-1] == ["each", "row"]:
                self._fills_batch = True
            case [before, "begin" | "case"] if before != "end":
                self._blocks += 1
            case [_, "end"]:
                self._blocks -= 1


def _grouped(tokens: Iterator[tuple[Token, bool]]) -> Iterator[tuple[Token, bool]]:
    groups: list[tuple[Token, list[Token]]] = []
    for token, opens_statement in tokens:
        if token == GROUP:
            groups.append((token, []))
            continue
        if groups and token == ")":
            token, inside = groups.pop()
            token.inside, token.meaning = inside, meaning_of(inside)
        elif token == ")" or (groups and token in (";", _BATCH_END)):
            groups.clear()
            yield Token(_UNCLOSED, "", token.line), False
        if groups:
            groups[-1][1].append(token)
        else:
            yield token, opens_statement


def _tokens(text: str, line: int) -> Iterator[tuple[Token, bool]]:
    """Yield each token, and whether it surely opens a statement."""
    comment, literal = (_MYSQL_COMMENT, _ESCAPING) if _MYSQL.search(text) else (_NESTING_COMMENT, _STANDARD)
    sections = [";", *_DELIMITER.split(text)]
    for delimiter, section in zip(sections[::2], sections[1::2], strict=True):
        own_end = "" if delimiter == ";" else f"|{re.escape(delimiter)}"
        pattern = (
            rf"(?P<comment>--[^\n]*|{comment}|{_COPIED_ROWS})|(?P<end>^[ \t]*+(?:go|//?)[ \t]*+${own_end})"
            rf"|(?P<literal>n?(?:{literal})|(?P<tag>\$\w*+\$).*?(?P=tag))|(?P<word>{_PART}(?:\.{_PART})*+)"
            rf"|(?P<unclosed>(?:['\"`]|\$\w*+\$).*)|\S"
        )
        counted = 0
        for found in re.finditer(pattern, section, re.IGNORECASE | re.DOTALL | re.MULTILINE):
            kind, written, start = found.lastgroup, found[0], found.start()
            line += section.count("\n", counted, start)
            counted = start
            if kind == "word":
                yield Token(written.lower(), written, line), bool(_OPENINGS.match(section, start))
            elif kind != "comment":
                word = {"end": _BATCH_END, "literal": LITERAL, "unclosed": _UNCLOSED}.get(kind or "", written)
                yield Token(word, written, line), False
        line += section.count("\n", counted)
        yield Token(_BATCH_END, "", line), False
