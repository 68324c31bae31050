"""Turn what a file asked the symbol table into keys, and what it declares into fingerprints under the same keys.

A key stands for a class's simple name, a class's header, or a class's members of one name. A file needs resolving
again exactly when a fingerprint changes under a key that it depends on. Failed look-ups count, since a new declaration
could make them succeed. Two keys that share a hash only cost extra work. A member class, such as one more `Builder`,
counts only for the files that ask for its name and also depend on the header of the class around it.

Every type that the rules handle was named in the file, came with a member that the table handed out, or stands in the
header of such a type. So the headers around each answer are recorded with it, and subtyping needs no bookkeeping.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from hashlib import blake2b
from struct import Struct
from zlib import crc32

from kg_action.java.model import jdk
from kg_action.java.model.declared import DeclaredClass, FieldSymbol, MethodSymbol
from kg_action.java.model.file_names import FileNames, module_key
from kg_action.java.model.types import (
    ArrayType,
    ClassSymbol,
    ClassType,
    Primitive,
    Type,
    TypeVariable,
    Wildcard,
    parts_of,
)
from kg_action.java.syntax import tree

# These stand where a member's name would, for questions about all members of a kind.
ABSTRACT_METHODS = "<abstract>"
ALL_FIELDS = "<fields>"
DELEGATES = "<delegates>"
_HEADER = "<header>"

# An answer that rests on more classes than this depends on a wide key instead, which stands for any class at all.
_MOST_CLASSES = 100
_ANY_CLASS = "*"

_FINGERPRINT_BYTES = 8
# An entry holds a key, its wide key, the key of the header around a member class or else 0, and a fingerprint.
_ENTRY = Struct(f">III{_FINGERPRINT_BYTES}s")


def _class_hash(class_id: str) -> int:
    return crc32(f"{class_id} ".encode("utf-8", "surrogatepass"))


def _key(class_id: str, name: str) -> int:
    return crc32(name.encode(), _class_hash(class_id))


@cache
def _name_key(name: str) -> int:
    return crc32(name.encode("utf-8", "surrogatepass"))


_ANY_HEADER = frozenset([_key(_ANY_CLASS, _HEADER)])
# A class in a JDK package takes part in the JDK's signatures, so any file can meet it without asking for it.
_JDK_REPLACEMENTS = _name_key("<jdk>")


class ChangedKeys:
    """These are the keys under which two runs of joined fingerprints differ."""

    def __init__(self, before: bytes, after: bytes) -> None:
        entries = set(_ENTRY.iter_unpack(before)) ^ set(_ENTRY.iter_unpack(after))
        self._anywhere = {key for *keys, around, _ in entries if not around for key in keys}
        self._headers_around: dict[int, set[int]] = {}
        for key, _, around, _ in entries:
            if around:
                self._headers_around.setdefault(key, set(_ANY_HEADER)).add(around)
        self.keys = self._anywhere.union(self._headers_around)

    def concern(self, dependencies: Sequence[int]) -> bool:
        return any(
            key in self._anywhere or not self._headers_around[key].isdisjoint(dependencies)
            for key in self.keys.intersection(dependencies)
        )


class Question:
    """This is a question about a class's members of one name, with the members that answered it."""

    __slots__ = ("cls", "found", "keys", "mentioned", "name")

    def __init__(self, cls: ClassSymbol, name: str, found: Sequence[MethodSymbol | FieldSymbol] = ()) -> None:
        self.cls = cls
        self.name = name
        self.found = found
        # `DependencyKeys` works these out once.
        self.keys: Sequence[int] | None = None
        self.mentioned: Sequence[ClassSymbol] = ()


def wide_question(cls: ClassSymbol, name: str) -> Question:
    """Return a question whose answer may change with any class's members of that name."""
    question = Question(cls, name)
    question.keys = [_key(_ANY_CLASS, name)]
    return question


class DependencyKeys:
    def __init__(self) -> None:
        self._headers: dict[ClassSymbol, frozenset[int]] = {}
        self._ancestors: dict[ClassSymbol, list[int]] = {}

    def of_file(self, file: FileNames, own: Sequence[DeclaredClass], questions: Iterable[Question]) -> set[int]:
        # A second class with the name of one of the file's own changes that one's id.
        keys = {_JDK_REPLACEMENTS, *map(_name_key, file.names_asked), *map(_name_key, file.own_classes)}
        classes = file.classes_found.union(_with_nested(own))
        for question in questions:
            keys.update(self._work_out(question) if question.keys is None else question.keys)
            classes.update(question.mentioned)
        for cls in classes:
            if cls.is_in_project:
                keys |= self._headers.get(cls) or self._find_headers_around(cls)
        return keys

    def _work_out(self, question: Question) -> Sequence[int]:
        cls, name = question.cls, question.name.encode()
        owners = self._ancestors.get(cls)
        if owners is None:
            is_wide = len(cls.ancestors) > _MOST_CLASSES
            ids = [_ANY_CLASS] if is_wide else [each.id for each in cls.ancestors if each.is_in_project]
            owners = self._ancestors[cls] = list(map(_class_hash, ids))
        if cls.is_in_project and question.name in (tree.CONSTRUCTOR, ALL_FIELDS):
            owners = owners[:1]
        question.keys = keys = [crc32(name, owner) for owner in owners]
        if keys and question.found:
            types: list[Type] = []
            for member in question.found:
                if type(member) is FieldSymbol:
                    types.append(member.type)
                else:
                    types += (*member.parameters, member.returns, *[each.bound for each in member.type_parameters])
            mentioned = set(_project_classes_in(types))
            if len(mentioned) > _MOST_CLASSES:
                keys += _ANY_HEADER
            else:
                question.mentioned = tuple(mentioned)
        return keys

    def _find_headers_around(self, start: ClassSymbol) -> frozenset[int]:
        keys = set()
        for cls in _reached_through_headers([start]):
            keys.add(_key(cls.id, _HEADER))
            if len(keys) > _MOST_CLASSES or self._headers.get(cls) is _ANY_HEADER:
                return self._headers.setdefault(start, _ANY_HEADER)
        return self._headers.setdefault(start, frozenset(keys))


