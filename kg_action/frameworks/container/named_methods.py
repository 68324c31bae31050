"""Link a declaration to the methods that its annotations name."""

import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from kg_action.frameworks.container import beans
from kg_action.frameworks.container.default_methods import RETRYING
from kg_action.frameworks.findings import EntryPoint, Family, Finding, Link, LinkDoubt
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.classes import class_around, in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named
from kg_action.frameworks.values.lookups import methods_by_name
from kg_action.frameworks.values.texts import shown
from kg_action.graph.model import AMBIGUOUS, INFERRED, METHOD, TYPE_KINDS, Node
from kg_action.settings import LIFECYCLE
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

_MAPSTRUCT = "org.mapstruct."
_MAPPER = (f"{_MAPSTRUCT}Mapper",)
_NAMED = (f"{_MAPSTRUCT}Named",)
_MAPPING_CALLBACKS = tuple(_MAPSTRUCT + name for name in ("BeforeMapping", "AfterMapping", "ObjectFactory"))
_METHOD_RESOLVER = ("org.apache.ibatis.builder.annotation.ProviderMethodResolver",)
_OWN_OBJECTS = ("root.target", "root.this", "this", "target")
_MOST_GUESSES = 8

# These find a call in an expression: on a bean, on a class, on a variable, or on nothing.
_SPEL_CALL = re.compile(
    r"(?:@(?P<bean>[\w$]+)|@'(?P<quoted>[^']+)'|T\((?P<cls>[\w.$]+)\)|#(?P<variable>root\.\w+|\w+))\s*\??\.\s*(?P<name>[\w$]+)\s*\("
)
_JAVA_CALL = re.compile(r"(?<![\w$])(?:(?P<qualifier>[\w$]+)\s*\.\s*)?(?P<name>[\w$]+)\s*\(")


class _Candidates(NamedTuple):
    methods: list[Node]
    is_guess: bool = False


class _Project:
    """Hold the look-ups that many annotations share, while the family is worked out."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self.methods = methods_by_name(code)
        self.named = cache(lambda name, *kinds: [each for each in code.store.named(name) if each.kind in kinds])
        self.field_types = cache(self._field_types)
        self.mapper_classes = cache(self._mapper_classes)
        self.helpers = cache(self._helpers)
        self._beans = beans.Beans(code)
        self._components_with = cache(self._find_components_with)

    def classes_of_bean(self, bean: str, method_name: str) -> list[str]:
        if components := self._components_with(method_name).get(bean):
            return components
        makers = self._beans.makers_by_name.get(bean, ())
        return [cls for method in makers for cls in beans.classes_made_by(self.code, method)]

    @cached_property
    def qualified(self) -> dict[str, dict[str, list[Node]]]:
        """Group the methods that bear MapStruct's @Named by that name, and then by their class."""
        code = self.code
        methods = (node for node in code.annotations.bearers(_NAMED) if node.kind == METHOD)
        by_name = grouped(
            (name, node)
            for node in methods
            for name in {
                text for use in code.annotations.on(node.id, _NAMED) for text in code.texts(use.first("value"))
            }
        )
        return {name: grouped((each.owner, each) for each in nodes) for name, nodes in by_name.items()}

    def _find_components_with(self, method_name: str) -> dict[str, list[str]]:
        """Group the components that have a method of this name by their own names."""
        code, namesakes = self.code, self.named(method_name, METHOD)
        classes = {cls for method in namesakes for cls in code.hierarchy.at_or_below(method.owner)}
        return grouped((name, cls) for cls in sorted(classes) for name in beans.component_names(code, cls))

    def _field_types(self, cls: str) -> dict[str, str]:
        return {each.name: self.code.store.described(each.id).type for each in self.code.store.fields(cls)}

    def _mapper_classes(self, mapper: str) -> set[str]:
        code = self.code
        leaves = (leaf for use in code.annotations.on(mapper, _MAPPER) for leaf in code.leaves(use.first("uses")))
        used = [cls for leaf in leaves if (cls := class_named(leaf.value)) and code.store.declares(cls)]
        return {each for cls in (mapper, *used) for each in code.hierarchy.lineage(cls)}

    def _helpers(self, cls: str) -> list[tuple[Node, list[Use]]]:
        """Return a class's MapStruct callbacks with their annotations, and its converters with none."""
        code, found = self.code, []
        for method in (each for each in code.store.members(cls) if each.kind == METHOD):
            declaration = code.store.described(method.id)
            converts = len(declaration.parameters) == 1 and declaration.type != "void"
            uses = code.annotations.on(method.id, _MAPPING_CALLBACKS)
            if uses or (converts and not code.annotations.on(method.id, _NAMED)):
                found.append((method, uses))
        return found


