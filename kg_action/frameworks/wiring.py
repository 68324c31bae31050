"""Answer questions about entry points and links. Each family is worked out when it first matters, and then saved."""

import hashlib
from collections.abc import Collection, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING
from zlib import crc32

from kg_action.frameworks.container.advice import ADVICE
from kg_action.frameworks.container.batch import BATCH
from kg_action.frameworks.container.default_methods import DESTROY_METHODS, RECOVERY
from kg_action.frameworks.container.jobs import JOBS
from kg_action.frameworks.container.named_methods import NAMED_METHODS
from kg_action.frameworks.data.fragments import FRAGMENTS
from kg_action.frameworks.data_nodes import is_data, node_for
from kg_action.frameworks.declared import DECLARED
from kg_action.frameworks.findings import (
    NO_FINDINGS,
    EntryPoint,
    Family,
    Finding,
    Findings,
    Link,
    Outside,
    Route,
    TableAccess,
    Taken,
    Unreadable,
    UnreadRequest,
)
from kg_action.frameworks.messaging.channels import CHANNELS
from kg_action.frameworks.messaging.events import EVENTS
from kg_action.frameworks.messaging.messages import MESSAGES
from kg_action.frameworks.saving import findings_of
from kg_action.frameworks.testing.suites import ARGUMENT_SOURCES, Suites
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.literal_files import files_with_literals
from kg_action.frameworks.web.clients import find_client_links
from kg_action.frameworks.web.graphql import FETCHERS, GRAPHQL
from kg_action.frameworks.web.grpc import GRPC
from kg_action.frameworks.web.requests import find_requests
from kg_action.frameworks.web.routes import ROUTE_FAMILIES
from kg_action.graph import ids
from kg_action.graph.model import METHOD, Node
from kg_action.settings import HTTP, Settings
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.inputs import is_wiring
from kg_action.snapshot.limits import Unread
from kg_action.store.resources import Resources
from kg_action.store.store import Store

if TYPE_CHECKING:
    from kg_action.frameworks.configuration.index import Keys
    from kg_action.frameworks.data.tables import Tables

_FAMILIES = (
    *(*ROUTE_FAMILIES, GRPC, GRAPHQL, FETCHERS, EVENTS, MESSAGES, CHANNELS, JOBS, BATCH),
    *(ADVICE, NAMED_METHODS, RECOVERY, DESTROY_METHODS, FRAGMENTS, ARGUMENT_SOURCES),
)


