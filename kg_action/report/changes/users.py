"""Count the users of a changed declaration: all that `callers` lists, and those of them that are certain."""

from typing import NamedTuple

from kg_action.analysis.data_users import users_of
from kg_action.analysis.gaps import unresolved_namesakes
from kg_action.analysis.review.uses import has_rivals
from kg_action.analysis.view import View
from kg_action.answers.questions.callers import LINKED, OF_IMPLEMENTATION, caller_sections, caller_totals
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph.model import AMBIGUOUS, METHOD, Node
from kg_action.store.dispatch import DISPATCH, OUTSIDE


class Users(NamedTuple):
    total: int = 0
    certain: int = 0
    may_be_more: bool = False


def count_users(view: View, node: Node) -> Users:
    if node.kind == PROPERTY:
        return _of_key(view, node)
    store, sections = view.store, caller_sections(view, node, RowFilter(view, Request("callers")))
    is_alone = not node.is_type and not has_rivals(view, node)
    certain = {
        row.node.id
        for section in sections
        if section.kind not in (OUTSIDE, OF_IMPLEMENTATION, LINKED)
        for row in section.rows
        # Through a supertype, a test mostly calls a mock.
        if section.kind != DISPATCH or (is_alone and not view.is_test(row.node.file))
        if row.provenance != AMBIGUOUS and not (node.is_type and row.node.file == node.file) and row.node != node
    }
    totals = caller_totals(view, sections)
    # A call on a library's supertype may run it too.
    is_open = node.kind == METHOD and bool(unresolved_namesakes(store, node) or totals[OUTSIDE])
    return Users(totals["callers"], len(certain), is_open)


def _of_key(view: View, key: Node) -> Users:
    """Another program in the repository may have a key of the same name, and may load a file beside the sources."""
    modules = view.store.modules
    paths = (view.wiring.node(each.member).file for each in users_of(view, key))
    total = sum(modules.can_see(each, key.file) or modules.can_see(key.file, each) for each in paths)
    return Users(total, total if modules.source_set_of(key.file) else 0)
