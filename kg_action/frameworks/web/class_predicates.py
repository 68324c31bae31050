"""Judge whether a `Predicate<Class<?>>` accepts a class: a HandlerTypePredicate, or a simple lambda."""

from collections.abc import Callable

from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Site, Term, class_named
from kg_action.frameworks.values.texts import MAYBE, NO, UNKNOWN, YES, with_defaults
from kg_action.graph import ids
from kg_action.graph.description import FunctionParameter, FunctionValue, Operation

_COMPARISONS: dict[str, Callable[[str, str], bool]] = {
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "contains": str.__contains__,
    "equals": str.__eq__,
}
_NAMES_OF_CLASS: dict[str, Callable[[str], str]] = {
    "getName": ids.qualified_name,
    "getCanonicalName": ids.qualified_name,
    "getSimpleName": ids.type_name,
    "getPackageName": ids.package_of,
    "getPackage": ids.package_of,
}
# Each of these takes a class and an annotation.
_ANNOTATION_SEARCHES = ("hasAnnotation", "isAnnotated", "findAnnotation", "findMergedAnnotation")
_CONTROLLER, _REST_CONTROLLER = "Controller", "org.springframework.web.bind.annotation.RestController"
_MOST_STEPS = 100


class ClassPredicates:
    """A verdict is YES, NO or MAYBE. Make a new object for each predicate, since it counts its steps."""

    def __init__(self, code: Code, class_id: str) -> None:
        self._code = code
        self._class = class_id
        self._evaluation = code.evaluation()
        self._steps = 0

    def judge(self, term: Term) -> int:
        """Judge a predicate, or a condition in its body."""
        self._steps += 1
        verdicts = set(map(self._of_leaf, self._code.leaves(term))) if self._steps < _MOST_STEPS else set()
        return verdicts.pop() if len(verdicts) == 1 else MAYBE

    def _of_leaf(self, term: Term) -> int:
        value = term.value
        if type(value) is FunctionValue:
            description = self._code.store.description_of(term.path)
            function = description.functions[value.number]
            if function.name:
                call = description.call_in(function)._replace(
                    arguments=[FunctionParameter(value.number, 0)], types=[""]
                )
                return self._of_call(Site(term.path, call, term.passed))
            return self.judge(term.part(function.results[0])) if len(function.results) == 1 else MAYBE
        if type(value) is Operation:
            return self._of_operation(term, value)
        if site := self._evaluation.site_of(term):
            return self._of_call(site)
        return YES if value == "true" else NO if value == "false" else MAYBE

    def _of_operation(self, term: Term, operation: Operation) -> int:
        verdict = self.judge(term.part(operation.operands[0]))
        for sign, operand in zip(operation.operators, operation.operands[1:], strict=True):
            if sign in ("&&", "||"):
                verdict = (min if sign == "&&" else max)(verdict, self.judge(term.part(operand)))
            elif sign in ("!=", "==") and not self._code.leaves(term.part(operand)):  # The operand is `null`.
                verdict = verdict if sign == "!=" else YES - verdict
            else:
                verdict = MAYBE
        return verdict

    def _of_call(self, site: Site) -> int:
        name, first = site.call.name, site.argument(0)
        if name in ("and", "or"):
            return (min if name == "and" else max)(self.judge(site.receiver), self.judge(first))
        if name in ("negate", "not"):
            return YES - self.judge(first if name == "not" else site.receiver)
        if name == "forAnyHandlerType":
            return YES
        if name == "build":
            return self._of_builder(site)
        if name.startswith("for"):
            return self._of_selector(name[3:4].lower() + name[4:], site)
        if name in ("isAnnotationPresent", "getAnnotation") and self._is_the_class(site.receiver):
            return self._for_classes(first, self._is_written_on_it)
        if name in _ANNOTATION_SEARCHES and self._is_the_class(first):
            return self._for_classes(site.argument(1), self._bears)
        if name == "isAssignableFrom" and self._is_the_class(first):
            return self._for_classes(site.receiver, self._is_below)
        if name in _COMPARISONS:
            one, other = self._text(site.receiver), self._text(first)
            return MAYBE if UNKNOWN in one + other else YES if _COMPARISONS[name](one, other) else NO
        return MAYBE

    def _of_builder(self, site: Site) -> int:
        """Any one of a builder's selectors is enough, and with none it takes every class."""
        verdicts: list[int] = []
        while (before := self._evaluation.site_of(site.receiver)) and before.call.name != "builder":
            verdicts.append(self._of_selector(before.call.name, site := before))
        return max(verdicts, default=YES) if before else MAYBE

    def _of_selector(self, name: str, site: Site) -> int:
        arguments = site.arguments
        if name == "basePackage":
            packages = [with_defaults(text) for each in arguments for text in self._code.texts(each)]
            return max((MAYBE if UNKNOWN in each else YES * self._is_in(each) for each in packages), default=YES)
        tests: dict[str, Callable[[str], bool]] = {
            "annotation": self._bears,
            "assignableType": self._is_below,
            "basePackageClass": lambda cls: self._is_in(ids.package_of(cls)),
        }
        return (
            max((self._for_classes(each, tests[name]) for each in arguments), default=YES) if name in tests else MAYBE
        )

    def _for_classes(self, term: Term, holds: Callable[[str], bool]) -> int:
        classes = (class_named(leaf.value) for leaf in self._code.leaves(term))
        return max((YES * holds(cls) if cls else MAYBE for cls in classes), default=MAYBE)

    def _text(self, term: Term) -> str:
        site = self._evaluation.site_of(next(iter(self._code.leaves(term)), term))
        if site and site.call.name == "getName":
            before = self._evaluation.site_of(site.receiver)
            site = before if before and before.call.name == "getPackage" else site
        if site and site.call.name in _NAMES_OF_CLASS:
            cls = self._class if self._is_the_class(site.receiver) else class_named(site.call.on)
            return _NAMES_OF_CLASS[site.call.name](cls) if cls else UNKNOWN
        texts = self._code.texts(term)
        return with_defaults(texts[0]) if len(texts) == 1 else UNKNOWN

    def _is_the_class(self, term: Term) -> bool:
        return [type(leaf.value) for leaf in self._code.leaves(term)] == [FunctionParameter]

    def _is_in(self, package: str) -> bool:
        return self._class.startswith(package.removesuffix(".") + ".")

    def _is_below(self, cls: str) -> bool:
        return self._code.hierarchy.is_one_of(self._class, (ids.qualified_name(cls),))

    def _is_written_on_it(self, annotation: str) -> bool:
        """Java's own look-up sees no composed annotation, and takes from superclasses only what is @Inherited."""
        store = self._code.store
        is_inherited = "Inherited" in map(ids.type_name, store.node(annotation).annotations)
        classes = self._code.hierarchy.lineage(self._class) if is_inherited else [self._class]
        return any(ids.type_name(annotation) in map(ids.type_name, store.node(cls).annotations) for cls in classes)

    def _bears(self, annotation: str) -> bool:
        # Spring's sources are not at hand to show that @RestController is composed of @Controller.
        wanted = (ids.qualified_name(annotation), *[_REST_CONTROLLER] * (ids.type_name(annotation) == _CONTROLLER))
        nodes = map(self._code.store.node, self._code.hierarchy.lineage(self._class))
        return any(self._code.annotations.may_bear(node, wanted) for node in nodes) or self._is_written_on_it(
            annotation
        )
