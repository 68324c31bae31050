"""Name the selected test classes in a few lines: by why they are selected, and then by module."""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import pairwise
from operator import or_
from typing import NamedTuple

from kg_action.analysis.module_names import module_name
from kg_action.analysis.names import short_name
from kg_action.analysis.reach import find_reach
from kg_action.analysis.selection.search import Found, Search
from kg_action.analysis.selection.selection import Selection
from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, Row, Section, step_row
from kg_action.answers.questions.listed_tests import ListedTests
from kg_action.answers.request import RowFilter
from kg_action.frameworks.data_nodes import PROPERTY
from kg_action.frameworks.testing.runners import holds_steps
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, METHOD
from kg_action.link.facts import CALL, CONTAINER, IS_METHOD, KIND_BITS, THROUGH_CONTAINER
from kg_action.link.graph import with_bits
from kg_action.store.files import grouped
from kg_action.wording import count

_CALLING, _BY_REQUEST, _IN_CONTAINER, _FURTHER, _FOR_SAFETY = _TITLES = (
    "Unit tests that call it, directly or through other code",
    "Reach it by a request or the steps of a scenario",
    "Start Spring or another application, and call it there",
    "Further off, or for safety",
    "Only for safety: by a mock, an open dispatch, reflection or the start of the application",
)
_MOST_NAMES, _MOST_LOOKED_AT, _ENOUGH_CHAINS = 45, 100, 12
_NAMES_OF_A_LONG_LIST = {_CALLING: 12, _BY_REQUEST: 3, _IN_CONTAINER: 2}
_MOST_MODULES = 6
_MOST_CALLERS, _COSTLY_SEARCH = 45, 100_000
_CHAINS_SHOWN, _NEAR = 6, 12


class NamedClasses(NamedTuple):
    lines: Sequence[str] = ()
    chains: Sequence[Section] = ()
    calling: int = 0  # So many classes call it with no application around them, if that is known.


def named_classes(view: View, selection: Selection, tests: ListedTests, rows: RowFilter) -> NamedClasses:
    graph, bits = view.graph, selection.class_bits
    files = dict(zip(with_bits(graph.test_classes, bits), with_bits(graph.test_class_files, bits), strict=True))
    titles, chains, looked_at, starts = dict[str, str](), list[Row](), 0, _test_for_starting(view)
    is_explained = _test_for_real_chain(view, selection)
    callers, is_whole = _callers(view, selection, tests)
    for cls, (search, found) in callers.items():
        if cls not in files or not rows.shows(files[cls]):
            continue
        # Past some number they are only counted, and not worth a closer look.
        if (is_starting := starts(found)) or looked_at >= _MOST_LOOKED_AT or len(chains) >= _ENOUGH_CHAINS:
            titles[cls] = _IN_CONTAINER if is_starting else _CALLING
            continue
        looked_at, step = looked_at + 1, Step(view, search.trail_of(found))
        # The steps of a scenario run in whatever their runner starts.
        if holds_steps(view.wiring.code, cls) or any("request" in each.convention for each in trails_from(step.trail)):
            titles[cls] = _BY_REQUEST
        elif _is_all_calls(view, step.trail) and (step.trail.distance <= _NEAR or is_explained(found.fact)):
            titles[cls] = _CALLING
            chains.append(step_row(step))
    rest = _FOR_SAFETY if is_whole else _FURTHER
    titles |= dict.fromkeys(sorted(cls for cls in files.keys() - titles.keys() if rows.shows(files[cls])), rest)
    folders = {path.rpartition("/")[0]: path for path in files.values()}
    modules = {folder: module_name(view.store.modules, path) for folder, path in folders.items()}
    groups = grouped(((title, modules[files[cls].rpartition("/")[0]]), cls) for cls, title in titles.items())
    is_of_code = all(node.kind != PROPERTY for node in selection.starts.nodes)  # A condition may hold a key's value.
    nearest = [
        Section("nearest", "How the nearest get there", chains[:_CHAINS_SHOWN], CHAINS, has_conditions=is_of_code)
    ]
    calling = sum(title == _CALLING for title in titles.values())
    return NamedClasses(_lines(view, groups), nearest, calling if is_whole else 0)


