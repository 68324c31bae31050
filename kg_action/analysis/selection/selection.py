"""Select the tests for some declarations, or for all that a branch changed."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial, reduce
from itertools import chain
from operator import or_

from kg_action.analysis.changes import DOCUMENTED, REMOVED, Change, affected_by
from kg_action.analysis.selection.always import always_run, unread_always_run
from kg_action.analysis.selection.other_code import code_of_builds, names_of, scanning_tests, unread_users
from kg_action.analysis.selection.other_files import changes_outside_graph, skipped_modules
from kg_action.analysis.selection.plan import RunPlan, SelectedClass
from kg_action.analysis.selection.reasons import Reason, Widening
from kg_action.analysis.selection.search import Found, Level, Search
from kg_action.analysis.selection.shapes import steps_of_shapes
from kg_action.analysis.selection.starts import Starts, steps_of_key
from kg_action.analysis.selection.unread_tests import classes_in_unread, unread_tests
from kg_action.analysis.view import View
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.testing.runners import holds_steps
from kg_action.frameworks.testing.testng import classes_needed_by
from kg_action.link.facts import SEES
from kg_action.project.lookup import ANYWHERE


class Selection:
    """The classes are known at once. Their test methods, and the ways to those, are searched for as they are needed."""

    def __init__(
        self,
        starts: Starts,
        depth: int | None = None,
        paths: Iterable[str] = (),
        touched: Iterable[str] = (),
        widenings: Iterable[Widening] = (),
    ) -> None:
        """`depth` limits the methods that are searched for, and never the classes.

        The code in `paths` has changed too. In `touched`, at least a comment has, which a test may read.
        """
        self._view = view = starts.view
        self._paths = paths = {*paths, *(node.file for node in starts.nodes)}
        self.starts = starts
        self.search = Search(starts, depth)
        self._levels = self.search.levels()
        self._searched: list[Level] = []
        self.widenings = [*widenings, *unread_users(view, starts.nodes), *(skipped_modules(view) if paths else ())]
        self.widenings += [*scanning_tests(view, {*paths, *touched}), *always_run(view)]
        self._whole = {scope for each in self.widenings for scope in each.scopes}
        self.found_bits = starts.classes
        seeing = (view.graph.classes_with(f"{SEES}{scope}") for scope in self._whole)
        self.class_bits = reduce(or_, (*seeing, *(each.classes for each in self.widenings)), starts.classes)

    @cached_property
    def reasons_to_run_all(self) -> list[Widening]:
        modules = self._view.store.modules
        viewpoints = (modules.viewpoint_of_set(*each) for each in modules.sets() if each[1].is_test)
        is_all = self._whole and all(map(self._is_whole, viewpoints))
        return [each for each in self.widenings if each.scopes] if is_all else []

    @cached_property
    def classes(self) -> list[str]:
        return sorted(self._view.graph.ids_of(self.class_bits))

    @cached_property
    def unread(self) -> list[str]:
        """List the files of the tests that are not read, and that see some of what is asked about."""
        modules, always = self._view.store.modules, unread_always_run(self._view)
        scopes = {*self._whole, *(modules.scope_of(path) if path else ANYWHERE for path in self._paths)}
        return [
            path
            for path in unread_tests(self._view)
            if any(modules.sees(modules.viewpoint_of(path), scope) for scope in scopes) or path in always
        ]

    def levels(self) -> Iterator[Level]:
        """Yield the search's levels, from the first each time."""
        yield from self._searched
        for level in self._levels:
            self._searched.append(level)
            yield level

    @cached_property
    def found(self) -> list[Found]:
        """List the nearest first."""
        return [each for level in self.levels() for each in level.found]

    def plan(self) -> RunPlan:
        if self.reasons_to_run_all:
            return plan_for_everything(self._view)
        classes = partial(_selected, self._view, self.classes, self.unread)
        return RunPlan(classes, True, self._view.store.modules, self._is_whole)

    def _is_whole(self, viewpoint: int) -> bool:
        return any(self._view.store.modules.sees(viewpoint, scope) for scope in self._whole)


