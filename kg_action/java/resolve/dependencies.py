"""What a file's result depends on, and what it offers to other files.

Both are keyed by the same small facts: a type's simple name, a class's header, and a class's members of one name. A
file needs resolving again exactly when another one changes its offer under a key that the file depends on. Failed
look-ups count, since a new declaration could make them succeed. Two keys that share a hash only cost extra work.

Every type that resolution handles was written in the file, came from a member that it looked up, or stands in the
header of such a type. So noting look-ups is enough, and memoized subtyping needs no bookkeeping.
"""

from collections.abc import Iterable, Iterator
from hashlib import blake2b
from zlib import crc32

from kg_action.java.resolve.members import ABSTRACT_METHODS, Lookup
from kg_action.java.resolve.names import FileScope
from kg_action.java.resolve.scope import Resolution
from kg_action.java.resolve.symbols import ClassSymbol, MethodSymbol
from kg_action.java.resolve.types import ArrayType, ClassType, Primitive, Type, TypeVariable, Wildcard, parts_of
from kg_action.java.syntax.model import CONSTRUCTOR

_HEADER = ""
_KEY_BYTES = 4
_FINGERPRINT_BYTES = 8
_CLOSURE = "<closure>"


def changed_keys(before: bytes, after: bytes) -> set[int]:
    """The keys under which two runs of joined offers differ."""
    size = _KEY_BYTES + _FINGERPRINT_BYTES
    old, new = ({joined[start : start + size] for start in range(0, len(joined), size)} for joined in (before, after))
    return {int.from_bytes(offer[:_KEY_BYTES]) for offer in old ^ new}


def offers_of(file: FileScope) -> list[bytes]:
    """Each is a key and a fingerprint of what the file declares under it, with names resolved."""
    offers = []
    for cls in _named_classes(file.classes):
        facts: dict[str, list[str]] = {_HEADER: [_describe_header(cls)]}
        for name, field in cls.fields.items():
            if name:
                facts[name] = [f"{field.flags} {_describe(cls.body_scope.resolve(field.type))}"]
        for method in cls.all_methods:
            described = _describe_method(method)
            facts.setdefault(method.name, []).append(described)
            if cls.is_interface:
                facts.setdefault(ABSTRACT_METHODS, []).append(described)
        offers += [_offer(_key(cls.id, name), "\n".join(lines)) for name, lines in facts.items()]
        offers.append(_offer(_key("", cls.name), f"{cls.id} {cls.decl.flags}"))
    return offers


def dependencies_of(resolution: Resolution) -> set[int]:
    """Call this after `offers_of`, which makes the look-ups that the file's declarations need."""
    file = resolution.file
    # A second class with the name of one of the file's own changes that one's id.
    keys = {_key("", name) for name in (*file.names_looked_up, *file.classes_by_name)}
    for cls in (*file.classes_found, *_named_classes(file.classes)):
        if cls.is_ours:
            keys |= _headers_around(cls)
    for lookup in resolution.lookups:
        if lookup.dependencies is None:
            lookup.dependencies = _dependencies_of_lookup(lookup)
        keys |= lookup.dependencies
    return keys


def _dependencies_of_lookup(lookup: Lookup) -> frozenset[int]:
    owners = [lookup.cls] if lookup.name == CONSTRUCTOR else lookup.cls.ancestors
    keys = {_key(owner.id, lookup.name) for owner in owners if owner.is_ours}
    if keys:
        types = [lookup.field_type] if lookup.field_type else []
        for method in lookup.methods:
            types += (*method.parameters, method.returns, *(each.bound for each in method.type_parameters))
        for cls in _our_classes_in(types):
            keys |= _headers_around(cls)
    return frozenset(keys)


def _headers_around(start: ClassSymbol) -> frozenset[int]:
    """The headers of the class and of every class of ours that its header leads to."""
    known: frozenset[int] | None = start.lookups.get(_CLOSURE)
    if known is None:
        pending, seen = [start], {start}
        while pending:
            cls = pending.pop()
            mentioned = _our_classes_in([*cls.supertypes, *(parameter.bound for parameter in cls.parameters)])
            for other in (*mentioned, *cls.written_superclasses(), cls.outer):
                if other and other.is_ours and other not in seen:
                    seen.add(other)
                    pending.append(other)
        known = start.lookups[_CLOSURE] = frozenset([_key(cls.id, _HEADER) for cls in seen])
    return known


def _our_classes_in(types: Iterable[Type]) -> list[ClassSymbol]:
    found = []
    for whole in types:
        for part in (whole,) if type(whole) is ClassType and not whole.arguments else parts_of(whole):
            if type(part) is ClassType:
                if part.cls.is_ours:
                    found.append(part.cls)
                elif part.cls.is_intersection:
                    found += _our_classes_in(part.cls.supertypes)
    return found


def _named_classes(classes: Iterable[ClassSymbol]) -> Iterator[ClassSymbol]:
    for cls in classes:
        yield cls
        yield from _named_classes(cls.nested)


def _describe_header(cls: ClassSymbol) -> str:
    written = [each.id for each in cls.written_superclasses()]
    # A record pattern takes the components by position.
    components = list(cls.fields) if cls.decl.kind == "record" else []
    supertypes = [_describe(each) for each in cls.supertypes]
    facts = cls.decl.kind, cls.decl.flags, cls.package, bool(cls.decl.superclass), _describe_parameters(cls.parameters)
    return repr((facts, written, supertypes, components))


def _describe_method(method: MethodSymbol) -> str:
    types = " ".join([_describe(each) for each in (*method.parameters, method.returns)])
    return f"{method.id} {method.flags} {types} {_describe_parameters(method.type_parameters)}"


def _describe_parameters(parameters: Iterable[TypeVariable]) -> str:
    return " ".join([f"{each.name}:{_describe(each.bound)}" for each in parameters])


def _describe(described: Type) -> str:
    if type(described) is ClassType:
        cls = described.cls
        inner = cls.supertypes if cls.is_intersection else described.arguments
        name = "?" + cls.id if cls.is_library else cls.id
        return f"{name}<{','.join([_describe(each) for each in inner])}>" if inner else name
    if type(described) is Primitive or type(described) is TypeVariable:
        return "'" + described.name
    if type(described) is ArrayType:
        return _describe(described.element) + "[]"
    if type(described) is Wildcard and (bound := described.upper or described.lower):
        return ("+" if described.upper else "-") + _describe(bound)
    return "*" if type(described) is Wildcard else "?"


def _key(class_id: str, name: str) -> int:
    return crc32(f"{class_id} {name}".encode("utf-8", "surrogatepass"))


def _offer(key: int, description: str) -> bytes:
    fingerprint = blake2b(description.encode("utf-8", "surrogatepass"), digest_size=_FINGERPRINT_BYTES).digest()
    return key.to_bytes(_KEY_BYTES) + fingerprint