# A finder takes the bearer of an annotation, the annotation and one text of it. It yields each group of candidates.
_Finder = Callable[[_Project, Node, Use, str], Iterator[_Candidates]]


def _sibling(project: _Project, bearer: Node, use: Use, name: str) -> Iterator[_Candidates]:
    """The method is in the same class, unless the annotation names another."""
    named = _classes_in(project.code, use, "fallbackClass", "blockHandlerClass", "type", "value")
    for cls in (*named, class_around(bearer)):
        yield _Candidates(project.methods(cls, name))


def _handler(project: _Project, bearer: Node, use: Use) -> Iterator[_Candidates]:
    for cls in _classes_in(project.code, use, "value"):
        yield _Candidates(project.methods(cls, "handle"))


def _provider(project: _Project, bearer: Node, use: Use) -> Iterator[_Candidates]:
    """A provider that resolves its methods takes by default the namesake of the mapper's."""
    for cls in _classes_in(project.code, use, "type", "value"):
        resolves = project.code.hierarchy.is_one_of(cls, _METHOD_RESOLVER)
        yield _Candidates((project.methods(cls, bearer.name) if resolves else []) or project.methods(cls, "provideSql"))


def _classes_in(code: Code, use: Use, *elements: str) -> list[str]:
    leaves = (leaf for element in elements for leaf in code.leaves(use.first(element)))
    return [cls for leaf in leaves if (cls := class_named(leaf.value)) and code.store.declares(cls)]


def _of_bean(project: _Project, bearer: Node, use: Use, name: str) -> Iterator[_Candidates]:
    for cls in beans.classes_made_by(project.code, bearer):
        yield _Candidates([each for each in project.methods(cls, name) if not each.parameters])


def _in_spel(project: _Project, bearer: Node, use: Use, expression: str) -> Iterator[_Candidates]:
    code = project.code
    parameters = code.store.described(bearer.id).parameters
    for call in _SPEL_CALL.finditer(expression):
        if bean := call["bean"] or call["quoted"]:
            classes, namesakes = project.classes_of_bean(bean, call["name"]), project.named(call["name"], METHOD)
            # If the bean is defined in a way that is not read, any method of that name may be meant.
            if not classes and len(namesakes) <= _MOST_GUESSES:
                yield _Candidates(namesakes, is_guess=True)
        elif call["cls"]:
            classes = [call["cls"].replace("$", ".")]
        elif call["variable"] in _OWN_OBJECTS:
            classes = [class_around(bearer)]
        else:
            spelt = [
                each.type
                for number, each in enumerate(parameters)
                if call["variable"] in (each.name, f"p{number}", f"a{number}")
            ]
            classes = [split_type(each)[0] for each in spelt]
        for cls in filter(code.store.declares, classes):
            yield _Candidates(project.methods(cls, call["name"]))


def _qualified(project: _Project, bearer: Node, use: Use, qualifier: str) -> Iterator[_Candidates]:
    by_class = project.qualified.get(qualifier, {})
    in_reach = by_class.keys() & project.mapper_classes(class_around(bearer))
    yield _Candidates([node for cls in in_reach or by_class for node in by_class[cls]], is_guess=not in_reach)


def _in_java(project: _Project, bearer: Node, use: Use, expression: str) -> Iterator[_Candidates]:
    """MapStruct copies the expression into the mapper, where parameters, fields and imported classes are in scope."""
    code, mapper = project.code, class_around(bearer)
    parameters = {each.name: each.type for each in code.store.described(bearer.id).parameters}
    variables = ChainMap(project.field_types(mapper), parameters)
    for call in _JAVA_CALL.finditer(expression.removeprefix("java")):
        qualifier = call["qualifier"] or "this"
        if qualifier == "this" or qualifier in variables:
            classes = [split_type(variables.get(qualifier, mapper))[0]]
        else:
            classes = [node.id for node in project.named(qualifier, *TYPE_KINDS)]
        for cls in filter(code.store.declares, classes):
            yield _Candidates(project.methods(cls, call["name"]))


class _Convention(NamedTuple):
    annotations: tuple[str, ...]
    elements: tuple[str, ...]
    finder: _Finder
    default: Callable[[_Project, Node, Use], Iterator[_Candidates]] | None = None  # This serves if no element is set.


