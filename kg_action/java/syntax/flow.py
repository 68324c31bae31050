"""Decide whether a statement can complete normally (JLS 14.22). Lambda shapes and pattern variables depend on it."""

from tree_sitter import Node

_JUMPS = frozenset(("return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement"))
_LOOPS = frozenset(("while_statement", "do_statement", "for_statement"))
_BREAK_TARGETS = _LOOPS | {"enhanced_for_statement", "switch_expression"}
_ENDING_IN_THEIR_LAST_CHILD = frozenset(
    ("block", "synchronized_statement", "catch_clause", "finally_clause", "switch_rule", "switch_block_statement_group")
)


def completes_normally(node: Node) -> bool:
    """Call this only on statements that have been read, which bounds their depth."""
    kind = node.type
    if kind in _ENDING_IN_THEIR_LAST_CHILD:
        return not node.named_child_count or completes_normally(node.named_children[-1])
    if kind == "if_statement":
        return _if_completes(node)
    if kind in _LOOPS:
        condition = node.child_by_field_name("condition")
        return (condition is not None and (condition.text or b"").strip(b"( \t\n)") != b"true") or _breaks(node)
    if kind in ("try_statement", "try_with_resources_statement"):
        parts = [part for part in node.named_children if part.type != "resource_specification"]
        if parts and parts[-1].type == "finally_clause" and not completes_normally(parts.pop()):
            return False
        return any(map(completes_normally, parts))
    if kind == "switch_expression":
        return _switch_completes(node)
    return kind not in _JUMPS


def _if_completes(node: Node) -> bool:
    while node.type == "if_statement":
        then, otherwise = node.child_by_field_name("consequence"), node.child_by_field_name("alternative")
        if then is None or otherwise is None or completes_normally(then):
            return True
        node = otherwise
    return completes_normally(node)


def _switch_completes(node: Node) -> bool:
    cases = node.named_children[-1].named_children
    labels = [label for case in cases for label in case.named_children if label.type == "switch_label"]
    exhaustive = any(part.type in ("default", "pattern") for label in labels for part in label.children)
    if not exhaustive or _breaks(node):
        return True
    return any(map(completes_normally, cases if cases[0].type == "switch_rule" else cases[-1:]))


def _breaks(target: Node) -> bool:
    pending = target.named_children
    while pending:
        node = pending.pop()
        if node.type == "break_statement":
            return True
        if node.type not in _BREAK_TARGETS:
            pending += node.named_children
    return False
