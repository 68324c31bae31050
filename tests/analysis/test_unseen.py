"""Unseen code may run what is handed to it, and nothing else. The answer says which tests have a real chain."""

import json

import pytest

from tests.analysis.asking import JUPITER, project, selected, unit
from tests.analysis.test_reach import CLIENTS, CONTROLLER, MOCKITO, SPRING
from tests.frameworks.asking import question, rows

APP = "class App { static int run() { return 1; } }\n"
TICKET = "class Ticket { Ticket() {} public int getPrice() { return App.run(); } static void use() { new Ticket(); } }"
RULE = """interface Rule { int get(); static int of(Rule rule) { return rule.get(); } }
    class Night implements Rule { public int get() { return App.run(); } static Rule made() { return new Night(); } }"""

# In each case the class `A` may run `App.run`, and `B` may not.
CASES = {
    "a library that is not known, and one that is inert": (
        TICKET,
        "some.lib.Writer.write(new Ticket());",
        "org.slf4j.LoggerFactory.getLogger(B.class).info(null, new Ticket());",
    ),
    "a library that is entered through a field": (
        TICKET,
        "com.google.gson.Tools.GSON.toJson(new Ticket());",
        "org.slf4j.Tools.LOG.info(new Ticket());",
    ),
    "what a created object holds": (
        f"{TICKET} class Batch {{ java.util.List<Ticket> tickets; }}",
        "new some.lib.Reader().read(Batch.class);",
        "new some.lib.Reader().read(String.class);",
    ),
    "a type token": (
        TICKET,
        "some.lib.Reader.read(new some.lib.Token<java.util.List<Ticket>>() {});",
        "Ticket ticket = null; new some.lib.Reader();",
    ),
    "a literal that is only compared": (
        RULE,
        "Rule.of(some.lib.Checker.forClass(Night.class));",
        "Rule.of(some.lib.Checker.make()); Assertions.assertInstanceOf(Night.class, null);",
    ),
    "a name that is only compared": (
        RULE,
        'Rule.of((Rule) Class.forName("app.Night").newInstance());',
        'Rule.of(null); B.class.getMethods().toString().equals("app.Night");',
    ),
    "a member with an annotation that is not known, and one that is passive": (
        """class Hook { @some.lib.OnStart void go() { App.run(); } }
        class Job { @org.springframework.transaction.annotation.Transactional void go() { App.run(); } }""",
        "new Hook();",
        "new Job();",
    ),
    "a member that a string names": (
        "class Box { private int open() { return App.run(); } int use() { return open(); } }",
        'new Box().getClass().getDeclaredMethod("open");',
        'new Box().getClass().getDeclaredMethod("shut");',
    ),
    "a test class that is given to a runner": (
        "",
        "org.junit.runner.JUnitCore.runClasses(Inner.Held.class);",
        "Inner.Held.class.getMethods();",
    ),
}
HELD = "class Inner { static class Held { @Test void t() { App.run(); } } }"


@pytest.mark.parametrize(("main", "runs", "does_not"), CASES.values(), ids=CASES)
def test_what_is_handed_over(tmp_path, main, runs, does_not):
    tests = f"class A {{ @Test void t() {{ {runs} }} }}\nclass B {{ @Test void t() {{ {does_not} }} }}\n{HELD}"
    assert selected(project(tmp_path, APP + main, tests), "App.run") == {"A", "Inner$Held"}


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ('mvc.perform(post("/api/crates"));', "save"),
        ('new com.fasterxml.jackson.databind.ObjectMapper().readTree("{}");', ""),
        ("new some.lib.Browser().open();", "save one empty"),
        ('mvc.perform(get("/a/b/c/d/e"));', "save one empty"),
        ("web.get().uri(builder -> null).exchange();", "one empty"),
        ('RestAssured.get("api/crates/7");', "one"),
    ],
)
def test_a_client_that_cannot_be_read_may_request_any_handler(tmp_path, statement, expected):
    tests = f"@SpringBootTest class A {{ MockMvc mvc; WebTestClient web;\n@Test void t() {{ {statement} }} }}"
    view = project(tmp_path, CONTROLLER, tests, CLIENTS, SPRING)
    assert [name for name in ("save", "one", "empty") if selected(view, f"Crates.{name}")] == expected.split()


