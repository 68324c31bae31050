"""Work out what a branch changed and what that reaches. `impact --base` and the comment both show this."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

from kg_action.analysis.changes import affected_by, find_changes
from kg_action.analysis.reach import Reach, find_reach
from kg_action.analysis.view import View
from kg_action.answers.questions.entry_points import entries_of
from kg_action.answers.questions.tests import NearestTests, Selection, select_for_changes
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import FIELD, INITIALIZER, METHOD, weakest
from kg_action.graph.paths import is_test_path
from kg_action.graph.steps import Step


class Branch:
    def __init__(self, *, base: View, head: View, depth: int | None = None) -> None:
        self.base = base
        self.head = head
        self._depth = depth
        self.nearest_tests = NearestTests(base=base, head=head)
        self.changes = find_changes(base=base, head=head)
        self.starts = {each for change in self.changes for each in affected_by(change, base=base, head=head)}

    @cached_property
    def application(self) -> View:
        return View(self.head.index, self.head.sources, self.head.wiring.of_application)

    @cached_property
    def reach(self) -> Reach:
        """A path ends where it enters the tests. What a test's double calls says nothing about the application."""
        return find_reach(self.application, self.starts, self._depth, goes_on=lambda node: not is_test_path(node.file))

    @cached_property
    def selection(self) -> Selection:
        return select_for_changes(self.changes, self.nearest_tests)

    @cached_property
    def added_entry_points(self) -> list[EntryPoint]:
        return _entry_points_only_in(self.head, self.base) if self.changes else []

    @cached_property
    def removed_entry_points(self) -> list[EntryPoint]:
        return _entry_points_only_in(self.base, self.head) if self.changes else []


def entry_points_reached(view: View, starts: Collection[str], reach: Reach) -> dict[EntryPoint, Step]:
    """The nearest come first. These are what the application's users would notice, so those of tests are left out."""
    found: dict[EntryPoint, Step] = {}
    for step in (*(Step(view.index.node(start)) for start in sorted(starts)), *reach.steps):
        # A class reads a constant only in its annotations, such as in the start of its routes.
        reads_constant = step.toward is not None and step.toward.node.kind in (FIELD, INITIALIZER)
        if (step.node.kind == METHOD or reads_constant) and not is_test_path(step.node.file):
            for entry in entries_of(view, step.node):
                found.setdefault(entry, step._replace(provenance=weakest(entry.provenance, step.provenance)))
    return found


def _entry_points_only_in(view: View, other: View) -> list[EntryPoint]:
    """A trigger that only passed to another method, as when its handler was renamed, is no change."""
    own, others = _of_application(view), _of_application(other)
    surplus = Counter(entry[1:3] for entry in own) - Counter(entry[1:3] for entry in others)
    kept = {entry[:3] for entry in others}
    found = []
    for entry in own:
        if entry[:3] not in kept and surplus[entry[1:3]]:
            surplus[entry[1:3]] -= 1
            found.append(entry)
    return found


def _of_application(view: View) -> list[EntryPoint]:
    entries = view.wiring.of_application.entry_points()
    return [entry for entry in entries if not is_test_path(view.index.node(entry.member).file)]
