"""Say which declarations a question about one of them means."""

from kg_action.analysis.changes import parts_of
from kg_action.analysis.view import View
from kg_action.graph.model import METHOD, Node


def meant_by(view: View, subject: Node) -> list[str]:
    """Whoever asks about an abstract method means its one implementation too, which may be called by its own name."""
    own = sole_implementation(view, subject)
    return parts_of(view.store, subject) + ([own.id] if own else [])


def sole_implementation(view: View, method: Node) -> Node | None:
    if method.kind != METHOD or not method.is_abstract:
        return None
    below = (view.store.node(each) for each in view.hierarchy.at_or_below(method.id)[1:])
    found = [each for each in below if not (each.is_abstract or view.is_test(each.file))]
    return found[0] if len(found) == 1 and not found[0].is_local else None
