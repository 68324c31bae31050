"""What a family of conventions finds. All of it is plain data, so that it can be cached."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from kg_action.extract.packing import pack, unpack
from kg_action.graph.model import EXTRACTED, INFERRED, Node
from kg_action.settings import HTTP
from kg_action.store.files import grouped

if TYPE_CHECKING:
    from kg_action.frameworks.values.code import Code

ANY_VERB = "ANY"


class EntryPoint(NamedTuple):
    member: str
    kind: str
    trigger: str
    note: str = ""
    provenance: str = EXTRACTED
    function: int = 0  # If this is set, the framework calls that lambda of the member, and not the member itself.
    has_unseen_senders: bool = False  # Configuration may feed its channel too, whatever links lead to it.
    served_by: str = ""  # If this is set, the member is inherited, and is run on an object of that class.


class Route(NamedTuple):
    member: str
    verb: str
    path: str
    note: str = ""
    provenance: str = EXTRACTED
    parameters: tuple[str, ...] = ()  # These are Spring's conditions on the query, such as `sort` or `!page`.
    has_other_conditions: bool = False  # Headers or media types may rule it out, and no URL shows those.
    is_jax_rs: bool = False
    mount: str = ""  # The path starts with this, and a request may leave it out.
    class_path: str = ""
    function: int = 0
    served_by: str = ""
    shown_verb: str = ""  # If this is set, the route is only taken to serve any verb.

    @property
    def entry_point(self) -> EntryPoint:
        trigger = f"{self.shown_verb or self.verb} {self.path}"
        return EntryPoint(
            self.member, HTTP, trigger, self.note, self.provenance, self.function, served_by=self.served_by
        )


class Taken(NamedTuple):
    """A framework keeps this lambda or method reference of the member as a handler, so the member does not run it."""

    member: str
    function: int


class Link(NamedTuple):
    """A framework runs the target because of what the source does or declares on that line."""

    source: str
    line: int
    target: str
    convention: str
    provenance: str = INFERRED
    made_with: str = ""  # When the framework makes an object of this class, it makes the target's too.
    function: int = 0  # If this is set, it leads to that lambda of the target.
    spares: tuple[str, ...] = ()  # These classes inherit the target, and it is not run on their objects.


class LinkDoubt(NamedTuple):
    """A link of the member could not be worked out. It would lead to the member, or else away from it."""

    member: str
    sentence: str
    is_outward: bool = False


class UnreadRequest(NamedTuple):
    """The member sends a request for a URL that fits no route. Its client may add a part that we do not see."""

    member: str
    line: int
    is_in_process: bool


class Gap(NamedTuple):
    """Entry points of this kind may be missing from the list."""

    kind: str
    sentence: str


class Outside(NamedTuple):
    """The end of a link in a file that is not Java. Its digest changes when its text does."""

    id: str
    kind: str
    name: str
    file: str
    line: int
    last_line: int
    digest: str = ""

    @property
    def node(self) -> Node:
        return Node(self.id, self.kind, self.name, self.file, self.line)


class Unreadable(NamedTuple):
    file: str
    cause: str


class Publishing(NamedTuple):
    source: str
    line: int
    type: str


class Sending(NamedTuple):
    source: str
    line: int
    broker: str
    destination: str


class Listening(NamedTuple):
    member: str
    type: str


class TableAccess(NamedTuple):
    """The member's own code or declaration touches a table on that line."""

    member: str
    line: int
    table: str
    use: str  # This is `reads`, `writes`, or `uses` where it does not show.
    entity: str = ""
    provenance: str = INFERRED
    role: str = ""  # `data/touches.py` lists these.
    called: str = ""  # This is the method of a repository, a mapper or a DAO that the line calls.


class TableMapping(NamedTuple):
    """The member is the entity itself, or its field. `data/entities.py` lists the ways."""

    member: str
    line: int
    table: str
    entity: str
    way: str


