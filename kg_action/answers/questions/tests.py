"""Answer which tests to run, for a symbol or for all that a branch changed. `impact` and the comment ask here too."""

import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from kg_action.analysis.all_tests import every_test_class, qualified_names, unread_tests
from kg_action.analysis.causes import BY_CONTAINER
from kg_action.analysis.changes import ADDED, DOCUMENTED, REBOUND, REMOVED, Change, affected_by, find_changes, parts_of
from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.plan import Plan, SelectedClass, gradle_task
from kg_action.analysis.selector import Found
from kg_action.analysis.view import View
from kg_action.answers.answer import FOUND, LISTED, NOT_FOUND, Answer, Row, Section, declaration_row, in_file_order
from kg_action.answers.questions.selection_doubts import (
    Doubt,
    changes_unseen,
    cut_short,
    doubts_about_none,
    unknown_runners,
    unread_users,
)
from kg_action.answers.request import Request, RowFilter
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, CONSTRUCTOR, FIELD, METHOD, TYPE_KINDS, Node
from kg_action.graph.paths import is_test_path
from kg_action.graph.references import READS
from kg_action.graph.steps import Step
from kg_action.settings import HTTP
from kg_action.wording import count, listed

TESTS = "tests"
SET_UPS = "set_ups"
_NO_SOURCES = "A graph file holds no annotations, so its tests are unknown: give --repo with the sources."


class Selection(NamedTuple):
    found: list[Found]  # The nearest come first, and those with an ambiguous path last.
    gaps: list[Doubt]  # These say why there may be more tests than were found.
    doubts: list[Doubt]  # These say why a test may run some of the code for which none was found.

    @property
    def reasons_to_run_all(self) -> list[Doubt]:
        return self.gaps + self.doubts

    @property
    def classes(self) -> list[str]:
        return list(dict.fromkeys(found.test_class for found in self.found))

    @property
    def set_up_ids(self) -> set[str]:
        return {found.step.node.id for found in self.found if not found.is_test}


def select_tests(view: View, start_ids: Collection[str], more_ids: Iterable[str] = ()) -> Selection:
    """`more_ids` are starts too, but take time to find. A search that is too wide without them ends before."""
    if view.selector.is_coarse:
        search = view.selector.quick_search(start_ids)
        found = sorted(search.tests(), key=_nearness)
        if search.was_cut_short:
            return Selection(found, cut_short(search), [])
    search = view.selector.search({*start_ids, *more_ids})
    found = sorted(search.tests(), key=_nearness)
    gaps = [*cut_short(search), *unknown_runners(view, search), *unread_users(view, search.starts)]
    doubts = doubts_about_none(view, search) if search.starts and not found else ()
    return Selection(found, gaps, [each for each in doubts if each not in gaps])


def nearest_test(view: View, start_ids: Collection[str]) -> Node | Doubt | None:
    """Stop at the first test, or else at the first doubt. None means that no test reaches the code."""
    if view.selector.is_coarse and (found := next(view.selector.quick_search(start_ids).tests(), None)):
        return found.step.node
    search = view.selector.search(start_ids)
    found = next(search.tests(), None)
    return found.step.node if found else next(doubts_about_none(view, search), None)


def to_test(change: Change, *, base: View, head: View) -> list[str]:
    """Return the declarations whose tests a change can break."""
    return [*affected_by(change, base=base, head=head), *_also_affected(head, change)]


class NearestTests:
    """This finds the nearest test of each change once, or else the first doubt. None means that no test reaches it."""

    def __init__(self, *, base: View, head: View) -> None:
        self.base = base
        self.head = head
        self._found: dict[Change, Node | Doubt | None] = {}

    def of(self, change: Change) -> Node | Doubt | None:
        if change not in self._found:
            self._found[change] = nearest_test(self.head, to_test(change, base=self.base, head=self.head))
        return self._found[change]


def select_for_changes(changes: Sequence[Change], nearest: NearestTests) -> Selection:
    base, head = nearest.base, nearest.head
    starts = {change: to_test(change, base=base, head=head) for change in changes}
    cut_off = (each for change in changes for each in _cut_off(change, base, head))
    selection = select_tests(head, set().union(*starts.values()), cut_off)
    selection = selection._replace(gaps=changes_unseen(base=base, head=head) + selection.gaps)
    if selection.reasons_to_run_all or not selection.found:
        return selection
    # The tests of one change must not hide the doubt about another.
    tested = {step.node.id for found in selection.found for step in found.step.steps()}
    others = (nearest.of(change) for change, own in starts.items() if own and tested.isdisjoint(own))
    return selection._replace(doubts=list(itertools.islice((each for each in others if isinstance(each, Doubt)), 1)))


