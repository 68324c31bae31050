"""Count how much of the code a graph accounts for."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CALLS, FileGraph


class Tally(NamedTuple):
    """A tally holds the counts of one file. It is stored, so that a summary needs no file's references."""

    kinds: dict[str, int]
    provenances: dict[str, int]
    linked_calls: int
    external: dict[str, int]
    unresolved: list[tuple[str, str]]  # Each is a name and a reason.
    names: list[str]


class Summary(NamedTuple):
    """Calls are counted by site, and edges once each."""

    nodes: Counter[str]  # By kind.
    edges: Counter[str]  # By provenance.
    linked_calls: int
    external: Counter[str]  # By name.
    unresolved: Counter[str]  # By name.
    reasons: Counter[str]


def tally(file: FileGraph) -> Tally:
    linked = 0
    open_sites = set()  # One ambiguous call has an edge for each candidate.
    for source, relation, target, provenance, lines in file.edges:
        if provenance == AMBIGUOUS:
            open_sites.update([(source, ids.member_key(target).partition("(")[0], line) for line in lines])
        elif relation == CALLS:
            linked += len(lines)
    return Tally(
        dict(Counter([node.kind for node in file.nodes])),
        dict(Counter([edge.provenance for edge in file.edges])),
        linked + len(open_sites),
        {name: len(lines) for name, lines in file.external.items()},
        [(call.name, call.reason) for call in file.unresolved],
        list({node.name: None for node in file.nodes}),
    )


def summarize(tallies: list[Tally]) -> Summary:
    nodes = _sum(each.kinds for each in tallies)
    nodes["file"] = len(tallies)
    external = _sum(each.external for each in tallies)
    declared = set(chain.from_iterable(each.names for each in tallies))
    unresolved: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for name, reason in chain.from_iterable(each.unresolved for each in tallies):
        if name in declared:
            unresolved[name] += 1
            reasons[reason] += 1
        else:
            external[name] += 1  # Whatever its receiver is, nothing of ours has that name.
    edges, linked = _sum(each.provenances for each in tallies), sum(each.linked_calls for each in tallies)
    return Summary(nodes, edges, linked, external, unresolved, reasons)


def _sum(counts: Iterable[dict[str, int]]) -> Counter[str]:
    total: dict[str, int] = {}
    for name, number in chain.from_iterable(map(dict.items, counts)):
        total[name] = total.get(name, 0) + number
    return Counter(total)
