"""Find the entry points among what reaches some code."""

from kg_action.analysis.reach import Reach
from kg_action.analysis.trails import Trail, node_of
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import DOUBT, FIELD, INITIALIZER, METHOD, Node
from kg_action.link.facts import IS_ENTRY_POINT


def entries_of(view: View, subject: Node) -> list[EntryPoint]:
    """A type has the entry points of its methods."""
    members = view.store.members(subject.id) if subject.is_type and subject.file else [subject]
    return [entry for member in members if member.kind == METHOD for entry in view.wiring.entry_points_of(member)]


def entry_points_reached(view: View, reach: Reach) -> dict[EntryPoint, Trail]:
    """The nearest come first. These are what the application's users would notice, so those of tests are left out."""
    graph, found = view.graph, dict[EntryPoint, Trail]()
    flags = graph.columns.flags
    for trail in [each for each in (*reach.starts, *reach.trails) if flags[each.fact] & IS_ENTRY_POINT]:
        if not view.is_test(graph.path_of(trail.fact)):
            node = node_of(view, trail.fact)
            # A class reads a constant only in its annotations, such as in the start of its routes.
            if not node.is_type or (trail.toward and node_of(view, trail.toward.fact).kind in (FIELD, INITIALIZER)):
                for entry in entries_of(view, node):
                    found.setdefault(entry, trail._replace(doubt=max(trail.doubt, DOUBT[entry.provenance])))
    return found
