"""Find annotations as Spring does: written directly, repeated, or composed into another with aliased elements."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from kg_action.frameworks.values.classes import simple_name, spellings
from kg_action.frameworks.values.evaluation import Term, class_named
from kg_action.graph import ids
from kg_action.graph.description import Annotation, Array
from kg_action.graph.model import Node
from kg_action.java.model.traversal import parents_first
from kg_action.store.descriptions import Descriptions
from kg_action.store.graph_index import GraphIndex

_ALIAS_FOR = ("org.springframework.core.annotation.AliasFor",)
# The container of a repeatable annotation is named for it with an `s`, except for these.
_CONTAINERS = {"Schedules": "Scheduled"}
# In Spring's annotations, setting one element of such a pair overrides the other too.
_ALIASES = ({"value", "path"}, {"value", "url"}, {"value", "classes"})


class Use(NamedTuple):
    """This is a known annotation on a declaration. For a composed one, `line` is that of the outermost."""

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
    def __init__(self, index: GraphIndex, descriptions: Descriptions, in_file: Callable[[str], bool]) -> None:
        self._in_file = in_file
        self._index = index
        self._descriptions = descriptions
        self._bearers: dict[tuple[str, ...], list[Node]] = {}
        self._meanings: dict[str, frozenset[str]] = {}
        self._inherited: dict[str, frozenset[str]] = {}

    def may_bear(self, node: Node, wanted: tuple[str, ...]) -> bool:
        """Look at the types alone, which needs no description. The annotations of a method's parameters count."""
        return self.may_mean(self._index.annotations_of(node), wanted)

    def may_mean(self, written: Iterable[str], wanted: tuple[str, ...]) -> bool:
        return any(not spellings(wanted).isdisjoint(self._meanings_of(each)) for each in written)

    def inherited_by(self, method_id: str) -> frozenset[str]:
        """Return the types of a method's annotations, and of those of all that it overrides."""
        index, known = self._index, self._inherited

        def above(method: str) -> list[str]:
            return [edge.target for edge in index.above(method)]

        if method_id not in known:
            for method in parents_first(method_id, above, known.__contains__):
                inherited = (known.get(each, frozenset()) for each in above(method))
                known[method] = frozenset(index.annotations_of(index.node(method))).union(*inherited)
        return known[method_id]

    def on(self, node_id: str, wanted: tuple[str, ...]) -> list[Use]:
        node = self._index.node(node_id)
        if not self.may_bear(node, wanted):
            return []
        return self.among(node.file, self._descriptions.declaration(node_id).annotations, wanted)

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
            elif spellings(wanted).isdisjoint(self._meanings_of(annotation.type)):
                continue
            elif repeated := _repeated(annotation):
                waiting += [(each, file, _terms(file, each), each.line if file == path else line) for each in repeated]
            elif (annotation.type, line) not in composed:  # Annotations may be composed of each other.
                composed.add((annotation.type, line))
                waiting += [(*each, line) for each in self._parts_of(annotation.type, elements)]
        return found

    def bearers(self, wanted: tuple[str, ...], *, describe: bool = True) -> list[Node]:
        """Return the declarations that may bear one of these, and describe their files all at once."""
        if wanted not in self._bearers:
            self._bearers[wanted] = self._find_bearers(wanted)
        if describe:
            self._descriptions.load(node.file for node in self._bearers[wanted])
        return self._bearers[wanted]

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
            for file in self._index.files.indexed(filter(self._in_file, self._index.files_referring_to(annotation))):
                for node in (file.nodes[each] for each in file.graph.annotations if each in file.nodes):
                    if node.id not in found and self.may_bear(node, wanted):
                        found[node.id] = node
                        types += [node.id] if node.kind == "annotation" else []
        return [found[node_id] for node_id in sorted(found)]

    def _meanings_of(self, type_id: str) -> frozenset[str]:
        """Return an annotation's name with those of all that it holds or is composed of."""
        if type_id not in self._meanings:
            found, queue = {type_id}, [type_id]
            for current in queue:
                if self._index.declares(current):
                    new = set(self._index.annotations_of(self._index.node(current))) - found
                    found |= new
                    queue += new
            names = set(map(ids.qualified_name, found))
            for name in list(names):
                package, dot, simple = name.rpartition(".")
                names.add(package + dot + _CONTAINERS.get(simple, simple.removesuffix("s")))
            self._meanings[type_id] = frozenset(names)
        return self._meanings[type_id]

    def _name_among(self, wanted: tuple[str, ...], type_id: str, path: str) -> str | None:
        name = ids.qualified_name(type_id)
        if name in wanted:
            return name
        if self._index.declares(type_id):
            return None
        imported = (f"{package}.{name}" for package in self._descriptions[path].wildcard_imports)
        return next((each for each in imported if each in wanted), None)

    def _parts_of(self, composed: str, given: Mapping[str, Term]) -> Iterator[tuple[Annotation, str, dict[str, Term]]]:
        """Yield the annotations on a composed one, each with the elements that the composed one overrides."""
        if not self._index.declares(composed):
            return
        path = self._index.node(composed).file
        for part in self._descriptions.declaration(composed).annotations:
            elements = _terms(path, part)
            # What is given goes last, so that it wins over the default of an element with the same meaning.
            for member in sorted(self._index.members(composed), key=lambda member: member.name in given):
                declaration = self._descriptions.declaration(member.id)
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
            if target and ids.qualified_name(target) in self._meanings_of(part):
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
