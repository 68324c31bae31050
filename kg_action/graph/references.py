"""The record of what each name in a file means. Call edges, exports and answers are all views of these records."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from kg_action.graph.model import CALLS, DOUBT, EXTRACTED, Edge, UnresolvedCall

# A name is used in one of these ways, or else it is called. `+=` and `++` both read and write.
READS = "reads"
WRITES = "writes"
USES = "uses"  # The name is that of a type, which may be an annotation.
SETS = "sets"  # The name is that of an annotation's element.
ENTERS = "enters"  # The name is a method's, whose call has no known class but starts from this one of a library.

# A target is declared in one of these.
PROJECT = "project"
JDK = "jdk"
LIBRARY = "library"
UNRESOLVED = "unresolved"

# A call finds the code to run in one of these ways (JLS 15.12.3).
VIRTUAL = "virtual"  # The receiver's class at run time decides, so an override may run.
ON_THIS = "this"  # The receiver is the caller's own object. The call is virtual, unless the target is private.
SUPER = "super"  # The target itself runs, however the receiver's class overrides it.
DIRECT = "direct"  # Nothing can override the target: it is static, private or a constructor, or no method.
# The name of a project's type is `DIRECT` too, unless it stands in one of these places.
LITERAL = "literal"  # It is a class literal, which hands the class to others.
SIGNATURE = "signature"  # It is in the head of a method or a constructor, which reflection can read.

UNKNOWN_CLASS = "?"

_new_edge = partial(tuple.__new__, Edge)  # This spares a call in Python for each edge.


class Binding(NamedTuple):
    """This is what a name means. A name with several possible meanings has an AMBIGUOUS binding for each.

    The target of a method outside the project has `(?)` for its parameters, and `?` for its class if that is unknown.
    """

    use: str
    name: str
    target: str
    origin: str
    provenance: str = EXTRACTED
    receiver: str = ""  # This is the static type of what stands before the dot, or is implied to.
    dispatch: str = DIRECT
    reason: str = ""  # This says why an unresolved name is so.
    is_implicit: bool = False  # No name is written: the compiler or Lombok adds this use.

    @property
    def may_run_an_override(self) -> bool:
        return self.dispatch in (VIRTUAL, ON_THIS)


class Reference(NamedTuple):
    source: str  # This is the id of the innermost declaration around the name.
    line: int
    binding: Binding


# Many names of a file share one binding, so references are kept as each binding's sources and lines.
Places = Sequence[tuple[str, int]]
References = Mapping[Binding, Places]


def each_reference(references: References) -> Iterator[Reference]:
    return (Reference(source, line, binding) for binding, places in references.items() for source, line in places)


def call_edges(calls: Iterable[tuple[Binding, Places]]) -> list[Edge]:
    """Make one edge from each member to each target. It has the lines of all such calls, and the firmest provenance."""
    edges: dict[tuple[str, str], Edge] = {}
    repeated: dict[tuple[str, str], list[int]] = {}
    for binding, places in calls:
        target, provenance = binding.target, binding.provenance
        for source, line in places:
            # A call that was read from a graph file has line 0, which is no line.
            if (key := (source, target)) not in edges:
                edges[key] = _new_edge((source, CALLS, target, provenance, (line,) if line else ()))
            else:
                repeated.setdefault(key, []).append(line)
                if provenance != edges[key].provenance and DOUBT[provenance] < DOUBT[edges[key].provenance]:
                    edges[key] = edges[key]._replace(provenance=provenance)
    for key, lines in repeated.items():
        edges[key] = _new_edge((*edges[key][:-1], tuple(sorted({*edges[key].lines, *lines} - {0}))))
    return list(edges.values())


class CallViews(NamedTuple):
    edges: list[Edge]
    external: dict[str, list[int]]
    unresolved: list[UnresolvedCall]


def call_views(references: References) -> CallViews:
    """Sort a file's written calls by where they lead, as `FileGraph` holds them."""
    linked = []
    external: dict[str, list[int]] = {}
    unresolved = []
    for binding, places in references.items():
        if binding.use != CALLS or binding.is_implicit:
            continue
        if binding.origin == PROJECT:
            linked.append((binding, places))
        elif binding.origin == UNRESOLVED:
            unresolved += [UnresolvedCall(source, binding.name, line, binding.reason) for source, line in places]
        else:
            external.setdefault(binding.name, []).extend([line for _, line in places])
    return CallViews(call_edges(linked), external, unresolved)


def unresolved_target(name: str) -> str:
    """Unresolved references are filed under this target, which holds nothing but the name as it is written."""
    return f"{UNKNOWN_CLASS}{name}"
