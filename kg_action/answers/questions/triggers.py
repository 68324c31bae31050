"""List the entry points that reach some code, so that a first page has one for each of its direct users."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain, islice, zip_longest

from kg_action.analysis.chains import direct_user, trails_from
from kg_action.analysis.effects import is_one_of_many_handlers
from kg_action.analysis.entry_points import entry_points_reached, nearest_entry_points
from kg_action.analysis.names import plain_name
from kg_action.analysis.reach import Reach
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.answers.answer import CHAINS, NAMES, Row, Section, in_file_order
from kg_action.answers.questions.entry_points import chain_row
from kg_action.answers.request import RowFilter
from kg_action.frameworks.findings import EntryPoint
from kg_action.settings import ENTRY_KINDS, HTTP
from kg_action.store.files import grouped
from kg_action.wording import count

_FEW_ENTRIES = 12
_MOST_ENTRIES, _ENTRIES_OF_MANY = 25, 9
_MOST_USERS = 16
_MOST_WAYS = 8
_MOST_MEMBERS = 500


def entry_points_in_words(entries: Mapping[EntryPoint, Trail]) -> str:
    kinds = Counter(entry.kind for entry in entries)
    by_kind = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ENTRY_KINDS if kinds[kind])
    return count(len(entries), "entry point") + f" ({by_kind})" * (len(entries) > _FEW_ENTRIES)


def entry_rows(view: View, reached: Mapping[EntryPoint, Trail]) -> list[Row]:
    """Where there are many, the kinds take turns, and so do the direct users. Each then has its nearest first."""
    rows = [chain_row(view, entry, trail) for entry, trail in reached.items()]
    kinds = {id(row): entry.kind for row, entry in zip(rows, reached, strict=True)}
    if len(rows) <= _FEW_ENTRIES:
        return sorted(in_file_order(rows), key=lambda row: ENTRY_KINDS.index(kinds[id(row)]))
    nearest = sorted(zip(reached, reached.values(), rows, strict=True), key=lambda each: (*each[1][1:3], each[0]))
    fresh, repeating, handlers = list[tuple[int, str, Row]](), list[Row](), set[int]()
    is_handler = cache(lambda fact: is_one_of_many_handlers(view, view.judges.node_of(fact)))
    for entry, trail, row in nearest:
        # Whatever starts a loop of handlers leads to them all, and one such way says enough.
        own = {
            each.fact
            for each in trails_from(trail.toward)
            if entry.kind != HTTP and each.toward and is_handler(each.fact)
        }
        if own and own <= handlers:
            repeating.append(row)
        else:
            fresh.append((direct_user(trail).fact, entry.kind, row))
        handlers |= own
    by_user = grouped((user, (kind, row)) for user, kind, row in fresh).values()
    return _in_turns([_in_turns(list(grouped(own).values())) for own in by_user]) + repeating


def first_page_size(rows: Sequence[Row]) -> int:
    """A list that no page can hold is not worth filling one: it ends once each user has been seen."""
    if len(rows) <= _MOST_ENTRIES:
        return len(rows)
    firsts = {direct_user(row.step.trail).fact: place for place, row in reversed(list(enumerate(rows, 1))) if row.step}
    return max(_ENTRIES_OF_MANY, *firsts.values())


def other_users(view: View, reach: Reach, reached: Mapping[EntryPoint, Trail], rows: RowFilter) -> list[Section]:
    """An entry point has only its shortest chain, so a direct user that is on none must not seem to be without any."""
    if not (users := _few_users(view, reach, rows)):
        return []
    start_ids = [Step(view, each).node.id for each in reach.starts]
    named = {direct_user(trail).fact for trail in (*reached.values(), *(each.trail for each in reach.open))}
    chains, idle = list[Row](), list[Row]()
    for user in (each for each in users if each.fact not in named):
        found, own = nearest_entry_points(view, start_ids, user.fact)
        if found:
            entry = min(found, key=lambda each: (found[each].doubt, each))
            chains.append(chain_row(view, entry, found[entry]))
        elif own.open:
            step, note = Step(view, own.open[0].trail), f"an open dispatch, to one of {own.open[0].rivals:,}"
            chains.append(Row(step.node, step.lines(), None, note, step))
        elif not (step := Step(view, user)).node.implicit and not own.is_partial:
            idle.append(Row(step.node, step.lines(), step.provenance))
    return [
        Section("other_chains", "Through its other users, the nearest for each", chains, CHAINS),
        Section("other_users", "Users that no known entry point leads to", idle, NAMES),
    ]


def other_ways(view: View, reach: Reach, shown: Iterable[Section], kinds: Collection[str]) -> list[Section]:
    """One loop may run many handlers, and its shortest chain names only one of those that lead to the code."""
    if reach.is_partial or len(reach.trails) > _MOST_MEMBERS:
        return []
    known = (row.step.trail for section in shown for row in section.rows if row.step)
    passed = {each.fact for trail in known for each in trails_from(trail)}
    trails = [each for each in reach.trails if not view.is_test(view.graph.path_of(each.fact))]
    passed.update(each.toward.fact for each in trails if each.toward)
    steps = (Step(view, each) for each in trails if each.fact not in passed and each.distance > 1)
    rows = list[Row]()
    for step in islice((each for each in steps if _is_handler(view, each)), _MOST_WAYS):
        # One whose trigger is not known may be of any kind.
        found, own = nearest_entry_points(view, [step.node.id], None, kinds)
        if found or not entry_points_reached(view, own.arrivals):
            rows.append(Row(step.node, step.lines(), step.provenance, "" if found else "no known trigger", step))
    return [Section("other_ways", "Also by way of", rows, CHAINS)]


def _is_handler(view: View, step: Step) -> bool:
    """Say whether a member is one of many implementations, and takes its step itself rather than handing it over."""
    node, row = step.node, step.trail.row
    if not row or not is_one_of_many_handlers(view, node):
        return False
    return not all(function for _, function in view.judges.uses_in(row, step.path()[1].name))


def direct_users(view: View, reach: Reach, rows: RowFilter) -> list[str]:
    """A reader who asks what triggers each caller must see that none is missing."""
    names = (plain_name(Step(view, each).node.id).rpartition(".") for each in _few_users(view, reach, rows))
    classes = grouped((cls, name) for cls, _, name in names)
    text = "; ".join(f"{cls}{'.' * bool(cls)}{', '.join(dict.fromkeys(own))}" for cls, own in classes.items())
    return [f"All its direct users outside the tests: {text}."] * bool(text)


def _few_users(view: View, reach: Reach, rows: RowFilter) -> list[Trail]:
    """Return the direct users outside the tests that the filter shows, if all are known and they are few."""
    paths = view.graph.path_of
    users = [each for each in reach.trails if each.distance == 1 and not view.is_test(paths(each.fact))]
    if len(users) > _MOST_USERS or reach.is_partial:
        return []
    return [each for each in users if rows.shows(paths(each.fact))]


def _in_turns(groups: list[list[Row]]) -> list[Row]:
    return [each for each in chain.from_iterable(zip_longest(*groups)) if each]
