"""Work out what a branch changed and what that reaches. `impact --base` and the comment both show this."""

from collections import Counter
from functools import cached_property

from kg_action.analysis.changes import affected_by, find_changes
from kg_action.analysis.reach import Reach, find_reach
from kg_action.analysis.selection.selection import BranchTests
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint


class Branch:
    def __init__(self, *, base: View, head: View, depth: int | None = None, is_quick: bool = False) -> None:
        self.base = base
        self.head = head
        self._depth = depth
        self._is_quick = is_quick
        self.changes = find_changes(base=base, head=head)
        self.tests = BranchTests(self.changes, base=base, head=head, depth=depth)
        self.starts = {each for change in self.changes for each in affected_by(change, base=base, head=head)}

    @cached_property
    def reach(self) -> Reach:
        """A path ends where it enters the tests. What a test's double calls says nothing about the application."""
        return find_reach(self.head, self.starts, self._depth, ends_in_tests=True, is_quick=self._is_quick)

    @cached_property
    def added_entry_points(self) -> list[EntryPoint]:
        return _entry_points_only_in(self.head, self.base) if self.changes else []

    @cached_property
    def removed_entry_points(self) -> list[EntryPoint]:
        return _entry_points_only_in(self.base, self.head) if self.changes else []


def _entry_points_only_in(view: View, other: View) -> list[EntryPoint]:
    """A trigger that only passed to another method, as when its handler was renamed, is no change."""
    own, others = view.wiring.application_entry_points, other.wiring.application_entry_points
    surplus = Counter(entry[1:3] for entry in own) - Counter(entry[1:3] for entry in others)
    kept = {entry[:3] for entry in others}
    found = []
    for entry in own:
        if entry[:3] not in kept and surplus[entry[1:3]]:
            surplus[entry[1:3]] -= 1
            found.append(entry)
    return found
