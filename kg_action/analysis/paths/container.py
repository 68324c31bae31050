"""Say which beans a container gives to a field or a parameter: by qualifier, `@Primary`, name, or type alone."""

from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from kg_action.analysis.paths import guice
from kg_action.analysis.paths.program import Program
from kg_action.frameworks.container.beans import BEAN, COMPONENTS, bean_methods, component_names, names_of_bean
from kg_action.frameworks.container.injection import NAMING
from kg_action.frameworks.values.classes import in_jakarta
from kg_action.frameworks.values.evaluation import Term
from kg_action.graph import ids
from kg_action.graph.description import Annotation
from kg_action.graph.model import CALLS, CONSTRUCTOR, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import UPPER_BOUND, known_class, simple_name, split_type

_INJECTING = (
    "org.springframework.beans.factory.annotation.Autowired",
    "com.google.inject.Inject",
    *in_jakarta("inject.Inject", "annotation.Resource", "ejb.EJB"),
)
_QUALIFIERS = (
    "org.springframework.beans.factory.annotation.Qualifier",
    *in_jakarta("inject.Qualifier"),
    *guice.BINDING_ANNOTATION,
)
_PRIMARY = ("org.springframework.context.annotation.Primary",)
_PROVIDERS = ("Optional", "Provider", "ObjectProvider", "ObjectFactory", "Instance")
_COLLECTIONS = ("List", "Set", "Collection", "Iterable", "Map")


class Wanted(NamedTuple):
    """This is a field or a parameter that a container fills."""

    owner: Node
    type: str
    name: str
    annotations: list[Annotation]


class _Bean(NamedTuple):
    declaration: Node
    things: frozenset[str]