_MAPPINGS = in_package("org.mapstruct", "Mapping", "IterableMapping", "MapMapping", "BeanMapping")
_CONVENTIONS = (
    _Convention(
        (
            *(
                f"io.github.resilience4j.{name.lower()}.annotation.{name}"
                for name in ("CircuitBreaker", "Retry", "RateLimiter", "Bulkhead", "TimeLimiter")
            ),
            "com.netflix.hystrix.contrib.javanica.annotation.HystrixCommand",
        ),
        ("fallbackMethod", "defaultFallback"),
        _sibling,
    ),
    _Convention(("org.eclipse.microprofile.faulttolerance.Fallback",), ("fallbackMethod",), _sibling, _handler),
    _Convention(
        ("com.alibaba.csp.sentinel.annotation.SentinelResource",),
        ("fallback", "defaultFallback", "blockHandler"),
        _sibling,
    ),
    _Convention(RETRYING, ("recover",), _sibling),
    _Convention(
        in_package(
            "org.apache.ibatis.annotations", "SelectProvider", "InsertProvider", "UpdateProvider", "DeleteProvider"
        ),
        ("method",),
        _sibling,
        _provider,
    ),
    _Convention(beans.BEAN, ("initMethod", "destroyMethod"), _of_bean),
    _Convention(
        in_package(
            "org.springframework.security.access.prepost", "PreAuthorize", "PostAuthorize", "PreFilter", "PostFilter"
        ),
        ("value",),
        _in_spel,
    ),
    _Convention(
        in_package("org.springframework.cache.annotation", "Cacheable", "CachePut", "CacheEvict"),
        ("key", "condition", "unless"),
        _in_spel,
    ),
    _Convention(("org.springframework.context.event.EventListener",), ("condition",), _in_spel),
    _Convention(
        _MAPPINGS,
        ("qualifiedByName", "conditionQualifiedByName", "keyQualifiedByName", "valueQualifiedByName"),
        _qualified,
    ),
    _Convention(_MAPPINGS, ("expression", "defaultExpression", "conditionExpression"), _in_java),
)
NAMING_METHODS = tuple(name for each in _CONVENTIONS for name in each.annotations)


def _find(code: Code) -> Iterator[Finding]:
    code.annotations.bearers(NAMING_METHODS)
    project = _Project(code)
    for annotations, elements, finder, default in _CONVENTIONS:
        for bearer in code.annotations.bearers(annotations):
            for use in code.annotations.on(bearer.id, annotations) if bearer.kind != "annotation" else ():
                if default and not any(code.texts(use.first(*elements))):
                    yield from _links(code, bearer, use, use.label, list(default(project, bearer, use)))
                for element, text in ((each, text) for each in elements for text in code.texts(use.first(each))):
                    convention = f"{use.label}'s {'expression' if element == 'value' else element}"
                    groups = list(finder(project, bearer, use, text)) if text else []
                    yield from _links(code, bearer, use, convention, groups)
                    if finder is _of_bean:
                        yield from (
                            EntryPoint(each.id, LIFECYCLE, convention) for group in groups for each in group.methods
                        )
                    elif text and finder in (_sibling, _qualified) and not any(group.methods for group in groups):
                        yield LinkDoubt(
                            bearer.id, f"No method was found for {convention}, `{shown(text)}`.", is_outward=True
                        )
    yield from _mapper_links(project)


def _links(code: Code, bearer: Node, use: Use, convention: str, groups: list[_Candidates]) -> Iterator[Link]:
    """An annotation on a class holds for each of its methods."""
    sources = [bearer]
    if bearer.is_type:
        sources = [each for each in code.store.members(bearer.id) if each.kind == METHOD and not each.is_static]
    for methods, is_guess in groups:
        provenance = INFERRED if len(methods) == 1 and not is_guess else AMBIGUOUS
        for source, target in ((one, other) for one in sources for other in methods if one != other):
            yield Link(source.id, use.line, target.id, convention, provenance)


def _mapper_links(project: _Project) -> Iterator[Finding]:
    """The generated methods may call the callbacks, and any method that converts a type which they have to convert."""
    code = project.code
    for mapper in (node for node in code.annotations.bearers(_MAPPER) if code.annotations.on(node.id, _MAPPER)):
        generated = {each for each in code.hierarchy.methods(mapper.id) if code.is_abstract(each.id)}
        for method, uses in (each for cls in project.mapper_classes(mapper.id) for each in project.helpers(cls)):
            if uses:
                yield from (
                    Link(each.id, each.line, method.id, f"MapStruct's {uses[0].label}", AMBIGUOUS) for each in generated
                )
            elif method not in generated:
                yield LinkDoubt(method.id, f"MapStruct may choose it by its types, for the methods of {mapper.name}.")


NAMED_METHODS = Family("named methods", _find)
