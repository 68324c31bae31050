"""Work out what a branch changed, broke and reaches. `impact --base` and the comment both show this."""

from collections.abc import Callable
from functools import cache, cached_property

from kg_action.analysis.changes import Change, find_changes
from kg_action.analysis.reach import Reach, find_reach
from kg_action.analysis.review.broken_code import files_to_check, new_flaws
from kg_action.analysis.review.broken_links import without_routes, without_senders
from kg_action.analysis.review.broken_names import Names
from kg_action.analysis.review.broken_xml import naming_the_removed, without_statements
from kg_action.analysis.review.contracts import find_contracts
from kg_action.analysis.review.declarations import Revised, find_revised
from kg_action.analysis.review.idle_lambdas import idle_lambdas
from kg_action.analysis.review.model import Broken, Contract, Detail
from kg_action.analysis.review.rebinding import only_seems_rebound
from kg_action.analysis.review.scenarios import changed_scenarios
from kg_action.analysis.review.starts import starts_of
from kg_action.analysis.review.successors import find_successors
from kg_action.analysis.review.triggers import Triggers
from kg_action.analysis.review.weighing import Weigher
from kg_action.analysis.selection.selection import BranchTests
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import Node


class Branch:
    """Where the head is a merge, `merged` gives its other parent. It is built only if a name may come from there."""

    def __init__(
        self,
        *,
        base: View,
        head: View,
        depth: int | None = None,
        is_quick: bool = False,
        spare_effort: int = 0,
        merged: Callable[[], View | None] = lambda: None,
    ) -> None:
        self.base = base
        self.head = head
        self._depth = depth
        self._is_quick = is_quick
        self._spare_effort = spare_effort
        self._merged = cache(merged)
        self.changes = find_changes(base=base, head=head)
        self.weigher = Weigher(head)
        self.tests = BranchTests(self.changes, base=base, head=head, depth=depth)

    @cached_property
    def starts(self) -> set[str]:
        return starts_of(self.real_changes, self.revised, base=self.base, head=self.head)

    @cached_property
    def reach(self) -> Reach:
        """A path ends where it enters the tests. What a test's double calls says nothing about the application."""
        return find_reach(
            self.head,
            self.starts,
            self._depth,
            ends_in_tests=True,
            is_quick=self._is_quick,
            spare_effort=self._spare_effort,
            idle=list(idle_lambdas(self.changes, base=self.base, head=self.head)),
        )

    @cached_property
    def successors(self) -> dict[str, Node]:
        return find_successors(self.changes, base=self.base.store, head=self.head.store)

    @cached_property
    def revised(self) -> list[Revised]:
        return find_revised(self.real_changes, self.successors, base=self.base, head=self.head)

    @cached_property
    def broken(self) -> list[Broken]:
        """Those outside the tests come first."""
        base, head, changes = self.base, self.head, self.changes
        paths = files_to_check(changes, base=base, head=head)
        names = Names(changes, self.successors, self._merged, base=base, head=head)
        found = {
            *new_flaws(paths, self.successors, base=base, head=head),
            *names.broken_in(paths),
            *without_statements(changes, base=base, head=head),
            *naming_the_removed(changes, names.may_be_elsewhere, base=base, head=head),
            *without_senders(self._triggers, base=base, head=head),
            *without_routes(changes, self._triggers, base=base, head=head),
        }

        def order(each: Broken) -> tuple[object, ...]:
            return head.is_test(each.node.file), each.node.file, each.line, each.subject, each.cause.value, each.node.id

        places = {(each.node.file, each.line): each for each in sorted(found, key=order, reverse=True)}
        return sorted(places.values(), key=order)

    @cached_property
    def contracts(self) -> list[Contract]:
        return find_contracts(
            self.changes, self.successors, self.revised, self._triggers, base=self.base, head=self.head
        )

    @cached_property
    def scenarios(self) -> list[tuple[Node, list[Detail]]]:
        return list(changed_scenarios(base=self.base, head=self.head))

    @cached_property
    def added_entry_points(self) -> list[EntryPoint]:
        """A trigger that only passed to another method, as when its handler was renamed, is no change."""
        return _in_order(self.head, [new for _, new in self._triggers.differing if new])

    @cached_property
    def removed_entry_points(self) -> list[EntryPoint]:
        return _in_order(self.base, [old for old, _ in self._triggers.differing if old])

    @cached_property
    def real_changes(self) -> list[Change]:
        base, head = self.base.store, self.head.store
        return [each for each in self.changes if not only_seems_rebound(each, base=base, head=head)]

    @cached_property
    def _triggers(self) -> Triggers:
        return Triggers(self.changes, self.successors, base=self.base, head=self.head)


def _in_order(view: View, entries: list[EntryPoint]) -> list[EntryPoint]:
    return sorted(entries, key=lambda entry: ((node := view.store.node(entry.member)).file, node.line, entry.function))
