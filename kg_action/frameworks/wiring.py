"""Answer questions about entry points and links. Each family is worked out when it first matters, and then cached."""

import hashlib
from collections.abc import Callable, Iterator
from functools import cached_property

from kg_action.extract.builder import Build
from kg_action.extract.identity import code_fingerprint
from kg_action.frameworks.container.advice import ADVICE
from kg_action.frameworks.container.jobs import DECLARED, JOBS
from kg_action.frameworks.container.named_methods import NAMED_METHODS, NAMING_METHODS
from kg_action.frameworks.findings import (
    EntryPoint,
    Family,
    Finding,
    Findings,
    Link,
    Outside,
    Route,
    Unreadable,
    as_plain_data,
)
from kg_action.frameworks.messaging.events import EVENTS
from kg_action.frameworks.messaging.messages import MESSAGES
from kg_action.frameworks.testing.suites import ARGUMENT_SOURCES, NAMING_PROVIDERS, may_supply_arguments
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.web.requests import find_requests
from kg_action.frameworks.web.routes import ROUTES
from kg_action.graph import ids
from kg_action.graph.model import METHOD, Node
from kg_action.graph.paths import is_test_path
from kg_action.snapshot.base import Snapshot
from kg_action.snapshot.inputs import is_wiring
from kg_action.snapshot.limits import Unread
from kg_action.store.descriptions import Descriptions
from kg_action.store.graph_index import GraphIndex


