"""Find tests as JUnit 3 to 5 and TestNG do, with all that a runner calls for them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from kg_action.frameworks.findings import Family, Finding, Link
from kg_action.frameworks.testing.runners import may_have_unknown_runner
from kg_action.frameworks.values.classes import class_around, in_package
from kg_action.frameworks.values.code import Code
from kg_action.frameworks.values.evaluation import class_named
from kg_action.graph import ids
from kg_action.graph.model import CONSTRUCTOR, FIELD, FILE, INITIALIZER, METHOD, Node
from kg_action.store.reads import Memo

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
_TAGS = (f"{_JUPITER}.Tag", "org.junit.experimental.categories.Category")
_TEST_CASE = ("junit.framework.TestCase",)
_JUNIT_3_SET_UP = ("setUp", "tearDown", "suite", "runTest", "runBare")
_RUN_WITH = ("org.junit.runner.RunWith",)
_SELECTORS = (
    "org.junit.runners.Suite.SuiteClasses",
    *in_package("org.junit.platform.suite.api", "SelectClasses", "SelectPackages"),
)
_ARGUMENT_SOURCES = in_package("org.junit.jupiter.params.provider", "MethodSource", "FieldSource")
_PROVIDER = in_package(_TESTNG, "DataProvider")
_CONDITIONS = in_package(f"{_JUPITER}.condition", "EnabledIf", "DisabledIf")
NAMING_PROVIDERS = (*_ARGUMENT_SOURCES, *_CONDITIONS)
_OBJECT_METHODS = {("equals", ("Object",)), *((name, ()) for name in ("clone", "finalize", "hashCode", "toString"))}


class Role(NamedTuple):
    """A runner uses a declaration when it runs these classes: as a test, or else to set the tests up."""

    is_test: bool
    test_classes: Sequence[str]


class _Marks(NamedTuple):
    """What a runner learns from a method's annotations, and from those that it inherits."""

    is_test: bool
    sets_up: bool


_UNMARKED = _Marks(False, False)
_NO_ROLE = Role(False, ())


def may_be_test(code: Code, node: Node) -> bool:
    """A graph file has no annotations, so there a test is any member of the test sources that nothing calls."""
    if not code.is_test(node.file) or node.implicit or node.is_local or node.kind not in (METHOD, CONSTRUCTOR):
        return False
    # A fixture's overrides look uncalled, because the JDK or production code runs them. A test may override a test.
    return (
        (node.name, node.parameters) not in _OBJECT_METHODS
        and all(code.is_test(code.store.node(each).file) for each in code.hierarchy.all_above(node.id))
        and not code.dispatch.callers_of(node.id)
    )


