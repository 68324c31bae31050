"""Read one Java file. Any bytes give a result, and what could not be read is among its problems."""

import re
from typing import NamedTuple

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from kg_action.graph.flags import FINAL
from kg_action.java import NOT_READ
from kg_action.java.syntax import cleaning, declarations, modifiers, tokens, tree
from kg_action.java.syntax.decoding import decode_source
from kg_action.java.syntax.draft import ClassDraft
from kg_action.java.syntax.grammar_gaps import around_grammar_gaps
from kg_action.java.syntax.header import Header, split_header
from kg_action.java.syntax.lombok.config import Config
from kg_action.java.syntax.lost_calls import apparent_calls
from kg_action.java.syntax.reading import MAX_NESTING, Reading, RespeltReading, TooDeep, child_of_type, line_of

_PARSER = Parser(Language(tree_sitter_java.language()))
_DOUBTFUL_NAMES = "not UTF-8, and read as Latin-1, so names may be wrong; set `encoding` in .kg-action.toml"


class _ParsedText(NamedTuple):
    code: str  # This is the whole file, without comments and with its literals numbered.
    header: Header
    reading: Reading
    root: Node
    problems: list[tuple[int, str]]
    apparent_calls: tuple[tree.Name, ...]


def read_source(content: bytes, encoding: str | None, lombok: Config | None = None) -> tree.SourceFile:
    text, is_in_doubt = decode_source(content, encoding)
    code, header, reading, root, problems, calls = _parse_text(text, lombok, is_in_doubt=is_in_doubt)
    try:
        classes = _read_classes(reading, root)
        package = child_of_type(root, "package_declaration")
        annotations = modifiers.annotations_among(reading, package.named_children) if package else ()
    except TooDeep as error:
        return unread_source(f"nested more than {MAX_NESTING} levels deep", "split the file, or exclude it", error.line)
    digest = tokens.digest_of(code.encode("utf-8", "replace"), reading.literals) if annotations or not classes else 0
    strings = tokens.strings_in(code, reading.literals)
    return tree.SourceFile(
        tree.Declarations(header.package, header.imports, classes, header.module),
        tree.Bodies(tuple(reading.bodies), annotations, tuple(problems), calls, tuple(reading.texts), strings, digest),
    )


def unread_source(cause: str, hint: str, line: int = 1) -> tree.SourceFile:
    return tree.SourceFile(tree.Declarations(), tree.Bodies(problems=((line, f"{NOT_READ}{cause}; {hint}"),)))


def _parse_text(text: str, lombok: Config | None, *, is_in_doubt: bool) -> _ParsedText:
    """`is_in_doubt` says that the characters beyond ASCII may be wrong, which matters only in a name."""
    text, conflict = cleaning.our_side_of_conflicts(text)
    problems = [(conflict, "merge conflict markers; only the first side was read")] if conflict else []
    whole, literals = cleaning.code_and_literals(text)
    header, code = split_header(whole)
    source, root = _parse(code)
    reading_type, error_line = Reading, 0
    if root.has_error:
        reading_type, code = RespeltReading, around_grammar_gaps(code)
        source, root = _parse(code)
    if root.has_error:
        error_line = _first_error_line(root)
        problems.append((error_line, "syntax error; the rest of the file was read"))
        if (closed := cleaning.with_braces_closed(code)) != code:
            source, root = _parse(closed)
    # A wrong encoding also shows as a syntax error, where half of a character is read as a backslash.
    if is_in_doubt and (line := _first_line_beyond_ascii(whole) or error_line):
        problems.append((line, _DOUBTFUL_NAMES))
    calls = apparent_calls(source, root) if error_line else ()
    uses_lombok = "@lombok." in code or any(each.name.partition(".")[0] == "lombok" for each in header.imports)
    return _ParsedText(
        whole, header, reading_type(source, literals, (lombok or {}) if uses_lombok else None), root, problems, calls
    )


def _parse(code: str) -> tuple[bytes, Node]:
    source = code.encode("utf-8", "replace")
    return source, _PARSER.parse(source).root_node


def _first_error_line(node: Node) -> int:
    while broken := next((child for child in node.children if child.has_error), None):
        node = broken
    return line_of(node)


def _first_line_beyond_ascii(code: str) -> int | None:
    match = re.search(r"[^\0-\x7f]", code)
    return code.count("\n", 0, match.start()) + 1 if match else None


def _read_classes(reading: Reading, root: Node) -> tuple[tree.ClassDeclaration, ...]:
    """Read the top level as the body of a class, which it is in a compact source file (JLS 8.1.8)."""
    top = ClassDraft("", "class", FINAL, tree.Span(1, 1, root.end_point[0] + 1))
    declarations.read_members(reading, top, root.named_children)
    # Such a file has a `void main`. Without one, what looks like methods amid errors may be any text, even ciphertext.
    is_compact = top.methods and not (root.has_error and (top.classes or b"void" not in reading.source))
    return tuple([declarations.finish(reading, draft) for draft in ([top] if is_compact else top.classes)])
