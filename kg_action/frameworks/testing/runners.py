"""Find the classes that a runner may take for tests, although they show no test that we know."""

import re

from kg_action.frameworks import libraries
from kg_action.frameworks.libraries import Conduct, conduct_of, is_passive
from kg_action.frameworks.values.code import Code
from kg_action.graph import ids
from kg_action.graph.model import IMPLEMENTS, METHOD, Node

_NAMED_AS_TEST = re.compile(r"Test[A-Z_0-9]\w*|IT[A-Z]\w*|\w+(?:Tests?|TestCase|IT|ITCase|Spec|Suite)")
_NAMED_FOR_TESTS = re.compile(r"\w*(?:Tests?|TestCase|TestBase|Spec|Specification|Suite|Story|Stories|Testable)")
_STEP_RUNNERS = (
    *("Cucumber", "CucumberOptions", "IncludeEngines", "AbstractTestNGCucumberTests", "CucumberWithSerenity"),
    *("JUnitStory", "JUnitStories"),
)


def may_have_unknown_runner(code: Code, class_id: str) -> bool:
    """A library may hold its tests, or know its annotations. Naming a class that holds none does no harm."""
    store = code.store
    cls = store.node(class_id)
    if cls.kind != "class" or cls.owner or not code.is_test(cls.file):
        return False
    if holds_steps(code, class_id):
        return not _has_step_runner(code, cls)
    lineage = code.hierarchy.lineage(class_id)
    parts = [part for each in lineage for part in (store.node(each), *store.members(each), *store.fields(each))]
    written = {each for part in parts for each in part.annotations}
    marks = written.union(*(store.node(each).annotations for each in written))
    above = [each for each in code.hierarchy.ancestors_of(class_id) if not each.startswith("java.")]
    outside = [each for each in above if not store.declares(each) and ids.type_name(each) != "TestCase"]
    unknown = [each for each in marks if not store.declares(each) and _may_mark_tests(each)]
    if any(_NAMED_FOR_TESTS.fullmatch(ids.type_name(each)) for each in (*outside, *unknown)):
        return True
    has_plain_test = any(part.kind == METHOD and part.is_public and part.name.startswith("test") for part in parts)
    is_foreign = any(conduct_of(each) in (None, Conduct.UNKNOWN) for each in outside)
    return bool(_NAMED_AS_TEST.fullmatch(cls.name) and (is_foreign or unknown or has_plain_test))


def holds_steps(code: Code, class_id: str) -> bool:
    """Text files call such a class's methods, so no runner can be given its name."""
    store = code.store
    marks = [each for node in (store.node(class_id), *store.members(class_id)) for each in node.annotations]
    # Steps may also be lambdas, which the constructor registers through an interface.
    above = [edge.target for edge in store.above_outside(class_id) if edge.relation == IMPLEMENTS]
    return any(
        each.startswith(libraries.WITH_STEPS) and ids.type_name(each) not in _STEP_RUNNERS for each in marks + above
    )


def _has_step_runner(code: Code, steps: Node) -> bool:
    paths = (path for name in _STEP_RUNNERS for path in code.store.files_naming_outside(name))
    return any(code.store.modules.can_see(path, steps.file) for path in paths)


def _may_mark_tests(annotation: str) -> bool:
    if annotation.startswith("org.junit.platform."):
        return True
    return not is_passive(annotation) and conduct_of(annotation) in (None, Conduct.UNKNOWN)