class Suites:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._store = code.store
        self._marks = Memo(code.store.reads, self._find_marks)
        self._is_all_tests = Memo(code.store.reads, self._bears_testng_test)
        self._has_tests = Memo(code.store.reads, self._declares_tests)
        self._is_guessed = Memo(code.store.reads, partial(may_have_unknown_runner, code))
        self._running = Memo(code.store.reads, self._classes_running)
        self._running_with_nested = Memo(code.store.reads, self._classes_set_up)

    def role_of(self, node: Node) -> Role:
        marks = self._marks_of(node)
        if self._is_test(node, marks):
            return Role(True, self._running.of(node.owner))
        if marks.sets_up or (self._code.is_test(node.file) and self._is_used_by_runners(node)):
            return Role(False, self._running_with_nested.of(class_around(node)))
        return _NO_ROLE

    def is_test(self, node: Node) -> bool:
        return self._is_test(node, self._marks_of(node))

    def classes_running(self, class_id: str) -> list[str]:
        """Return the test classes that are the class, or that inherit from it."""
        return self._running.of(class_id)

    def is_for_tests(self, cls: Node) -> bool:
        return self._code.is_test(cls.file) and bool(self._running.of(cls.id))

    def has_known_tests(self, class_id: str) -> bool:
        return any(map(self._has_tests.of, self._code.hierarchy.lineage(class_id)))

    def is_all_tests(self, class_id: str) -> bool:
        """Say whether the class, or one above it, bears TestNG's annotation."""
        return self._is_all_tests.of(class_id)

    def is_tagged(self, class_id: str) -> bool:
        """Say whether a build may leave out some of its tests by their tags."""
        store, lineage = self._store, self._code.hierarchy.lineage(class_id)
        parts = (part for cls in lineage for part in (store.node(cls), *store.members(cls)))
        annotations = self._code.annotations
        return any(annotations.may_bear(part, _TAGS) or annotations.on(part.id, _TESTNG_TEST) for part in parts)

    def _marks_of(self, node: Node) -> _Marks:
        written = self._code.annotations.inherited_by(node) if node.kind == METHOD else ()
        return self._marks.of(written) if written else _UNMARKED

    def _find_marks(self, written: tuple[str, ...] | frozenset[str]) -> _Marks:
        return _Marks(*(self._code.annotations.may_mean(written, wanted) for wanted in (_TESTS, _SET_UP)))

    def _is_test(self, node: Node, marks: _Marks) -> bool:
        if node.kind != METHOD or node.implicit:
            return False
        if marks.is_test:
            return True
        code = self._code
        if not node.is_public or node.is_static:
            return False
        owner = node.owner
        if node.name.startswith("test") and not node.parameters:
            return any(code.hierarchy.is_one_of(cls, _TEST_CASE) for cls in code.hierarchy.at_or_below(owner))
        # TestNG's annotation on a class makes tests of its public void methods, and of those of its subclasses.
        return (
            code.is_test(node.file)
            and self._is_all_tests.of(owner)
            and not code.annotations.may_bear(node, _SET_UP)
            and code.store.described(node.id).type == "void"
        )

    def _bears_testng_test(self, class_id: str) -> bool:
        code = self._code
        return any(
            code.annotations.may_bear(code.store.node(cls), _TESTNG_TEST) for cls in code.hierarchy.lineage(class_id)
        )

    def nested_in(self, class_id: str) -> list[str]:
        """Return the @Nested classes that a class declares or inherits, at any depth."""
        found = [class_id]
        for current in found:
            members = (each for cls in self._code.hierarchy.lineage(current) for each in self._store.member_types(cls))
            found += [each.id for each in members if self.is_nested(each.id) and each.id not in found]
        return found[1:]

    def is_nested(self, class_id: str) -> bool:
        return self._code.annotations.may_bear(self._store.node(class_id), _NESTED)

    def launched_as(self, class_id: str) -> list[str]:
        """Return the classes to give to a runner. A @Nested class runs through each concrete class around it."""
        if not self.is_nested(class_id):
            return [class_id]
        around = self._code.hierarchy.at_or_below(self._store.node(class_id).owner)
        concrete = (cls for cls in around if self.can_run(cls) and not cls.startswith(class_id))
        return [top for cls in concrete for top in self.launched_as(cls)]

    def binary_name(self, class_id: str) -> str:
        cls = self._store.node(class_id)
        return f"{self.binary_name(cls.owner)}${cls.name}" if cls.owner else ids.qualified_name(class_id)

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
        code, store = self._code, self._store
        members: dict[str, list[str]] = {}
        for suite in code.annotations.bearers(_SELECTORS):
            for use in code.annotations.on(suite.id, _SELECTORS):
                named = use.first("value", "names")
                classes = [cls for leaf in code.leaves(named) if (cls := class_named(leaf.value))]
                members.setdefault(suite.id, []).extend(classes or [f"{each}." for each in code.texts(named)])
        for suite in code.annotations.bearers(_RUN_WITH):
            if any(each.target.endswith("Enclosed") for each in store.bindings_in(suite)):
                members[suite.id] = [each.id for each in store.member_types(suite.id)]
        for method in store.named("suite"):
            if _builds_suite(method):
                members[method.owner] = [ids.named_type(each.target) for each in store.bindings_in(method)]
        return members

    def _is_used_by_runners(self, node: Node) -> bool:
        """Say whether a runner uses a declaration of the test sources, though no known annotation says so."""
        if node.kind == METHOD:
            # Runners and extensions call other methods too, as Spring does one with @DynamicPropertySource.
            is_marked = any(not each.startswith("java.") for each in node.annotations)
            if is_marked or (node.name in _JUNIT_3_SET_UP and not node.parameters):
                return True
            return node.is_public and self._is_guessed.of(node.owner) and not self.has_known_tests(node.owner)
        # A field is the runner's business only if it is annotated, as one to inject is.
        return bool(node.annotations) if node.kind == FIELD else node.kind != FILE and not self._is_constant(node)

    def _is_constant(self, node: Node) -> bool:
        return node.kind == INITIALIZER and self._store.node(ids.field_of_initializer(node.id)).is_constant

    def _classes_running(self, owner: str) -> list[str]:
        return [cls for cls in self._code.hierarchy.at_or_below(owner) if self.can_run(cls) and self._holds_tests(cls)]

    def _classes_set_up(self, owner: str) -> list[str]:
        classes = self._running.of(owner)
        return list(dict.fromkeys([*classes, *(inner for cls in classes for inner in self.nested_in(cls))]))

    def can_run(self, class_id: str) -> bool:
        """Runners skip abstract and local classes, and inner ones that are not @Nested."""
        node = self._store.node(class_id)
        if not node.file or node.kind not in ("class", "record") or node.is_abstract or node.is_local:
            return False
        return node.is_static or self.is_nested(class_id) or not node.owner

    def _holds_tests(self, class_id: str) -> bool:
        return self.has_known_tests(class_id) or self._is_guessed.of(class_id)

    def _declares_tests(self, class_id: str) -> bool:
        store = self._store
        return (
            any(self.is_test(each) or _builds_suite(each) for each in store.members(class_id))
            or any(self.is_nested(each.id) for each in store.member_types(class_id))
            or self._code.annotations.may_bear(store.node(class_id), _RUN_WITH)
        )


