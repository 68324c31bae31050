"""Link the methods of beans to the advice that Spring's proxies run around them."""

from collections.abc import Iterator
from functools import cache

from kg_action.frameworks.container import beans
from kg_action.frameworks.container.join_points import JoinPoints
from kg_action.frameworks.container.pointcuts import Pointcut, Pointcuts, UnreadPointcut
from kg_action.frameworks.findings import Family, Finding, Link, LinkDoubt
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.texts import YES, shown
from kg_action.graph.flags import FINAL, PRIVATE
from kg_action.graph.model import AMBIGUOUS, INFERRED, Node
from kg_action.store.files import grouped

_ADVICE = tuple(
    f"org.aspectj.lang.annotation.{name}" for name in ("Before", "After", "Around", "AfterReturning", "AfterThrowing")
)
_ASPECT = ("org.aspectj.lang.annotation.Aspect",)


def _find(code: Code) -> Iterator[Finding]:
    uses = [
        (method, use) for method in code.annotated_methods(_ADVICE) for use in code.annotations.on(method.id, _ADVICE)
    ]
    if not uses:
        return
    advisable = [
        node for node in map(code.store.node, beans.bean_classes(code)) if not code.annotations.may_bear(node, _ASPECT)
    ]
    by_folder = grouped((node.file.rpartition("/")[0], node.id) for node in advisable)
    in_folder = cache(lambda folder: JoinPoints(code, by_folder.get(folder, [])))
    everywhere = JoinPoints(code, [node.id for node in advisable])
    pointcuts = Pointcuts(code)
    for advice, use in uses:
        # A test's aspect is taken to advise only the beans beside it.
        candidates = in_folder(advice.file.rpartition("/")[0]) if code.is_test(advice.file) else everywhere
        for expression in code.texts(use.first("pointcut", "value")):
            try:
                links = list(
                    _links(code, advice, pointcuts.read(expression, advice), candidates, f"{use.label} advice")
                )
            except UnreadPointcut as error:
                yield LinkDoubt(advice.id, f"Its pointcut could not be worked out, at `{shown(str(error))[:80]}`.")
                continue
            yield from links
            if not links:
                yield LinkDoubt(advice.id, "Its pointcut picks no method of a known bean, but may pick others.")


def _links(code: Code, advice: Node, pointcut: Pointcut, points: JoinPoints, convention: str) -> Iterator[Link]:
    candidates = dict.fromkeys(point for group in pointcut.narrow(points) for point in group)
    picked = [(point.method, verdict) for point in candidates if (verdict := pointcut.test(point))]
    for method, verdict in picked:
        if not method.flags & (PRIVATE | FINAL):
            yield Link(method.id, method.line, advice.id, convention, INFERRED if verdict == YES else AMBIGUOUS)


ADVICE = Family("advice", _find, _ADVICE)
