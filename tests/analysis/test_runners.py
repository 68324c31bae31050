"""What each runner takes for a test, and what it calls for one."""

import pytest

from tests.analysis.asking import JUPITER, project, selected
from tests.frameworks.asking import member, question, rows

MAIN = "class App { static int run() { return 1; } }"
JUNIT_3, JUNIT_4 = ["junit.framework.*"], ["org.junit.*", "org.junit.runner.*", "org.junit.runners.*"]
TESTNG = ["org.testng.annotations.*"]
OTHER = "class Other { @Test public void other() {} }"

CASES = {
    "a helper is no test": (JUPITER, "class A { @Test void t() {} static void u() { App.run(); } }", ""),
    "each kind of Jupiter's": (
        JUPITER,
        """class A { @RepeatedTest(2) void t() { App.run(); } }
        class B { @TestFactory Object t() { return App.run(); } }
        class C { @TestTemplate void t() { App.run(); } }
        class D { @ParameterizedTest void t(int n) { App.run(); } }""",
        "A B C D",
    ),
    "composed twice over": (
        JUPITER,
        "@Test @interface Quick {} @Quick @interface Quicker {} class A { @Quicker void t() { App.run(); } }",
        "A",
    ),
    "inherited, in concrete classes only": (
        JUPITER,
        """interface I { @Test default void t() { App.run(); } } abstract class A implements I {}
        class B extends A {} class C extends B {}""",
        "B C",
    ),
    "only the subclass whose override leads there": (
        JUPITER,
        """abstract class A { abstract void make(); @Test void t() { make(); } }
        class B extends A { void make() { App.run(); } } class C extends A { void make() {} }""",
        "B",
    ),
    "set-up of the class around a nested one": (
        JUPITER,
        "class A { @BeforeEach void s() { App.run(); } @Nested class B { @Test void t() {} } }",
        "A A$B",
    ),
    "a field's initializer": (JUPITER, "class A { int n = App.run(); @Test void t() {} }", "A"),
    "an argument source named after the test": (
        JUPITER,
        "class A { static Object t() { return App.run(); } @ParameterizedTest @MethodSource void t(int n) {} }",
        "A",
    ),
    "an argument source in another class": (
        JUPITER,
        """class Data { static Object all() { return App.run(); } }
        class A { @ParameterizedTest @MethodSource("app.Data#all") void t(int n) {} }""",
        "A",
    ),
    "JUnit 3 goes by names, below TestCase": (
        JUNIT_3,
        """class A extends TestCase { public void testIt() { App.run(); } }
        class B extends TestCase { protected void setUp() { App.run(); } public void testIt() {} }
        class C { public void testIt() { App.run(); } }""",
        "A B",
    ),
    "a suite that makes its own tests": (
        JUNIT_3,
        "class A { public static Test suite() { return lib.Testers.using(App::run); } }",
        "A",
    ),
    "JUnit 4's parameters": (
        JUNIT_4,
        """@RunWith(Parameterized.class) class A {
          @Parameterized.Parameters public static Object data() { return App.run(); } @Test public void t() {} }""",
        "A",
    ),
    "JUnit 4's suites, at any depth": (
        JUNIT_4,
        """class A { @Test public void t() { App.run(); } }
        @RunWith(Suite.class) @Suite.SuiteClasses(A.class) class S {}
        @RunWith(Suite.class) @Suite.SuiteClasses({S.class, Other.class}) class All {}
        @RunWith(Suite.class) @Suite.SuiteClasses(Other.class) class Rest {}""",
        "A S All",
    ),
    "TestNG's annotation on a class": (TESTNG, "@Test class A { public void t() { App.run(); } }", "A"),
    "TestNG's provider in another class": (
        TESTNG,
        """class Data { @DataProvider(name = "d") public static Object all() { return App.run(); } }
        class A { @Test(dataProvider = "d", dataProviderClass = Data.class) public void t(int n) {} }""",
        "A",
    ),
}


@pytest.mark.parametrize(("imports", "tests", "expected"), CASES.values(), ids=CASES)
def test_classes_selected(tmp_path, imports, tests, expected):
    view = project(tmp_path, MAIN, tests + ("" if imports is JUNIT_3 else OTHER), imports)
    assert selected(view, "App.run") == set(expected.split())


def test_the_nearest_tests_come_first_each_with_its_path(tmp_path):
    main = "class App { static void run() {} static void near() { run(); } static void far() { near(); } }"
    tests = "class A { @Test void far() { App.far(); } } class B { @Test void direct() { App.run(); } }"

    found = rows(question(project(tmp_path, main, tests), "tests", "App.run"), "tests")

    assert [(member(row["id"]), row["distance"]) for row in found] == [("B.direct", 1), ("A.far", 3)]
    assert [member(each) for each in found[1]["path"]] == ["A.far", "App.far", "App.near", "App.run"]
