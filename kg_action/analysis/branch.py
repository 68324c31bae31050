"""Work out what a branch changed, broke and reaches. `impact --base` and the comment both show this."""

from collections.abc import Callable
from functools import cache, cached_property

from kg_action.analysis.changes import EDITED, REMOVED, affected_by, find_changes
from kg_action.analysis.reach import Reach, find_reach
from kg_action.analysis.review.broken_code import files_to_check, new_flaws
from kg_action.analysis.review.broken_links import without_routes, without_senders
from kg_action.analysis.review.broken_names import Names
from kg_action.analysis.review.broken_xml import naming_the_removed, without_statements
from kg_action.analysis.review.contracts import find_contracts
from kg_action.analysis.review.declarations import Revised, find_revised
from kg_action.analysis.review.model import Aspect, Broken, Contract
from kg_action.analysis.review.successors import find_successors
from kg_action.analysis.review.triggers import Triggers
from kg_action.analysis.selection.selection import BranchTests
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import FIELD, Node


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
        self.tests = BranchTests(self.changes, base=base, head=head, depth=depth)

    @cached_property
    def starts(self) -> set[str]:
        """These explain less than the tests must cover, which see a type's new module and a class's initialization."""
        idle = {each.change for each in self.revised if _leaves_members_alone(each)}
        # What a removed class extended runs for none of its objects, since there are none.
        gone = {node.id for node, status, _ in self.changes if node.is_type and status == REMOVED}
        acting = (
            each for each in self.changes if each not in idle and gone.isdisjoint((each.node.id, each.node.owner))
        )
        found = {each for change in acting for each in affected_by(change, base=self.base, head=self.head)}
        enums = (each.node for each in idle if each.node.kind == "enum" and each.status == EDITED)
        found.update(each.id for enum in enums for each in self.head.store.members(enum.id) if each.name == "values")
        # Any use of its class runs a static field's initializer, but only the field's readers get its value.
        return found - {
            ids.initializer_of(node.id) for node, _, _ in self.changes if node.kind == FIELD and node.is_static
        }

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
        )

    @cached_property
    def successors(self) -> dict[str, Node]:
        return find_successors(self.changes, base=self.base.store, head=self.head.store)

    @cached_property
    def revised(self) -> list[Revised]:
        return find_revised(self.changes, self.successors, base=self.base, head=self.head)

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
    def added_entry_points(self) -> list[EntryPoint]:
        """A trigger that only passed to another method, as when its handler was renamed, is no change."""
        return _in_order(self.head, [new for _, new in self._triggers.differing if new])

    @cached_property
    def removed_entry_points(self) -> list[EntryPoint]:
        return _in_order(self.base, [old for old, _ in self._triggers.differing if old])

    @cached_property
    def _triggers(self) -> Triggers:
        return Triggers(self.changes, self.successors, base=self.base, head=self.head)


def _leaves_members_alone(revised: Revised) -> bool:
    """What Lombok adds to a class has changed by itself, and so has an enum's constant."""
    node, aspects = revised.node, [each.aspect for each in revised.details]
    if not aspects:
        return node.kind == "enum" and revised.change.status == EDITED
    marks = (*node.annotations, *(revised.before.annotations if revised.before else ()))
    of_lombok = {f"@{ids.type_name(each)}" for each in marks if each.startswith("lombok.")}
    named = {each.before or each.after for each in revised.details}
    return aspects == [Aspect.MODULE] or (node.is_type and named <= of_lombok)


def _in_order(view: View, entries: list[EntryPoint]) -> list[EntryPoint]:
    return sorted(entries, key=lambda entry: ((node := view.store.node(entry.member)).file, node.line, entry.function))