class Wiring:
    """Without sources there are no annotations to read, so this knows nothing."""

    def __init__(
        self, index: GraphIndex, sources: tuple[Snapshot, Build] | None = None, *, reads_tests: bool = True
    ) -> None:
        self._index = index
        self._reads_tests = reads_tests
        self._reads: Callable[[str], bool] = bool if reads_tests else lambda path: not is_test_path(path)
        self._sources = sources
        self._concerned: dict[tuple[frozenset[str], str], list[Findings]] = {}
        self._found: dict[str, Findings] = {}

    @cached_property
    def of_application(self) -> "Wiring":
        """This leaves the tests out. They can hold most of a project's controllers and listeners."""
        return Wiring(self._index, self._sources, reads_tests=False)

    def entry_points(self) -> list[EntryPoint]:
        families = (self._findings(family) for family in self._families if family is not ADVICE)  # It has only links.
        return [entry for each in (*families, self.in_xml) for found in each.entry_points.values() for entry in found]

    def routes(self) -> list[Route]:
        return [route for family in self._families if family.has_routes for route in self._findings(family).routes]

    def gaps(self, kind: str | None = None) -> list[str]:
        return [gap.sentence for findings in self._all() for gap in findings.gaps if kind in (None, gap.kind)]

    def entry_points_of(self, node: Node) -> list[EntryPoint]:
        return [entry for findings in self._concerning(node) for entry in findings.entry_points.get(node.id, ())]

    def links_to(self, node: Node, *, from_tests: bool = False) -> list[Link]:
        """Tests seldom take their arguments from production code, so that is looked for only with `from_tests`."""
        families = self._concerning(node)
        if self._sources and (from_tests or is_test_path(node.file)) and may_supply_arguments(node):
            families = [*families, self._findings(ARGUMENT_SOURCES)]
        return [link for findings in families for link in findings.links_to.get(node.id, ())]

    def links_by_name(self, node: Node) -> list[Link]:
        """Return the links that need no annotation on their target."""
        return [link for findings in self._by_name() for link in findings.links_to.get(node.id, ())]

    def prepare(self) -> None:
        """Work out the links by name, which most questions need. Their files are described in one go."""
        annotations = self.code.annotations
        bearers = (annotations.bearers(each, describe=False) for each in (NAMING_METHODS, NAMING_PROVIDERS))
        self.code.descriptions.load(node.file for nodes in bearers for node in nodes)
        self._by_name()

    def fill_cache(self) -> None:
        """Describe the files that a comparison with another commit will need."""
        self.prepare()
        self.of_application._all()

    def links_from(self, node: Node) -> list[Link]:
        of_tests = [self._findings(ARGUMENT_SOURCES)] if self._sources and is_test_path(node.file) else []
        return [link for findings in self._all() + of_tests for link in findings.links_from.get(node.id, ())]

    def requests_to(self, handler: Node) -> list[Link]:
        return self._requests.links_to.get(handler.id, [])

    def request_senders(self) -> list[str]:
        return list(self._requests.links_from)

    def doubts(self, node: Node, *, outward: bool) -> list[str]:
        found = (
            doubt
            for each in (self._all() if outward else self._concerning(node))
            for doubt in each.doubts.get(node.id, ())
        )
        return [doubt.sentence for doubt in found if doubt.is_outward is outward]

    def node(self, node_id: str) -> Node:
        """Return a link's end, which may stand in XML."""
        outside = self.in_xml.outside.get(node_id)
        return outside.node if outside else self._index.node(node_id)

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
        contents, word = self._xml_contents, (holding or "").encode("utf-8", "replace")
        return [
            each for each in self.in_xml.unreadable if isinstance(found := contents[each.file], Unread) or word in found
        ]

    @cached_property
    def in_xml(self) -> Findings:
        if not self._xml_contents:
            return Findings(as_plain_data([]))
        contents = self._xml_contents

        def find(code: Code) -> Iterator[Finding]:
            from kg_action.frameworks.data.xml_wiring import find_in_xml

            return find_in_xml(code, contents)

        return self._findings(Family(f"xml {self.xml_digest}", find))

    @cached_property
    def xml_digest(self) -> str:
        digest = hashlib.sha1(ascii(list(self._xml_contents)).encode())
        for content in self._xml_contents.values():
            digest.update(hashlib.sha1(content).digest() if isinstance(content, bytes) else content.cause.encode())
        return digest.hexdigest()

    @cached_property
    def _requests(self) -> Findings:
        routes = self.routes()
        return self._findings(Family("requests", lambda code: find_requests(code, routes)))

    @cached_property
    def _xml_contents(self) -> dict[str, bytes | Unread]:
        if self._sources is None:
            return {}
        snapshot = self._sources[0]
        paths = snapshot.settings.not_excluded(sorted(filter(self._reads, filter(is_wiring, snapshot.paths))))
        return dict(zip(paths, snapshot.read_others(paths), strict=True))

    @cached_property
    def _families(self) -> list[Family]:
        if self._sources is None:
            return []
        declared = [DECLARED] if self._sources[0].settings.entry_points else []
        return [ROUTES, EVENTS, MESSAGES, JOBS, ADVICE, NAMED_METHODS, *declared]

    @cached_property
    def _method_names(self) -> set[str]:
        return {name for family in self._families for name in family.method_names}

    @cached_property
    def code(self) -> Code:
        assert self._sources
        snapshot, build = self._sources
        return Code(self._index, Descriptions(self._index, build), snapshot.settings, self._reads)

    def _by_name(self) -> list[Findings]:
        return [self.in_xml, self._findings(NAMED_METHODS), self._findings(ARGUMENT_SOURCES)]

    def _all(self) -> list[Findings]:
        return [*map(self._findings, self._families), self.in_xml]

    def _concerning(self, node: Node) -> list[Findings]:
        """Leave out the families that cannot lead to the node, so that most questions work out few of them."""
        if self._sources is None:
            return []
        written = self.code.annotations.inherited_by(node.id) if node.kind == METHOD else frozenset()
        key = written, node.name if node.name in self._method_names else ""
        if key not in self._concerned:
            self._concerned[key] = [self.in_xml] + [
                self._findings(family)
                for family in self._families
                if not family.annotations
                or node.name in family.method_names
                or self.code.annotations.may_mean(written, family.annotations)
            ]
        return self._concerned[key]

    def _findings(self, family: Family) -> Findings:
        if family.name not in self._found:
            assert self._sources
            snapshot, build = self._sources
            # One family may rest on another's findings, so the settings count for all of them.
            name = f"{family.name} {self._reads_tests} {snapshot.settings} {code_fingerprint('frameworks', 'store')}"
            self._found[family.name] = Findings(build.remembered(name, lambda: as_plain_data(family.find(self.code))))
        return self._found[family.name]
