"""Say why a library may use a member by reflection, for its name, its shape or its class."""

from collections.abc import Callable, Iterator

from kg_action.analysis.annotation_roles import AnnotationRoles
from kg_action.analysis.class_literals import handings_of, kinds_listed_in
from kg_action.analysis.unread_uses import property_of
from kg_action.analysis.view import View
from kg_action.graph import ids
from kg_action.graph.flags import PRIVATE, STATIC, TRANSIENT
from kg_action.graph.model import CALLS, CONSTRUCTOR, FIELD, INITIALIZER, METHOD, Node
from kg_action.graph.references import ON_THIS, READS, SIGNATURE, USES, WRITES
from kg_action.wording import listed

SERIALIZATION = frozenset(
    (
        *("serialVersionUID", "serialPersistentFields", "readObject", "readObjectNoData", "writeObject"),
        *("readResolve", "writeReplace"),
    )
)
_FACTORIES = ("valueOf", "fromString", "of", "from")
_LAUNCHED = ("main", "premain", "agentmain")
_ARGUMENTS = ((), ("String[]",), ("String...",), ("String",))
_MAPPER = ("org.mapstruct.Mapper", "Mapper")
_FLUENT = ("with", "has", "add")
_FIELD_SERIALIZERS = ("Gson", "GsonBuilder", "XStream", "Kryo", "ObjectOutputStream")


def is_launched(member: Node) -> bool:
    return member.kind == METHOD and member.name in _LAUNCHED and member.parameters[:1] in _ARGUMENTS


def _may_serve_mapping(member: Node) -> bool:
    """A generated mapper calls constructors, accessors in any style, and builders."""
    if member.flags & PRIVATE or member.kind not in (METHOD, CONSTRUCTOR):
        return False
    return member.kind == CONSTRUCTOR or len(member.parameters) < (1 if member.is_static else 2)