def selection_for(view: View, start_ids: Iterable[str], depth: int | None = None) -> Selection:
    return Selection(Starts(view, start_ids), depth)


def plan_for_everything(view: View) -> RunPlan:
    def classes() -> list[SelectedClass]:
        return _selected(view, view.graph.ids_of(view.graph.classes_with(f"{SEES}{ANYWHERE}")), unread_tests(view))

    return RunPlan(classes, False, view.store.modules)


def _selected(view: View, selected: list[str], unread: list[str]) -> list[SelectedClass]:
    suites, code = view.suites, view.wiring.code
    needed = (suites.classes_running(cls)[:1] for cls in sorted(classes_needed_by(code, selected)))
    selected = [*selected, *chain.from_iterable(needed)]
    launched = {top for cls in selected for top in suites.launched_as(cls)}
    repeating = suites.suites_holding({*selected, *launched}) if launched else []
    classes = [
        SelectedClass(
            suites.binary_name(cls),
            view.store.node(cls).file,
            bool(suites.nested_in(cls)),
            cls in launched or cls in repeating,
            is_certain := suites.has_known_tests(cls),
            partial(suites.is_tagged, cls),
            is_certain or not holds_steps(code, cls),
        )
        for cls in sorted({*selected, *launched, *repeating})
    ]
    return classes + [SelectedClass(name, path, True, True, False) for path, name in classes_in_unread(view, unread)]


class BranchTests:
    """Select the tests for the changes between two views."""

    def __init__(self, changes: Sequence[Change], *, base: View, head: View, depth: int | None = None) -> None:
        self._depth = depth
        self._changes = changes
        self._base = base
        self._head = head
        self._starts: dict[Change, Starts] = {}
        self._doubts: dict[Change, Widening | None] = {}

    @cached_property
    def outside_graph(self) -> list[Widening]:
        """Give the changed files of which the graph cannot say whom they concern."""
        return changes_outside_graph(base=self._base, head=self._head)

    @cached_property
    def selection(self) -> Selection:
        base, head = self._base, self._head
        is_ignored = head.require_sources().snapshot.settings.tests.ignores
        kept = [each for each in self._changes if not is_ignored(each.node.file)]
        changes = [each for each in kept if each.node.kind != PROPERTY]
        of_keys = [step for each in kept if each.node.kind == PROPERTY for step in self.starts_of(each).first_steps]
        start_ids = {node.id for each in changes for node in self.starts_of(each).nodes}
        starts = Starts(head, start_ids, [*steps_of_shapes(changes, base=base, head=head), *of_keys])
        paths = {change.node.file for change in changes}
        old, new = (each.require_sources().snapshot.sources for each in (base, head))
        touched = {path for path, _ in old.items() ^ new.items() if not is_ignored(path)}
        return Selection(starts, self._depth, paths, touched, [*self.outside_graph, *code_of_builds(head, paths)])

    def is_untested(self, change: Change) -> bool:
        return not self.starts_of(change).classes and self.doubt_about(change) is None

    def doubt_about(self, change: Change) -> Widening | None:
        """Return the first reason why a test may run a change, if none was found to."""
        if change not in self._doubts:
            starts = self.starts_of(change)
            self._doubts[change] = None if starts.classes else next(_doubts_about(starts), None)
        return self._doubts[change]

    def starts_of(self, change: Change) -> Starts:
        """Return the declarations whose tests a change can break."""
        if change not in self._starts and change.node.kind == PROPERTY:
            self._starts[change] = Starts(self._head, (), steps_of_key(self._head, change.node))
        elif change not in self._starts:
            node, status, _ = change
            # Frameworks read a type's header where it is merely named.
            own = [node.id] if node.is_type and status not in (REMOVED, DOCUMENTED) else []
            self._starts[change] = Starts(self._head, {*affected_by(change, base=self._base, head=self._head), *own})
        return self._starts[change]


def _doubts_about(starts: Starts) -> Iterator[Widening]:
    view = starts.view
    yield from unread_users(view, starts.nodes)
    if tests := list(filter(view.is_test, view.require_sources().in_other_code.holding(names_of(starts.nodes)))):
        yield Widening(Reason.UNREAD_CODE, tests)
