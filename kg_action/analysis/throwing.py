"""Find the methods that only throw what they are told to, such as `Asserts.fail(message)`."""

from collections.abc import Sequence

from kg_action.analysis.view import View
from kg_action.graph.model import CALLS, METHOD, Node

_MOST_LINES = 3


def throwing_helpers(view: View, constructors: Sequence[Node]) -> list[Node]:
    """Their callers say why something is refused."""
    found = (places for each in constructors for _, places in view.store.references_to(each.id, CALLS))
    members = map(view.store.node, sorted({source for places in found for source, _ in places}))
    return [each for each in members if is_throwing_helper(view, each)]


def is_throwing_helper(view: View, method: Node) -> bool:
    is_small = method.kind == METHOD and method.parameters and 0 <= method.last_line - method.line < _MOST_LINES
    if (
        not (is_small and method.line and view.sources)
        or view.store.overrides_anything(method)
        or view.store.below(method.id)
    ):
        return False
    text = " ".join(view.sources.lines(method.file)[method.line - 1 : method.last_line])
    return text.partition(method.name)[2].partition("{")[2].lstrip().startswith("throw ")
