"""Apply all rules to one file."""

from array import array
from collections.abc import Container

from kg_action.frameworks.values.annotations import active_annotations
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.flags import IMPLICIT
from kg_action.graph.model import METHOD
from kg_action.link.facts import EXISTS, IS_DECLARATION, IS_IMPLICIT, IS_MARKED, IS_METHOD, IS_OBJECT
from kg_action.link.rows import Hashes, Rows, Unit
from kg_action.link.rules.conventions import ConventionRules
from kg_action.link.rules.declarations import DeclarationRules
from kg_action.link.rules.references import ReferenceRules


class Rules:
    def __init__(self, wiring: Wiring, wired: Container[str]) -> None:
        """The wiring is asked only about the files in `wired`."""
        self._store = wiring.code.store
        self._hashes = Hashes()
        self._references = ReferenceRules(wiring.code)
        self._conventions = ConventionRules(wiring, self._references, wired)
        self._declarations = DeclarationRules(wiring.code, self._references, self._conventions)

    def unit_of(self, path: str) -> Unit:
        unit, keys = self._store.reads.during(self._unit_of, path)
        return unit._replace(reads=array("I", keys).tobytes())

    def _unit_of(self, path: str) -> Unit:
        rows = Rows()
        if path not in self._store.paths:
            self._conventions.add_places_in_xml(rows, path)
            return rows.unit(path, self._hashes)
        file = self._store.whole_file(path)
        self._references.add(rows, file)
        roles = self._conventions.add(rows, file)
        self._declarations.add(rows, file)
        for place, node in enumerate(file.nodes_in_order):
            flags = IS_DECLARATION | roles[node.id] | (IS_IMPLICIT if node.flags & IMPLICIT else 0)
            if node.kind == METHOD:
                flags |= IS_METHOD | IS_MARKED if node.annotations and active_annotations([node]) else IS_METHOD
            elif node.is_type:
                rows.declare_by_label(EXISTS + node.id, IS_OBJECT, node.id)
            rows.declare(node.id, flags, place)
        return rows.unit(file.nodes_in_order[0].id if file.nodes else "", self._hashes)
