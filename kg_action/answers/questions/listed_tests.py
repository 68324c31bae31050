"""Turn a selection into rows, nearest first. `tests` and `impact` both list these."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from kg_action.analysis.names import short_name
from kg_action.analysis.selection.search import Found, Remoteness
from kg_action.analysis.selection.selection import Selection, nearest_first
from kg_action.analysis.trails import Steps
from kg_action.analysis.view import View
from kg_action.answers.answer import LateRows, Row
from kg_action.answers.request import Request, RowFilter
from kg_action.link.facts import EXISTS
from kg_action.wording import count, listed

TESTS = "tests"
SET_UPS = "set_ups"
_ROWS_PER_PAGE = 300  # Hardly any page has room for more tests, since each comes with its path.
_CHEAP_SEARCH = 40_000  # A search that tries no more rows than this is finished anyway, so that its tests are counted.


class ListedTests:
    def __init__(
        self,
        view: View,
        selection: Selection,
        request: Request,
        rows: RowFilter,
        *,
        leaves_out_starts: bool = False,
        other_rows_within: Callable[[int], int] = lambda _: 0,
    ) -> None:
        """`other_rows_within` says how many tests' room on the page other rows take up, within some distance."""
        self._view = view
        self._selection = selection
        self._steps = Steps(view, with_every_line=False)
        self.covered: Remoteness | None = None  # This is set if the search was left unfinished.
        found, shown = list[Found](), set[int]()
        for level in selection.levels():
            new = [each for each in level.found if each.trail.distance or not leaves_out_starts]
            found += new
            if request.is_first_page:
                near = (each.trail.fact for each in new if each.is_test and each.remoteness <= level.covered)
                shown.update(fact for fact in near if rows.shows(view.graph.path_of(fact)))
                is_full = len(shown) + other_rows_within(level.covered.distance) >= _ROWS_PER_PAGE
                if is_full and selection.search.rows_tried > _CHEAP_SEARCH:
                    self.covered = level.covered
                    found = [each for each in found if each.remoteness <= level.covered]
                    break
        self.found = found
        groups = _grouped(nearest_first(view, found))
        by_remoteness = {
            key: rows.by_file((view.graph.path_of(group[0].trail.fact), group) for group in level)
            for key, level in groupby(groups, lambda group: group[0].remoteness)
        }
        self.levels = {key: LateRows(by_file, self._row) for key, by_file in by_remoteness.items()}
        firsts = [group[0] for by_file in by_remoteness.values() for each in by_file.values() for group in each]
        set_ups = sum(not each.is_test for each in firsts)
        self.totals = {TESTS: len(firsts) - set_ups, **({SET_UPS: set_ups} if set_ups else {})}

    def files_of_unlisted_classes(self, rows: RowFilter) -> list[str]:
        graph, listed_classes = self._view.graph, {each.test_class for each in self.found}
        facts = (graph.number_of(EXISTS + cls) for cls in self._selection.classes if cls not in listed_classes)
        return list(filter(rows.shows, map(graph.path_of, facts)))

    def _row(self, group: Sequence[Found]) -> Row:
        """Give a test its nearest path. The row names the classes that run it, unless that is its own."""
        step, classes = self._steps.of(group[0].trail), listed([short_name(each.test_class) for each in group])
        is_own = [each.test_class for each in group] == [step.node.owner]
        role = f"sets up {classes}" if not group[0].is_test else "" if is_own else f"runs as {classes}"
        through = next((f"through {each.convention}" for each in step.steps() if each.convention), "")
        note = "; ".join(filter(None, (role, through)))
        return Row(step.node, step.lines or (step.node.line,), step.provenance, note, step)


def ways_in_words(remoteness: Remoteness) -> str:
    ways = [", by starting the application"] * remoteness.is_by_container
    ways += [", by a path that may not be taken"] * remoteness.is_ambiguous
    return f"{count(remoteness.distance, 'call')} away{''.join(ways)}"


def tests_in_words(totals: Mapping[str, int], noun: str = "test") -> str:
    if SET_UPS not in totals:
        return count(totals[TESTS], noun)
    return " and ".join([count(totals[TESTS], noun)] * bool(totals[TESTS]) + [count(totals[SET_UPS], "test set-up")])


def _grouped(found: Sequence[Found]) -> list[list[Found]]:
    groups: dict[int, list[Found]] = {}
    set_up_classes: set[str] = set()
    for each in found:
        # One set-up is reason enough to run every test of its class.
        if each.is_test or each.test_class not in set_up_classes:
            groups.setdefault(each.trail.fact, []).append(each)
        if not each.is_test:
            set_up_classes.add(each.test_class)
    return list(groups.values())
