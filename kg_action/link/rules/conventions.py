"""Say what frameworks and test runners do with a file's declarations."""

from collections.abc import Container

from kg_action.frameworks.findings import EntryPoint
from kg_action.frameworks.testing.suites import is_scenario_step, may_be_test
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.model import CONSTRUCTOR, DOUBT, FIELD, INFERRED, METHOD, Node
from kg_action.link.facts import (
    APPLICATION,
    BOTH,
    CONTAINER,
    EXISTS,
    EXPLAINS_START,
    HAS_ROLE,
    IS_DECLARATION,
    IS_ENTRY_POINT,
    IS_IN_DOUBT,
    IS_LINKED,
    IS_TEST,
    LINK,
    NAMED,
    RUN,
    SAFE,
    SCENARIOS,
    SET_UP,
    TEST,
)
from kg_action.link.rows import Rows
from kg_action.link.rules.references import ReferenceRules
from kg_action.settings import EVENT, HTTP, MESSAGE
from kg_action.store.files import File


class ConventionRules:
    def __init__(self, wiring: Wiring, references: ReferenceRules, wired: Container[str]) -> None:
        self.suites = wiring.suites
        self._wiring = wiring
        self._code = wiring.code
        self._references = references
        self._wired = wired
        self._entered: set[str] = set()

    def add(self, rows: Rows, file: File) -> dict[str, int]:
        """Return the flags that frameworks and runners give the file's declarations."""
        wiring, self._entered = self._wiring, set()
        flags = {node.id: self._add_roles(rows, node) for node in file.nodes.values()}
        senders: dict[str, None] = {}
        for node in file.nodes.values() if file.path in self._wired else ():
            flags[node.id] |= self._add_links(rows, node) | (IS_IN_DOUBT if wiring.doubts(node, outward=False) else 0)
            if node.kind == METHOD and (entries := wiring.entry_points_of(node)):
                flags[node.id] |= IS_ENTRY_POINT
                flags[node.owner] |= IS_ENTRY_POINT
                senders |= dict.fromkeys(link.source for link in wiring.requests_to(node))
                self._add_entry_points(rows, node, [each for each in entries if each.trigger != "main"])
        for sender in senders:
            self._references.add_start(rows, sender, 0, APPLICATION)
        return flags

    def add_places_in_xml(self, rows: Rows, path: str) -> None:
        for place in self._wiring.in_xml.outside_by_file.get(path, ()):
            rows.declare_by_label(place.id, IS_DECLARATION, place.id)
            rows.add(CONTAINER, place.id, SAFE, INFERRED)  # A bean in XML is made when the container starts.
            self._add_links(rows, place.node)

    def is_entered(self, method: Node) -> bool:
        """Say whether something is known to lead to the method as an entry point. It must be of the latest file."""
        return method.id in self._entered

    def _add_links(self, rows: Rows, node: Node) -> int:
        store = self._code.store
        way = (
            BOTH
            if node.kind in (METHOD, CONSTRUCTOR)
            else SAFE | EXPLAINS_START
            if node.kind == FIELD
            else EXPLAINS_START
        )
        needs_object = node.kind == METHOD and not node.is_static and store.node(node.owner).kind != "interface"
        for link in (links := self._wiring.links_to(node)):
            condition = EXISTS + node.owner if needs_object else ""
            row = (link.source, node.id, condition, way | LINK | DOUBT[link.provenance], link.line, link.convention)
            self._references.add_use(rows, row)
        return IS_LINKED if links else 0

    def _add_entry_points(self, rows: Rows, method: Node, entries: list[EntryPoint]) -> None:
        if any(entry.kind == HTTP for entry in entries):
            for link in self._wiring.requests_to(method):
                rows.add(link.source, method.id, SAFE, link.provenance, line=link.line, label=link.convention)
                self._entered.add(method.id)
        # The container runs schedules and lifecycle methods, and publishes events of its own.
        entry = next((each for each in entries if each.kind != HTTP), None)
        if entry and (entry.kind not in (EVENT, MESSAGE) or not self._is_sent_to(method)):
            has_object = (NAMED if method.is_static else EXISTS) + method.owner
            rows.add(CONTAINER, method.id, SAFE, INFERRED, condition=has_object, label=entry.trigger.partition(" ")[0])
            self._entered.add(method.id)

    def _is_sent_to(self, listener: Node) -> bool:
        is_known = self._wiring.links_to(listener) and not self._wiring.doubts(listener, outward=False)
        return bool(is_known) and not self._code.is_test(listener.file)

    def _add_roles(self, rows: Rows, node: Node) -> int:
        is_test, classes = self.suites.role_of(node)
        rows.rows += [(RUN + cls, node.id, "", SAFE | (TEST if is_test else SET_UP), 0, cls) for cls in classes]
        if is_step := bool(node.annotations) and is_scenario_step(node):
            rows.add(SCENARIOS, node.id, SAFE | SET_UP)
        if not self._code.store.records.has_annotations:
            is_test = may_be_test(self._code, node)
        return (IS_TEST if is_test else 0) | (HAS_ROLE if classes or is_step else 0)
