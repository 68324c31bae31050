"""Say how a new declaration is declared, and what differs inside one that stayed: its calls and parameters' names."""

import re
from collections.abc import Iterator

from kg_action.analysis.changes import ADDED, EDITED
from kg_action.analysis.documentation import is_documenting
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.model import Aspect, Detail
from kg_action.graph import ids
from kg_action.graph.model import CALLS, CONSTRUCTOR, FIELD, METHOD, TYPE_KINDS, Node
from kg_action.graph.references import PROJECT
from kg_action.store.store import Store

_MOST_NAMED = 6
_PARAMETERS = re.compile(r"\(.+\)", re.DOTALL)


def differences_inside(revised: Revised, *, base: Store, head: Store) -> Iterator[Detail]:
    before, after = revised.before, revised.node
    if revised.status == ADDED and after.kind in (FIELD, METHOD, *TYPE_KINDS) and not after.is_anonymous:
        yield from _head_of(head, after)
    if not before or revised.status != EDITED or not after.is_member or after.implicit or before.implicit:
        return
    old_names, new_names = (
        [each.name for each in side.described(node.id).parameters] for side, node in ((base, before), (head, after))
    )
    if before.parameters == after.parameters:
        pairs = zip(old_names, new_names, strict=True)
        yield from (Detail(Aspect.PARAMETER_NAME, old, new) for old, new in pairs if old != new)
    old, new = _calls(base, before), _calls(head, after)
    for aspect, own, other in ((Aspect.NOW_CALLS, new, old), (Aspect.NO_LONGER_CALLS, old, new)):
        if names := [each for each in own if each not in other]:
            yield Detail(aspect, after=", ".join([*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED)]))


def _head_of(store: Store, node: Node) -> Iterator[Detail]:
    """Its name shows the parameters, and an annotation's arguments may hold a key's value."""
    described = store.described(node.id)
    marks = (f"@{ids.type_name(each.type)}" for each in described.annotations if not is_documenting(each))
    text = " ".join([*marks, *_PARAMETERS.sub("(…)", described.signature).split()])
    yield from [Detail(Aspect.DECLARED_AS, after=text)] * bool(text)


def _calls(store: Store, node: Node) -> list[str]:
    """A call goes by its name, since its class may only have become known. The graph's own list lacks a library's."""
    bindings = store.whole_file(node.file).bindings
    own = (each for source in bindings if ids.is_within(source, node) for each in bindings[source])
    # Nothing tells `this(...)` and `super(...)` from `new`.
    chained = (node.owner, *(edge.target for edge in (*store.above(node.owner), *store.above_outside(node.owner))))
    names = []
    for call in sorted((each for each in own if each.use == CALLS), key=lambda each: each.origin == PROJECT):
        is_new = ids.CONSTRUCTOR_NAME in call.target
        if not call.is_implicit and not (is_new and node.kind == CONSTRUCTOR and ids.owner_of(call.target) in chained):
            names.append("new " * is_new + call.name)
    return list(dict.fromkeys(names))
