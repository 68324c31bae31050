"""Put together all that a walk asks about one view."""

from functools import cached_property

from kg_action.analysis.paths.callbacks import Callbacks
from kg_action.analysis.paths.choices import Choices
from kg_action.analysis.paths.origins import Origins
from kg_action.analysis.paths.program import Program
from kg_action.frameworks.wiring import Wiring
from kg_action.link.graph import LinkedGraph

IN_TESTS = 1  # This is the lowest bit of a set of applications. Test code has it alone, and other code lacks it.


class Judges:
    def __init__(self, wiring: Wiring, graph: LinkedGraph) -> None:
        self.program = Program(wiring)
        origins = Origins(self.program)
        self.choices = Choices(self.program, origins)
        self.callbacks = Callbacks(self.program, origins.injection)
        self._graph = graph

    @cached_property
    def applications(self) -> list[int]:
        """Give each fact the applications that may hold it."""
        program, paths = self.program, (file.path for file in self._graph.files[1:])
        by_file = [
            -1,
            *(IN_TESTS if program.store.is_test(each) else program.applications_of(each) << 1 for each in paths),
        ]
        return list(map(by_file.__getitem__, self._graph.columns.files))
