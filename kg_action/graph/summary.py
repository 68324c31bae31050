"""How much of the code a graph accounts for."""

from collections import Counter
from typing import NamedTuple

from kg_action.graph.model import AMBIGUOUS, CALLS, Graph


class Summary(NamedTuple):
    """Calls are counted by site, and edges once each."""

    nodes: Counter[str]  # By kind.
    edges: Counter[str]  # By provenance.
    linked_calls: int
    external: Counter[str]  # By name.
    unresolved: Counter[str]  # By name.
    reasons: Counter[str]


def summarize(graph: Graph) -> Summary:
    nodes = Counter(node.kind for node in graph.nodes())
    nodes["file"] = len(graph.files)
    external: Counter[str] = Counter()
    linked = 0
    for file in graph.files.values():
        for name, lines in file.external.items():
            external[name] += len(lines)
        # One ambiguous call has an edge for each candidate.
        open_sites = set()
        for source, relation, target, provenance, lines in file.edges:
            if provenance == AMBIGUOUS:
                open_sites.update([(source, target.rpartition("#")[2].partition("(")[0], line) for line in lines])
            elif relation == CALLS:
                linked += len(lines)
        linked += len(open_sites)
    declared = {node.name for node in graph.nodes()}
    unresolved: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for call in (call for file in graph.files.values() for call in file.unresolved):
        if call.name in declared:
            unresolved[call.name] += 1
            reasons[call.reason] += 1
        else:
            external[call.name] += 1  # Whatever its receiver is, nothing of ours has that name.
    return Summary(nodes, Counter(edge.provenance for edge in graph.edges()), linked, external, unresolved, reasons)