class TableSpelling(NamedTuple):
    """A naming strategy decides whether `OrderLine` is kept in `order_line` or in `orderline`, so both mean it."""

    spelling: str
    table: str


class KeyUse(NamedTuple):
    """The member reads a configuration key. `configuration/keys.py` says how a key may stand for several."""

    member: str
    line: int
    key: str
    way: str
    provenance: str = EXTRACTED


_OfRuns = EntryPoint | Route | Taken | Link | LinkDoubt | UnreadRequest | Gap | Outside | Unreadable
Finding = _OfRuns | Publishing | Sending | Listening | TableAccess | TableMapping | TableSpelling | KeyUse
_KINDS: tuple[Any, ...] = get_args(Finding)


class Family(NamedTuple):
    """Only a member with one of these annotations or names is an entry point, or is led to. With none, any may be.

    So is one that passes the test `may_concern`, which must be quick, since every question about a symbol runs it.
    """

    name: str
    find: Callable[["Code"], Iterator[Finding]]
    annotations: tuple[str, ...] = ()
    method_names: tuple[str, ...] = ()
    has_routes: bool = False
    may_concern: Callable[["Code", Node], bool] | None = None


def subject_of(finding: Finding) -> str | None:
    """Return the id of what a finding says is run, if it is about one thing."""
    if isinstance(finding, EntryPoint | Route | Taken | LinkDoubt | UnreadRequest):
        return finding.member
    return finding.target if isinstance(finding, Link) else finding.id if isinstance(finding, Outside) else None


def packed_findings(findings: Iterable[Finding]) -> list[bytes]:
    """Sorting makes the same sources give the same findings, however the index was made."""
    rows: dict[type, set[tuple[Any, ...]]] = {kind: set() for kind in _KINDS}
    for finding in findings:
        rows[type(finding)].add(tuple(finding))
    return [pack(sorted(rows[kind])) for kind in _KINDS]


class Findings:
    """Hold all that one family found. Each kind is unpacked when it is first needed."""

    def __init__(self, packed: Sequence[bytes], digests: Mapping[str, int]) -> None:
        self.packed = dict(zip(_KINDS, packed, strict=True))
        self.digests = digests  # Each file has one, of the findings about its declarations.

    @cached_property
    def routes(self) -> list[Route]:
        return self.of_kind(Route)

    @cached_property
    def gaps(self) -> list[Gap]:
        return self.of_kind(Gap)

    @cached_property
    def unreadable(self) -> list[Unreadable]:
        return self.of_kind(Unreadable)

    @cached_property
    def outside(self) -> dict[str, Outside]:
        return {place.id: place for place in self.of_kind(Outside)}

    @cached_property
    def outside_by_file(self) -> dict[str, list[Outside]]:
        return grouped((place.file, place) for place in self.outside.values())

    @cached_property
    def entry_points(self) -> dict[str, list[EntryPoint]]:
        entries = (*(route.entry_point for route in self.routes), *self.of_kind(EntryPoint))
        return grouped((entry.member, entry) for entry in entries)

    @cached_property
    def taken(self) -> set[Taken]:
        return set(self.of_kind(Taken))

    @cached_property
    def links_to(self) -> dict[str, list[Link]]:
        return grouped((link.target, link) for link in self.of_kind(Link))

    @cached_property
    def links_from(self) -> dict[str, list[Link]]:
        return grouped((link.source, link) for link in self.of_kind(Link))

    @cached_property
    def doubts(self) -> dict[str, list[LinkDoubt]]:
        return grouped((doubt.member, doubt) for doubt in self.of_kind(LinkDoubt))

    @cached_property
    def unread_requests(self) -> dict[str, list[UnreadRequest]]:
        return grouped((request.member, request) for request in self.of_kind(UnreadRequest))

    def of_kind(self, kind: Any) -> list[Any]:
        return list(map(kind._make, unpack(self.packed[kind])))


NO_FINDINGS = Findings(packed_findings(()), {})
