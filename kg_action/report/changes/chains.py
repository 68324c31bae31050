"""Spell a chain out for a reviewer."""

from kg_action.analysis.chains import Hop, hops_of
from kg_action.analysis.guards import condition_of
from kg_action.analysis.names import plain_name
from kg_action.analysis.review.uses import is_in_annotation, is_picked, names_it
from kg_action.analysis.review.weighing import Weigher
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import METHOD

_LONGEST_CHAIN = 12
_MOST_QUOTED = 3


class Chains:
    def __init__(self, view: View, weigher: Weigher, *, quotes_conditions: bool) -> None:
        self._quotes_conditions = quotes_conditions
        self._view = view
        self._weigher = weigher

    def spelt(self, entry: EntryPoint, trail: Trail) -> list[str]:
        """Give each member with the line on which it leads on, and its condition. Links would leave no room."""
        view, hops = self._view, hops_of(Step(self._view, trail))
        if entry.function and len(hops) > 1:  # The member's other lambdas may use the next one too.
            function = view.store.description_of(hops[0].node.file).functions[entry.function]
            own = (each for each in Step(view, trail).lines() if function.first_line <= each <= function.last_line)
            hops[0] = hops[0]._replace(line=next(own, 0))
        quoted = self._weigher.branching(hops)[-_MOST_QUOTED:] if self._quotes_conditions else []
        half, left_out = _LONGEST_CHAIN // 2, len(hops) - _LONGEST_CHAIN
        names, before = [], ""
        for place, hop in enumerate(hops):
            if half <= place < half + left_out:
                names += [f"({left_out:,} more)"] * (place == half)
                before = ""
                continue
            node, cls = hop.node, ids.named_type(hop.node.id)
            name = node.name if ids.is_place(node.id) else plain_name(node.id)
            name = name.removeprefix(plain_name(cls) if cls == before and node.is_member else "")
            condition = condition_of(view, hop, hops[place + 1].node.name) if place in quoted else ""
            condition = condition or (hop.convention and f"by {without_defaults(hop.convention)}")
            if not hop.convention and place + 1 < len(hops):
                condition = ", ".join(filter(None, [condition, self._manner(hop, hops[place + 1])]))
            # A bar is escaped for the sake of tables, and elsewhere that would show.
            names.append(
                name + f":{hop.line}" * bool(hop.line) + f" [{condition.replace('||', 'or')}]" * bool(condition)
            )
            before = cls
        return names

    def _manner(self, hop: Hop, following: Hop) -> str:
        """Where every implementation leads to the code, the one in the chain is only an example."""
        view, caller, called = self._view, hop.node, following.node
        if is_in_annotation(hop):
            return "in an annotation"
        if self._weigher.only_compares(hop, following):
            return "as a label"
        if called.kind == METHOD and caller.file in view.store.paths and not names_it(view, caller, called):
            return "by a callback"
        return "may run this implementation or another" * is_picked(view, caller, called)
