"""Link the methods of beans to the advice that Spring's proxies run around them."""

from collections.abc import Iterator

from kg_action.frameworks.container import beans
from kg_action.frameworks.container.pointcuts import JoinPoint, Pointcuts, Test, UnreadPointcut
from kg_action.frameworks.findings import Doubt, Family, Finding, Link
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import YES, shown
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.graph.paths import is_test_path
from kg_action.java.syntax.flags import FINAL, PRIVATE

_ADVICE = tuple(
    f"org.aspectj.lang.annotation.{name}" for name in ("Before", "After", "Around", "AfterReturning", "AfterThrowing")
)
_ASPECT = ("org.aspectj.lang.annotation.Aspect",)


def _find(code: Code) -> Iterator[Finding]:
    uses = [
        (method, use) for method in code.annotated_methods(_ADVICE) for use in code.annotations.on(method.id, _ADVICE)
    ]
    points = _join_points(code) if uses else {}
    pointcuts = Pointcuts(code, lambda cls: beans.component_names(code, cls))
    for advice, use in uses:
        # A test's aspect is taken to advise only the beans beside it.
        if is_test_path(advice.file):
            candidates = points.get(advice.file.rpartition("/")[0], [])
        else:
            candidates = [point for in_folder in points.values() for point in in_folder]
        for expression in code.texts(use.first("pointcut", "value")):
            try:
                links = list(
                    _links(code, advice, pointcuts.read(expression, advice), candidates, f"{use.label} advice")
                )
            except UnreadPointcut as error:
                yield Doubt(advice.id, f"Its pointcut could not be worked out, at `{shown(str(error))[:80]}`.")
                continue
            yield from links
            if not links:
                yield Doubt(advice.id, "Its pointcut picks no method of a known bean, but may pick others.")


def _links(code: Code, advice: Node, test: Test, points: list[JoinPoint], convention: str) -> Iterator[Link]:
    picked = [(point.method, verdict) for point in points if (verdict := test(point))]
    code.descriptions.load(method.file for method, _ in picked)
    for method, verdict in picked:
        if not code.descriptions.declaration(method.id).flags & (PRIVATE | FINAL):
            yield Link(method.id, method.line, advice.id, convention, INFERRED if verdict == YES else AMBIGUOUS)


def _join_points(code: Code) -> dict[str, list[JoinPoint]]:
    """Group the methods of beans by their bean's folder."""
    points: dict[str, list[JoinPoint]] = {}
    for bean in beans.bean_classes(code):
        node = code.index.node(bean)
        if not code.annotations.may_bear(node, _ASPECT):
            methods = (each for each in code.classes.methods(bean) if not each.is_static and not each.implicit)
            points.setdefault(node.file.rpartition("/")[0], []).extend(JoinPoint(bean, each) for each in methods)
    return points


ADVICE = Family("advice", _find, _ADVICE)
