"""Find what no longer compiles. Only a flaw that the base lacks counts, which also drops what we misjudge in both."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kg_action.analysis.changes import DOCUMENTED, Change
from kg_action.analysis.review.model import Broken
from kg_action.analysis.view import View
from kg_action.graph.flaws import Cause, Flaw
from kg_action.graph.model import FIELD, Node


def files_to_check(changes: Sequence[Change], *, base: View, head: View) -> list[str]:
    """List those with a change, and those that use or extend a declaration whose head changed."""
    paths = {change.node.file for change in changes} | head.store.changed_since(base.store)
    heads = [node for node, status, is_in_body in changes if not is_in_body and status != DOCUMENTED]
    for store, hierarchy in ((each.store, each.hierarchy) for each in (base, head)):
        own = [each for each in heads if store.declares(each.id) and base.store.declares(_class_of(each))]
        for node in own:
            paths.update(store.files_using(node) if node.is_type else store.files_referring_to(node.id))
            if node.kind == FIELD and store.node(node.owner).kind == "enum" and not base.store.declares(node.id):
                paths.update(path for each in store.fields(node.owner) for path in store.files_referring_to(each.id))
        extended = {_class_of(each) for each in own if each.kind != FIELD}
        for cls in {below for each in extended for below in hierarchy.at_or_below(each)}:
            functions = (each.source for each in store.functions_implementing(cls))
            paths.update(store.node(each).file for each in (cls, *functions))
    modules, problems = head.store.modules, head.store.problems
    return sorted(
        each for each in paths if each in head.store.paths and not (each in problems or modules.is_resource(each))
    )


def new_flaws(paths: list[str], successors: Mapping[str, Node], *, base: View, head: View) -> Iterator[Broken]:
    if not (found := head.store.records.flaws(paths)):
        return
    predecessors = {new.id: old for old, new in successors.items()}
    sources = {flaw.source: predecessors.get(flaw.source, flaw.source) for own in found.values() for flaw in own}
    earlier = {base.store.node(each).file for each in sources.values() if base.store.declares(each)}
    known = Counter(
        (flaw.source, flaw.cause, flaw.subject)
        for own in base.store.records.flaws(sorted(earlier)).values()
        for flaw in own
    )
    for flaw in (each for own in found.values() for each in own):
        key = sources[flaw.source], flaw.cause, flaw.subject
        known[key] -= 1
        is_sure = flaw.is_sure or _is_as_written(base, head, key[0], flaw.source)
        if known[key] < 0 and is_sure and not _may_be_lost(head, flaw):
            yield Broken(head.store.node(flaw.source), flaw.line, flaw.cause, flaw.subject)


def _class_of(node: Node) -> str:
    return node.owner if node.is_member else node.id


def _is_as_written(base: View, head: View, old: str, new: str) -> bool:
    """Say whether a declaration makes the same calls as before, which we could all bind then."""

    def calls(view: View, source: str) -> list[str]:
        described = view.store.description_of(view.store.node(source).file)
        return [name for own, _, name, _, _ in described.bodies.calls if own == source]

    return base.store.declares(old) and calls(base, old) == calls(head, new)


def _may_be_lost(head: View, flaw: Flaw) -> bool:
    """A file that was read only in part may declare what seems to be missing."""
    if not head.store.problems or flaw.cause in (Cause.WRONG_TYPE, Cause.NO_RESULT, Cause.UNHANDLED):
        return False
    node = head.store.node(flaw.source)
    words = re.findall(r"[\w$]+", flaw.subject.partition("(")[0].replace("#<init>", ""))
    name = node.name if flaw.cause is Cause.OVERRIDES_NOTHING else words[-1] if words else ""
    return bool(head.in_damaged_files.holding([(name, name)]))
