"""Say what frameworks and test runners do with a file's declarations."""

from collections.abc import Container

from kg_action.extract.mentions import REFERS_TO
from kg_action.frameworks.findings import EntryPoint
from kg_action.frameworks.testing import containers, testng
from kg_action.frameworks.testing.suites import may_be_test
from kg_action.frameworks.values.classes import class_around
from kg_action.frameworks.wiring import Wiring
from kg_action.graph.model import CONSTRUCTOR, DOUBT, FIELD, INFERRED, METHOD, Node
from kg_action.link import facts
from kg_action.link.facts import (
    ANY_REQUEST,
    ASKED_FOR,
    BOTH,
    BY_CONTAINER,
    CONTAINER,
    CREATABLE,
    EXISTS,
    EXPLAINS_START,
    FOR_SAFETY,
    GROUP,
    HAS_ROLE,
    IS_DECLARATION,
    IS_ENTRY_POINT,
    IS_IN_DOUBT,
    IS_LINKED,
    IS_TEST,
    LAUNCHING,
    LINK,
    NAMED,
    NETWORK,
    RUN,
    SAFE,
    SEES_FROM,
    SET_UP,
    TEST,
    THROUGH_CONTAINER,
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
        self._handlers: set[str] = set()
        self._has_testng = False
        self._flags: dict[str, int] = {}

    def add(self, rows: Rows, file: File) -> dict[str, int]:
        """Return the flags that frameworks and runners give the file's declarations."""
        wiring, self._entered, self._handlers = self._wiring, set(), set()
        self._has_testng = testng.is_used_in(file)
        flags = self._flags = {node.id: self._add_roles(rows, node) for node in file.nodes.values()}
        senders: dict[str, None] = {}
        for node in file.nodes.values() if file.path in self._wired else ():
            flags[node.id] |= self._add_links(rows, node) | (IS_IN_DOUBT if wiring.doubts(node, outward=False) else 0)
            for _, line, is_in_process in wiring.unread_requests_of(node):
                # Over the network, nothing says which application answers, or where that was started.
                is_local = is_in_process or containers.sets_up_alone(self._code, node.id)
                for fact in (ANY_REQUEST,) if is_local else (NETWORK, CONTAINER):
                    rows.add(node.id, fact, FOR_SAFETY, line=line, label="a request that may be for it")
            if entries := wiring.entry_points_of(node) if node.is_member else []:
                flags[node.id] |= IS_ENTRY_POINT
                flags[node.owner] |= IS_ENTRY_POINT
            if entries and node.kind == METHOD:
                senders |= dict.fromkeys(link.source for link in wiring.requests_to(node))
                self._add_entry_points(rows, node, [each for each in entries if each.trigger != "main"])
        # The application that answers a request has started, though perhaps as another process.
        served = f"{SEES_FROM}{self._code.store.modules.viewpoint_of(file.path)}"
        for sender in senders:
            rows.add(sender, served, SAFE)
            if not containers.sets_up_alone(self._code, sender):
                rows.add(sender, CONTAINER, SAFE | THROUGH_CONTAINER, label=BY_CONTAINER)
        return flags

    def add_places_in_xml(self, rows: Rows, path: str) -> None:
        for place in self._wiring.in_xml.outside_by_file.get(path, ()):
            rows.declare_by_label(place.id, IS_DECLARATION, place.id)
            sees = facts.seen(self._code.store.modules, path)
            rows.add(CONTAINER, place.id, SAFE, INFERRED, condition=sees)  # The container makes a bean in XML.
            self._add_links(rows, place.node)

    def is_entered(self, method: Node) -> bool:
        """Say whether a request is known to lead to the method. It must be of the latest file."""
        return method.id in self._entered

    def is_handler(self, method: Node) -> bool:
        """Say whether only requests lead to the method. It too must be of the latest file."""
        return method.id in self._handlers

    def has_role(self, method: Node) -> bool:
        return bool(self._flags[method.id] & HAS_ROLE)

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
            own = (SAFE | EXPLAINS_START if link.function else way) | LINK | DOUBT[link.provenance]
            row = (link.source, node.id, condition, own, link.line, link.convention)
            self._references.add_use(rows, row)
            if link.made_with:
                rows.add(CREATABLE + link.made_with, CREATABLE + node.owner, FOR_SAFETY, label=link.convention)
        return IS_LINKED if links else 0

    def _add_entry_points(self, rows: Rows, method: Node, entries: list[EntryPoint]) -> None:
        if any(entry.kind == HTTP for entry in entries):
            # A member that only holds a route's lambda is called by others than requests.
            self._handlers.update([method.id for entry in entries if entry.kind == HTTP and not entry.function])
            rows.add(ANY_REQUEST, method.id, FOR_SAFETY, condition=EXISTS + method.owner)
            for link in self._wiring.requests_to(method):
                rows.add(link.source, method.id, SAFE, link.provenance, line=link.line, label=link.convention)
                self._entered.add(method.id)
        # The container runs schedules and lifecycle methods, and publishes events of its own.
        # Such a method does not count as entered, since a test may also hand its object to the library itself.
        if entry := next((each for each in entries if each.kind != HTTP and not self._is_sent_to(method, each)), None):
            has_object = (NAMED if method.is_static else EXISTS) + method.owner
            rows.add(CONTAINER, method.id, SAFE, INFERRED, condition=has_object, label=entry.trigger.partition(" ")[0])

    def _is_sent_to(self, listener: Node, entry: EntryPoint) -> bool:
        """Say whether the links to a listener show all that can run it."""
        if entry.kind not in (EVENT, MESSAGE) or entry.has_unseen_senders:
            return False
        is_known = self._wiring.links_to(listener) and not self._wiring.doubts(listener, outward=False)
        return bool(is_known) and not self._code.is_test(listener.file)

    def _add_roles(self, rows: Rows, node: Node) -> int:
        is_test, classes = self.suites.role_of(node)
        rows.rows += [(RUN + cls, node.id, "", SAFE | (TEST if is_test else SET_UP), 0, cls) for cls in classes]
        if node.is_type and node.id in classes:
            self._add_class_path(rows, node.id, node.id)
        for cls in classes if is_test and not self._code.is_test(node.file) else ():
            self._add_class_path(rows, RUN + cls, cls)  # Outside the tests' sources, no class has a role itself.
        if classes and node.kind == METHOD and self._code.store.is_mentioned(REFERS_TO + node.owner):
            # A test may give another test class to a runner.
            rows.add(ASKED_FOR + node.owner, node.id, FOR_SAFETY, condition=LAUNCHING, label="a runner")
        is_marked = (node.annotations or is_test) and self._has_testng
        if is_marked or (is_test and self.suites.is_all_tests(node.owner)):
            self._add_shared(rows, node, is_test)
        if not self._code.store.records.has_annotations:
            is_test = may_be_test(self._code, node)
        return (IS_TEST if is_test else 0) | (HAS_ROLE if classes else 0)

    def _add_class_path(self, rows: Rows, cause: str, class_id: str) -> None:
        store = self._code.store
        rows.add(cause, f"{SEES_FROM}{store.modules.viewpoint_of(store.node(class_id).file)}", SAFE)

    def _add_shared(self, rows: Rows, node: Node, is_test: bool) -> None:
        """TestNG runs some methods for the tests of other classes too, on an object of their own class."""
        code, causes = self._code, []
        if testng.is_shared(code, node):
            causes.append(f"{SEES_FROM}{code.store.modules.viewpoint_of(node.file)}")
        if is_test:
            causes += [GROUP + group for group in testng.groups_of(code, node, "groups")]
            for group in testng.groups_of(code, node, "dependsOnGroups"):
                rows.add(node.id, GROUP + group, FOR_SAFETY)
        for cause in causes:
            rows.add(cause, node.id, FOR_SAFETY, label="the suite")
            rows.add(cause, CREATABLE + class_around(node), FOR_SAFETY, label="the suite")
