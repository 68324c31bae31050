"""Say which classes Spring makes beans of, and under which names."""

from kg_action.frameworks.findings import EntryPoint
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import Term
from kg_action.graph import ids
from kg_action.graph.description import ParameterValue
from kg_action.graph.model import INFERRED, METHOD, Node
from kg_action.store.receivers import split_type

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
    declaration, evaluation = code.descriptions.declaration(method.id), code.evaluation()
    leaves = (leaf for value in declaration.values for leaf in evaluation.leaves(Term(method.file, value)))
    sites = filter(None, map(evaluation.site_of, leaves))
    created = [site.call.receiver for site in sites if site.call.name == ids.CONSTRUCTOR_NAME]
    return [cls for each in created or [declaration.type] if code.index.declares(cls := split_type(each)[0])]


def component_names(code: Code, class_id: str) -> list[str]:
    """A component without a name has that of its class, in lower camel case unless it starts with two capitals."""
    uses = code.annotations.on(class_id, COMPONENTS)
    name = ids.qualified_name(class_id).removeprefix(ids.package_of(class_id) + ".")
    default = name if name[:2].isupper() else name[:1].lower() + name[1:]
    return [text for use in uses for text in code.texts(use.first("value")) if text] or [default] * bool(uses)


def bean_classes(code: Code) -> list[str]:
    components = [
        node.id for node in code.annotations.bearers(COMPONENTS, describe=False) if node.kind in ("class", "record")
    ]
    return sorted({*components, *(cls for method in bean_methods(code) for cls in classes_made_by(code, method))})


def entry_point(code: Code, method: Node, kind: str, trigger: str, annotation: str) -> EntryPoint:
    """Spring heeds an annotation only on a bean, so say where the class is not known to be one."""
    if not annotation.startswith("org.springframework.") or annotation in BEAN:
        return EntryPoint(method.id, kind, trigger)
    classes = code.classes.at_or_below(ids.owner_of(method.id))
    if any(code.annotations.may_bear(code.index.node(cls), COMPONENTS) for cls in classes):
        return EntryPoint(method.id, kind, trigger)
    if any(not set(classes).isdisjoint(classes_made_by(code, each)) for each in _makers_beside(code, classes)):
        return EntryPoint(method.id, kind, trigger)
    return EntryPoint(method.id, kind, trigger, "only if its class is made a bean", INFERRED)


def _makers_beside(code: Code, classes: list[str]) -> list[Node]:
    """Return the @Bean methods of the files that name one of the classes."""
    paths = {path for cls in classes for path in code.index.files_referring_to(cls)}
    return [
        each for each in code.annotations.bearers(BEAN, describe=False) if each.file in paths and each.kind == METHOD
    ]


def beans_injected_at(code: Code, parameter: ParameterValue) -> list[Term]:
    """Return what the @Bean method that fills a parameter returns: by qualifier, by type alone, or by name."""
    declared = code.descriptions.declaration(parameter.member).parameters[parameter.position]
    uses = code.annotations.among(code.index.node(parameter.member).file, declared.annotations, _QUALIFIER)
    wanted = [text for use in uses for text in code.texts(use.first("value"))] or [declared.name]
    methods = bean_methods(code)
    typed = [each for each in methods if code.descriptions.declaration(each.id).type == declared.type]
    named = [each for each in methods if wanted[0] in names_of_bean(code, each)]
    chosen = named or (typed if len(typed) == 1 else [])
    return [Term(each.file, value) for each in chosen for value in code.descriptions.declaration(each.id).values]
