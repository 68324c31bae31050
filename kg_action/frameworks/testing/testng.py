"""Say what TestNG runs for the tests of other classes: the set-ups of a suite, its listeners, and groups."""

from collections.abc import Iterable

from kg_action.frameworks.values.classes import class_around, in_package
from kg_action.frameworks.values.code import Code
from kg_action.graph.model import Node
from kg_action.store.files import File

_PACKAGE = "org.testng.annotations"
_TEST = in_package(_PACKAGE, "Test")
_SHARED = in_package(
    _PACKAGE, "Listeners", *(when + what for when in ("Before", "After") for what in ("Suite", "Test", "Groups"))
)


def is_used_in(file: File) -> bool:
    """With a wildcard import, an annotation's name does not say whose it is."""
    marks = {each for node in file.annotated for each in node.annotations}
    return any(each.startswith(_PACKAGE) for each in marks) or (
        any("." not in each for each in marks) and _PACKAGE in file.description.wildcard_imports
    )


def is_shared(code: Code, node: Node) -> bool:
    return code.annotations.may_bear(node, _SHARED)


def groups_of(code: Code, node: Node, element: str) -> list[str]:
    """Return the groups in `groups` or in `dependsOnGroups`, which a method also has from its class's lineage."""
    bearers = dict.fromkeys((node.id, *code.hierarchy.lineage(class_around(node))))
    uses = (use for each in bearers for use in code.annotations.on(each, _TEST))
    return [text for use in uses for text in code.texts(use.first(element))]


def classes_needed_by(code: Code, classes: Iterable[str]) -> set[str]:
    """Return the classes without which some would not run as they do in the whole suite."""
    store, needed = code.store, set[str]()
    if not code.annotations.bearers(_TEST):
        return needed
    lineages = {each for cls in classes for each in code.hierarchy.lineage(cls)}
    modules = {code.module_of(store.node(each).file) for each in lineages}
    tests = [each for each in code.annotations.bearers(_TEST) if code.module_of(each.file) in modules]
    while wanted := {
        group for each in tests if class_around(each) in lineages for group in groups_of(code, each, "dependsOnGroups")
    }:
        new = {class_around(each) for each in tests if wanted.intersection(groups_of(code, each, "groups"))} - lineages
        if not new:
            break
        needed, lineages = needed | new, lineages | new
    shared = (each for each in code.annotations.bearers(_SHARED) if code.module_of(each.file) in modules)
    return needed | set(map(class_around, shared)) - lineages