def answer_tests(view: View, subjects: Sequence[Node], request: Request) -> Answer:
    if view.sources is None:
        return Answer(NOT_FOUND, None, _NO_SOURCES, [], {}, [])
    selection = select_tests(view, {part for subject in subjects for part in parts_of(view.index, subject)})
    answer = _answer(view, selection, request, "it")
    return answer._replace(
        subject=subjects[0],
        headline=f"{short_name(subjects[0].id)}: {answer.headline}",
        notes=[declared_at(subjects[0]), *answer.notes],
    )


def answer_branch_tests(*, base: View, head: View, request: Request) -> Answer:
    changes = find_changes(base=base, head=head)
    answer = _answer(head, select_for_changes(changes, NearestTests(base=base, head=head)), request, "them")
    headline = f"{count(len(changes), 'declaration')} changed since {request.base}: {answer.headline}"
    return answer._replace(
        headline=headline if changes else f"No Java declaration has changed since {request.base}.",
        totals={"changed": len(changes), **answer.totals},
    )


def rows_of_tests(found: Sequence[Found]) -> list[Row]:
    """Give each test one row, with its nearest path. It names the classes that run it, unless that is its own."""
    grouped: dict[str, list[Found]] = {}
    set_up_classes: set[str] = set()
    for each in found:
        # One set-up is reason enough to run every test of its class.
        if each.is_test or each.test_class not in set_up_classes:
            grouped.setdefault(each.step.node.id, []).append(each)
        if not each.is_test:
            set_up_classes.add(each.test_class)
    rows = []
    for node_id, group in grouped.items():
        step, classes = group[0].step, [short_name(each.test_class) for each in group]
        is_own = [each.test_class for each in group] == [ids.owner_of(node_id)]
        role = f"sets up {listed(classes)}" if not group[0].is_test else "" if is_own else f"runs as {listed(classes)}"
        through = next((f"through {each.convention}" for each in step.steps() if each.convention), "")
        rows.append(
            Row(
                step.node,
                step.lines or (step.node.line,),
                step.provenance,
                "; ".join(filter(None, (role, through))),
                step,
            )
        )
    return rows


def count_tests(rows: Sequence[Row], set_up_ids: Collection[str]) -> dict[str, int]:
    set_ups = sum(row.node.id in set_up_ids for row in rows)
    return {TESTS: len(rows) - set_ups, **({SET_UPS: set_ups} if set_ups else {})}


def tests_in_words(totals: Mapping[str, int], noun: str = "test") -> str:
    if SET_UPS not in totals:
        return count(totals[TESTS], noun)
    return " and ".join([count(totals[TESTS], noun)] * bool(totals[TESTS]) + [count(totals[SET_UPS], "test set-up")])


def plan_for(view: View, selection: Selection) -> Plan:
    suites, sources = view.selector.suites, view.require_sources()
    launched = {top for cls in selection.classes for top in suites.launched_as(cls)}
    repeating = suites.suites_holding({*selection.classes, *launched}) if launched else []
    classes = [
        SelectedClass(suites.binary_name(cls), view.index.node(cls).file, bool(suites.nested_in(cls)), cls in launched)
        for cls in sorted({*selection.classes, *launched, *repeating})
    ]
    unread = unread_tests(view)
    classes += [SelectedClass(name, path, is_read=False) for path, name in unread.items()]
    tasks = {gradle_task(path) for path in sources.snapshot.paths if path.endswith((".java", ".kt", ".groovy"))}
    is_complete = not selection.reasons_to_run_all

    def more_names() -> list[str]:
        return [*qualified_names(view, unread), *(() if is_complete else every_test_class(view))]

    return Plan(classes, is_complete, sorted({"test", *tasks}), more_names)


