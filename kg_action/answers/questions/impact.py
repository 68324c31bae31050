"""Answer what a change may break: the entry points, transitive callers and tests that reach some code."""

from collections.abc import Mapping
from functools import partial
from itertools import groupby, takewhile
from operator import attrgetter

from kg_action.analysis.entry_points import Behind, EntryFinder, behind_open_dispatches, entry_points_reached
from kg_action.analysis.meant import meant_by
from kg_action.analysis.names import declared_at, short_name
from kg_action.analysis.reach import Reach, find_reach, without_idle_test_code
from kg_action.analysis.selection.reasons import Reason
from kg_action.analysis.selection.search import Remoteness
from kg_action.analysis.selection.selection import Selection, selection_for
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.analysis.ways import Triggers, apart_from_starters
from kg_action.answers.answer import (
    CHAINS,
    FOUND,
    LISTED,
    PACKED,
    Answer,
    Brief,
    LateRows,
    Row,
    Section,
    Unfinished,
)
from kg_action.answers.questions.callers import usage_notes
from kg_action.answers.questions.completeness import unresolved_section
from kg_action.answers.questions.entry_points import ENTRY_POINTS
from kg_action.answers.questions.listed_tests import TESTS, ListedTests, tests_in_words, ways_in_words
from kg_action.answers.questions.loose_ends import loose_ends
from kg_action.answers.questions.triggers import (
    entry_points_in_words,
    entry_rows,
    first_page_size,
    other_handlers,
    starter_rows,
    starters_in_words,
)
from kg_action.answers.questions.user_triggers import by_direct_user
from kg_action.answers.request import Request, RowFilter
from kg_action.frameworks.configuration.keys import without_defaults
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.graph.model import Node
from kg_action.link.facts import (
    HAS_ROLE,
    IS_IMPLICIT,
    IS_TEST,
)
from kg_action.wording import count, listed

_MEMBERS = "members"
_OPEN, _BEHIND = "open", "entry_points_behind"
_OPEN_SHOWN, _TRIGGERS_NAMED = 5, 4
_NEAREST_SHOWN = 30
_OF_CODE = (Reason.UNREAD_CODE, Reason.SKIPPED, Reason.BUILD_CODE)


def answer_impact(view: View, subject: Node, request: Request) -> Answer:
    starts = meant_by(view, subject)
    selection = selection_for(view, starts, request.depth) if view.sources and not request.kind else None
    # A selection lists the tests. Only a limit on depth needs to know how far away they are.
    skips_tests = bool(request.kind or (selection and not request.depth))
    reach = find_reach(view, starts, request.depth, skips_tests=skips_tests, is_quick=request.is_first_page)
    answer, is_zero = reach_answer(view, reach, [subject], selection, request, partial(entry_points_reached, view))
    remarks = usage_notes(view, subject, is_zero=is_zero)
    headline = "nothing was found to reach it, but something may." if is_zero and remarks else answer.headline
    return answer._replace(
        subject=subject,
        headline=f"{short_name(subject.id)}: {headline}",
        notes=[declared_at(subject), *answer.notes, *remarks],
    )


