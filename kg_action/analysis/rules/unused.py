"""Find what a `no_unused` rule's code declares and nothing uses, as the command `unused` judges it."""

from collections.abc import Iterator

from kg_action.analysis.changes import REMOVED, find_changes
from kg_action.analysis.review.successors import find_successors
from kg_action.analysis.rules.model import Violation
from kg_action.analysis.rules.patterns import Scope
from kg_action.analysis.rules.version import Version
from kg_action.analysis.unused import DOUBTFUL, ONLY_TESTS, Verdict, types_in, verdicts_on
from kg_action.graph.model import INITIALIZER, Node
from kg_action.rule_settings import Rule


def standing_unused(rule: Rule, head: Version) -> list[Violation]:
    return [_violation(rule, each) for each in _verdicts(rule, head)]


def newly_unused(rule: Rule, *, base: Version, head: Version) -> Iterator[Violation]:
    """What loses its last user is as new as what is added with none."""
    if not (verdicts := _verdicts(rule, head)):
        return
    old, changes = base.view.store, find_changes(base=base.view, head=head.view)
    successors = find_successors(changes, base=old, head=head.view.store)
    former = {new.id: old_id for old_id, new in successors.items()}
    # Code that nothing uses has no callers to show where it went, so its name or its place must do.
    gone = [
        node for node, status, _ in changes if status == REMOVED and node.id not in successors and not node.is_local
    ]
    idle = sorted({each.node for each in verdicts_on(base.view, list(filter(_is_declaration, gone)))})
    for node in (each.node for each in verdicts if each.node.id not in former and not old.declares(each.node.id)):
        owner = former.get(node.owner, node.owner)
        alike = (
            each for each in idle if each.kind == node.kind and (each.name == node.name or each.owner == owner != "")
        )
        if match := next(alike, None):
            idle.remove(match)
            former[node.id] = match.id

    def lineage(node_id: str) -> list[Node]:
        return [old.node(node_id), *lineage(old.node(node_id).owner)] if node_id and old.declares(node_id) else []

    lineages = {each.node: lineage(former.get(each.node.id, each.node.id)) for each in verdicts}
    types = list(dict.fromkeys(nodes[-1] for nodes in lineages.values() if nodes))
    kinds = {each.node.id: each.kind for each in verdicts_on(base.view, types) if each.kind != ONLY_TESTS}
    for verdict in verdicts:
        # An unused type stands for all its members.
        earlier = {kinds.get(node.id) for node in lineages[verdict.node]} - {None}
        if not earlier or (earlier == {DOUBTFUL} and verdict.kind != DOUBTFUL):
            yield _violation(rule, verdict)


def _is_declaration(node: Node) -> bool:
    return not node.implicit and (node.is_type or node.is_member) and node.kind != INITIALIZER


def _verdicts(rule: Rule, version: Version) -> list[Verdict]:
    scope, view = Scope(rule, rule.names, version.code), version.view
    found = set(verdicts_on(view, types_in(view, _files(scope, version))))
    # Whatever the doubt, a test uses these.
    found -= {each for each in found if each.kind == DOUBTFUL and view.store.is_used(each.node.id, view.is_test)}
    return sorted(each for each in found if each.kind != ONLY_TESTS and scope.holds(each.node.id, each.node.file))


def _files(scope: Scope, version: Version) -> list[str]:
    code = version.code
    paths = scope.files_among(code.paths)
    return [path for path in paths if any(scope.is_named(each, path) for each in code.declared_in(path))]


def _violation(rule: Rule, verdict: Verdict) -> Violation:
    node = verdict.node
    return Violation(rule, node.file, node.line, node.id, verdict.kind != DOUBTFUL)
