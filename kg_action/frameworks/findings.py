"""What a family of conventions finds. All of it is plain data, so that it can be cached."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from kg_action.graph.model import EXTRACTED, INFERRED, Node
from kg_action.settings import HTTP

if TYPE_CHECKING:
    from kg_action.frameworks.values.code import Code

ANY_VERB = "ANY"


class EntryPoint(NamedTuple):
    member: str
    kind: str
    trigger: str
    note: str = ""
    provenance: str = EXTRACTED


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

    @property
    def entry_point(self) -> EntryPoint:
        return EntryPoint(self.member, HTTP, f"{self.verb} {self.path}", self.note, self.provenance)


class Link(NamedTuple):
    """A framework runs the target because of what the source does or declares on that line."""

    source: str
    line: int
    target: str
    convention: str
    provenance: str = INFERRED


class Doubt(NamedTuple):
    """A link of the member could not be worked out. It would lead to the member, or else away from it."""

    member: str
    sentence: str
    is_outward: bool = False


class Gap(NamedTuple):
    """Entry points of this kind may be missing from the list."""

    kind: str
    sentence: str


class Outside(NamedTuple):
    """This stands for a link's end in a file that is not Java. Its digest changes when its text does."""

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


Finding = EntryPoint | Route | Link | Doubt | Gap | Outside | Unreadable
_KINDS: tuple[Any, ...] = (EntryPoint, Route, Link, Doubt, Gap, Outside, Unreadable)


class Family(NamedTuple):
    """Only a member with one of these annotations or names is an entry point, or is led to. With none, any may be."""

    name: str
    find: Callable[["Code"], Iterator[Finding]]
    annotations: tuple[str, ...] = ()
    method_names: tuple[str, ...] = ()
    has_routes: bool = False


def as_plain_data(findings: Iterable[Finding]) -> list[list[tuple[Any, ...]]]:
    """Sorting makes the same sources give the same findings, however the index was made."""
    rows: dict[type, set[tuple[Any, ...]]] = {kind: set() for kind in _KINDS}
    for finding in findings:
        rows[type(finding)].add(tuple(finding))
    return [sorted(rows[kind]) for kind in _KINDS]


class Findings:
    def __init__(self, plain: list[list[tuple[Any, ...]]]) -> None:
        entry_points, routes, links, doubts, gaps, outside, unreadable = plain
        self.routes = [Route(*row) for row in routes]
        self.gaps = [Gap(*row) for row in gaps]
        self.outside = {row[0]: Outside(*row) for row in outside}
        self.unreadable = [Unreadable(*row) for row in unreadable]
        self.entry_points: dict[str, list[EntryPoint]] = {}
        for entry in (*(route.entry_point for route in self.routes), *map(EntryPoint._make, entry_points)):
            self.entry_points.setdefault(entry.member, []).append(entry)
        self.links_to: dict[str, list[Link]] = {}
        self.links_from: dict[str, list[Link]] = {}
        for link in map(Link._make, links):
            self.links_to.setdefault(link.target, []).append(link)
            self.links_from.setdefault(link.source, []).append(link)
        self.doubts: dict[str, list[Doubt]] = {}
        for doubt in map(Doubt._make, doubts):
            self.doubts.setdefault(doubt.member, []).append(doubt)
