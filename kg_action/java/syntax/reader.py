"""Summarize one Java file as plain data. Any bytes give a result; what could not be read is among its problems."""

from typing import NamedTuple

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from kg_action.java import NOT_READ
from kg_action.java.syntax import cleaning, declarations
from kg_action.java.syntax.decoding import decode_source
from kg_action.java.syntax.draft import ClassDraft
from kg_action.java.syntax.header import split_header
from kg_action.java.syntax.model import FINAL, FileDecl, Packed, Statement
from kg_action.java.syntax.reading import MAX_NESTING, Reading, TooDeep, line_of

_PARSER = Parser(Language(tree_sitter_java.language()))


class SourceFile(NamedTuple):
    declarations: FileDecl
    bodies: list[Statement]


def read_source(content: bytes, encoding: str | None) -> SourceFile:
    text, conflict = cleaning.our_side_of_conflicts(decode_source(content, encoding))
    problems = [(conflict, "merge conflict markers; only the first side was read")] if conflict else []
    header, text = split_header(cleaning.without_comments(text, keep_words="lombok" in text))
    source, root = _parse(text)
    if root.has_error:
        text = cleaning.around_grammar_gaps(text)
        source, root = _parse(text)
    if root.has_error:
        problems.append((_first_error_line(root), "syntax error; the rest of the file was read"))
        if (closed := cleaning.with_braces_closed(text)) != text:
            source, root = _parse(closed)
    reading = Reading(
        source, uses_lombok="@lombok." in text or any(each[0].partition(".")[0] == "lombok" for each in header.imports)
    )
    try:
        return SourceFile(FileDecl(*header, _read_classes(reading, root), tuple(problems)), reading.bodies)
    except TooDeep as error:
        return unread_source(f"nested more than {MAX_NESTING} levels deep", "split the file, or exclude it", error.line)


def unread_source(cause: str, hint: str, line: int = 1) -> SourceFile:
    return SourceFile(FileDecl(problems=((line, f"{NOT_READ}{cause}; {hint}"),)), [])


def _parse(text: str) -> tuple[bytes, Node]:
    source = text.encode("utf-8", "replace")
    return source, _PARSER.parse(source).root_node


def _first_error_line(node: Node) -> int:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return line_of(node)


def _read_classes(reading: Reading, root: Node) -> tuple[Packed, ...]:
    """The top level is read as the body of a class, which it is in a compact source file (JLS 8.1.8)."""
    top = ClassDraft("", "class", FINAL, (1, 1, root.end_point[0] + 1))
    declarations.read_members(reading, top, root.named_children)
    is_compact = top.methods and not (root.has_error and top.classes)
    return tuple([declarations.finish(reading, draft) for draft in ([top] if is_compact else top.classes)])
