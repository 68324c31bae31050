"""Find the lambdas that stand in an edited member, and are written as they were."""

from collections.abc import Iterable, Iterator

from kg_action.analysis.changes import EDITED, Change
from kg_action.analysis.view import View
from kg_action.graph.model import Node

Lambda = tuple[str, int]  # This is its member's id and its number.


def idle_lambdas(changes: Iterable[Change], *, base: View, head: View) -> Iterator[Lambda]:
    """Such a one may still capture a value that changed. A line that it shares with other code counts as its own."""
    for node in (each.node for each in changes if each.status == EDITED and each.is_in_body and each.node.is_member):
        if not head.is_test(node.file) and (texts := _texts(head, node)):
            known = set(_texts(base, base.store.node(node.id)).values())
            yield from ((node.id, number) for number, text in texts.items() if text in known)


def _texts(view: View, member: Node) -> dict[int, str]:
    flow = view.store.flow_of(member.file)
    functions = {number: flow.description.functions[number] for number in flow.functions_of(member.id)}
    lines = view.require_sources().lines(member.file) if functions else []
    return {
        number: "".join("".join(lines[each.first_line - 1 : each.last_line]).split())
        for number, each in functions.items()
    }
