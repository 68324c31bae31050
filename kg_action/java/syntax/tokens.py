"""Reduce code to a digest that changes with its tokens, and not with its comments or layout."""

import re
from collections.abc import Sequence
from itertools import accumulate, repeat
from zlib import crc32

from tree_sitter import Node

from kg_action.java.syntax.grammar_gaps import restored_name
from kg_action.java.syntax.reading import Reading
from kg_action.java.syntax.tree import Span

_LITERAL = re.compile(rb"""["'](\d++)["']""")
_WORDS_ALONE = bytes(byte if chr(byte).isalnum() or byte in b"_$" or byte > 127 else 32 for byte in range(256))
_SPACE = b" \t\n\r\f"
_LONGEST_SIGNATURE = 1000


def digest_of(code: bytes, literals: Sequence[str]) -> int:
    """Space matters only between two words and in `+ +`, so those are hashed apart from the code without space."""
    digest = 0
    if b'"' in code or b"'" in code:
        pieces = _LITERAL.split(code)
        digest = crc32("\0".join([literals[int(number)] for number in pieces[1::2]]).encode("utf-8", "replace"))
        code = b'"'.join(pieces[::2])
    digest = crc32(code.replace(b"++", b"\1").replace(b"--", b"\2").translate(None, _SPACE), digest)
    return digest << 31 ^ crc32(b" ".join(code.translate(_WORDS_ALONE).split()))


def unannotated(reading: Reading, start: int, end: int) -> bytes:
    """Return some bytes of the current member's head without its annotations, which have digests of their own."""
    if not reading.annotated:
        return reading.source[start:end]
    pieces = []
    for first, last in reading.annotated:
        if start <= first < end:
            pieces.append(reading.source[start:first])
            start = last
    return b"".join([*pieces, reading.source[start:end]])


def span_of(reading: Reading, node: Node, name: Node, head: bytes, rest: bytes = b"") -> Span:
    """Keep the signature and the digest of a declaration, whose head is all that comes before its body or value."""
    digest = digest_of(head + rest, reading.literals)
    if b'"' in head or b"'" in head:
        head = _LITERAL.sub(lambda found: reading.literals[int(found[1])].encode("utf-8", "replace"), head)
    signature = b" ".join(head.split()).rstrip(b" ;=").decode()
    if len(signature) > _LONGEST_SIGNATURE:
        signature = ""
    elif "( " in signature:
        signature = signature.replace("( ", "(")
    reading.texts.append((signature if type(reading) is Reading else restored_name(signature), digest))
    return Span(name.start_point[0] + 1, node.start_point[0] + 1, node.end_point[0] + 1, len(reading.texts) - 1)


def strings_in(code: str, literals: Sequence[str]) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """Return the line of each string literal, and its text as it is written."""
    pieces = code.split('"')
    lines = tuple(accumulate(map(str.count, pieces[:-1:2], repeat("\n")), initial=1))[1:]
    return lines, tuple([literals[int(number)] for number in pieces[1::2]])
