"""Say where a stale graph went wrong, by comparing what is wrong in each commit fact by fact."""

from collections.abc import Iterator
from typing import NamedTuple

from kg_action.analysis.names import short_name
from kg_action.gate.verdict import State, Verdict
from kg_action.graph import ids
from kg_action.graph.diff import FileChange
from kg_action.graph.model import EXTRACTED, Edge
from kg_action.report.judged_snapshot import JudgedSnapshot
from kg_action.report.model import Difference, Listing, MissingBase, Outcome, Status
from kg_action.report.places import Places
from kg_action.snapshot.stored import Commit

_Fact = tuple[str, ...]


class Diagnosis(NamedTuple):
    status: Status
    branch: JudgedSnapshot | None = None  # The author's own commit, where that shows the fault.


def diagnose(head: JudgedSnapshot, base: JudgedSnapshot | MissingBase, branch: Commit | None = None) -> Diagnosis:
    """`branch` is the commit that was merged into `base` to make `head`. It is built only if it matters."""
    verdict = head.verdict
    if verdict.fresh:
        return Diagnosis(Status.FRESH)
    if verdict.state is State.SKEW:
        return Diagnosis(Status.SKEW)
    if isinstance(base, MissingBase):
        return Diagnosis(Status.FIRST_RUN if verdict.state is State.MISSING else Status.STALE)
    if verdict.state is base.past_verdict.state is State.MISSING:
        return Diagnosis(Status.FIRST_RUN)
    new_faults = _faults(verdict) - _inherited(base)
    if not new_faults:
        return Diagnosis(Status.INHERITED)
    if branch is None:
        return Diagnosis(Status.FORGOTTEN)
    alone = head.at(branch)
    if alone.past_verdict.state in (State.MISSING, State.DAMAGED):
        return Diagnosis(Status.FORGOTTEN)
    return Diagnosis(Status.FORGOTTEN, alone) if new_faults & _faults(alone.verdict) else Diagnosis(Status.MERGE)


def outcome_on_pull_request(status: Status) -> Outcome:
    if status is Status.FRESH:
        return Outcome.PASS
    # With no base to clear the author, the gate stays shut: a failed fetch must not open it.
    return Outcome.FAIL if status in (Status.FORGOTTEN, Status.STALE, Status.SKEW) else Outcome.WARN


def list_differences(
    head: JudgedSnapshot, base: JudgedSnapshot | None, diagnosis: Diagnosis, places: Places
) -> Listing[Difference]:
    """What the stored graph lacks or should lose. Whatever the base did not already get wrong comes first."""
    if diagnosis.status is Status.SKEW or not head.verdict.changes:
        return Listing.of([])
    found = dict(_differences(head, places))
    if branch := diagnosis.branch:
        # Annotations are shown on the author's commit, whose lines may not be the merge's.
        found |= {fact: place for fact, place in _differences(branch, Places(branch.snapshot, ())) if fact in found}
    inherited = _inherited(base) if base else set()
    return Listing.of(list(dict.fromkeys(found[fact] for fact in sorted(found, key=lambda fact: fact in inherited))))


def _differences(judged: JudgedSnapshot, places: Places) -> Iterator[tuple[_Fact, Difference]]:
    unread = judged.build.unread
    for change in judged.verdict.changes:
        if change.path in unread:  # It may be secret, so the report does not repeat what the graph still has of it.
            whole = Difference(missing=False, fact=places.at(change.path, 1, f"what {change.path} declares"))
            yield from ((fact, whole) for fact in _facts(change))
        else:
            yield from zip(_facts(change), _describe(change, judged, places), strict=True)


def _inherited(base: JudgedSnapshot) -> set[_Fact]:
    """A later release's graph differs for reasons that excuse nothing in a graph of this one."""
    return set() if base.past_verdict.state is State.SKEW else _faults(base.past_verdict)


def _faults(verdict: Verdict) -> set[_Fact]:
    if verdict.state in (State.MISSING, State.DAMAGED):
        return {(verdict.state.value,)}
    return {fact for change in verdict.changes for fact in _facts(change)}


def _facts(change: FileChange) -> list[_Fact]:
    """Without the path, so that a fault stays the base's when its file is only moved."""
    facts: list[_Fact] = [
        *(("+", node.kind, node.id) for node in change.added_nodes),
        *(("+", *edge[:4]) for edge in change.added_edges),
        *(("-", node.kind, node.id) for node in change.removed_nodes),
        *(("-", *edge[:4]) for edge in change.removed_edges),
    ]
    return facts or [(change.status, change.path)]


def _describe(change: FileChange, judged: JudgedSnapshot, places: Places) -> Iterator[Difference]:
    """In the order of `_facts`."""
    present = change.path in judged.snapshot.sources
    lines = {node.id: node.line for node in judged.build.outline(change.path).nodes} if present else {}

    def difference(missing: bool, fact: str, node_id: str, line: int = 0) -> Difference:
        # What is gone has no line, so the declaration around it stands in.
        line = line or lines.get(node_id) or lines.get(ids.named_type(node_id)) or int(present)
        return Difference(missing=missing, fact=places.at(change.path, line, fact))

    halves = ((True, change.added_nodes, change.added_edges), (False, change.removed_nodes, change.removed_edges))
    for missing, nodes, edges in halves:
        for node in nodes:
            yield difference(missing, f"{node.kind} {short_name(node.id)}", node.id)
        for edge in edges:
            yield difference(missing, _edge_text(edge), edge.source, edge.lines[0] if edge.lines else 0)
    if not any(nodes or edges for _, nodes, edges in halves):
        yield difference(present, f"file {change.path}", "")


def _edge_text(edge: Edge) -> str:
    text = f"{short_name(edge.source)} {edge.relation} {short_name(edge.target)}"
    return text if edge.provenance == EXTRACTED else f"{text} {edge.provenance}"
