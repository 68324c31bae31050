"""Apply all rules to one file."""

from array import array
from collections.abc import Container, Iterable

from kg_action.frameworks.outside_calls import is_generated, is_outside_call
from kg_action.frameworks.testing.mocks import real_places
from kg_action.frameworks.values.annotations import active_annotations
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.flags import IMPLICIT
from kg_action.graph.model import METHOD
from kg_action.link.facts import EXISTS, IS_DECLARATION, IS_EXIT, IS_IMPLICIT, IS_MARKED, IS_METHOD
from kg_action.link.rows import Hashes, Rows, Unit
from kg_action.link.rules.conventions import ConventionRules
from kg_action.link.rules.declarations import DeclarationRules
from kg_action.link.rules.discovery import DiscoveryRules
from kg_action.link.rules.exposure import ExposureRules
from kg_action.link.rules.handing import HandingRules
from kg_action.link.rules.references import ReferenceRules
from kg_action.link.rules.resources import add_resource
from kg_action.link.rules.strings import StringRules
from kg_action.link.rules.unseen import UnseenRules
from kg_action.link.rules.whole import add_whole
from kg_action.snapshot.limits import Unread

WHOLE = "/"  # No file has this path. Its unit holds the rows of none.


class Rules:
    def __init__(self, wiring: Wiring, wired: Container[str]) -> None:
        """The wiring is asked only about the files in `wired`."""
        self._code = code = wiring.code
        self._store = code.store
        self._resources = wiring.resources
        self._contents: dict[str, bytes | Unread] = {}
        self._hashes = Hashes()
        self._references = ReferenceRules(code)
        self._conventions = ConventionRules(wiring, self._references, wired)
        self._declarations = DeclarationRules(code, self._references, self._conventions)
        self._unseen = UnseenRules(code, wiring.suites)
        self._handing = HandingRules(code)
        self._exposure = ExposureRules(code, self._conventions)
        self._discovery = DiscoveryRules(code, wiring.suites)
        self._strings = StringRules(code.store)

    def read_resources(self, paths: Iterable[str]) -> None:
        """Call this before their units are asked for. Git gives many files for the price of one."""
        self._contents = self._resources.read([path for path in paths if path in self._resources.stamps])

    def unit_of(self, path: str) -> Unit:
        unit, keys = self._store.reads.during(self._unit_of, path)
        return unit._replace(reads=array("I", keys).tobytes())

    def rows_of_source(self, path: str) -> tuple[Rows, dict[str, int]]:
        """Return a Java file's rows, and the flags that frameworks, runners and outside calls give its declarations."""
        rows, file = Rows(), self._store.whole_file(path)
        references = real_places(self._code, file)
        self._references.add(rows, file, references)
        roles = self._conventions.add(rows, file)
        for source in {source for each, places in references.items() if is_outside_call(each) for source, _ in places}:
            roles[source] = roles.get(source, 0) | IS_EXIT
        self._declarations.add(rows, file)
        if self._store.records.has_annotations:
            self._unseen.add(rows, file, references)
            self._handing.add(rows, file, references)
            self._exposure.add(rows, file, references)
            self._discovery.add(rows, file)
            self._strings.add(rows, file, references)
        return rows, roles

    def _unit_of(self, path: str) -> Unit:
        rows, roles = self.rows_of_source(path) if path in self._store.paths else (Rows(), {})
        if isinstance(content := self._contents.pop(path, None), bytes):
            add_resource(rows, self._store, path, content)
        if path == WHOLE:
            add_whole(rows, self._store.modules)
        if path not in self._store.paths:
            self._conventions.add_places_in_xml(rows, path)
            return rows.unit(path, self._hashes)
        file = self._store.whole_file(path)
        for place, node in enumerate(file.nodes_in_order):
            flags = IS_DECLARATION | roles[node.id] | (IS_IMPLICIT if node.flags & IMPLICIT else 0)
            if is_generated(self._code, node):
                flags |= IS_EXIT
            if node.kind == METHOD:
                flags |= IS_METHOD | IS_MARKED if node.annotations and active_annotations([node]) else IS_METHOD
            elif node.is_type:
                rows.declare_by_label(EXISTS + node.id, 0, node.id)
            rows.declare(node.id, flags, place)
        file.forget_description()
        return rows.unit(file.nodes_in_order[0].id if file.nodes else "", self._hashes)