def reach_answer(
    view: View,
    reach: Reach,
    subjects: list[Node],
    selection: Selection | None,
    request: Request,
    entry_points: EntryFinder,
) -> tuple[Answer, bool]:
    """Return the answer, and whether nothing but generated members was reached."""
    rows, flags = RowFilter(view, request), view.graph.columns.flags
    trails = without_idle_test_code(view, reach.trails, selection.found_bits) if selection else reach.trails
    of_tests = HAS_ROLE if selection else IS_TEST
    reached = entry_points(reach.arrivals)
    wanted = {entry: trail for entry, trail in reached.items() if entry.kind in request.kinds}
    kept = {entry for entry, trail in wanted.items() if rows.shows(view.graph.path_of(trail.fact))}
    rows.hidden += len(wanted) - len(kept)
    triggers = Triggers(
        *({entry: each[entry] for entry in each if entry in kept} for each in apart_from_starters(view, reached))
    )
    shown = triggers.entries
    entries = Section(ENTRY_POINTS, "Entry points, each with its chain", entry_rows(view, shown), CHAINS)
    starters = Section(
        "starters", "Entry points that only start a loop of handlers", starter_rows(view, triggers), CHAINS
    )
    # A condition may hold a key's value.
    entries = entries._replace(has_conditions=all(each.kind != PROPERTY for each in subjects))
    behind = [] if reach.is_partial else behind_open_dispatches(view, reach, reached, request.kinds)
    opened = _open_section(
        view,
        [each for each in behind if each.entry_points or not (request.kind and each.is_triggered)],
        rows,
        bool(request.kind),
    )
    is_first_page = request.is_first_page and not request.depth
    summary, ahead = starters_in_words(view, triggers), len(entries.rows) + len(opened.rows)
    if request.kind:
        answer = _of_kind(view, reach, [entries, opened, starters], behind, request, rows)
        extras = [other_handlers(view, reach, [*entries.rows, *opened.rows], request.kinds)] if is_first_page else []
        return answer._replace(brief=Brief(ahead, "those", summary, extras)), False
    leading = ahead + len(starters.rows)
    members = _by_distance(view, [each for each in trails if not flags[each.fact] & of_tests], rows)
    totals = {ENTRY_POINTS: len(shown), _MEMBERS: sum(map(len, members.values()))}
    totals |= {_OPEN: len(behind), _BEHIND: sum(each.entry_points for each in behind)}
    # Each section has its place in the answer. The tests that are more remote come after all members.
    placed = {
        (0, distance, 0): Section(_MEMBERS, f"{count(distance, 'call')} away", each, PACKED)
        for distance, each in members.items()
    }
    unfinished, classes = None, []
    if selection:

        def names_within(distance: int) -> int:
            return leading + sum(len(members[each]) for each in members if each <= distance)

        # A test is not among the tests that reach itself.
        tests = ListedTests(
            view, selection, request, rows, leaves_out_starts=not request.base, other_names_within=names_within
        )
        for remoteness, level in tests.levels.items():
            title = f"Tests {ways_in_words(remoteness)}, with a path" if remoteness.distance else "Changed tests"
            placed[_place_of(remoteness)] = Section(TESTS, title, level, LISTED)
        totals |= tests.totals
        classes = tests.nearest_classes()
        has_tests = bool(tests.listed_bits or tests.covered)
        if tests.covered:
            settled = sum(len(section.rows) for place, section in placed.items() if place <= _place_of(tests.covered))
            unfinished = Unfinished(leading + settled, tests.files_of_unlisted_classes(rows))
    else:
        levels = _by_distance(view, [each for each in trails if flags[each.fact] & IS_TEST], rows)
        for distance, level in levels.items():
            placed[0, distance, 1] = Section(TESTS, f"Tests {count(distance, 'call')} away, with a path", level, LISTED)
        totals[TESTS], has_tests = sum(map(len, levels.values())), bool(levels)

    is_zero = reach.is_whole and not (shown or has_tests) and all(flags[each.fact] & IS_IMPLICIT for each in trails)
    notes = _notes(view, reach, request, rows)
    # Where nothing at all reaches it, the doubts about its users say more.
    doubts = (
        [each.sentence for each in selection.widenings if each.reason in _OF_CODE] if selection and not is_zero else []
    )
    lead = (
        "Other tests may run it too."
        if selection and selection.found_bits
        else "No test was found, but one may run it."
    )
    notes += [" ".join([lead, *doubts])] if doubts else []
    counted_tests = tests_in_words(totals, "known test" if doubts else "test")
    if selection and unfinished:
        counted_tests = f"tests in {count(selection.found_bits.bit_count(), 'class')}"
    least = "at least " * reach.is_partial
    headline = f"by {least}{count(totals[_MEMBERS], 'member')} and {counted_tests}."
    if shown:
        headline = f"from {least}{entry_points_in_words(shown)}, and {headline}"
    sections = [
        entries,
        opened,
        starters,
        *map(placed.__getitem__, sorted(placed)),
        unresolved_section(view, subjects, rows),
    ]
    answer = Answer(FOUND, None, f"reached {headline}{_beyond(reach, totals)}", notes, totals, sections)
    gist = len(shown), totals[_MEMBERS], selection and selection.found_bits.bit_count()
    summary += [f"Nearest tests: {listed(classes)}."] if classes else []
    if shown:
        brief = Brief(ahead, "all members and tests", summary, most=first_page_size(entries.rows) + len(opened.rows))
        own = [row for row in entries.rows if row.step and not row.step.trail.distance]
        if is_first_page and not request.path and (by_user := by_direct_user(view, reach, own, entry_points)):
            brief = brief._replace(
                instead=lambda most: [each._replace(has_conditions=entries.has_conditions) for each in by_user(most)]
            )
    else:
        nearest = sum(len(each.rows) for each in takewhile(lambda each: each.kind != TESTS, sections[:-1]))
        brief = Brief(min(nearest, _NEAREST_SHOWN), "the other members and tests", summary)
    return answer._replace(unfinished=unfinished, is_partial=reach.is_partial, gist=gist, brief=brief), is_zero


