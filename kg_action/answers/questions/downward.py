"""Follow what a route's handler runs: its calls, their implementations, and the links of frameworks."""

from collections import defaultdict
from collections.abc import Iterator

from kg_action.analysis.view import View
from kg_action.answers.answer import LISTED, PACKED, Row, Section, declaration_row, in_file_order
from kg_action.answers.questions.hierarchy import overrides_of
from kg_action.graph import ids
from kg_action.graph.model import CALLS, EXTRACTED, Node, weakest
from kg_action.graph.paths import is_test_path
from kg_action.graph.references import PROJECT, Binding
from kg_action.store.receivers import Receivers

_DEEPEST = 5
_MOST_MEMBERS = 400
_ROWS_SHOWN = 25
_ACCESSORS = ("get", "set", "is")


def sections_below(view: View, handler: Node, listed: set[str]) -> list[Section]:
    """List the nearest members beyond those that are listed already, and apart from them all that a framework runs."""
    walk = _Walk(view)
    seen, level = {handler.id}, [Row(handler)]
    members: list[Row] = []
    linked: list[Row] = []
    depth = 0
    while level and depth < _DEEPEST and len(seen) < _MOST_MEMBERS:
        depth += 1
        following = []
        for row in (each for above in level for each in walk.below(above)):
            if row.node.id not in seen and (is_test_path(handler.file) or not is_test_path(row.node.file)):
                seen.add(row.node.id)
                following.append(row)
        beyond = [row for row in following if row.node.id not in listed]
        linked += [row for row in beyond if row.note]
        members += [row for row in beyond if not row.note and not walk.is_trivial(row.node)]
        level = following
    extent = f"within {depth} calls" if level else "in all"
    return [
        _shortened(Section("runs", f"It goes on to run, {extent}", members, PACKED)),
        _shortened(Section("runs_linked", f"Through frameworks, {extent}", linked, LISTED)),
    ]


def _shortened(section: Section) -> Section:
    shown, omitted = section.rows[:_ROWS_SHOWN], len(section.rows[_ROWS_SHOWN:])
    return section._replace(rows=in_file_order(shown), omitted=omitted, rest="ask for the callees of these")


class _Walk:
    def __init__(self, view: View) -> None:
        self._view = view
        self._receivers = Receivers(view.index)
        self._calls: dict[str, dict[str, set[Binding]]] = {}

    def below(self, above: Row) -> Iterator[Row]:
        index, so_far = self._view.index, above.provenance or EXTRACTED
        for binding in sorted(self._calls_in(above.node)):
            target, provenance = index.node(binding.target), weakest(so_far, binding.provenance)
            yield declaration_row(target, provenance=provenance)
            for override in overrides_of(index, target) if binding.may_run_an_override else ():
                if self._receivers.may_be(binding.receiver, ids.owner_of(override.id)):
                    yield declaration_row(override, provenance=provenance)
        for link in self._view.wiring.links_from(above.node) if ids.is_member(above.node.id) else ():
            yield declaration_row(
                self._view.wiring.node(link.target), link.convention, weakest(so_far, link.provenance)
            )

    def is_trivial(self, node: Node) -> bool:
        """What calls nothing adds little if it is an accessor, or if an override or a statement stands for it."""
        is_stand_in = self._view.index.below(node.id) or self._view.wiring.links_from(node)
        return node.implicit or (not self._calls_in(node) and bool(node.name.startswith(_ACCESSORS) or is_stand_in))

    def _calls_in(self, member: Node) -> set[Binding]:
        """The calls in a member's anonymous classes count as its own."""
        if member.file not in self._calls:
            self._calls[member.file] = defaultdict(set)
            for source, _, binding in self._view.index.references_in(member.file):
                if binding.use == CALLS and binding.origin == PROJECT:
                    named, mark, rest = source.partition("#")
                    self._calls[member.file][named + mark + rest.partition("/")[0]].add(binding)
        return self._calls[member.file][member.id]
