"""Say which classes Spring makes beans of, and under which names."""

from functools import cache, cached_property

from kg_action.frameworks.findings import EntryPoint
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Term
from kg_action.graph import ids
from kg_action.graph.description import ParameterValue
from kg_action.graph.model import INFERRED, METHOD, Node
from kg_action.store.files import grouped
from kg_action.store.hierarchy import split_type

BEAN = ("org.springframework.context.annotation.Bean",)
COMPONENTS = (
    *(f"org.springframework.stereotype.{name}" for name in ("Component", "Service", "Repository", "Controller")),
    *(
        f"org.springframework.web.bind.annotation.{name}"
        for name in ("RestController", "ControllerAdvice", "RestControllerAdvice")
    ),
    "org.springframework.context.annotation.Configuration",
    *(f"org.springframework.boot.{name}" for name in ("SpringBootConfiguration", "test.context.TestConfiguration")),
    *(f"org.springframework.boot.autoconfigure.{name}" for name in ("SpringBootApplication", "AutoConfiguration")),
    "jakarta.inject.Named",
    "javax.inject.Named",
)
_QUALIFIER = ("org.springframework.beans.factory.annotation.Qualifier",)


def bean_methods(code: Code) -> list[Node]:
    return [
        node for node in code.annotations.bearers(BEAN) if node.kind == METHOD and code.annotations.on(node.id, BEAN)
    ]


def names_of_bean(code: Code, method: Node) -> list[str]:
    uses = code.annotations.on(method.id, BEAN)
    return [name for use in uses for name in code.texts(use.first("name", "value"))] or [method.name]


def classes_made_by(code: Code, method: Node) -> list[str]:
    """Return the project's classes that a @Bean method is seen to create, or else the one that it declares."""
    declaration, evaluation = code.store.described(method.id), code.evaluation()
    leaves = (leaf for value in declaration.values for leaf in evaluation.leaves(Term(method.file, value)))
    sites = filter(None, map(evaluation.site_of, leaves))
    created = [site.call.receiver for site in sites if site.call.name == ids.CONSTRUCTOR_NAME]
    return [cls for each in created or [declaration.type] if code.store.declares(cls := split_type(each)[0])]


def component_names(code: Code, class_id: str) -> list[str]:
    """A component without a name has that of its class, in lower camel case unless it starts with two capitals."""
    uses = code.annotations.on(class_id, COMPONENTS)
    name = ids.qualified_name(class_id).removeprefix(ids.package_of(class_id) + ".")
    default = name if name[:2].isupper() else name[:1].lower() + name[1:]
    return [text for use in uses for text in code.texts(use.first("value")) if text] or [default] * bool(uses)


def bean_classes(code: Code) -> list[str]:
    components = [node.id for node in code.annotations.bearers(COMPONENTS) if node.kind in ("class", "record")]
    return sorted({*components, *(cls for method in bean_methods(code) for cls in classes_made_by(code, method))})


class Beans:
    """Look beans up by their class, name or type. Each family makes its own, which lasts as long as its search."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._is_bean = cache(self._find_whether_bean)
        self._made_in = cache(self._find_made_in)

    def entry_point(self, method: Node, kind: str, trigger: str, annotation: str) -> EntryPoint:
        """Spring heeds an annotation only on a bean, so say where the class is not known to be one."""
        needs_bean = annotation.startswith("org.springframework.") and annotation not in BEAN
        if needs_bean and not self._is_bean(method.owner):
            return EntryPoint(method.id, kind, trigger, "only if its class is made a bean", INFERRED)
        return EntryPoint(method.id, kind, trigger)

    def injected_at(self, parameter: ParameterValue) -> list[Term]:
        """Return what the @Bean method that fills a parameter returns: by qualifier, by type alone, or by name."""
        code = self._code
        declared = code.store.described(parameter.member).parameters[parameter.position]
        uses = code.annotations.among(code.store.node(parameter.member).file, declared.annotations, _QUALIFIER)
        wanted = [text for use in uses for text in code.texts(use.first("value"))] or [declared.name]
        typed = self.makers_by_type.get(declared.type, [])
        chosen = self.makers_by_name.get(wanted[0]) or (typed if len(typed) == 1 else [])
        return [Term(each.file, value) for each in chosen for value in code.store.described(each.id).values]

    @cached_property
    def makers_by_name(self) -> dict[str, list[Node]]:
        code = self._code
        return grouped((name, each) for each in bean_methods(code) for name in set(names_of_bean(code, each)))

    @cached_property
    def makers_by_type(self) -> dict[str, list[Node]]:
        return grouped((self._code.store.described(each.id).type, each) for each in bean_methods(self._code))

    @cached_property
    def _makers_by_file(self) -> dict[str, list[Node]]:
        bearers = self._code.annotations.bearers(BEAN)
        return grouped((each.file, each) for each in bearers if each.kind == METHOD)

    def _find_whether_bean(self, class_id: str) -> bool:
        """Only the @Bean methods of the files that name the class, or one below it, are read."""
        code = self._code
        classes = set(code.hierarchy.at_or_below(class_id))
        if any(code.annotations.may_bear(code.store.node(cls), COMPONENTS) for cls in classes):
            return True
        paths = {path for cls in classes for path in code.store.files_referring_to(cls)}
        return any(not classes.isdisjoint(self._made_in(path)) for path in sorted(paths))

    def _find_made_in(self, path: str) -> set[str]:
        return {cls for each in self._makers_by_file.get(path, ()) for cls in classes_made_by(self._code, each)}
