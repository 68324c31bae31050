"""Answer which tests to run, for a symbol or for all that a branch changed."""

from collections.abc import Mapping, Sequence

from kg_action.analysis.changes import find_changes
from kg_action.analysis.meant import meant_by
from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.selection.always import idle_globs
from kg_action.analysis.selection.selection import BranchTests, Selection, selection_for
from kg_action.analysis.view import View
from kg_action.answers.answer import (
    FOUND,
    LISTED,
    NOT_FOUND,
    Answer,
    Brief,
    LateRows,
    Section,
    Unfinished,
    declaration_row,
)
from kg_action.answers.questions.listed_tests import TESTS, ListedTests, tests_in_words, ways_in_words
from kg_action.answers.questions.selected_classes import NamedClasses, named_classes
from kg_action.answers.request import Request, RowFilter
from kg_action.graph.model import Node
from kg_action.link.graph import with_bits
from kg_action.wording import count, listed

_NO_SOURCES = "A graph file holds no annotations, so its tests are unknown: give --repo with the sources."


def answer_tests(view: View, subjects: Sequence[Node], request: Request) -> Answer:
    if view.sources is None:
        return Answer(NOT_FOUND, None, _NO_SOURCES, [], {}, [])
    selection = selection_for(view, {part for subject in subjects for part in meant_by(view, subject)})
    answer = _answer(view, selection, request, "it")
    return answer._replace(
        subject=subjects[0],
        headline=f"{short_name(subjects[0].id)}: {answer.headline}",
        notes=[*answer.notes, *[declared_at(subjects[0])] * bool(subjects[0].file)],
    )


def answer_branch_tests(*, base: View, head: View, request: Request) -> Answer:
    changes = find_changes(base=base, head=head)
    answer = _answer(
        head, BranchTests(changes, base=base, head=head).selection, request, "it" if len(changes) == 1 else "them"
    )
    headline = f"{count(len(changes), 'declaration')} changed since {request.base}: {answer.headline}"
    return answer._replace(
        headline=headline
        if changes
        else f"No Java declaration has changed since {request.base}.{_split(answer.totals)}",
        totals={"changed": len(changes), **answer.totals},
    )


def _answer(view: View, selection: Selection, request: Request, pronoun: str) -> Answer:
    rows = RowFilter(view, request)
    tests = ListedTests(view, selection, request, rows)
    sections = [
        Section(TESTS, ways_in_words(remoteness) if remoteness.distance else "Tests themselves", level, LISTED)
        for remoteness, level in tests.levels.items()
    ]
    listed_rows, classes = sum(map(len, tests.levels.values())), selection.class_bits.bit_count()
    is_all = bool(selection.reasons_to_run_all)
    if classes and not tests.covered and not is_all:
        sections += _whole_classes(view, selection, rows)
    named = NamedClasses() if is_all or request.takes_all else named_classes(view, selection, tests, rows)
    notes = list(named.lines)
    notes += [*rows.notes(), *(each.sentence for each in selection.widenings)]
    notes += ["So run every test."] * is_all
    if selection.unread and not is_all:
        notes.append(f"Tests that are not read always run with their module: {listed(selection.unread)}.")
    if idle := idle_globs(view):
        notes.append(f"In the settings, `always` has globs that match no test class: {listed(idle)}.")
    totals = {**tests.totals, "classes": classes}
    if tests.has_all_chains and classes > tests.with_chain:
        totals["for_safety"] = classes - tests.with_chain
    split = _split(totals) if tests.has_all_chains else f" Classes with a real chain: at least {tests.with_chain:,}."
    if named.lines:
        split = f" {named.calling:,} of them call it by themselves." * (0 < named.calling < classes)
    if selection.found_bits:
        counted = "tests" if tests.covered else tests_in_words(tests.totals)
        headline = f"{counted} in {count(classes, 'class')} may run {pronoun}.{split}"
    elif classes or is_all or selection.unread:
        headline = f"no test was found, but one may run {pronoun}.{split}"
    else:
        headline = f"no test reaches {pronoun}."
    unfinished = tests.covered and Unfinished(listed_rows, tests.files_of_unlisted_classes(rows))
    answer = Answer(FOUND, None, headline, notes, totals, sections)
    return answer._replace(
        plan=selection.plan,
        unfinished=unfinished,
        gist=(TESTS, classes),
        brief=Brief(0, "every test method; by class lists every class", (), named.chains),
    )


def _whole_classes(view: View, selection: Selection, rows: RowFilter) -> list[Section]:
    graph, classes = view.graph, selection.class_bits & ~selection.found_bits
    others = zip(with_bits(graph.test_class_files, classes), with_bits(graph.test_classes, classes), strict=True)
    suites = ((view.store.node(cls).file, cls) for cls in view.suites.suites_holding(set(selection.classes)))
    return [
        Section(
            kind,
            title,
            LateRows(rows.by_file(sorted(found)), lambda cls: declaration_row(view.store.node(cls))),
            LISTED,
        )
        for kind, title, found in (
            ("classes", "Whole classes, for safety", others),
            ("suites", "Suites that hold them", suites),
        )
    ]


def _split(totals: Mapping[str, int]) -> str:
    if not (for_safety := totals.get("for_safety")):
        return ""
    return f" Classes with a real chain: {totals['classes'] - for_safety:,}. For safety: {for_safety:,}."
