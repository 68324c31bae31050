"""Find tests as JUnit 3 to 5 and TestNG do, with all that a runner calls for them."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from kg_action.frameworks.findings import Family, Finding, Link
from kg_action.frameworks.values.classes import class_around, in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, INITIALIZER, METHOD, TYPE_KINDS, Node
from kg_action.graph.paths import is_test_path

_JUPITER, _TESTNG = "org.junit.jupiter.api", "org.testng.annotations"
_TESTNG_TEST = in_package(_TESTNG, "Test")
_TESTS = (
    *in_package(_JUPITER, "Test", "RepeatedTest", "TestFactory", "TestTemplate"),
    "org.junit.jupiter.params.ParameterizedTest",
    *in_package("org.junit", "Test", "experimental.theories.Theory"),
    *in_package(_TESTNG, "Test", "Factory"),
    *in_package("net.jqwik.api", "Property", "Example"),
    *in_package("org.junitpioneer.jupiter", "RetryingTest", "cartesian.CartesianTest"),
)
_SET_UP = (
    *in_package(_JUPITER, "BeforeEach", "AfterEach", "BeforeAll", "AfterAll"),
    *in_package("org.junit", "Before", "After", "BeforeClass", "AfterClass", "Rule", "ClassRule"),
    *in_package("org.junit.experimental.theories", "DataPoint", "DataPoints"),
    "org.junit.runners.Parameterized.Parameters",
    *(
        f"{_TESTNG}.{when}{what}"
        for when in ("Before", "After")
        for what in ("Method", "Class", "Groups", "Test", "Suite")
    ),
    f"{_TESTNG}.DataProvider",
)
_NESTED = in_package(_JUPITER, "Nested")
_TEST_CASE = ("junit.framework.TestCase",)
_JUNIT_3_SET_UP = ("setUp()", "tearDown()", "suite()", "runTest()", "runBare()")
_RUN_WITH = ("org.junit.runner.RunWith",)
_SELECTORS = (
    "org.junit.runners.Suite.SuiteClasses",
    *in_package("org.junit.platform.suite.api", "SelectClasses", "SelectPackages"),
)
_ARGUMENT_SOURCES = in_package("org.junit.jupiter.params.provider", "MethodSource", "FieldSource")
_PROVIDER = in_package(_TESTNG, "DataProvider")
_CONDITIONS = in_package(f"{_JUPITER}.condition", "EnabledIf", "DisabledIf")
NAMING_PROVIDERS = (*_ARGUMENT_SOURCES, *_CONDITIONS)


class Role(NamedTuple):
    """A runner uses a declaration when it runs this class: as a test, or else to set the tests up."""

    test_class: str
    is_test: bool


class Suites:
    """Only what a question reaches is looked at, and hardly any of it needs a description."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._index = code.index
        self._has_tests: dict[str, bool] = {}
        self._running: dict[str, list[str]] = {}

    def roles_of(self, node: Node) -> list[Role]:
        owner = class_around(node)
        is_test = self.is_test(node)
        if not is_test and not self._sets_up(node):
            return []
        classes = self._classes_running(owner)
        nested = [] if is_test else [inner for cls in classes for inner in self.nested_in(cls)]
        return [Role(cls, is_test) for cls in dict.fromkeys(classes + nested)]

    def is_test(self, node: Node) -> bool:
        if node.kind != METHOD or node.implicit:
            return False
        code, index = self._code, self._index
        if code.annotations.may_mean(code.annotations.inherited_by(node.id), _TESTS):
            return True
        if not node.is_public or node.is_static:
            return False
        owner = ids.owner_of(node.id)
        if node.name.startswith("test") and node.id.endswith("()"):
            return any(code.classes.is_one_of(cls, _TEST_CASE) for cls in code.classes.at_or_below(owner))
        # TestNG's annotation on a class makes tests of its public void methods, and of those of its subclasses.
        return (
            is_test_path(node.file)
            and any(code.annotations.may_bear(index.node(cls), _TESTNG_TEST) for cls in code.classes.lineage(owner))
            and not code.annotations.may_bear(node, _SET_UP)
            and code.descriptions.declaration(node.id).type == "void"
        )

    def nested_in(self, class_id: str) -> list[str]:
        """Return the @Nested classes that a class declares or inherits, at any depth."""
        found = [class_id]
        for current in found:
            members = (each for cls in self._code.classes.lineage(current) for each in self._index.member_types(cls))
            found += [each.id for each in members if self.is_nested(each.id) and each.id not in found]
        return found[1:]

    def is_nested(self, class_id: str) -> bool:
        return self._code.annotations.may_bear(self._index.node(class_id), _NESTED)

    def launched_as(self, class_id: str) -> list[str]:
        """Return the classes to give to a runner. A @Nested class runs through each concrete class around it."""
        if not self.is_nested(class_id):
            return [class_id]
        around = self._code.classes.at_or_below(ids.declaring_type(class_id))
        concrete = (cls for cls in around if self.can_run(cls) and not cls.startswith(class_id))
        return [top for cls in concrete for top in self.launched_as(cls)]

    def binary_name(self, class_id: str) -> str:
        outer = ids.declaring_type(class_id)
        if not self._index.declares(outer):
            return ids.qualified_name(class_id)
        return f"{self.binary_name(outer)}${ids.type_name(class_id)}"

    def suites_holding(self, classes: set[str]) -> list[str]:
        """Return the suites that run one of the classes, also through other suites."""
        members = self._suite_members
        found = set(classes)
        while new := [
            suite for suite, held in members.items() if suite not in found and any(map(_selector(held), found))
        ]:
            found.update(new)
        return sorted(found - classes)

    @cached_property
    def _suite_members(self) -> dict[str, list[str]]:
        code, index = self._code, self._index
        members: dict[str, list[str]] = {}
        for suite in code.annotations.bearers(_SELECTORS):
            for use in code.annotations.on(suite.id, _SELECTORS):
                named = use.first("value", "names")
                classes = [cls for leaf in code.leaves(named) if (cls := class_named(leaf.value))]
                members.setdefault(suite.id, []).extend(classes or [f"{each}." for each in code.texts(named)])
        for suite in code.annotations.bearers(_RUN_WITH, describe=False):
            if any(each.target.endswith("Enclosed") for each in index.bindings_in(suite)):
                members[suite.id] = [each.id for each in index.member_types(suite.id)]
        for method in index.named("suite"):
            if _builds_suite(method):
                members[ids.owner_of(method.id)] = [ids.named_type(each.target) for each in index.bindings_in(method)]
        return members

    def _sets_up(self, node: Node) -> bool:
        annotations = self._code.annotations
        if node.kind == METHOD:
            if annotations.may_mean(annotations.inherited_by(node.id), _SET_UP):
                return True
            # Runners and extensions call other methods too, as Spring does one with @DynamicPropertySource.
            is_marked = any(not each.startswith("java.") for each in self._index.annotations_of(node))
            return is_test_path(node.file) and (is_marked or ids.member_key(node.id) in _JUNIT_3_SET_UP)
        # A field is the runner's business only if it is annotated, as one to inject is.
        is_used = node.kind in (CONSTRUCTOR, INITIALIZER, *TYPE_KINDS) or (
            node.kind == FIELD and self._index.annotations_of(node)
        )
        return bool(is_used) and not self._is_constant(node) and is_test_path(node.file)

    def _is_constant(self, node: Node) -> bool:
        return node.id.endswith("=") and self._index.node(node.id[:-1]).is_constant

    def _classes_running(self, owner: str) -> list[str]:
        if owner not in self._running:
            below = self._code.classes.at_or_below(owner)
            self._running[owner] = [cls for cls in below if self.can_run(cls) and self._holds_tests(cls)]
        return self._running[owner]

    def can_run(self, class_id: str) -> bool:
        """Runners skip abstract and local classes, and inner ones that are not @Nested."""
        node = self._index.node(class_id)
        if not node.file or node.kind not in ("class", "record") or node.is_abstract or "#" in class_id:
            return False
        return node.is_static or self.is_nested(class_id) or not self._index.declares(ids.declaring_type(class_id))

    def is_test_class(self, class_id: str) -> bool:
        return self.can_run(class_id) and (self._holds_tests(class_id) or class_id in self._suite_members)

    def _holds_tests(self, class_id: str) -> bool:
        return any(map(self._declares_tests, self._code.classes.lineage(class_id)))

    def _declares_tests(self, class_id: str) -> bool:
        if class_id not in self._has_tests:
            index = self._index
            has_nested = any(self.is_nested(each.id) for each in index.member_types(class_id))
            has_runner = self._code.annotations.may_bear(index.node(class_id), _RUN_WITH)
            has_tests = any(self.is_test(each) or _builds_suite(each) for each in index.members(class_id))
            self._has_tests[class_id] = has_nested or has_runner or has_tests
        return self._has_tests[class_id]