def fingerprints_of(classes: Sequence[DeclaredClass], module: tree.ModuleDeclaration | None) -> bytes:
    """Describe what a file declares, with names resolved."""
    entries = [_entry(_name_key(module_key(module.name)), repr(module))] if module else []
    named = list(_with_nested(classes))
    for cls in named:
        facts: dict[str, list[str]] = {_HEADER: [_describe_header(cls)]}
        for name, field in cls.fields.items():
            described = f"{name} {field.flags} {_describe(field.type)}"
            facts[name] = [described]
            facts.setdefault(ALL_FIELDS, []).append(described)
        for method in cls.all_methods:
            described = _describe_method(method)
            facts.setdefault(method.name, []).append(described)
            if cls.is_interface:
                facts.setdefault(ABSTRACT_METHODS, []).append(described)
        if cls.delegates:
            facts[DELEGATES] = [line for member in cls.delegates for line in facts[member.name]]
        own, any_class = _class_hash(cls.id), _class_hash(_ANY_CLASS)
        for name, lines in facts.items():
            encoded = name.encode()
            entries.append(_entry(crc32(encoded, own), "\n".join(lines), crc32(encoded, any_class)))
        # A file looks into the other copies of a class without depending on their headers.
        around = _key(cls.outer.id, _HEADER) if cls.outer and "@" not in cls.id else 0
        entries.append(_entry(_name_key(cls.name), f"{cls.id} {cls.flags}", around=around))
    if classes and classes[0].package in jdk.packages():
        headers = [f"{cls.id} {_describe_header(cls)}" for cls in _reached_through_headers(named)]
        entries.append(_entry(_JDK_REPLACEMENTS, "\n".join(headers)))
    return b"".join(entries)


def _entry(key: int, description: str, wide_key: int | None = None, around: int = 0) -> bytes:
    fingerprint = blake2b(description.encode("utf-8", "surrogatepass"), digest_size=_FINGERPRINT_BYTES).digest()
    return _ENTRY.pack(key, key if wide_key is None else wide_key, around, fingerprint)


def _reached_through_headers(starts: Sequence[ClassSymbol]) -> Iterator[DeclaredClass]:
    """Yield the classes, and every class of the project that their headers lead to."""
    queue, seen = list(starts), set(starts)
    for cls in queue:
        if type(cls) is DeclaredClass:
            yield cls
            mentioned = _project_classes_in([*cls.supertypes, *(parameter.bound for parameter in cls.parameters)])
            for other in (*mentioned, *cls.named_parents(), cls.outer):
                if other and other.is_in_project and other not in seen:
                    seen.add(other)
                    queue.append(other)


def _project_classes_in(types: Iterable[Type]) -> list[ClassSymbol]:
    found = []
    for whole in types:
        for part in parts_of(whole) if whole.size > 1 else (whole,):
            if type(part) is ClassType:
                if part.cls.is_in_project:
                    found.append(part.cls)
                elif part.cls.is_intersection or part.cls.is_library:
                    found += _project_classes_in(part.cls.supertypes)
    return found


def _with_nested(classes: Iterable[DeclaredClass]) -> Iterator[DeclaredClass]:
    for cls in classes:
        yield cls
        yield from _with_nested(cls.nested)


def _describe_header(cls: DeclaredClass) -> str:
    named = [each.id for each in cls.named_parents()]
    supertypes = [_describe(each) for each in cls.supertypes]
    parameters = _describe_parameters(cls.parameters)
    return f"{cls.kind} {cls.flags} {cls.package} {cls.writes_superclass} {parameters} {named} {supertypes}"


def _describe_method(method: MethodSymbol) -> str:
    types = " ".join([_describe(each) for each in (*method.parameters, method.returns)])
    generic = _describe_parameters(method.type_parameters) if method.type_parameters else ""
    return f"{method.id} {method.flags} {types} {generic}"


def _describe_parameters(parameters: Iterable[TypeVariable]) -> str:
    return " ".join([f"{each.name}:{_describe(each.bound)}" for each in parameters])


def _describe(described: Type) -> str:
    if type(described) is ClassType:
        cls = described.cls
        inner = cls.supertypes if cls.is_intersection else described.arguments
        name = f"?{cls.id}:{[each.cls.id for each in cls.supertypes]}" if cls.is_library else cls.id
        return f"{name}<{','.join([_describe(each) for each in inner])}>" if inner else name
    if type(described) is Primitive or type(described) is TypeVariable:
        return "'" + described.name
    if type(described) is ArrayType:
        return _describe(described.element) + "[]"
    if type(described) is Wildcard and (bound := described.upper or described.lower):
        return ("+" if described.upper else "-") + _describe(bound)
    return "*" if type(described) is Wildcard else "?"