class Container:
    def __init__(self, program: Program, made_by: Callable[[Node], frozenset[str]]) -> None:
        """`made_by` gives the classes and lambdas that a @Bean method may return."""
        self._program = program
        self._code = program.code
        self._store = program.store
        self._made_by = cache(made_by)
        self._beans_of = cache(self._find_beans)

    def fills(self, member: Node) -> bool:
        """Say whether a container gives a field its value, or a method its arguments."""
        annotations = self._code.annotations
        if annotations.may_bear(member, (*_INJECTING, *BEAN)):
            return True
        return member.kind == CONSTRUCTOR and annotations.may_bear(self._store.node(member.owner), COMPONENTS)

    def is_maker(self, member: Node) -> bool:
        return self._code.annotations.may_bear(member, BEAN)

    def given_to(self, wanted: Wanted) -> frozenset[str]:
        """Return nothing where no bean is known, as with a container of another kind."""
        spelt, is_collection = element_type(wanted.type)
        if bound := self._bound(wanted, known_class(spelt)):
            return bound
        applications = self._program.applications_of
        beans = [
            bean
            for bean in self._beans_of(spelt)
            if bean.declaration.id not in (wanted.owner.id, wanted.owner.owner)
            and applications(bean.declaration.file) & applications(wanted.owner.file)
        ]
        beans = self._qualified(wanted, beans)
        if len(beans) > 1 and not is_collection:
            # A bean under a condition may be missing, and then leaves its place to the others.
            primary = [each for each in beans if self._is_primary(each.declaration)]
            named = [each for each in beans if wanted.name in self._names(each.declaration)]
            chosen = primary or named
            beans = chosen if any(not _is_conditional(each.declaration) for each in chosen) else beans
        return frozenset().union(*(each.things for each in beans))

    def by_heir(self, wanted: Wanted, things: frozenset[str]) -> dict[str, frozenset[str]]:
        """A generic class is given other beans for each subclass: those that share a type argument with it."""
        program, cls = self._program, wanted.owner.owner
        found = {}
        for heir in sorted(program.classes_of(cls)) if len(things) > 1 else ():
            own = {
                each for above, given in map(split_type, self._store.views_of(heir)) if above == cls for each in given
            }
            if not own or not (fitting := frozenset(each for each in things if own & self._types_of(each))):
                return {}
            found[heir] = fitting
        return found

    def _types_of(self, thing: str) -> set[str]:
        arguments = (each for view in self._store.views_of(thing) for each in split_type(view)[1])
        return {
            each for each in (*arguments, *self._program.hierarchy.ancestors_of(thing)) if self._store.declares(each)
        }

    def _bound(self, wanted: Wanted, cls: str) -> frozenset[str]:
        if cls not in self._bindings:
            return frozenset()
        code, uses = (
            self._code,
            self._code.annotations.among(wanted.owner.file, wanted.annotations, (*NAMING, *guice.NAMED)),
        )
        qualifiers = {code.spelt(use.first("value")) for use in uses}
        qualifiers.update(each.type for each in wanted.annotations if code.annotations.on(each.type, _QUALIFIERS))
        return frozenset(each.given for each in self._bindings[cls] if each.qualifier in (qualifiers or [""]))

    @cached_property
    def _bindings(self) -> dict[str, list[guice.Bound]]:
        return grouped((each.wanted, each) for each in guice.bindings(self._code))

    def names_of(self, thing: str) -> list[str]:
        own = component_names(self._code, thing) if self._store.declares(thing) else []
        return own + [name for maker in self._makers_of.get(thing, ()) for name in self._names(maker)]

    def _qualified(self, wanted: Wanted, beans: list[_Bean]) -> list[_Bean]:
        code, path = self._code, wanted.owner.file
        for use in code.annotations.among(path, wanted.annotations, NAMING):
            names = set(code.texts(use.first("value", "name")))
            beans = [each for each in beans if names & set(self._names(each.declaration))] or beans
        for annotation in wanted.annotations:
            if self._store.declares(annotation.type) and code.annotations.on(annotation.type, _QUALIFIERS):
                mark = self._mark(path, annotation)
                beans = [each for each in beans if mark in self._marks(each.declaration)] or beans
        return beans

    def _marks(self, node: Node) -> list[object]:
        return [self._mark(node.file, each) for each in self._store.described(node.id).annotations]

    def _mark(self, path: str, annotation: Annotation) -> object:
        return annotation.type, {name: self._code.spelt(Term(path, each)) for name, each in annotation.elements.items()}

    def _names(self, node: Node) -> list[str]:
        code = self._code
        own = component_names(code, node.id) if node.is_type else names_of_bean(code, node)
        return own + [text for use in code.annotations.on(node.id, NAMING) for text in code.texts(use.first("value"))]

    def _is_primary(self, node: Node) -> bool:
        return self._code.annotations.may_bear(node, _PRIMARY)

    def _find_beans(self, spelt: str) -> list[_Bean]:
        program, cls = self._program, known_class(spelt)
        classes = program.classes_of(spelt)
        nodes = [self._store.node(each) for each in sorted(classes) if self._store.declares(each)]
        beans = [_Bean(each, frozenset([each.id])) for each in nodes if self._may_be_bean(each)]
        for declared in program.hierarchy.at_or_below(cls) if cls else ():
            for maker in self._makers_by_class.get(declared, ()):
                things = self._made_by(maker)
                beans.append(_Bean(maker, frozenset(x for x in things if x in classes or not self._store.declares(x))))
        return beans

    def _may_be_bean(self, cls: Node) -> bool:
        """A class that no code creates is there for a container to make, though XML or an import may say so."""
        if self._code.annotations.may_bear(cls, COMPONENTS):
            return True
        constructors = (each for each in self._store.members(cls.id) if each.kind == CONSTRUCTOR)
        calls = (found for each in constructors for _, found in self._store.references_to(each.id, CALLS))
        is_made = any(not self._store.is_test(self._store.node(source).file) for found in calls for source, _ in found)
        return not (is_made or cls.is_local or cls.kind == "enum")

    @cached_property
    def _makers(self) -> list[Node]:
        return [each for each in bean_methods(self._code) if not self._store.is_test(each.file)]

    @cached_property
    def _makers_by_class(self) -> dict[str, list[Node]]:
        return grouped((split_type(self._store.described(each.id).type)[0], each) for each in self._makers)

    @cached_property
    def _makers_of(self) -> dict[str, list[Node]]:
        return grouped((thing, each) for each in self._makers for thing in self._made_by(each))


def element_type(spelt: str) -> tuple[str, bool]:
    """Return the type of what a provider or a collection holds, and whether that is all such beans."""
    cls, arguments = split_type(spelt)
    if spelt.endswith("[]"):
        return spelt[:-2], True
    if arguments and simple_name(cls) in (*_PROVIDERS, *_COLLECTIONS):
        inner, is_collection = element_type(arguments[-1].removeprefix(UPPER_BOUND))
        return inner, is_collection or simple_name(cls) in _COLLECTIONS
    return spelt, False


def _is_conditional(node: Node) -> bool:
    return any(ids.type_name(each).startswith(("Conditional", "Profile")) for each in node.annotations)