class Reflection:
    """Only what the files that `counts` accepts do is a reason."""

    def __init__(self, view: View, roles: AnnotationRoles, counts: Callable[[str], bool]) -> None:
        self._view = view
        self._store = view.store
        self._roles = roles
        self._counts = counts
        cache = view.store.reads.cache
        self._handings = cache(lambda class_id: list(handings_of(view.store, roles, class_id, counts)))
        self._handed = cache(self._find_handed)
        self._holders = cache(self._find_holders)
        self._is_mapped = cache(self._decide_mapped)
        self._is_worker = cache(self._decide_worker)
        self._mappers = cache(self._find_mappers)

    def reasons(self, member: Node) -> Iterator[str]:
        owner = self._store.node(member.owner)
        if member.name in SERIALIZATION:
            yield "Java's serialization finds it by its name."
        elif member.kind == INITIALIZER:
            yield "It runs when its class is initialized or instantiated: ask for its impact."
        elif member.kind == FIELD:
            yield from self._of_field(member, owner)
        elif member.kind == CONSTRUCTOR:
            yield from self._of_constructor(member, owner)
        else:
            yield from self._of_method(member, owner)
        if places := self._handed(owner.id, member.kind):
            yield f"Its class is handed to code that may use it by reflection: {listed(places)}."
        if _may_serve_mapping(member) and (mappers := self._mappers(owner.id)):
            yield f"The code that MapStruct generates may call it: {listed(mappers)}."

    def _of_method(self, method: Node, owner: Node) -> Iterator[str]:
        store, above = self._store, self._view.hierarchy.all_above(method.id)
        if is_launched(method):
            yield "The JVM starts a program with it."
        if any(ids.owner_of(each).endswith(("MBean", "MXBean")) for each in (method.id, *above)):
            yield "JMX calls the methods of an MBean interface."
        if method.is_static and method.name in _FACTORIES and method.parameters == ("String",):
            yield "Serializers and web frameworks call it by reflection, to convert a string."
        if method.name == "canEqual" and store.declares(f"{owner.id}#equals(Object)"):
            yield "The `equals` that Lombok generates calls it."
        classes = [] if method.flags & PRIVATE else [owner, *(store.node(ids.owner_of(each)) for each in above)]
        marks = self._roles.finding([owner]) if owner.kind == "annotation" else []
        if marks := marks or [each for cls in classes if cls.annotations for each in self._roles.serving(cls)]:
            yield f"A framework may use it for the annotations of its class: {listed(marks)}."
        if not method.is_static and (name := self._property(method, owner)) and not self._is_worker(owner.id):
            yield f"Serializers, mappers and templates may call it for the property `{name}`."

    def _property(self, method: Node, owner: Node) -> str | None:
        """Some mappers also call private accessors, and take `name()`, `withName(x)` and the like for accessors."""
        if name := property_of(method):
            return name if not method.flags & PRIVATE or method.parameters or self._is_mapped(owner.id) else None
        rest = next((method.name.removeprefix(each) for each in _FLUENT if method.name.startswith(each)), method.name)
        name = rest[:1].lower() + rest[1:]
        fits = len(method.parameters) < 2 and self._store.declares(f"{owner.id}#{name}")
        return name if fits and (owner.kind == "record" or self._is_mapped(owner.id)) else None

    def _of_constructor(self, constructor: Node, owner: Node) -> Iterator[str]:
        store = self._store
        constructors = [member for member in store.members(owner.id) if member.kind == CONSTRUCTOR]
        if owner.kind == "enum":
            return
        if self._view.hierarchy.is_subtype(owner.id, "java.lang.Throwable"):
            pass  # An exception is thrown, and not bound from data.
        elif not constructor.parameters:
            yield "Serializers, mappers and containers call a constructor without parameters by reflection."
        elif constructor.parameters == ("String",):
            yield "Serializers and web frameworks call it by reflection, to convert a string."
        elif owner.kind == "record" and len(constructor.parameters) == len(self._instance_fields(owner.id)):
            yield "Serializers and mappers call a record's canonical constructor by reflection."
        has_blank = any(not each.parameters for each in constructors)
        if marks := self._roles.serving(owner) if has_blank else self._roles.finding([owner]):
            yield f"A framework may use it for the annotations of its class: {listed(marks)}."
        makers = {path for each in constructors for path in store.files_referring_to(each.id)}
        users = set(store.files_referring_to(owner.id)) - {owner.file}
        if not has_blank and not any(map(self._counts, makers)) and any(map(self._counts, users)):
            yield "Other files use its class although no constructor is called, so one may be called by reflection."

    def _of_field(self, field: Node, owner: Node) -> Iterator[str]:
        found = (each for use in (READS, WRITES) for each in self._store.references_to(field.id, use))
        generated = {source for binding, places in found if binding.is_implicit for source, _ in places}
        if f"{owner.id}#values()" in generated:
            if self._is_looked_up(owner):
                yield "Its enum's constants are listed, looked up or stored, so data may name it."
        elif generated:
            names = sorted(map(ids.member_name, generated))
            yield f"Generated members use it, which serializers and mappers call by reflection: {listed(names)}."
        elif self._may_be_data(field) and (field.is_public or self._is_mapped(owner.id)):
            yield "Serializers and mappers may read or fill the fields of its class."

    def _may_be_data(self, field: Node) -> bool:
        return not field.flags & (TRANSIENT | STATIC) and not self._is_worker(field.owner)

    def _is_looked_up(self, enum: Node) -> bool:
        """A value that comes from outside arrives in a field, or through a method that a framework sees."""
        store = self._store
        if self._roles.finding([enum, *store.members(enum.id)]) or self._handed(enum.id, CONSTRUCTOR):
            return True
        if any(store.references_to(f"{enum.id}#{each}", CALLS) for each in ("values()", "valueOf(String)")):
            return True
        heads = self._heads_naming(enum.id)
        return any(each.kind != METHOD or each.annotations or each.is_abstract or property_of(each) for each in heads)

    def _heads_naming(self, class_id: str) -> Iterator[Node]:
        """Yield the instance fields, methods and constructors in whose declared types a class stands."""
        for binding, places in self._store.references_to(class_id, USES):
            for node in map(self._store.node, {source for source, _ in places}):
                if binding.dispatch == SIGNATURE or (node.kind == FIELD and not node.is_static):
                    yield node

    def _instance_fields(self, class_id: str) -> list[Node]:
        return [each for each in self._store.fields(class_id) if not each.is_static]

    def _decide_worker(self, class_id: str) -> bool:
        classes = [self._store.node(each) for each in self._view.hierarchy.at_or_below(class_id)]
        made = [each for each in classes if each.kind != "interface" and not each.is_abstract and not each.is_local]
        made = [each for each in made if not self._store.is_test(each.file)]
        return bool(made) and all(map(self._roles.is_worker, made))

    def _decide_mapped(self, class_id: str) -> bool:
        """Say whether objects of a class may be serialized or stored, on their own or inside others."""
        seen = dict.fromkeys(self._view.hierarchy.at_or_below(class_id))
        waiting = list(seen)
        for current in waiting:
            if self._is_worker(current):
                continue
            if self._shows_mapping(self._store.node(current)):
                return True
            waiting += [each for each in self._holders(current) if each not in seen]
            seen |= dict.fromkeys(self._holders(current))
        return False

    def _shows_mapping(self, cls: Node) -> bool:
        store, roles = self._store, self._roles
        if not roles.is_bean(cls) and roles.finding([cls, *self._instance_fields(cls.id)]):
            return True
        if self._view.hierarchy.is_subtype(cls.id, "java.io.Serializable") or self._handed(cls.id, CONSTRUCTOR):
            return True
        if any(each.kind == METHOD and roles.finding([each]) for each in self._heads_naming(cls.id)):
            return True
        users = set(store.files_referring_to(cls.id))
        return any(users.intersection(store.files_naming_outside(name)) for name in _FIELD_SERIALIZERS)

    def _find_holders(self, class_id: str) -> list[str]:
        return [each.owner for each in self._heads_naming(class_id) if each.kind == FIELD]

    def _find_handed(self, class_id: str, kind: str) -> list[str]:
        """A class is also looked through as part of a subclass, and by its own or its parents' `getClass()`."""
        store, hierarchy = self._store, self._view.hierarchy
        classes = [class_id] if kind == CONSTRUCTOR else hierarchy.at_or_below(class_id)
        found = (each for cls in classes for each in self._handings(cls))
        places = [f"{each.path}:{each.line}" for each in found if each.kind == kind]
        files = (store.node(each).file for each in (class_id, *hierarchy.all_above(class_id)))
        own = [each for each in files if kind in kinds_listed_in(store, each) and self._asks_for_own_class(each)]
        return places + own

    def _asks_for_own_class(self, path: str) -> bool:
        return any(each.dispatch == ON_THIS for each, _ in self._store.references_of(path).calls_named("getClass"))

    def _find_mappers(self, class_id: str) -> list[str]:
        """MapStruct also maps the classes that the mapped ones hold."""
        store = self._store
        if not (mappers := {path for each in _MAPPER for path in store.files_referring_to(each)}):
            return []
        classes = {*self._view.hierarchy.at_or_below(class_id), *self._holders(class_id)}
        files = sorted(mappers.intersection(path for each in classes for path in store.files_referring_to(each)))
        return [path for path in files if any(self._roles.is_mapstruct(each, path) for each in self._marks_in(path))]

    def _marks_in(self, path: str) -> set[str]:
        return {each for node in self._store.file(path).annotated if node.is_type for each in node.annotations}