def _builds_suite(method: Node) -> bool:
    """JUnit 3 and 4 run what such a method returns, which may be tests that a library makes."""
    return method.is_static and (method.name, method.parameters) == ("suite", ())


def _selector(held: list[str]) -> Callable[[str], bool]:
    """An entry that ends with a dot is a package, which a suite searches with those below it."""
    packages = tuple(each for each in held if each.endswith("."))
    return lambda class_id: class_id in held or class_id.startswith(packages)


def _find_argument_sources(code: Code) -> Iterator[Finding]:
    for bearer in code.annotations.bearers(NAMING_PROVIDERS):
        owner = class_around(bearer)
        for use in code.annotations.on(bearer.id, NAMING_PROVIDERS) if bearer.kind != "annotation" else ():
            for text in code.texts(use.first("value")) or [""]:
                cls, _, name = text.partition("(")[0].rpartition("#")
                # A subclass may supply the arguments of a test that it inherits.
                classes = (
                    [cls.replace("$", ".")]
                    if cls
                    else [*code.hierarchy.at_or_below(owner), code.store.node(owner).owner]
                )
                for provider in _members_named(code, classes, name or bearer.name):
                    if provider != bearer:
                        yield Link(bearer.id, use.line, provider.id, use.label)
    for test in code.annotations.bearers(_TESTNG_TEST) if code.annotations.bearers(_PROVIDER) else ():
        for use in code.annotations.on(test.id, _TESTNG_TEST):
            cls_named = class_named(use.first("dataProviderClass").value)
            providers = code.hierarchy.methods(cls_named) if cls_named and code.store.declares(cls_named) else []
            for provider, provides in (
                (each, found) for each in providers for found in code.annotations.on(each.id, _PROVIDER)
            ):
                if code.texts(use.first("dataProvider")) == (code.texts(provides.first("name")) or [provider.name]):
                    yield Link(test.id, use.line, provider.id, "@DataProvider")


def _members_named(code: Code, classes: list[str], name: str) -> list[Node]:
    lineages = (each for cls in classes if code.store.declares(cls) for each in code.hierarchy.lineage(cls))
    members = (member for cls in lineages for member in (*code.store.members(cls), *code.store.fields(cls)))
    return [member for member in members if member.name == name and member.kind in (METHOD, FIELD)]


ARGUMENT_SOURCES = Family("argument sources", _find_argument_sources)
