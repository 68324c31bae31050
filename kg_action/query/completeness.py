"""What an answer cannot vouch for."""

import re
from collections import defaultdict
from collections.abc import Iterable

from kg_action.graph import ids
from kg_action.graph.model import METHOD, TYPE_KINDS, Node, UnresolvedCall
from kg_action.query.answer import LISTED, Row, Section, in_file_order
from kg_action.query.index import GraphIndex
from kg_action.query.names import count
from kg_action.query.request import RowFilter
from kg_action.query.view import View

NO_SOURCES = "Read from a graph file, without sources: call lines and completeness are unknown."
_FILES_NAMED = 3


def unresolved_section(view: View, names: Iterable[str], rows: RowFilter) -> Section:
    calls = [call for name in sorted(set(names)) for call in view.index.unresolved_named(name)]
    title = "Unresolved calls of that name, which may or may not be this one"
    return Section("unresolved", title, rows.apply(unresolved_rows(view.index, calls)), LISTED)


def unresolved_rows(index: GraphIndex, calls: Iterable[UnresolvedCall]) -> list[Row]:
    lines = defaultdict(set)
    for call in calls:
        lines[call.caller, call.name, call.reason].add(call.line)
    return in_file_order(
        Row(index.node(caller), tuple(sorted(numbers)), None, f"{name}: {reason}")
        for (caller, name, reason), numbers in sorted(lines.items())
    )


def names_of(index: GraphIndex, node: Node) -> set[str]:
    """The names under which a call to this symbol would be written."""
    return {node.name, *(member.name for member in index.members(node.id))} if node.kind in TYPE_KINDS else {node.name}


def completeness(view: View, names: Iterable[str]) -> list[str]:
    if view.sources is None:
        return [NO_SOURCES]
    unresolved = sum(len(view.index.unresolved_named(name)) for name in set(names))
    verdict = f"{count(unresolved, 'unresolved call')} of that name, listed last." if unresolved else ""
    return [" ".join([verdict or "No call of that name is unresolved.", *gaps(view)])]


def gaps(view: View) -> list[str]:
    """The files whose calls are missing from the graph."""
    if view.sources is None:
        return []
    sentences = []
    if unseen := view.sources.unseen:
        kinds = ", ".join(count(number, f"{kind} file") for kind, number in unseen.items())
        sentences.append(f"Not read: {kinds}.")
    if damaged := view.index.files_with_problems:
        more = len(damaged) - _FILES_NAMED
        rest = f" and {more:,} more, which `kg-action extract` lists" if more > 0 else ""
        sentences.append(f"Not fully parsed: {', '.join(damaged[:_FILES_NAMED])}{rest}.")
    return sentences


def library_dispatch(view: View, method: Node) -> list[str]:
    """Calls on a JDK or library type have no edge, yet run the project's overrides."""
    index = view.index
    if view.sources is None or method.kind != METHOD:
        return []
    if ids.is_library_member(method.id):
        return ["It is inherited from a library: overloads are merged, and calls on the library's own type not seen."]
    lineage = [method.id, *index.overridden(method.id)]
    for root in (index.node(member) for member in lineage if not index.above(member)):
        if root.file and not root.implicit:
            head = view.sources.lines(root.file)[root.first_line - 1 : root.line]
            if any(re.search(r"@Override\b", line) for line in head):
                calls = index.external_calls_named(method.name)
                return [
                    f"It overrides a JDK or library method, so library code may run it, as may {count(calls, 'call')}"
                    " of that name on such types. Those are not listed: grep for them."
                ]
    return []