def _builds_suite(method: Node) -> bool:
    """JUnit 3 and 4 run what such a method returns, which may be tests that a library makes."""
    return method.is_static and method.id.endswith("#suite()")


def _selector(held: list[str]) -> Callable[[str], bool]:
    """An entry that ends with a dot is a package, which a suite searches with those below it."""
    packages = tuple(each for each in held if each.endswith("."))
    return lambda class_id: class_id in held or class_id.startswith(packages)


def may_supply_arguments(node: Node) -> bool:
    """An instance method with parameters hardly ever does, and to rule it out spares describing many files."""
    return node.kind == FIELD or (node.kind == METHOD and (node.is_static or not ids.parameter_types(node.id)))


def _find_argument_sources(code: Code) -> Iterator[Finding]:
    for bearer in code.annotations.bearers(NAMING_PROVIDERS):
        owner = class_around(bearer)
        for use in code.annotations.on(bearer.id, NAMING_PROVIDERS) if bearer.kind != "annotation" else ():
            for text in code.texts(use.first("value")) or [""]:
                cls, _, name = text.partition("(")[0].rpartition("#")
                # A subclass may supply the arguments of a test that it inherits.
                classes = (
                    [cls.replace("$", ".")] if cls else [*code.classes.at_or_below(owner), ids.declaring_type(owner)]
                )
                for provider in _members_named(code, classes, name or bearer.name):
                    if provider != bearer:
                        yield Link(bearer.id, use.line, provider.id, use.label)
    for test in code.annotations.bearers(_TESTNG_TEST, describe=False) if code.annotations.bearers(_PROVIDER) else ():
        for use in code.annotations.on(test.id, _TESTNG_TEST):
            cls_named = class_named(use.first("dataProviderClass").value)
            providers = code.classes.methods(cls_named) if cls_named and code.index.declares(cls_named) else []
            for provider, provides in (
                (each, found) for each in providers for found in code.annotations.on(each.id, _PROVIDER)
            ):
                if code.texts(use.first("dataProvider")) == (code.texts(provides.first("name")) or [provider.name]):
                    yield Link(test.id, use.line, provider.id, "@DataProvider")


def _members_named(code: Code, classes: list[str], name: str) -> list[Node]:
    lineages = (each for cls in classes if code.index.declares(cls) for each in code.classes.lineage(cls))
    members = (member for cls in lineages for member in (*code.index.members(cls), *code.index.fields(cls)))
    return [member for member in members if member.name == name and member.kind in (METHOD, FIELD)]


ARGUMENT_SOURCES = Family("argument sources", _find_argument_sources)
