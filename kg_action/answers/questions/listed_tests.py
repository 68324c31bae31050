"""Turn a selection into rows, nearest first. `tests` and `impact` both list these."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from operator import or_

from kg_action.analysis.names import short_name
from kg_action.analysis.selection.search import Found, Level, Remoteness, Search
from kg_action.analysis.selection.selection import Selection
from kg_action.analysis.trails import Step
from kg_action.analysis.view import View
from kg_action.answers.answer import LateRows, Row
from kg_action.answers.request import Request, RowFilter
from kg_action.link.graph import with_bits
from kg_action.wording import count, listed

TESTS = "tests"
SET_UPS = "set_ups"
# A page has room for about 900 names. A test takes one for each step of its path.
_NAMES_WORTH_A_PAGE = 200
# A search that tries no more rows than the first is finished anyway, so that its tests are counted.
_CHEAP_SEARCH, _COSTLY_SEARCH = 5_000, 40_000


class ListedTests:
    """A first page lists only the nearest tests where finding all would take long. The classes are always whole."""

    def __init__(
        self,
        view: View,
        selection: Selection,
        request: Request,
        rows: RowFilter,
        *,
        leaves_out_starts: bool = False,
        other_names_within: Callable[[int], int] = lambda _: 0,
    ) -> None:
        """`other_names_within` says how many names the page's other rows show, within some distance."""
        self._view = view
        self._selection = selection
        self._rows = rows
        self.covered: Remoteness | None = None  # This is set if the search was left unfinished.
        levels, names = list[Level](), 0
        for level in selection.levels():
            distance = level.remoteness.distance
            levels += [level] if distance or not leaves_out_starts else []
            if request.is_first_page:
                facts = {each.fact for each in level.found if each.is_test}
                names += (distance + 1) * sum(rows.shows(view.graph.path_of(fact)) for fact in facts)
                if _is_enough(names + other_names_within(distance), selection.search.rows_needed):
                    self.covered = level.remoteness
                    break
        self.listed_bits = reduce(or_, {each.bit for level in levels for each in level.found}, 0)
        chained = {each.test_class for level in levels if not level.remoteness.is_ambiguous for each in level.found}
        self.first_levels: dict[str, tuple[Remoteness, Found]] = {}
        for remoteness, found in levels:
            for each in found:
                self.first_levels.setdefault(each.test_class, (remoteness, each))
        self.with_chain = len(chained)
        self.has_all_chains = not self.covered or self.covered.is_ambiguous
        by_remoteness = {
            remoteness: rows.by_file((view.graph.path_of(group[0].fact), group) for group in groups)
            for remoteness, groups in _grouped(levels).items()
        }
        make = partial(_row, view, selection.search)
        self.levels = {key: LateRows(by_file, make) for key, by_file in by_remoteness.items()}
        firsts = [group[0] for by_file in by_remoteness.values() for each in by_file.values() for group in each]
        set_ups = sum(not each.is_test for each in firsts)
        self.totals = {TESTS: len(firsts) - set_ups, **({SET_UPS: set_ups} if set_ups else {})}

    def nearest_classes(self) -> list[str]:
        """Name those that call their way to it."""
        return [
            short_name(cls) for cls, (how, found) in self.first_levels.items() if how.is_by_calls and self._shows(found)
        ]

    def _shows(self, found: Found) -> bool:
        return self._rows.shows(self._view.graph.test_class_files[found.bit.bit_length() - 1])

    def files_of_unlisted_classes(self, rows: RowFilter) -> list[str]:
        unlisted = self._selection.found_bits & ~self.listed_bits
        return list(filter(rows.shows, with_bits(self._view.graph.test_class_files, unlisted)))


def _is_enough(names: int, rows_needed: int) -> bool:
    return names > 0 and rows_needed > (_CHEAP_SEARCH if names >= _NAMES_WORTH_A_PAGE else _COSTLY_SEARCH)


def _row(view: View, search: Search, group: Sequence[Found]) -> Row:
    """Give a test its nearest path. The row names the classes that run it, unless that is its own."""
    step, classes = Step(view, search.trail_of(group[0])), listed([short_name(each.test_class) for each in group])
    node, convention = step.node, step.first_convention()
    is_own = [each.test_class for each in group] == [node.owner]
    role = f"sets up {classes}" if not group[0].is_test else "" if is_own else f"runs as {classes}"
    note = "; ".join(filter(None, (role, convention and f"through {convention}")))
    return Row(node, step.first_line() or (node.line,), step.provenance, note, step)


def ways_in_words(remoteness: Remoteness) -> str:
    ways = [", by starting the application"] * remoteness.is_by_container
    ways += [", for safety"] * remoteness.is_ambiguous
    return f"{count(remoteness.distance, 'call')} away{''.join(ways)}"


def tests_in_words(totals: Mapping[str, int], noun: str = "test") -> str:
    if SET_UPS not in totals:
        return count(totals[TESTS], noun)
    return " and ".join([count(totals[TESTS], noun)] * bool(totals[TESTS]) + [count(totals[SET_UPS], "test set-up")])


def _grouped(levels: Sequence[Level]) -> dict[Remoteness, list[list[Found]]]:
    """Group the classes that run each test, at the level where the first of them does."""
    groups: dict[int, list[Found]] = {}
    by_remoteness: dict[Remoteness, list[list[Found]]] = {}
    set_up_classes: set[str] = set()
    for remoteness, found in levels:
        for each in found:
            # One set-up is reason enough to run every test of its class. After it, only real chains add anything.
            if (each.is_test and not remoteness.is_ambiguous) or each.test_class not in set_up_classes:
                if each.fact not in groups:
                    by_remoteness.setdefault(remoteness, []).append(groups.setdefault(each.fact, []))
                groups[each.fact].append(each)
            if not each.is_test:
                set_up_classes.add(each.test_class)
    return by_remoteness