def _of_kind(
    view: View, reach: Reach, sections: list[Section], behind: list[Behind], request: Request, rows: RowFilter
) -> Answer:
    totals = {ENTRY_POINTS: len(sections[0].rows), _BEHIND: sum(each.entry_points for each in behind)}
    found = count(totals[ENTRY_POINTS], f"{' or '.join(request.kinds)} entry point")
    headline = f"reached from {'at least ' * reach.is_partial}{found}.{_beyond(reach, totals)}"
    answer = Answer(FOUND, None, headline, _notes(view, reach, request, rows), totals, sections)
    return answer._replace(is_partial=reach.is_partial)


def _beyond(reach: Reach, totals: Mapping[str, int]) -> str:
    if totals[_BEHIND]:
        return f" {count(totals[_BEHIND], 'more entry point')} may reach it, behind an open dispatch."
    return " Entry points may lie further off." * (reach.is_partial and not totals[ENTRY_POINTS])


def _notes(view: View, reach: Reach, request: Request, rows: RowFilter) -> list[str]:
    stopped = f"Stopped at depth {request.depth}, with more callers beyond: raise depth, or leave it out."
    return [stopped] * (not reach.exhausted) + rows.notes() + loose_ends(view, reach)


def _place_of(remoteness: Remoteness) -> tuple[int, int, int]:
    return 2 * remoteness.is_ambiguous + remoteness.is_by_container, remoteness.distance, 1


def _by_distance(view: View, trails: list[Trail], rows: RowFilter) -> dict[int, LateRows]:
    def row(trail: Trail) -> Row:
        step, note = Step(view, trail), trail.convention and f"through {trail.convention}"
        return Row(step.node, step.lines(), step.provenance, note, step)

    path_of = view.graph.path_of
    return {
        distance: LateRows(rows.by_file([(path_of(trail.fact), trail) for trail in level]), row)
        for distance, level in groupby(trails, attrgetter("distance"))
    }


def _open_section(view: View, behind: list[Behind], rows: RowFilter, is_of_kind: bool) -> Section:
    def row(each: Behind) -> Row:
        step = Step(view, each.dispatch.trail)
        hidden = f"{count(each.entry_points, 'entry point')} and {count(each.members, 'member')} behind it"
        if is_of_kind and 0 < each.entry_points <= _TRIGGERS_NAMED:
            hidden = f"perhaps for {listed([without_defaults(one) for one in each.triggers], most=_TRIGGERS_NAMED)}"
        return Row(step.node, step.lines(), None, f"one of {each.dispatch.rivals:,}; {hidden}", step)

    shown = [each for each in behind if rows.shows(view.graph.path_of(each.dispatch.trail.fact))]
    title = "Open dispatches, which are not followed"
    omitted, rest = len(shown[_OPEN_SHOWN:]), "they are among the members, as [ambiguous]"
    return Section(_OPEN, title, list(map(row, shown[:_OPEN_SHOWN])), CHAINS, omitted=omitted, rest=rest)
