"""Say what may be missing from an answer. Each remark names something concrete, and most answers need none."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from kg_action.analysis.gaps import in_missing_code, not_read
from kg_action.analysis.names import plain_name
from kg_action.analysis.unresolved import is_named_for
from kg_action.analysis.view import View
from kg_action.answers.answer import LISTED, Row, Section, in_file_order
from kg_action.answers.request import RowFilter
from kg_action.frameworks.data_nodes import is_data
from kg_action.graph import ids
from kg_action.graph.model import Node, UnresolvedCall
from kg_action.store.store import Store
from kg_action.wording import count, listed

UNRESOLVED = "unresolved"
LISTED_LAST = " of that name, listed last."
NO_SOURCES = "Read from a graph file, without sources: lines, fields, uses of types and completeness are unknown."
# Nearly every unresolved call of one of these is on some other class.
_OBJECT_METHODS = frozenset(("equals", "hashCode", "toString"))


def unresolved_section(view: View, subjects: Sequence[Node], rows: RowFilter, *, with_members: bool = True) -> Section:
    title = "Unresolved uses of that name, which may or may not be this one"
    uses = _unresolved(view, subjects, with_members)
    return Section(UNRESOLVED, title, rows.apply(unresolved_rows(view.store, uses)), LISTED)


def unresolved_rows(store: Store, calls: Iterable[UnresolvedCall]) -> list[Row]:
    lines = defaultdict(set)
    for call in calls:
        lines[call.caller, call.name, call.reason].add(call.line)
    return in_file_order(
        Row(store.node(caller), tuple(sorted(numbers)), None, f"{name}: {reason}")
        for (caller, name, reason), numbers in sorted(lines.items())
    )


def completeness(view: View, subjects: Sequence[Node], *, with_members: bool = True) -> list[str]:
    if view.sources is None:
        return [NO_SOURCES]
    unresolved = _unresolved(view, subjects, with_members)
    verdict = [f"{count(len(unresolved), 'unresolved use')}{LISTED_LAST}"] if unresolved else []
    likely = likely_callers(view, subjects[0]) if unresolved and len(subjects) == 1 else ""
    return verdict + [f"By the name of its argument, {likely} probably calls it."] * bool(likely) + gaps(view, subjects)


def likely_callers(view: View, method: Node) -> str:
    uses = _unresolved(view, [method], False) if method.is_member else ()
    own = (each for each in uses if is_named_for(view, each, method))
    return listed([f"{plain_name(each.caller)}:{each.line}" for each in own])


def gaps(view: View, subjects: Sequence[Node]) -> list[str]:
    """Name the code that is missing from the graph, and that may use one of the subjects."""
    if view.sources is None:
        return []
    subjects = [subject for subject in subjects if not is_data(subject.id)]
    return [*in_missing_code(view, subjects, with_lines=True), *not_read(view)]


def unread_xml(view: View, subject: Node | None = None) -> list[str]:
    """Name the XML files that were left out: all of them, or those that may name the subject's class."""
    found = view.wiring.unreadable(_class_name(subject) if subject else None)
    return (
        [f"XML that was left out may hold more: {listed([f'{path} is {cause}' for path, cause in found])}."]
        if found
        else []
    )


def _class_name(node: Node) -> str:
    return ids.type_name(node.owner) if node.is_member else node.name


def _unresolved(view: View, subjects: Sequence[Node], with_members: bool) -> list[UnresolvedCall]:
    store = view.store
    found: dict[UnresolvedCall, None] = {}
    for subject in (each for each in subjects if not is_data(each.id)):
        found |= dict.fromkeys(view.unresolved_uses.of(subject))
        if not (subject.is_type or subject.file):  # A call on an unknown class of some library may be on this one.
            found |= dict.fromkeys(store.calls_on_unknown_classes(subject.name))
        if not (subject.is_type and with_members):
            continue
        # A type has many members with common names, so only the files that name the type are searched for those.
        users = {subject.file, *store.files_referring_to(subject.id)}
        for name in {member.name for member in store.members(subject.id)} - _OBJECT_METHODS:
            found |= dict.fromkeys(
                call for call in store.unresolved_named(name) if store.node(call.caller).file in users
            )
    return list(found)
