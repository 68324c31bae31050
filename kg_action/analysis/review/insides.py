"""Say how a new declaration is declared, and what differs inside one that stayed: its calls and parameters' names."""

import re
from collections.abc import Callable, Iterator

from kg_action.analysis.changes import ADDED, DOCUMENTED, EDITED
from kg_action.analysis.documentation import is_documenting
from kg_action.analysis.review.arguments import annotation_details, parameter_annotation_details, spelt_annotations
from kg_action.analysis.review.declarations import Revised
from kg_action.analysis.review.model import Aspect, Detail
from kg_action.analysis.view import View
from kg_action.frameworks.testing.mocks import real_places
from kg_action.graph import ids
from kg_action.graph.description import Annotation
from kg_action.graph.model import CALLS, CONSTRUCTOR, FIELD, METHOD, TYPE_KINDS, Node
from kg_action.graph.references import LIBRARY, PROJECT, Binding
from kg_action.store.files import grouped

_MOST_NAMED = 8
_PARAMETERS = re.compile(r"\(.+\)", re.DOTALL)


def differences_inside(revised: Revised, *, base: View, head: View) -> Iterator[Detail]:
    before, after = revised.before, revised.node
    if revised.status == ADDED and after.kind in (FIELD, METHOD, *TYPE_KINDS) and not after.is_anonymous:
        marks = spelt_annotations(head, after)
        # Its name shows the parameters.
        text = " ".join([*marks, *_PARAMETERS.sub("(…)", head.store.described(after.id).signature).split()])
        yield from [Detail(Aspect.DECLARED_AS, after=text)] * bool(text)
    elif before and revised.status in (EDITED, DOCUMENTED) and not (after.implicit or before.implicit):
        yield from differences_between(before, after, is_documenting, base=base, head=head)


def differences_between(
    before: Node, after: Node, is_wanted: Callable[[Annotation], bool], *, base: View, head: View
) -> Iterator[Detail]:
    yield from annotation_details(before, after, is_wanted, base=base, head=head)
    if not after.is_member:
        return
    if before.parameters == after.parameters:
        pairs = zip(base.store.described(before.id).parameters, head.store.described(after.id).parameters, strict=True)
        yield from (Detail(Aspect.PARAMETER_NAME, old.name, new.name) for old, new in pairs if old.name != new.name)
    yield from parameter_annotation_details(before, after, base=base, head=head)
    (old_calls, old_stubs), (new_calls, new_stubs) = _calls(base, before), _calls(head, after)
    for aspect, own, others in (
        (Aspect.NOW_CALLS, new_calls, old_calls + old_stubs),
        (Aspect.NO_LONGER_CALLS, old_calls, new_calls + new_stubs),
        (Aspect.NOW_STUBS, new_stubs, old_calls + old_stubs),
        (Aspect.NO_LONGER_STUBS, old_stubs, new_calls + new_stubs),
    ):
        if names := few_names(list(_not_among(own, others))):
            yield Detail(aspect, after=names)


def project_calls(view: View, node: Node) -> Iterator[Detail]:
    """Those outside the tests come first."""
    store = view.store
    for aspect, own in zip((Aspect.CALLS, Aspect.STUBS), _calls(view, node), strict=True):
        calls = (each for each in own if each.origin == PROJECT and store.knows(each.target))
        if ordered := sorted(calls, key=lambda each: store.is_test(store.node(each.target).file)):
            yield Detail(aspect, after=few_names(list(map(_name, ordered))))


def _calls(view: View, node: Node) -> tuple[list[Binding], list[Binding]]:
    """Give the real calls, and those on mocks. A library's come first, since the graph's own list lacks them."""
    store = view.store
    file = store.whole_file(node.file)
    own = (each for source, found in file.bindings.items() if ids.is_within(source, node) for each in found)
    # Nothing tells `this(...)` and `super(...)` from `new`.
    above = (edge.target for edge in (*store.above(node.owner), *store.above_outside(node.owner)))
    chained = tuple(f"{each}#{ids.CONSTRUCTOR_NAME}" for each in (node.owner, *above) if node.kind == CONSTRUCTOR)
    written = (each for each in own if each.use == CALLS and not (each.is_implicit or each.target.startswith(chained)))
    calls = sorted(written, key=lambda each: each.origin == PROJECT)
    places = real_places(view.wiring.code, file) if calls and view.is_test(node.file) else None
    stubs = [each for each in calls if places and not any(ids.is_within(source, node) for source, _ in places[each])]
    return [each for each in calls if each not in stubs], stubs


def _not_among(calls: list[Binding], others: list[Binding]) -> Iterator[str]:
    """A call goes by its name, since its class may only have become known. Two classes of libraries do differ."""
    classes = grouped((_name(each), _class(each)) for each in others)
    for call in calls:
        if (name := _name(call)) not in classes:
            yield name
        elif (own := _class(call)) and all(classes[name]) and own not in classes[name]:
            yield f"{own}.{name}"


def _class(call: Binding) -> str:
    return ids.type_name(ids.owner_of(call.target)).strip("?") if call.origin == LIBRARY else ""


def _name(call: Binding) -> str:
    return "new " * (ids.CONSTRUCTOR_NAME in call.target) + call.name


def few_names(names: list[str]) -> str:
    names = list(dict.fromkeys(names))
    return ", ".join([*names[:_MOST_NAMED], *["…"] * (len(names) > _MOST_NAMED)])
