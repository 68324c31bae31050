"""Share a source file's comments, strings and code out among its declarations.

Records hold no comments, so that the gate does not pay for them. The outline gives the lines, and nothing is parsed.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from kg_action.graph.model import FIELD, Node

_COMMENT_OR_LITERAL = re.compile(
    r'''//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:[^"\\]|\\.|"(?!""))*+(?:"""|\Z)|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?''',
    re.DOTALL,
)
_NAME = re.compile(r"[\w$]+")
_COMMENT_MARKS = re.compile(r"\A/[/*]+|^[ \t]*+\*+", re.MULTILINE)
_MARKUP = re.compile(r"@(?:author|since|version|date|mbg\.\w+)\b.*|</?\w[^<>\n]*+>|\{@\w+|\}|&\w+;")
_ESCAPE = re.compile(r"\\(?:u+([0-9a-fA-F]{4})|(.))", re.DOTALL)

_Span = tuple[int, int]


class Passage(NamedTuple):
    """A declaration's own text. That of a type leaves out its members."""

    comment: str = ""  # This stands before it.
    labels: Sequence[str] = ()  # These are the strings of its annotations.
    code: str = ""
    strings: Sequence[str] = ()
    remarks: Sequence[str] = ()  # These are the comments within it, or after it on its last line.


def passages_of(text: str, nodes: Sequence[Node]) -> Iterator[tuple[Node, Passage]]:
    source = _Source(text)
    placed = sorted(source.places_of(nodes))
    starts, previous, previous_name = [], None, 0
    for name, node in placed:
        starts.append(source.start_of(node, name, previous, previous_name))
        previous, previous_name = node, name
    ends, between = [], defaultdict[str, list[_Span]](list)
    for (_, node), following in zip(placed, [*starts[1:], len(text)], strict=False):
        ends.append(following if node.is_type else min(following, source.end_of_line(node.last_line)))
        between[node.owner].append((ends[-1], following))  # An initializer block stands here.
    for (name, node), start, end in zip(placed, starts, ends, strict=True):
        yield node, source.passage((start, name), [(name, end), *between.get(node.id, ())])


class _Source:
    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: list[_Span] = []  # These are the comments and literals.
        self._code = _COMMENT_OR_LITERAL.sub(self._blanked, text)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def places_of(self, nodes: Sequence[Node]) -> Iterator[tuple[int, Node]]:
        """Yield the offset of each declaration's name."""
        for line, on_line in groupby(sorted(nodes, key=lambda node: node.line), lambda node: node.line):
            start = self.end_of_line(line - 1)
            names = list(_NAME.finditer(self._code, start, self.end_of_line(line)))
            offsets = {name[0]: name.start() for name in reversed(names)}
            yield from ((offsets.get(node.name, start), node) for node in on_line)

    def start_of(self, node: Node, name: int, previous: Node | None, previous_name: int) -> int:
        """Return where a declaration starts, with the comments before it."""
        last_line = 0 if previous is None else previous.line if previous.is_type else previous.last_line
        if last_line < node.first_line:
            floor, start = self.end_of_line(last_line), self.end_of_line(node.first_line - 1)
        else:
            floor = previous_name
            marks = ";{}," if node.kind == FIELD else ";{}"
            start = max(floor, *(self._code.rfind(mark, floor, name) + 1 for mark in marks))
        number = bisect_left(self._spans, (start, 0))
        while number and (span := self._spans[number - 1])[0] >= floor and not self._text[span[1] : start].strip():
            start, number = span[0], number - 1
        return start

    def passage(self, head: _Span, rest: Sequence[_Span]) -> Passage:
        before, after = self._pieces_in(head), [piece for span in rest for piece in self._pieces_in(span)]
        return Passage(
            "\n".join([_prose(each) for each in before if each[0] == "/"]),
            [_value(each) for each in before if each[0] == '"'],
            " ".join([self._code[start:end] for start, end in (head, *rest)]),
            [_value(each) for each in after if each[0] == '"'],
            [_prose(each) for each in after if each[0] == "/"],
        )

    def end_of_line(self, line: int) -> int:
        return self._line_starts[min(max(line, 0), len(self._line_starts) - 1)]

    def _pieces_in(self, span: _Span) -> list[str]:
        first, last = bisect_left(self._spans, (span[0], 0)), bisect_left(self._spans, (span[1], 0))
        return [self._text[start:end] for start, end in self._spans[first:last]]

    def _blanked(self, match: re.Match[str]) -> str:
        self._spans.append(match.span())
        return " " * len(match[0])


def _prose(comment: str) -> str:
    return " ".join(_MARKUP.sub(" ", _COMMENT_MARKS.sub(" ", comment.removesuffix("*/"))).split())


def _value(literal: str) -> str:
    text = literal.strip('"')
    return " ".join((_ESCAPE.sub(_unescaped, text) if "\\" in text else text).split())


def _unescaped(escape: re.Match[str]) -> str:
    if escape[1]:
        return " " if 0xD800 <= (code := int(escape[1], 16)) <= 0xDFFF else chr(code)
    return " " if escape[2].isalnum() else escape[2]
