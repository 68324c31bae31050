"""Say what follows once unseen code knows of a class: it may create an object, and fill that with others."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from kg_action.graph.flags import ABSTRACT, PRIVATE, STATIC
from kg_action.graph.model import CONSTRUCTOR, METHOD, Node
from kg_action.link.facts import CREATABLE, EXISTS, EXPOSED, FILLED, FOR_SAFETY, INITIALIZED, NAMED, SPAWNING
from kg_action.link.rows import RowFields
from kg_action.store.store import Store

BINDING, REFLECTION = "binding or serialization", "reflection"
_WITHOUT_CONSTRUCTORS = {"interface": (INITIALIZED, EXISTS), "annotation": (NAMED,)}


def rows_of_creation(
    store: Store, cls: Node, members: list[Node], heads: Mapping[str, Sequence[str]], in_fields: list[str]
) -> Iterator[RowFields]:
    """`heads` gives each declaration the project's types that reflection can read from it."""
    creatable, filled, held = CREATABLE + cls.id, FILLED + cls.id, list[str]()
    is_builder = cls.name.endswith("Builder") or any(each.name == "build" and not each.parameters for each in members)
    for fact in (EXPOSED, *_WITHOUT_CONSTRUCTORS.get(cls.kind, ())):
        yield creatable, fact + cls.id, "", FOR_SAFETY, 0, ""
    for member in members:
        in_head = heads.get(member.id, ())
        if member.kind == CONSTRUCTOR or (member.flags & STATIC and _may_be_factory(member, in_head)):
            yield creatable, member.id, "", FOR_SAFETY, 0, REFLECTION
            held += in_head
        elif member.name == "main":
            yield creatable, member.id, SPAWNING, FOR_SAFETY, 0, "another process"
        elif member.kind == METHOD and _may_configure(cls, member, is_builder):
            yield creatable, member.id, "", FOR_SAFETY, 0, BINDING
            held += in_head
        elif member.flags & ABSTRACT and in_head and cls.kind == "interface" and not store.below(cls.id):
            held += in_head  # Whatever implements it has to make what its methods return.
    above = store.above(cls.id)
    if held or in_fields or above:
        yield creatable, filled, "", FOR_SAFETY, 0, ""
        yield from ((filled, CREATABLE + each, "", FOR_SAFETY, 0, BINDING) for each in dict.fromkeys(held + in_fields))
        yield from ((filled, FILLED + edge.target, "", FOR_SAFETY, 0, "") for edge in above)


def _may_be_factory(method: Node, in_head: Iterable[str]) -> bool:
    is_converter = len(method.parameters) <= 1 and method.owner in in_head and not method.flags & PRIVATE
    return method.kind == METHOD and (is_converter or method.name in ("provider", "builder", "newBuilder"))


def _may_configure(cls: Node, method: Node, is_builder: bool) -> bool:
    """A library that creates an object may also call its adders, and a builder's methods whatever their names."""
    if method.flags & (PRIVATE | STATIC | ABSTRACT):
        return False
    return is_builder or (
        method.name.startswith(("add", "set")) and len(method.parameters) == 1 and not cls.annotations
    )
