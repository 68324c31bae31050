"""Find what looks like a call in code that does not parse, so that a call which the tree lacks can be reported."""

import re

from tree_sitter import Node

from kg_action.java.syntax import tree
from kg_action.java.syntax.grammar_gaps import CONSTRUCTOR_CALL_SUFFIX, restored_name

_TOKEN = re.compile(rb"[\w$]++|::|\S|\n")
# A name after one of these words is called. After any other word, it is being declared.
_BEFORE_A_CALL = frozenset(("assert", "do", "else", "new", "return", "throw", "when", "yield"))
_KEYWORDS = _BEFORE_A_CALL | {"case", "catch", "for", "if", "switch", "synchronized", "try", "while"}


def apparent_calls(source: bytes, root: Node) -> tuple[tree.Name, ...]:
    """Return each name that comes before `(` or after `::`, unless it is being declared."""
    declared = _soundly_declared(root)
    tokens, line = [tree.Name("", 1)], 1
    for match in _TOKEN.finditer(source):
        if match[0] == b"\n":
            line += 1
        else:
            tokens.append(tree.Name("" if match.start() in declared else match[0].decode("latin-1"), line))
    found = []
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], tokens[0]], strict=False):
        if not _is_word(token.name) or token.name in _KEYWORDS or token.name.endswith(CONSTRUCTOR_CALL_SUFFIX):
            continue
        # A word that ends the line before is more likely an unfinished statement than a return type.
        follows_type = _is_word(before.name) and before.name not in _BEFORE_A_CALL and before.line == token.line
        if before.name == "::" or (after.name == "(" and before.name != "@" and not follows_type):
            found.append(tree.Name(restored_name(token.name), token.line))
    return tuple(found)


def _soundly_declared(root: Node) -> set[int]:
    """Return where the names of methods and constructors start. The parser can also recover a call as one of those."""
    starts, nodes = set(), [root]
    for node in nodes:
        nodes += node.named_children
        name, parameters = node.child_by_field_name("name"), node.child_by_field_name("parameters")
        if name and parameters and not parameters.has_error:
            starts.add(name.start_byte)
    return starts


def _is_word(token: str) -> bool:
    return token.isascii() and token.replace("$", "_").isidentifier()
