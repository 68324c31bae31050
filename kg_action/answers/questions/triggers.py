"""List the entry points that reach some code, each once and with its shortest chain."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain, islice, zip_longest

from kg_action.analysis.chains import direct_user
from kg_action.analysis.effects import is_one_of_many_handlers
from kg_action.analysis.entry_points import entry_points_reached, nearest_entry_points
from kg_action.analysis.names import plain_name
from kg_action.analysis.reach import Reach
from kg_action.analysis.trails import Step, Trail, trails_from
from kg_action.analysis.view import View
from kg_action.analysis.ways import MOST_ENTRIES, Triggers, side_ways
from kg_action.answers.answer import CHAINS, Row, Section, in_file_order, step_row
from kg_action.answers.questions.entry_points import chain_row
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph.model import AMBIGUOUS
from kg_action.settings import CALLBACK, ENTRY_KINDS
from kg_action.store.files import grouped
from kg_action.wording import count, listed

_FEW_ENTRIES = 12
_ENTRIES_OF_MANY = 9
_MOST_HANDLERS = 8


def entry_points_in_words(entries: Mapping[EntryPoint, Trail]) -> str:
    kinds = Counter(entry.kind for entry in entries)
    by_kind = ", ".join(f"{kinds[kind]:,} {kind}" for kind in ENTRY_KINDS if kinds[kind])
    return count(len(entries), "entry point") + f" ({by_kind})" * (len(entries) > _FEW_ENTRIES)


def entry_rows(view: View, reached: Mapping[EntryPoint, Trail]) -> list[Row]:
    if len(reached) > _FEW_ENTRIES:
        return nearest_by_turns(view, reached)
    by_kind = grouped((entry.kind, chain_row(view, entry, trail)) for entry, trail in reached.items())
    return [row for kind in ENTRY_KINDS for row in in_file_order(by_kind.get(kind, ()))]


def nearest_by_turns(view: View, reached: Mapping[EntryPoint, Trail]) -> list[Row]:
    """The kinds take turns, and so do the direct users. Each then has its nearest first."""
    nearest = sorted(reached.items(), key=lambda each: (each[1].distance, each[1].doubt, each[0]))
    rows = ((direct_user(trail).fact, (entry.kind, chain_row(view, entry, trail))) for entry, trail in nearest)
    return _in_turns([_in_turns(grouped(own).values()) for own in grouped(rows).values()])


def starter_rows(view: View, triggers: Triggers) -> list[Row]:
    return [each._replace(provenance=AMBIGUOUS) for each in entry_rows(view, triggers.starters)]


def starters_in_words(view: View, triggers: Triggers) -> list[str]:
    passed = {each.fact for trail in triggers.starters.values() for each in trails_from(trail.toward)}
    callbacks = (trail for entry, trail in triggers.entries.items() if entry.kind == CALLBACK)
    loops = [plain_name(Step(view, each).node.id) for each in callbacks if each.fact in passed]
    sentence = (
        f"Not counted: {count(len(triggers.starters), 'entry point')} that can only start the loop {listed(loops)}"
    )
    return [f"{sentence.rstrip()}."] if triggers.starters else []


def first_page_size(rows: Sequence[Row]) -> int:
    """A list that no page can hold is not worth filling one: it ends once each user has been seen."""
    if len(rows) <= MOST_ENTRIES:
        return len(rows)
    firsts = {direct_user(row.step.trail).fact: place for place, row in reversed(list(enumerate(rows, 1))) if row.step}
    return max(_ENTRIES_OF_MANY, *firsts.values())


def other_handlers(view: View, reach: Reach, shown: Iterable[Row], kinds: Collection[str]) -> Section:
    """One loop may run many handlers, and its shortest chain names only one of those that lead to the code."""
    steps = (Step(view, each) for each in side_ways(view, reach, (row.step.trail for row in shown if row.step)))
    rows = list[Row]()
    for step in islice((each for each in steps if _is_handler(view, each)), _MOST_HANDLERS):
        # One whose trigger is not known may be of any kind.
        found, own = nearest_entry_points(view, [step.node.id], kinds)
        if found or not entry_points_reached(view, own.arrivals):
            rows.append(step_row(step, "" if found else "no known trigger"))
    return Section("other_ways", "Also by way of", rows, CHAINS)


def _is_handler(view: View, step: Step) -> bool:
    """Say whether a member is one of many implementations, and takes its step itself rather than handing it over."""
    node, row = step.node, step.trail.row
    if not row or not is_one_of_many_handlers(view, node):
        return False
    return not all(function for _, function in view.judges.uses_in(row, step.path()[1].name))


def _in_turns(groups: Iterable[list[Row]]) -> list[Row]:
    return [each for each in chain.from_iterable(zip_longest(*groups)) if each]
