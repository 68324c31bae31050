"""Spell a chain out for a reviewer, and weigh the branches that it passes."""

import re
from functools import cache, partial
from itertools import pairwise

from kg_action.analysis.chains import Hop, hops_of
from kg_action.analysis.names import plain_name
from kg_action.analysis.review.uses import depends_on_maker, is_in_annotation, is_picked, names_it
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.answers.text.conditions import condition_of, is_case_label, is_guarded, is_in_branch, unmet_flag
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import FIELD, INITIALIZER, METHOD
from kg_action.settings import EVENT, LIFECYCLE
from kg_action.store.hierarchy import known_class

_LONGEST_CHAIN = 12
_MOST_QUOTED = 3
# A caller can mostly choose one branch. Several must agree with each other, and nothing checks that they can.
_MOST_BRANCHES = 1
_ON_FAILURE = re.compile(r"ExceptionHandler|Recover|AfterThrowing|fallback", re.IGNORECASE)


class Chains:
    def __init__(self, view: View, *, quotes_conditions: bool) -> None:
        self._quotes_conditions = quotes_conditions
        self._view = view
        self._is_in_branch = cache(partial(is_in_branch, view))
        self._depends_on_maker = cache(partial(depends_on_maker, view))
        self._is_guarded = cache(partial(is_guarded, view))

    def judged(self, trail: Trail, entry: EntryPoint | None = None) -> Trail:
        """Another chain may hold where this one does not, so its entry point stays."""
        if trail.is_doubtful:
            return trail
        hops = hops_of(Step(self._view, trail))
        if any(map(self._is_weak_step, hops, hops[1:])) or any(map(is_in_annotation, hops[1:])):
            return trail.in_doubt()
        if entry and self._sets_up(entry) and any(map(self._is_in_kept_function, hops)):
            return trail.in_doubt()
        branches = len(self._branching(hops)) + sum(map(self._weight_of_link, hops, hops[1:]))
        if any(map(self._is_guarded, hops)):  # The words that it admits may pick another implementation.
            branches += 1 + any(is_picked(self._view, hop.node, following.node) for hop, following in pairwise(hops))
        return trail.in_doubt(branches > _MOST_BRANCHES or bool(unmet_flag(self._view, hops)))

    def spelt(self, entry: EntryPoint, trail: Trail) -> list[str]:
        """Give each member with the line on which it leads on, and its condition. Links would leave no room."""
        view, hops = self._view, hops_of(Step(self._view, trail))
        if entry.function and len(hops) > 1:  # The member's other lambdas may use the next one too.
            function = view.store.description_of(hops[0].node.file).functions[entry.function]
            own = (each for each in Step(view, trail).lines() if function.first_line <= each <= function.last_line)
            hops[0] = hops[0]._replace(line=next(own, 0))
        quoted = self._branching(hops)[-_MOST_QUOTED:] if self._quotes_conditions else []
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

    def _branching(self, hops: list[Hop]) -> list[int]:
        return [
            place for place, (hop, called) in enumerate(pairwise(hops)) if self._is_in_branch(hop, called.node.name)
        ]

    def _manner(self, hop: Hop, following: Hop) -> str:
        """Where every implementation leads to the code, the one in the chain is only an example."""
        view, caller, called = self._view, hop.node, following.node
        if is_in_annotation(hop):
            return "in an annotation"
        if self._only_compares(hop, following):
            return "as a label"
        if called.kind == METHOD and caller.file in view.store.paths and not names_it(view, caller, called):
            return "by a callback"
        return "may run this implementation or another" * is_picked(view, caller, called)

    def _is_weak_step(self, hop: Hop, following: Hop) -> bool:
        return (
            self._only_loads(hop, following)
            or self._only_compares(hop, following)
            or self._depends_on_maker(hop.node, following.node)
        )

    def _only_compares(self, hop: Hop, following: Hop) -> bool:
        return following.node.kind == FIELD and is_case_label(self._view, hop, following.node.name)

    def _only_loads(self, hop: Hop, following: Hop) -> bool:
        """Only the first use of a class runs its static initializers. A field's reader gets that value in any case."""
        store, node = self._view.store, following.node
        if node.kind != INITIALIZER or hop.node.file not in store.paths:
            return False
        if field := ids.field_of_initializer(node.id):
            return store.node(field).is_static and all(each.target != field for each in store.bindings_in(hop.node))
        return ids.member_key(node.id) == ids.STATIC_BLOCK

    def _is_in_kept_function(self, hop: Hop) -> bool:
        """A request mostly waits for a callback that it hands over. What sets an application up only wires it."""
        view, node = self._view, hop.node
        numbers = view.store.flow_of(node.file).functions_on(node.id, hop.line) if node.file in view.store.paths else []
        return any(view.judges.callbacks.of_function(node.file, each).is_presumed for each in numbers if each)

    def _weight_of_link(self, hop: Hop, following: Hop) -> int:
        """A listener mostly picks among its events, and one that takes a library's type of event leaves out most."""
        listener = following.node
        if _ON_FAILURE.search(hop.convention):
            return _MOST_BRANCHES + 1
        if not hop.convention or all(each.kind != EVENT for each in self._view.wiring.entry_points_of(listener)):
            return 0
        return 1 if all(self._takes_own_types(listener.id)) else _MOST_BRANCHES + 1

    def _sets_up(self, entry: EntryPoint) -> bool:
        """A listener that takes no event of the project's mostly waits for the application to start."""
        return entry.kind == LIFECYCLE or (entry.kind == EVENT and not any(self._takes_own_types(entry.member)))

    def _takes_own_types(self, listener: str) -> list[bool]:
        store = self._view.store
        return [store.declares(known_class(each.type)) for each in store.described(listener).parameters]