class Wiring:
    """Without a snapshot there are no annotations to read, so this knows nothing."""

    def __init__(self, store: Store, snapshot: Snapshot | None = None) -> None:
        self.code = Code(store, snapshot.settings if snapshot else Settings())
        self.suites = Suites(self.code)
        self.resources = Resources(snapshot)
        self._snapshot = snapshot
        self._concerned: dict[tuple[frozenset[str], str], list[Findings]] = {}
        self._found: dict[str, Findings] = {}

    @cached_property
    def surroundings(self) -> str:
        """Name what every finding may depend on, beside the records."""
        return hashlib.sha1(
            ascii((self.code.settings.entry_points, self.code.store.modules.layout)).encode()
        ).hexdigest()

    def entry_points(self) -> list[EntryPoint]:
        families = (self.findings_of(family) for family in self._families if family is not ADVICE)  # It has only links.
        return [entry for each in (*families, self.in_xml) for found in each.entry_points.values() for entry in found]

    @cached_property
    def application_entry_points(self) -> list[EntryPoint]:
        """List the entry points outside the tests."""
        store = self.code.store
        paths = sorted(
            {path for each in self._all for path in each.digests if path in store.paths and not store.is_test(path)}
        )
        return [
            entry for path in paths for node in store.file(path).outline.nodes for entry in self.entry_points_of(node)
        ]

    def routes(self) -> list[Route]:
        return [route for findings in self._with_routes for route in findings.routes]

    def is_taken(self, member: str, function: int) -> bool:
        return any(Taken(member, function) in findings.taken for findings in self._all)

    def gaps(self, kinds: Collection[str]) -> list[str]:
        return [gap.sentence for findings in self._all for gap in findings.gaps if gap.kind in kinds]

    def entry_points_of(self, node: Node) -> list[EntryPoint]:
        return [entry for findings in self._concerning(node) for entry in findings.entry_points.get(node.id, ())]

    def links_to(self, node: Node) -> list[Link]:
        families = self._concerning(node)
        is_handler = any(entry.kind == HTTP for each in families for entry in each.entry_points.get(node.id, ()))
        families = [*families, self._clients] if is_handler else families
        return [link for findings in families for link in findings.links_to.get(node.id, ())]

    def links_from(self, node: Node) -> list[Link]:
        return [link for findings in (*self._all, self._clients) for link in findings.links_from.get(node.id, ())]

    def requests_to(self, handler: Node) -> list[Link]:
        return self._requests.links_to.get(handler.id, [])

    def requests_from(self, sender: Node) -> list[Link]:
        """Return its links to every handler that may serve it, among its other links."""
        return [*self._requests.links_from.get(sender.id, ()), *self.links_from(sender)]

    def unread_requests_of(self, sender: Node) -> list[UnreadRequest]:
        return self._requests.unread_requests.get(sender.id, [])

    def doubts(self, node: Node, *, outward: bool) -> list[str]:
        families = self._all if outward else self._concerning(node)
        found = (doubt for each in families for doubt in each.doubts.get(node.id, ()))
        return [doubt.sentence for doubt in found if doubt.is_outward is outward]

    @cached_property
    def digests_by_file(self) -> dict[str, int]:
        """Give each file that a framework leads into a number that changes with what is found about it."""
        digests: dict[str, int] = {}
        for number, findings in enumerate([*self._all, self._requests, self._clients]):
            for path, digest in findings.digests.items():
                digests[path] = crc32(b"%d %d" % (number, digest), digests.get(path, 0)) or 1
        return digests

    def node(self, node_id: str) -> Node:
        """Return a link's end, which may stand in XML, or be a table or a key."""
        if is_data(node_id):
            return node_for(node_id)
        outside = self.in_xml.outside.get(node_id) if ids.is_place(node_id) else None
        return outside.node if outside else self.code.store.node(node_id)

    def places_in(self, path: str) -> list[Outside]:
        return [place for place in self.in_xml.outside.values() if f"/{place.file}".endswith(f"/{path}")]

    def members_linked_to(self, place: Outside) -> list[str]:
        ends = [link.source for link in self.in_xml.links_to.get(place.id, ())]
        return [
            end
            for end in ends + [link.target for link in self.in_xml.links_from.get(place.id, ())]
            if ids.is_member(end)
        ]

    def unreadable(self, holding: str | None = None) -> list[Unreadable]:
        """Return the XML files that were left out, and that hold the word or could not be searched for it."""
        files, word = self.in_xml.unreadable, (holding or "").encode("utf-8", "replace")
        contents = self.resources.read([each.file for each in files])
        return [each for each in files if isinstance(found := contents[each.file], Unread) or word in found]

    def tables_touched_by(self, node: Node) -> list[TableAccess]:
        """List what the member's own code or declaration touches, in the order of its lines."""
        return self.tables.touched_by(node.id)

    def tables_of(self, entity: Node) -> list[str]:
        """List the main table first, and then the secondary, join and collection tables."""
        return self.tables.of_entity(entity.id)

    @cached_property
    def tables(self) -> "Tables":
        from kg_action.frameworks.data.sql_strings import KEYWORDS
        from kg_action.frameworks.data.tables import Tables, find_tables

        if not self._snapshot:
            return Tables(NO_FINDINGS)
        paths = files_with_literals(self.code.store, "SQL", KEYWORDS)
        family = Family("tables", lambda code: find_tables(code, paths, self._read_xml()))
        return Tables(self.findings_of(family, self.xml_digest + _digest_of(paths)))

    @cached_property
    def keys(self) -> "Keys":
        from kg_action.frameworks.configuration.index import Keys

        # A cycle here would keep the store in memory after an edit has replaced it.
        return Keys(partial(_find_key_uses, self.code, self.surroundings), self.resources, self.code.store.saved)

    @cached_property
    def in_xml(self) -> Findings:
        def find(code: Code) -> Iterator[Finding]:
            from kg_action.frameworks.data.xml_wiring import find_in_xml

            return find_in_xml(code, self._read_xml())

        return self.findings_of(Family("xml", find), self.xml_digest)

    @cached_property
    def xml_digest(self) -> str:
        return self.resources.digest_of(is_wiring)

    @cached_property
    def _requests(self) -> Findings:
        return self.findings_of(
            Family("requests", lambda code: find_requests(code, self.routes())), self._routes_digest
        )

    @cached_property
    def _clients(self) -> Findings:
        family = Family("clients", lambda code: find_client_links(code, self.routes()))
        return self.findings_of(family, self._routes_digest)

    @cached_property
    def _routes_digest(self) -> str:
        return hashlib.sha1(b"".join(findings.packed[Route] for findings in self._with_routes)).hexdigest()

    @cached_property
    def _with_routes(self) -> list[Findings]:
        return [*(self.findings_of(family) for family in self._families if family.has_routes), self.in_xml]

    @cached_property
    def _families(self) -> list[Family]:
        declared = [DECLARED] if self.code.settings.entry_points else []
        return [*_FAMILIES, *declared] if self._snapshot else []

    @cached_property
    def _method_names(self) -> set[str]:
        return {name for family in self._families for name in family.method_names}

    @cached_property
    def _all(self) -> list[Findings]:
        return [*map(self.findings_of, self._families), self.in_xml]

    def _read_xml(self) -> dict[str, bytes | Unread]:
        return self.resources.read(list(filter(is_wiring, self.resources.stamps)))

    def _concerning(self, node: Node) -> list[Findings]:
        """Leave out the families that cannot lead to the node, so that `callers` works out few of them."""
        if "_all" in vars(self):
            return self._all
        written = frozenset(self.code.annotations.inherited_by(node) if node.kind == METHOD else ())
        key = written, node.name if node.name in self._method_names else ""
        if key not in self._concerned:
            self._concerned[key] = [
                self.findings_of(family)
                for family in self._families
                if not (family.annotations or family.method_names or family.may_concern)
                or node.name in family.method_names
                or self.code.annotations.may_mean(written, family.annotations)
            ] + [self.in_xml]
        found = self._concerned[key]
        tested = (each for each in self._families if each.may_concern and each.may_concern(self.code, node))
        return found + [findings for findings in map(self.findings_of, tested) if findings not in found]

    def findings_of(self, family: Family, given: str = "") -> Findings:
        if family.name not in self._found:
            self._found[family.name] = findings_of(self.code, family, self.surroundings + given)
        return self._found[family.name]


def _find_key_uses(code: Code, surroundings: str) -> Findings:
    from kg_action.frameworks.configuration.readers import PLACEHOLDERS, find_key_uses

    paths = files_with_literals(code.store, "placeholders", PLACEHOLDERS)
    return findings_of(code, Family("keys", lambda code: find_key_uses(code, paths)), surroundings + _digest_of(paths))


def _digest_of(paths: list[str]) -> str:
    return hashlib.sha1(ascii(paths).encode()).hexdigest()
