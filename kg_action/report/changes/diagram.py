"""Draw a few chains from entry points, through the changed code, to the tables, while one glance can take them in."""

from collections.abc import Iterator, Mapping
from itertools import islice, pairwise, zip_longest

from kg_action.analysis.branch import Branch
from kg_action.analysis.downward import Run
from kg_action.analysis.effects import effects_of, is_trivial
from kg_action.analysis.names import plain_name
from kg_action.analysis.trails import Step, Trail
from kg_action.analysis.view import View
from kg_action.frameworks.findings import EntryPoint
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, DOUBT, MEMBER_KINDS, Node
from kg_action.graph.references import READS, WRITES
from kg_action.report.model import Access, Arrow, Box, Diagram, Edit, Role
from kg_action.settings import EVENT, HTTP, MESSAGE, RPC, SCHEDULE
from kg_action.store.files import grouped

_KINDS = (HTTP, RPC, MESSAGE, EVENT, SCHEDULE)
_MOST_ENTRY_POINTS = 5
_MOST_TABLES = 4
_MOST_BOXES = 16
_CANDIDATES = 60
_MEMBERS_SEARCHED, _LOOK_UPS = 100, 5000  # These bound the search for tables below each changed member.


def draw_chains(branch: Branch, trails: Mapping[EntryPoint, Trail]) -> Diagram | None:
    drawing = _Drawing(branch)
    wanted = sorted((each for each in trails if each.kind in _KINDS), key=lambda each: _KINDS.index(each.kind))
    chains = [(entry, Step(branch.head, trails[entry]).path()) for entry in wanted[:_CANDIDATES]]
    # Those that end in a getter or a field serve only where there are no others.
    chains = [each for each in chains if _is_code(branch.head, each[1][-1])] or chains
    by_end = grouped((path[-1], (entry, path)) for entry, path in chains)
    in_turns = (each for turn in zip_longest(*by_end.values()) for each in turn if each)
    for entry, path in islice(in_turns, _MOST_ENTRY_POINTS):
        drawing.add_chain(entry, path)
    drawing.add_tables()
    return drawing.finished()


class _Drawing:
    def __init__(self, branch: Branch) -> None:
        self._branch = branch
        self._view = branch.head
        self._changed = {each.node.id for each in branch.revised}
        self._boxes: dict[str, Box] = {}
        self._arrows: dict[tuple[str, str], tuple[Edit | None, int, Access | None]] = {}
        self._starts: dict[tuple[str, int], Run] = {}

    def add_chain(self, entry: EntryPoint, path: list[Node]) -> None:
        """Keep the changed member and the last caller before it. The entry point stands for its handler."""
        kept = [*[each for each in path[1:-1] if _is_code(self._view, each)][-1:], path[-1]]
        if len(self._boxes) + len(kept) < _MOST_BOXES - _MOST_TABLES:
            own = f"{entry.member} {entry.function} {entry.trigger}"  # Two routes may be spelt alike.
            self._boxes[own] = Box(entry.trigger, entry in self._branch.added_entry_points, Role.ENTRY_POINT)
            self._boxes |= {node.id: self._box(node) for node in kept}
            self._arrows[own, kept[0].id] = None, max(path.index(kept[0]) - 1, 0), None
            self._connect(kept, path)
            function = entry.function * (len(path) == 1)
            self._starts[path[-1].id, function] = Run(path[-1], 0, function=function)

    def add_tables(self) -> None:
        """What is written comes first."""
        found = sorted(self._accesses(), key=lambda each: each[2] != WRITES)
        tables = list(dict.fromkeys(table for _, table, _ in found))[:_MOST_TABLES]
        for path, table, use in (each for each in found if each[1] in tables):
            changed = (node for node in path if node.id in self._changed and _is_code(self._view, node))
            kept, name = list(dict.fromkeys([path[0], *changed])), f"table:{table}"
            boxes = self._boxes | {node.id: self._box(node) for node in kept} | {name: Box(table, False, Role.TABLE)}
            if len(boxes) <= _MOST_BOXES:
                self._boxes, access = boxes, Access(use) if use in (READS, WRITES) else None
                self._connect(kept, path)
                self._arrows.setdefault((kept[-1].id, name), (None, len(path) - 1 - path.index(kept[-1]), access))

    def finished(self) -> Diagram | None:
        """One arrow says no more than the list of entry points does."""
        numbers = {key: number for number, key in enumerate(self._boxes)}
        arrows = [Arrow(numbers[source], numbers[target], *rest) for (source, target), rest in self._arrows.items()]
        return Diagram(list(self._boxes.values()), arrows) if len(arrows) > 1 else None

    def _accesses(self) -> Iterator[tuple[list[Node], str, str]]:
        """Yield each table with the members that lead to it, and its use."""
        for start in (each for each in self._starts.values() if each.node.kind in MEMBER_KINDS):
            for effect in effects_of(self._view, [start], _MEMBERS_SEARCHED, _LOOK_UPS).effects:
                runs = _runs_to(effect.run)
                # Past an event or a message, what happens mostly depends on its content.
                is_passed_on = any(each.convention and each.node.is_member for each in runs[1:])
                if effect.table and effect.run.doubt < DOUBT[AMBIGUOUS] and not is_passed_on:
                    yield [each.node for each in runs], effect.table, effect.use

    def _connect(self, kept: list[Node], path: list[Node]) -> None:
        for caller, callee in pairwise(dict.fromkeys(kept)):
            skipped = max(path.index(callee) - path.index(caller) - 1, 0)
            edit = Edit.ADDED if not skipped and self._is_new_call(caller, callee) else None
            self._arrows.setdefault((caller.id, callee.id), (edit, skipped, None))

    def _is_new_call(self, caller: Node, callee: Node) -> bool:
        """A call between members that only got another name or signature is not."""
        before, now = (
            view.store.declares(callee.id) and caller.id in view.dispatch.callers_of(callee.id)
            for view in (self._branch.base, self._view)
        )
        is_written = caller.id in self._changed  # An old call may only have got a new override to run.
        return is_written and now and not before and {caller, callee}.isdisjoint(self._branch.successors.values())

    def _box(self, node: Node) -> Box:
        label = node.name if ids.is_place(node.id) else plain_name(node.id)
        is_changed = (ids.field_of_initializer(node.id) or node.id) in self._changed or node.id in self._branch.starts
        return Box(label, is_changed, Role.CODE)


def _is_code(view: View, node: Node) -> bool:
    return node.kind in MEMBER_KINDS and not is_trivial(view, node)


def _runs_to(run: Run) -> list[Run]:
    return [*(_runs_to(run.before) if run.before else ()), run]
