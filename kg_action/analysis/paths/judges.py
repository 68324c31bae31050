"""Put together all that a walk asks about one view."""

from array import array
from collections.abc import Callable
from functools import cache, cached_property

from kg_action.analysis.paths.callbacks import Callbacks
from kg_action.analysis.paths.choices import Choices
from kg_action.analysis.paths.origins import Origins
from kg_action.analysis.paths.program import Program, Spot
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.model import Node
from kg_action.link.graph import LinkedGraph

IN_TESTS = 1  # This is the lowest bit of a set of applications. Test code has it alone, and other code lacks it.


class Judges:
    def __init__(self, wiring: Wiring, graph: LinkedGraph, node_of: Callable[[int], Node]) -> None:
        self.node_of = cache(node_of)
        self._uses: dict[tuple[int, str], list[tuple[Spot | None, int]]] = {}
        self.program = Program(wiring)
        origins = self.origins = Origins(self.program)
        self.choices = Choices(self.program, origins)
        self.callbacks = Callbacks(self.program, origins.container)
        self._graph = graph

    def uses_in(self, row: int, name: str) -> list[tuple[Spot | None, int]]:
        """Return each use that a row stands for: its call if it is one, and its lambda if others run that."""
        # To cache a bound method would make a cycle, which keeps the graph in memory after an edit.
        if (row, name) not in self._uses:
            self._uses[row, name] = self._find_uses(row, name)
        return self._uses[row, name]

    def _find_uses(self, row: int, name: str) -> list[tuple[Spot | None, int]]:
        member, found = self.node_of(self._graph.columns.causes[row]), list[tuple[Spot | None, int]]()
        flow = self.program.flow(member.file)
        for line in self._graph.lines_of(row):
            calls = flow.calls_at(member.id, name, line)
            found += [(Spot(member.file, number), flow.function_around(number)) for number in calls]
            found += [(None, function) for function in flow.functions_on(member.id, line) if not calls]
        is_its_own = self.callbacks.is_run_by_its_member
        return [(spot, 0 if is_its_own(member.file, function) else function) for spot, function in found]

    @cached_property
    def applications(self) -> "array[int]":
        """Give each fact the applications that may hold it."""
        program, paths = self.program, (file.path for file in self._graph.files[1:])
        by_file = [
            -1,
            *(IN_TESTS if program.store.is_test(each) else program.applications_of(each) << 1 for each in paths),
        ]
        return array("q", map(by_file.__getitem__, self._graph.columns.files))
