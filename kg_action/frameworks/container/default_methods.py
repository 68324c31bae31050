"""Link a declaration to the methods that a library finds for it by their types, or by a name that nobody wrote."""

from collections.abc import Iterator
from functools import cache

from kg_action.frameworks.container.beans import BEAN, COMPONENTS, bean_methods, classes_made_by
from kg_action.frameworks.findings import EntryPoint, Family, Finding, Link
from kg_action.frameworks.values.classes import in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.lookups import methods_by_name
from kg_action.graph.model import AMBIGUOUS, INFERRED, METHOD, Node
from kg_action.settings import LIFECYCLE
from kg_action.store.files import grouped
from kg_action.store.hierarchy import OBJECT, simple_name, split_type

RETRYING = in_package("org.springframework.retry.annotation", "Retryable", "CircuitBreaker")
_RECOVER = ("org.springframework.retry.annotation.Recover",)
_THROWABLE = ("java.lang.Throwable",)
_ENDS_OF_THROWABLES = ("Exception", "Error", "Throwable")  # The supertypes of a library's class are unknown.

_DESTROYING = ("close", "shutdown")  # Spring takes the first that a bean has.
_INFERRED_NAME = "(inferred)"
_DISPOSABLE = ("org.springframework.beans.factory.DisposableBean",)
_CLOSEABLE = ("java.lang.AutoCloseable",)


def _find_recovery(code: Code) -> Iterator[Finding]:
    recovering = {each.id for each in code.annotated_methods(_RECOVER)}
    owners = {code.store.node(each).owner for each in recovering}
    for cls in sorted({each for owner in owners for each in code.hierarchy.at_or_below(owner)}):
        methods = code.hierarchy.methods(cls)
        candidates = _Recoveries(code, [each for each in methods if each.id in recovering])
        on_class = code.annotations.nearest(code.hierarchy.lineage(cls), RETRYING)
        for method in (each for each in methods if each.id not in recovering and not each.is_static):
            uses = code.annotations.nearest(code.declarations_of(method), RETRYING) or on_class * method.is_public
            if uses and not any(code.texts(uses[0].first("recover"))):
                found = candidates.of(method)
                provenance = INFERRED if len(found) == 1 else AMBIGUOUS
                yield from (Link(method.id, method.line, each.id, "@Recover", provenance) for each in found)


class _Recoveries:
    """Hold the @Recover methods of one class."""

    def __init__(self, code: Code, methods: list[Node]) -> None:
        self._code = code
        self._by_result = grouped((split_type(code.store.described(each.id).type)[0], each) for each in methods)

    def of(self, failing: Node) -> list[Node]:
        """The result must fit. Of those for one exception, a method that takes the same arguments wins."""
        code = self._code
        cls, arguments = split_type(code.store.described(failing.id).type)
        results = {cls, *code.hierarchy.ancestors_of(cls), *([OBJECT] if "." in cls else [])}
        fitting = [
            each
            for result in sorted(results)
            for each in self._by_result.get(result, ())
            if not any(map(code.hierarchy.are_distinct, split_type(code.store.described(each.id).type)[1], arguments))
        ]
        found = []
        for _, rivals in sorted(grouped((self._caught_by(each), each) for each in fitting).items()):
            taken = {each: each.parameters[bool(self._caught_by(each)) :] for each in rivals}
            exact = [each for each in rivals if taken[each] == failing.parameters]
            found += exact or [each for each in rivals if len(taken[each]) <= len(failing.parameters)]
        return found

    def _caught_by(self, method: Node) -> str:
        for first in self._code.store.described(method.id).parameters[:1]:
            if simple_name(first.type).endswith(_ENDS_OF_THROWABLES) or self._code.hierarchy.is_one_of(
                first.type, _THROWABLE
            ):
                return first.type
        return ""


def _find_destroy_methods(code: Code) -> Iterator[Finding]:
    """Spring closes what a @Bean method makes unless told otherwise, and a component only if it is AutoCloseable."""
    named = [each for name in _DESTROYING for each in code.store.named(name) if _may_destroy(each)]
    methods = methods_by_name(code)

    @cache
    def destroying(cls: str) -> list[Node]:
        if code.hierarchy.is_one_of(cls, _DISPOSABLE):
            return []
        return [each for name in _DESTROYING for each in methods(cls, name) if _may_destroy(each)][:1]

    for maker in bean_methods(code) if named else ():
        use = code.annotations.on(maker.id, BEAN)[0]
        if code.texts(use.first("destroyMethod")) in ([], [_INFERRED_NAME]):
            for method in (each for cls in classes_made_by(code, maker) for each in destroying(cls)):
                yield Link(maker.id, use.line, method.id, "@Bean's inferred destroyMethod")
                yield EntryPoint(method.id, LIFECYCLE, "@Bean's inferred destroyMethod")
    for cls in {each for method in named for each in code.hierarchy.at_or_below(method.owner)}:
        if code.annotations.may_bear(code.store.node(cls), COMPONENTS) and code.hierarchy.is_one_of(cls, _CLOSEABLE):
            yield from (EntryPoint(each.id, LIFECYCLE, "AutoCloseable.close") for each in destroying(cls))


def _may_destroy(method: Node) -> bool:
    return method.kind == METHOD and method.is_public and not (method.parameters or method.is_abstract)


RECOVERY = Family("recovery", _find_recovery, _RECOVER)
DESTROY_METHODS = Family("destroy methods", _find_destroy_methods, method_names=_DESTROYING)
