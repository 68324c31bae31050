"""Find the tests that a branch can break without their running any changed code.

Unseen code reads a class's members, their order and their annotations. And what the base ran may no longer be run.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_

from kg_action.analysis.changes import EDITED, REBOUND, Change
from kg_action.analysis.documentation import names_in_annotations
from kg_action.analysis.selection.starts import FirstStep, classes_seeing, step_for_safety
from kg_action.analysis.view import View
from kg_action.frameworks.values.classes import class_around
from kg_action.graph import ids
from kg_action.graph.model import Node
from kg_action.graph.references import READS
from kg_action.link.facts import EXPOSED, HELD, MOCKED, RUN, SAFE
from kg_action.store.store import Store


def steps_of_shapes(changes: Sequence[Change], *, base: View, head: View) -> list[FirstStep]:
    is_ignored = head.require_sources().snapshot.settings.tests.ignores
    classes_changed = (*_reshaped(changes, base, head), *_reordered(base, head))
    reshaped = {cls.id: cls for cls in classes_changed if not is_ignored(cls.file)}
    graph, steps, paths = head.graph, [], set[str]()
    for cls in reshaped.values():
        runs = [RUN + each for each in head.suites.classes_running(cls.id)] if _is_test(head, cls) else []
        # Whether a class initializes an interface depends on that having a default method (JLS 12.4.2).
        initializers = _initializers(head, cls) if cls.kind == "interface" else []
        mocks = [MOCKED + each for each in head.hierarchy.at_or_below(cls.id)]
        # A class that has moved is gone for those who saw only its old place.
        places = {cls.file, base.store.node(cls.id).file} - {""}
        seeing = reduce(or_, (classes_seeing(head, each) for each in places), 0)
        paths |= places
        for fact in map(graph.number_of, (EXPOSED + cls.id, HELD + cls.id, *mocks, *runs, *initializers)):
            if classes := graph.classes_running(fact) & seeing:
                steps.append(step_for_safety(head, fact, classes, cls, "the shape of its class"))
    paths.update([path for path, _ in base.wiring.digests_by_file.items() - head.wiring.digests_by_file.items()])
    kept = sorted(path for path in paths if path in base.store.paths and not is_ignored(path))
    return [*steps, *_lost(kept, base, head)]


def _is_test(view: View, cls: Node) -> bool:
    return view.store.declares(cls.id) and (view.is_test(cls.file) or view.suites.has_known_tests(cls.id))


def _initializers(view: View, cls: Node) -> list[str]:
    fields = view.store.fields(cls.id) if view.store.declares(cls.id) else []
    return [ids.initializer_of(each.id) for each in fields if not each.is_constant]


def _reshaped(changes: Sequence[Change], base: View, head: View) -> Iterator[Node]:
    constants = [node.id for node, status, _ in changes if status in (EDITED, REBOUND) and node.is_constant]
    for node in (*(each.node for each in changes if not each.is_in_body), *_annotated_with(head.store, constants)):
        # A member class is part of the shape of the class around it.
        owners = (class_around(node), *([node.owner] if node.is_type and not node.is_local and node.owner else []))
        yield from ((head if head.store.declares(each) else base).store.node(each) for each in owners)


def _annotated_with(store: Store, constants: list[str]) -> Iterator[Node]:
    """The compiler copies a constant into annotations, also by way of other constants."""
    known = set(constants)
    for constant in constants:
        for source in dict.fromkeys(each for _, places in store.references_to(constant, READS) for each, _ in places):
            if constant in names_in_annotations(store.described(source)):
                yield store.node(source)
            if (field := ids.field_of_initializer(source)) and field not in known and store.node(field).is_constant:
                known.add(field)
                constants.append(field)


def _reordered(base: View, head: View) -> Iterator[Node]:
    """A moved method is no change to a reader, but serializers and runners take methods in their order."""
    for path in sorted(head.store.changed_since(base.store) & base.store.paths.keys() & head.store.paths.keys()):
        old, new = base.store.file(path), head.store.file(path)
        for cls in sorted(old.members.keys() & new.members.keys()):
            before = [each.id for each in old.members[cls] if each.id in new.nodes and not each.implicit]
            if before != [each.id for each in new.members[cls] if each.id in old.nodes and not each.implicit]:
                yield new.nodes[cls]


def _lost(paths: list[str], base: View, head: View) -> Iterator[FirstStep]:
    """Find the base's rows that the head lacks, with the classes that would have taken them.

    The base's graph is not needed. On any way that the head has lost, all before the first missing row still holds.
    """
    if not paths:
        return
    from kg_action.link.rules.units import Rules  # Most branches edit only bodies.

    graph, rules = head.graph, Rules(base.wiring, base.wiring.digests_by_file)
    for path in paths:
        nodes = base.store.file(path).nodes
        for cause, effect, condition, way, _, _ in rules.rows_of_source(path)[0].rows if nodes else ():
            if way & SAFE and (classes := graph.classes_with(cause) & ~graph.classes_with(effect)):
                classes &= graph.classes_with(condition) if condition else -1
                if classes:
                    subject = _subject_in(nodes, effect) or _subject_in(nodes, cause) or next(iter(nodes.values()))
                    yield step_for_safety(head, graph.number_of(cause), classes, subject, "what the base ran")


def _subject_in(nodes: dict[str, Node], fact: str) -> Node | None:
    return nodes.get(fact) or nodes.get(ids.named_type(fact.rpartition(" ")[2]))