def _callers(view: View, selection: Selection, tests: ListedTests) -> tuple[dict[str, tuple[Search, Found]], bool]:
    """Return the classes whose calls lead there, and whether those are all. One test of each is enough."""
    firsts = tests.first_levels.items()
    callers = {cls: (selection.search, found) for cls, (how, found) in firsts if how.is_by_calls}
    if not (tests.covered and tests.covered.is_by_calls) or len(callers) > _MOST_CALLERS:
        return callers, not (tests.covered and tests.covered.is_by_calls)
    search = Search(selection.starts, among=selection.found_bits & ~tests.listed_bits)
    for how, found in search.levels():
        if not how.is_by_calls or search.rows_needed > _COSTLY_SEARCH:
            return callers, not how.is_by_calls
        for each in found:
            callers.setdefault(each.test_class, (search, each))
            search.among &= ~each.bit
    return callers, True


def _test_for_real_chain(view: View, selection: Selection) -> Callable[[int], bool]:
    """A selection takes every dispatch, so a long way of its is put to the walk that follows values."""

    @cache
    def reached() -> set[int] | None:
        reach = find_reach(view, [node.id for node in selection.starts.nodes], is_quick=True)
        return None if reach.is_partial else set(reach.facts)

    return lambda fact: (facts := reached()) is None or fact in facts


def _is_all_calls(view: View, trail: Trail) -> bool:
    """To be safe, a library is taken to run the methods of any object that a test makes."""
    ways = view.graph.columns.ways
    for one, other in pairwise(trails_from(trail)):
        made, run = Step(view, one).node, Step(view, other).node
        is_unwritten = one.row and ways[one.row] & KIND_BITS < CALL and not one.convention
        if is_unwritten and (made.kind, run.kind) == (CONSTRUCTOR, METHOD) and not view.is_test(made.file):
            return False
    return True


def _test_for_starting(view: View) -> Callable[[Found], bool]:
    """A class counts if it says itself that it starts a container, or inherits that. Many more may do so unseen."""
    graph = view.graph
    rows = (row for row in graph.rows_into(graph.number_of(CONTAINER)) if graph.columns.ways[row] & THROUGH_CONTAINER)
    causes = {
        graph.columns.causes[row] for row in rows if not graph.columns.flags[graph.columns.causes[row]] & IS_METHOD
    }
    may_start = reduce(or_, (graph.class_sets[each] for each in {graph.columns.runs[cause] for cause in causes}), 0)

    def starts(found: Found) -> bool:
        classes = (found.test_class, ids.declaring_type(found.test_class)) if found.bit & may_start else ()
        return any(graph.number_of(each) in causes for cls in classes for each in view.hierarchy.lineage(cls))

    return starts


def _lines(view: View, groups: dict[tuple[str, str], list[str]]) -> list[str]:
    """A list is whole if it fits what is left of the room, which the short ones get first."""
    shown, room, is_short = {}, _MOST_NAMES, sum(map(len, groups.values())) <= _MOST_NAMES
    for key in sorted(groups, key=lambda key: (_TITLES.index(key[0]), len(groups[key]))):
        is_whole = len(groups[key]) <= room and (key[0] == _CALLING or is_short)
        shown[key] = len(groups[key]) if is_whole else min(room, len(groups[key]), _NAMES_OF_A_LONG_LIST.get(key[0], 0))
        room -= shown[key]
    lines, has_modules = [], len({module for _, module in groups}) > 1 or len(view.store.modules.layout.modules) > 1
    for title in _TITLES:
        keys = [key for key in groups if key[0] == title]
        keys.sort(key=lambda key: 0 if shown[key] else -len(groups[key]))
        most = max(_MOST_MODULES, sum(shown[key] > 0 for key in keys))
        texts = [f"{key[1]}: " * has_modules + _names(groups[key], shown[key]) for key in keys[:most]]
        texts += [f"{sum(len(groups[key]) for key in keys[most:]):,} elsewhere"] * bool(keys[most:])
        lines += [f"{title}: {'; '.join(texts)}."] if keys else []
    return lines


def _names(classes: list[str], shown: int) -> str:
    names = ", ".join(map(short_name, classes[:shown]))
    if not classes[shown:]:
        return names
    return f"{names} and {len(classes) - shown:,} more" if names else count(len(classes), "class")
