"""Find annotations as Spring does: written directly, repeated, or composed into another with aliased elements."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kg_action.frameworks.values.evaluation import Term, class_named
from kg_action.graph import ids
from kg_action.graph.description import Annotation, Array
from kg_action.graph.model import Node
from kg_action.store.hierarchy import Hierarchy, simple_name, spellings
from kg_action.store.reads import InheritedMemo, Memo
from kg_action.store.store import Store

_ALIAS_FOR = ("org.springframework.core.annotation.AliasFor",)
# The container of a repeatable annotation is named for it with an `s`, except for these.
_CONTAINERS = {"Schedules": "Scheduled", "NamedQueries": "NamedQuery", "NamedNativeQueries": "NamedNativeQuery"}
# In Spring's annotations, setting one element of such a pair overrides the other too.
_ALIASES = ({"value", "path"}, {"value", "url"}, {"value", "classes"})
# These speak only to the compiler, to a checker or to a reader, so nothing finds a declaration by them.
_INERT = frozenset(
    "Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NullMarked"  # noqa: SIM905
    " Contract CheckReturnValue CanIgnoreReturnValue VisibleForTesting Generated".split()
)


class Use(NamedTuple):
    """A use is a known annotation on a declaration. For a composed one, `line` is that of the outermost."""

    name: str
    elements: Mapping[str, Term]
    line: int

    def first(self, *names: str) -> Term:
        """Return the first of these elements that is set. One that is not is an empty array."""
        return next((self.elements[name] for name in names if name in self.elements), Term("", Array([])))

    @property
    def label(self) -> str:
        return f"@{simple_name(self.name)}"


class Annotations:
    def __init__(self, store: Store, hierarchy: Hierarchy) -> None:
        self._store = store
        self._hierarchy = hierarchy
        self._bearers = Memo(store.reads, self._find_bearers)
        self._meanings = Memo(store.reads, self._find_meanings)
        self._inherited = InheritedMemo(store.reads, self._find_inherited, hierarchy.parents, frozenset[str]())

    def may_bear(self, node: Node, wanted: tuple[str, ...]) -> bool:
        """Look at the types alone, which needs no description. The annotations of a method's parameters count."""
        return bool(node.annotations) and self.may_mean(node.annotations, wanted)

    def may_mean(self, written: Iterable[str], wanted: tuple[str, ...]) -> bool:
        return not all(map(spellings(wanted).isdisjoint, map(self._meanings.of, written)))

    def inherited_by(self, method: Node) -> tuple[str, ...] | frozenset[str]:
        """Return the types of a method's annotations, and of those of all that it overrides."""
        return self._inherited.of(method.id) if self._store.overrides_anything(method) else method.annotations

    def on(self, node_id: str, wanted: tuple[str, ...]) -> list[Use]:
        node = self._store.node(node_id)
        if not self.may_bear(node, wanted):
            return []
        return self.among(node.file, self._store.described(node_id).annotations, wanted)

    def nearest(self, node_ids: Iterable[str], wanted: tuple[str, ...]) -> list[Use]:
        return next((uses for node_id in node_ids if (uses := self.on(node_id, wanted))), [])

    def among(self, path: str, written: Iterable[Annotation], wanted: tuple[str, ...]) -> list[Use]:
        """Those that are written directly come first."""
        waiting = [(each, path, _terms(path, each), each.line) for each in written]
        composed: set[tuple[str, int]] = set()
        found = []
        for annotation, file, elements, line in waiting:
            if name := self._name_among(wanted, annotation.type, file):
                found.append(Use(name, elements, line))
            elif spellings(wanted).isdisjoint(self._meanings.of(annotation.type)):
                continue
            elif repeated := _repeated(annotation):
                waiting += [(each, file, _terms(file, each), each.line if file == path else line) for each in repeated]
            elif (annotation.type, line) not in composed:  # Annotations may be composed of each other.
                composed.add((annotation.type, line))
                waiting += [(*each, line) for each in self._parts_of(annotation.type, elements)]
        return found

    def bearers(self, wanted: tuple[str, ...]) -> list[Node]:
        """Return the declarations that may bear one of these."""
        return self._bearers.of(wanted)

    def _find_inherited(self, method_id: str) -> frozenset[str]:
        above = map(self._inherited.of, self._hierarchy.parents(method_id))
        return frozenset(self._store.node(method_id).annotations).union(*above)

    def _find_bearers(self, wanted: tuple[str, ...]) -> list[Node]:
        containers = [f"{name}s" for name in wanted] + [
            f"{name.rpartition('.')[0]}.{container}"
            for name in wanted
            for container, repeated in _CONTAINERS.items()
            if repeated == simple_name(name)
        ]
        types = sorted(spellings((*wanted, *containers)))
        found: dict[str, Node] = {}
        for annotation in types:
            for file in map(self._store.file, self._store.files_referring_to(annotation)):
                for node in file.annotated:
                    if node.id not in found and self.may_bear(node, wanted):
                        found[node.id] = node
                        types += [node.id] if node.kind == "annotation" else []
        return [found[node_id] for node_id in sorted(found)]

    def _find_meanings(self, type_id: str) -> frozenset[str]:
        """Return an annotation's name with those of all that it holds or is composed of."""
        found, queue = {type_id}, [type_id]
        for current in queue:
            new = set(self._store.node(current).annotations) - found
            found |= new
            queue += new
        names = set(map(ids.qualified_name, found))
        for name in list(names):
            package, dot, simple = name.rpartition(".")
            names.add(package + dot + _CONTAINERS.get(simple, simple.removesuffix("s")))
        return frozenset(names)

    def _name_among(self, wanted: tuple[str, ...], type_id: str, path: str) -> str | None:
        name = ids.qualified_name(type_id)
        if name in wanted:
            return name
        if self._store.declares(type_id):
            return None
        imported = (f"{package}.{name}" for package in self._store.description_of(path).wildcard_imports)
        return next((each for each in imported if each in wanted), None)

    def _parts_of(self, composed: str, given: Mapping[str, Term]) -> Iterator[tuple[Annotation, str, dict[str, Term]]]:
        """Yield the annotations on a composed one, each with the elements that the composed one overrides."""
        if not self._store.declares(composed):
            return
        path = self._store.node(composed).file
        for part in self._store.described(composed).annotations:
            elements = _terms(path, part)
            # What is given goes last, so that it wins over the default of an element with the same meaning.
            for member in sorted(self._store.members(composed), key=lambda member: member.name in given):
                declaration = self._store.described(member.id)
                default = [Term(path, value) for value in declaration.values]
                value = given.get(member.name) or next(iter(default), None)
                overridden = self._overridden_element(member, declaration.annotations, part.type)
                if value and overridden and (member.name in given or not _is_empty(value)):
                    elements = {name: each for name, each in elements.items() if {name, overridden} not in _ALIASES}
                    elements[overridden] = value
            yield part, path, elements

    def _overridden_element(self, member: Node, annotations: list[Annotation], part: str) -> str | None:
        """An element overrides the one that @AliasFor names. Without that, Spring 6 takes the same name."""
        for alias in self.among(member.file, annotations, _ALIAS_FOR):
            target = class_named(alias.first("annotation").value)
            if target and ids.qualified_name(target) in self._meanings.of(part):
                named = alias.first("attribute", "value").value
                return named if isinstance(named, str) and named else member.name
            if target:
                return None
        return None if member.name == "value" else member.name


def _terms(path: str, annotation: Annotation) -> dict[str, Term]:
    return {name: Term(path, value) for name, value in annotation.elements.items()}


def _is_empty(term: Term) -> bool:
    return term.value == "" or (type(term.value) is Array and not term.value.values)


def _repeated(container: Annotation) -> list[Annotation]:
    held = container.elements.get("value")
    return [each for each in (held.values if type(held) is Array else [held]) if type(each) is Annotation]


def nested_use(term: Term) -> Use | None:
    """Take an annotation that is the argument of another."""
    if type(term.value) is not Annotation:
        return None
    return Use(term.value.type, _terms(term.path, term.value), term.value.line)


def active_annotations(nodes: Iterable[Node]) -> list[str]:
    """Name the annotations of some declarations by which a framework may find them."""
    names = (ids.type_name(each) for node in nodes for each in node.annotations if not each.startswith("lombok."))
    return [f"@{name}" for name in dict.fromkeys(names) if name not in _INERT]