def test_a_call_on_a_mock_is_listed_after_real_chains_and_counted_apart(tmp_path):
    main = """class Stock { int count() { return 0; } }
        class Till { static int sum(Stock stock) { return stock.count(); }
        static int far() { return sum(new Stock()); } }"""
    mocking = unit("class A { @Mock Stock stock;\n@Test void t() { Till.sum(stock); } }", *MOCKITO)
    view = project(
        tmp_path, main, "class B { @Test void t() { Till.far(); } }", files={"src/test/java/app/A.java": mocking}
    )
    answer = question(view, "tests", "Stock.count")
    found = [(row["id"], row["provenance"]) for row in rows(answer, "tests")]
    assert found == [("app.B#t()", "EXTRACTED"), ("app.A#t()", "AMBIGUOUS")]
    assert (answer["totals"]["classes"], answer["totals"]["for_safety"]) == (2, 1)


SHAPE = "class Ticket {\nint days;\nint a() { return 1; }\nint b() { return 2; }\n}"
RESHAPINGS = {
    "methods change places": (
        "int a() { return 1; }\nint b() { return 2; }",
        "int b() { return 2; }\nint a() { return 1; }",
    ),
    "a field is added": ("int days;", "int days; static int most;"),
    "a method is removed": ("int b() { return 2; }", ""),
    "an annotation documents it": ("int days;", "@io.swagger.annotations.ApiModelProperty int days;"),
}


@pytest.mark.parametrize(("old", "new"), RESHAPINGS.values(), ids=RESHAPINGS)
def test_a_shape_matters_only_where_the_class_is_exposed(repo, old, new):
    tests = """class A { @Test void t() { new com.google.gson.Gson().toJson(new Ticket()); } }
        class B { @Test void t() { new Ticket(); } }"""
    repo.write({"src/main/java/app/Ticket.java": unit(SHAPE), "src/test/java/app/Tests.java": unit(tests, *JUPITER)})
    repo.commit()
    repo.write({"src/main/java/app/Ticket.java": unit(SHAPE.replace(old, new))})
    answer = json.loads(repo.kg("tests", "--base", "HEAD", "--json").stdout)
    assert (answer["classes"], [row["id"] for row in rows(answer, "tests")]) == (["app.A"], ["app.A#t()"])


def test_a_provider_that_is_renamed_under_its_service_file_selects_who_loaded_it(repo):
    test = "class A { @Test void t() { java.util.ServiceLoader.load(Rule.class); } }\nclass B { @Test void t() {} }"
    night = "src/main/java/app/Night.java"
    repo.write(
        {"src/main/java/app/Rule.java": unit("interface Rule {}"), night: unit("class Night implements Rule {}")}
    )
    repo.write(
        {"src/main/resources/META-INF/services/app.Rule": "app.Night", "src/test/java/app/A.java": unit(test, *JUPITER)}
    )
    repo.commit()
    (repo.root / night).unlink()
    assert repo.kg("tests", "--base", "HEAD", "--format", "classes").stdout.split() == ["app.A"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_edit_to_a_resource_changes_what_it_names(repo, encoding):
    test = 'class A { @Test void t() { Rule.of(some.lib.Plugins.from("plugins.properties")); } }'
    repo.write({"src/main/java/app/App.java": unit(APP + RULE), "src/test/java/app/A.java": unit(test, *JUPITER)})
    answers = []
    for name in ("Day", "Night", "Day"):
        repo.write({"src/main/resources/plugins.properties": f"# Café\r\nrule=app.{name}\r\n".encode(encoding)})
        if name == "Night":
            repo.commit()
        answers.append(repo.kg("tests", "App.run", "--format", "classes").stdout.split())
    assert answers == [[], ["app.A"], []]


def test_a_url_that_fits_no_route_may_be_for_an_application_that_runs_elsewhere(tmp_path):
    tests = """class A { @Test void t() { RestAssured.get("/gateway/v2/boxes/7/all"); } }
        class B { @Test void t() {} }"""
    assert selected(project(tmp_path, CONTROLLER, tests, CLIENTS, SPRING), "Crates.one") == {"A"}


def test_a_test_has_the_groups_of_its_superclass(repo):
    classes = {
        "Base": '@Test(groups = "stock") abstract class Base {}',
        "A": "class A extends Base { public void t() { App.run(); } }",
        "B": 'class B { @Test(dependsOnGroups = "stock") public void t() {} }',
        "C": "class C { @Test public void t() {} }",
    }
    repo.write({"src/main/java/app/App.java": unit(APP)})
    repo.write(
        {f"src/test/java/app/{name}.java": unit(text, "org.testng.annotations.Test") for name, text in classes.items()}
    )
    assert repo.kg("tests", "App.run", "--format", "classes").stdout.split() == ["app.A", "app.B"]
    assert repo.kg("tests", "B.t", "--format", "classes").stdout.split() == ["app.A", "app.B"]