def _answer(view: View, selection: Selection, request: Request, pronoun: str) -> Answer:
    row_filter = RowFilter(request)
    rows = row_filter.apply(rows_of_tests(selection.found))
    sections = [
        Section(TESTS, _title(*key), in_file_order(level), LISTED)
        for key, level in itertools.groupby(rows, lambda row: _remoteness(row.step))
    ]
    plan = plan_for(view, selection)
    suites = (
        [view.index.node(cls) for cls in view.selector.suites.suites_holding(set(selection.classes))] if rows else []
    )
    sections.append(Section("suites", "Suites that hold them", in_file_order(map(declaration_row, suites)), LISTED))
    notes = [*row_filter.notes(), *(each.sentence for each in selection.reasons_to_run_all)]
    notes += [] if plan.is_complete else ["So the selection may be incomplete: run every test."]
    if unread := [each.file for each in plan.classes if not each.is_read]:
        notes.append(f"Tests that are not read are always selected: {listed(unread)}.")
    totals = {**count_tests(rows, selection.set_up_ids), "classes": len(selection.classes)}
    if selection.found:
        headline = f"{tests_in_words(totals)} in {count(totals['classes'], 'class')} may run {pronoun}, nearest first."
    elif selection.reasons_to_run_all:
        headline = f"no test was found, but one may run {pronoun}."
    else:
        headline = f"no test reaches {pronoun}."
    return Answer(FOUND, None, headline, notes, totals, sections, plan=plan)


def _title(is_ambiguous: bool, is_by_container: bool, distance: int) -> str:
    if not distance:
        return "Tests themselves"
    ways = [", by starting the application"] * is_by_container + [", by a path that may not be taken"] * is_ambiguous
    return f"{count(distance, 'call')} away{''.join(ways)}"


def _remoteness(step: Step | None) -> tuple[bool, bool, int]:
    """Every test that starts the application makes every bean, so one that calls the code says more."""
    assert step
    return step.provenance == AMBIGUOUS, any(each.convention == BY_CONTAINER for each in step.steps()), step.distance


def _nearness(found: Found) -> tuple[tuple[bool, bool, int], str, str]:
    return _remoteness(found.step), found.step.node.id, found.test_class


def _also_affected(head: View, change: Change) -> list[str]:
    """Frameworks read a type's header where it is merely named, and serializers see every field of an object."""
    node, status, _ = change
    if node.kind in TYPE_KINDS and status not in (REMOVED, DOCUMENTED):
        return [node.id]
    if node.kind == FIELD and not node.is_static and status in (ADDED, REMOVED):
        return _constructors(head, ids.owner_of(node.id))
    return []


def _cut_off(change: Change, base: View, head: View) -> set[str]:
    """Return what led to the code without a call, and may no longer: a request for a route that is now another, say."""
    node, status, is_in_body = change
    if status in (ADDED, DOCUMENTED, REBOUND) or is_in_body:
        return set()
    found: list[str] = []
    readers = (source for _, places in base.index.references_to(node.id, READS) for source, _ in places)
    for part in {part for each in (node.id, *readers) for part in parts_of(base.index, base.index.node(each))}:
        old, is_gone = base.index.node(part), not head.index.declares(part)
        if not _may_have_been_wired(base, old, is_gone):
            continue
        if is_test_path(old.file):
            # A test's own listeners, controllers and argument sources serve the test class around them.
            found += [ids.named_type(part), *_constructors(head, ids.owner_of(part))]
            continue
        lost = set(base.wiring.of_application.entry_points_of(old)) - set(
            head.wiring.of_application.entry_points_of(old)
        )
        if any(entry.kind == HTTP for entry in lost):
            found += [link.source for link in base.wiring.requests_to(old)]
        found += {link.source for link in base.wiring.links_to(old)} - {
            link.source for link in head.wiring.links_to(old)
        }
        # A library or a container ran it on the objects of its class.
        if any(entry.kind != HTTP for entry in lost) or (is_gone and base.index.above_outside(part)):
            found += _constructors(head, ids.owner_of(part))
    return set(filter(head.index.declares, found))


def _constructors(view: View, class_id: str) -> list[str]:
    members = view.index.members(class_id) if view.index.declares(class_id) else []
    return [member.id for member in members if member.kind == CONSTRUCTOR]


def _may_have_been_wired(base: View, node: Node, is_gone: bool) -> bool:
    """While a method remains, only annotations can change what leads to it."""
    if node.kind not in (METHOD, CONSTRUCTOR) or base.selector.suites.is_test(node):
        return False
    return is_gone or bool(base.wiring.code.annotations.inherited_by(node.id) - {"java.lang.Override"})
