"""Link a declaration to the methods that its annotations name."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from kg_action.frameworks.container import beans
from kg_action.frameworks.findings import Doubt, EntryPoint, Family, Finding, Link
from kg_action.frameworks.values.annotations import Use
from kg_action.frameworks.values.classes import class_around, in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named
from kg_action.frameworks.values.texts import shown
from kg_action.graph import ids
from kg_action.graph.model import AMBIGUOUS, INFERRED, METHOD, TYPE_KINDS, Node
from kg_action.settings import LIFECYCLE
from kg_action.store.receivers import split_type

_MAPSTRUCT = "org.mapstruct."
_MAPPER = (f"{_MAPSTRUCT}Mapper",)
_NAMED = (f"{_MAPSTRUCT}Named",)
_MAPPING_CALLBACKS = tuple(_MAPSTRUCT + name for name in ("BeforeMapping", "AfterMapping", "ObjectFactory"))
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


# A finder takes the bearer of an annotation, the annotation and one text of it. It yields each group of candidates.
_Finder = Callable[[Code, Node, Use, str], Iterator[_Candidates]]


def _sibling(code: Code, bearer: Node, use: Use, name: str) -> Iterator[_Candidates]:
    """The method is in the same class, unless the annotation names another."""
    others = (use.first(each) for each in ("fallbackClass", "blockHandlerClass", "type", "value"))
    named = [cls for term in others for leaf in code.leaves(term) if (cls := class_named(leaf.value))]
    for cls in filter(code.index.declares, [*named, class_around(bearer)]):
        yield _Candidates(code.classes.methods(cls, [name]))


def _of_bean(code: Code, bearer: Node, use: Use, name: str) -> Iterator[_Candidates]:
    for cls in beans.classes_made_by(code, bearer):
        yield _Candidates([each for each in code.classes.methods(cls, [name]) if not ids.parameter_types(each.id)])


def _in_spel(code: Code, bearer: Node, use: Use, expression: str) -> Iterator[_Candidates]:
    parameters = code.descriptions.declaration(bearer.id).parameters
    for call in _SPEL_CALL.finditer(expression):
        namesakes = [each for each in code.index.named(call["name"]) if each.kind == METHOD]
        if bean := call["bean"] or call["quoted"]:
            classes = _classes_of_bean(code, bean, namesakes)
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
        for cls in filter(code.index.declares, classes):
            yield _Candidates(code.classes.methods(cls, [call["name"]]))


def _qualified(code: Code, bearer: Node, use: Use, qualifier: str) -> Iterator[_Candidates]:
    named = [
        node
        for node in code.annotations.bearers(_NAMED)
        if node.kind == METHOD
        and any(qualifier in code.texts(each.first("value")) for each in code.annotations.on(node.id, _NAMED))
    ]
    classes = _mapper_classes(code, class_around(bearer))
    in_reach = [node for node in named if ids.owner_of(node.id) in classes]
    yield _Candidates(in_reach or named, is_guess=not in_reach)


def _in_java(code: Code, bearer: Node, use: Use, expression: str) -> Iterator[_Candidates]:
    """MapStruct copies the expression into the mapper, where parameters, fields and imported classes are in scope."""
    mapper = class_around(bearer)
    variables = {each.name: each.type for each in code.descriptions.declaration(bearer.id).parameters}
    variables |= {each.name: code.descriptions.declaration(each.id).type for each in code.index.fields(mapper)}
    for call in _JAVA_CALL.finditer(expression.removeprefix("java")):
        qualifier = call["qualifier"] or "this"
        if qualifier == "this" or qualifier in variables:
            classes = [split_type(variables.get(qualifier, mapper))[0]]
        else:
            classes = [node.id for node in code.index.named(qualifier) if node.kind in TYPE_KINDS]
        for cls in filter(code.index.declares, classes):
            yield _Candidates(code.classes.methods(cls, [call["name"]]))


class _Convention(NamedTuple):
    annotations: tuple[str, ...]
    elements: tuple[str, ...]
    finder: _Finder


_MAPPINGS = in_package("org.mapstruct", "Mapping", "IterableMapping", "MapMapping", "BeanMapping")
_CONVENTIONS = (
    _Convention(
        (
            *(
                f"io.github.resilience4j.{name.lower()}.annotation.{name}"
                for name in ("CircuitBreaker", "Retry", "RateLimiter", "Bulkhead", "TimeLimiter")
            ),
            "com.netflix.hystrix.contrib.javanica.annotation.HystrixCommand",
            "org.eclipse.microprofile.faulttolerance.Fallback",
        ),
        ("fallbackMethod", "defaultFallback"),
        _sibling,
    ),
    _Convention(
        ("com.alibaba.csp.sentinel.annotation.SentinelResource",),
        ("fallback", "defaultFallback", "blockHandler"),
        _sibling,
    ),
    _Convention(("org.springframework.retry.annotation.Retryable",), ("recover",), _sibling),
    _Convention(
        in_package(
            "org.apache.ibatis.annotations", "SelectProvider", "InsertProvider", "UpdateProvider", "DeleteProvider"
        ),
        ("method",),
        _sibling,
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
    for annotations, elements, finder in _CONVENTIONS:
        for bearer in code.annotations.bearers(annotations):
            for use in code.annotations.on(bearer.id, annotations) if bearer.kind != "annotation" else ():
                for element, text in ((each, text) for each in elements for text in code.texts(use.first(each))):
                    convention = f"{use.label}'s {'expression' if element == 'value' else element}"
                    groups = list(finder(code, bearer, use, text)) if text else []
                    yield from _links(code, bearer, use, convention, groups)
                    if finder is _of_bean:
                        yield from (
                            EntryPoint(each.id, LIFECYCLE, convention) for group in groups for each in group.methods
                        )
                    elif text and finder in (_sibling, _qualified) and not any(group.methods for group in groups):
                        yield Doubt(
                            bearer.id, f"No method was found for {convention}, `{shown(text)}`.", is_outward=True
                        )
    yield from _mapper_links(code)


def _links(code: Code, bearer: Node, use: Use, convention: str, groups: list[_Candidates]) -> Iterator[Link]:
    """An annotation on a class holds for each of its methods."""
    sources = [bearer]
    if bearer.kind in TYPE_KINDS:
        sources = [each for each in code.index.members(bearer.id) if each.kind == METHOD and not each.is_static]
    for methods, is_guess in groups:
        provenance = INFERRED if len(methods) == 1 and not is_guess else AMBIGUOUS
        for source, target in ((one, other) for one in sources for other in methods if one != other):
            yield Link(source.id, use.line, target.id, convention, provenance)


def _mapper_links(code: Code) -> Iterator[Finding]:
    """The generated methods may call the callbacks, and any method that converts a type which they have to convert."""
    for mapper in (node for node in code.annotations.bearers(_MAPPER) if code.annotations.on(node.id, _MAPPER)):
        methods = [
            each for cls in _mapper_classes(code, mapper.id) for each in code.index.members(cls) if each.kind == METHOD
        ]
        generated = [each for each in code.classes.methods(mapper.id) if code.is_abstract(each.id)]
        for method in methods:
            declaration = code.descriptions.declaration(method.id)
            if uses := code.annotations.on(method.id, _MAPPING_CALLBACKS):
                yield from (
                    Link(each.id, each.line, method.id, f"MapStruct's {uses[0].label}", AMBIGUOUS) for each in generated
                )
            elif (
                method not in generated
                and len(declaration.parameters) == 1
                and declaration.type != "void"
                and not code.annotations.on(method.id, _NAMED)
            ):
                yield Doubt(method.id, f"MapStruct may choose it by its types, for the methods of {mapper.name}.")


def _mapper_classes(code: Code, mapper: str) -> list[str]:
    leaves = (leaf for use in code.annotations.on(mapper, _MAPPER) for leaf in code.leaves(use.first("uses")))
    used = [cls for leaf in leaves if (cls := class_named(leaf.value)) and code.index.declares(cls)]
    return [each for cls in (mapper, *used) for each in code.classes.lineage(cls)]


def _classes_of_bean(code: Code, bean: str, namesakes: list[Node]) -> list[str]:
    classes = {cls for method in namesakes for cls in code.classes.at_or_below(ids.owner_of(method.id))}
    components = [cls for cls in sorted(classes) if bean in beans.component_names(code, cls)]
    makers = (
        () if components else (each for each in beans.bean_methods(code) if bean in beans.names_of_bean(code, each))
    )
    return components or [cls for method in makers for cls in beans.classes_made_by(code, method)]


NAMED_METHODS = Family("named methods", _find)
