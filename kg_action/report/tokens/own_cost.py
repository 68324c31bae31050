"""Measure what it costs to find the users of what a change touched. This differs on every pull request."""

import hashlib
from collections.abc import Sequence

from kg_action.analysis.branch import Branch
from kg_action.analysis.changes import DOCUMENTED, REMOVED
from kg_action.analysis.view import View
from kg_action.bench import results
from kg_action.bench.measure import Bench
from kg_action.bench.users import measure_searches
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph.model import INITIALIZER, Node
from kg_action.report.model import CostOfChange, Listing, Saving, Share
from kg_action.report.places import Places

MOST_MEASURED = 20


def touched_by(branch: Branch) -> list[Node]:
    """A hash orders them, since only the first are measured, and any order that means something would favour a side."""
    touched = [each.node for each in branch.revised if not each.is_part and each.status not in (REMOVED, DOCUMENTED)]
    named = filter(_has_a_name, touched)
    return sorted(named, key=lambda node: hashlib.sha256(node.id.encode(errors="replace")).digest())


def measure_own_cost(bench: Bench, head: View, touched: Sequence[Node], places: Places) -> CostOfChange:
    chosen = touched[:MOST_MEASURED]
    searches = measure_searches(bench, head, chosen)
    lines = results.spread(search.grep_lines for search in searches).total
    excess = ((search.grep_lines.graph - search.grep_lines.baseline, search.declarations[0]) for search in searches)
    losses = [Share(places.of(node), tokens) for tokens, node in sorted(excess, reverse=True) if tokens > 0]
    return CostOfChange(
        declarations=len(touched),
        measured=len(chosen),
        graph_tokens=lines.graph,
        whole_files=as_saving(results.spread(search.whole_files for search in searches).total),
        grep_lines=as_saving(lines),
        losses=Listing.of(losses),
    )


def as_saving(saving: results.Saving) -> Saving:
    return Saving(saving.baseline, None if saving.reduction is None else 100 * saving.reduction, saving.multiple)


def _has_a_name(node: Node) -> bool:
    """A search of the Java sources is no match for a question about a key."""
    return node.kind not in (INITIALIZER, PROPERTY) and not (node.is_local or node.implicit)
