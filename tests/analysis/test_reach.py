"""What a test can run beyond its written calls, and what it cannot."""

import pytest

from tests.analysis.asking import JUPITER, project, selected, unit
from tests.answers.shop import view_in
from tests.frameworks.asking import PACKAGES, question, rows
from tests.link.harbour import pom

SPRING = [f"{each}.*" for each in PACKAGES]
CLIENTS = (
    *JUPITER,
    "org.springframework.boot.test.context.SpringBootTest",
    "org.springframework.test.web.servlet.MockMvc",
    "org.springframework.test.web.reactive.server.WebTestClient",
    "org.springframework.web.client.RestTemplate",
    "io.restassured.RestAssured",
    "static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*",
)
MOCKITO = (*JUPITER, "org.mockito.*", "static org.mockito.Mockito.*")
CONTROLLER = """@RestController @RequestMapping("/api/crates") class Crates {
    @PostMapping void save() {} @GetMapping("/{id}") void one() {} @GetMapping("/empty") void empty() {} }"""

# In each case the class `A` runs `App.run`, and `B` does not.
REACH = {
    "a static initializer": (
        "class Table { static int n = App.run(); private Table() {} static void use() {} static final int MOST = 3; }",
        "Table.use();",
        "int n = Table.MOST;",
    ),
    "an override of the JDK's, once there is an object": (
        "class Key { public int hashCode() { return App.run(); } static void other() {} }",
        "new java.util.HashSet<Object>().add(new Key());",
        "Key.other(); new Object().hashCode();",
    ),
    "an override only where its class is instantiated": (
        """interface Shape { int area(); static int of(Shape s) { return s.area(); } }
        class Round implements Shape { public int area() { return App.run(); } }
        class Flat implements Shape { public int area() { return 0; } }""",
        "Shape.of(new Round());",
        "Shape.of(new Flat());",
    ),
    "a default method of a lambda's interface": (
        "interface Rule { int get(); default int twice() { return App.run(); } }",
        "Rule rule = () -> 1; rule.twice();",
        "Rule rule = null;",
    ),
    "deserialization": (
        """class Saved implements java.io.Serializable {
          private void readObject(java.io.ObjectInputStream in) { App.run(); }
          static Saved make() { return new Saved(); } }""",
        "Saved saved = (Saved) new java.io.ObjectInputStream(null).readObject();",
        "Saved saved = null;",
    ),
    "a call that could not be bound": (
        "class Part { int measure() { return App.run(); } }",
        "missing.Library.wrap(new Part()).measure();",
        "new Part();",
    ),
}


@pytest.mark.parametrize(("main", "runs", "does_not"), REACH.values(), ids=REACH)
def test_reach(tmp_path, main, runs, does_not):
    tests = f"class A {{ @Test void t() {{ {runs} }} }}\nclass B {{ @Test void t() {{ {does_not} }} }}"
    assert selected(project(tmp_path, "class App { static int run() { return 1; } }" + main, tests), "App.run") == {"A"}


@pytest.mark.parametrize(
    ("request_sent", "handler"),
    [
        ('mvc.perform(post("/api/crates"));', "save"),
        ('mvc.perform(get("/api/crates/{id}", 7));', "one"),
        ('mvc.perform(get(BASE + "/empty?colour=red"));', "empty"),
        ('web.post().uri("/api/crates").exchange();', "save"),
        ('RestAssured.given().when().get("/api/crates/7");', "one"),
        ('rest.postForObject("http://localhost:" + port + "/api/crates", null, String.class);', "save"),
        ('doPost("/api/crates");', "save"),
    ],
)
def test_a_request_reaches_its_route_and_no_other(tmp_path, request_sent, handler):
    tests = f"""abstract class Base {{
        static final String BASE = "/api/crates"; MockMvc mvc; WebTestClient web; RestTemplate rest; int port;
        void doPost(String url) {{ send(url); }} void send(String url) {{ mvc.perform(post(url)); }} }}
      class A extends Base {{ @Test void t() {{ {request_sent} }} }}
      class B extends Base {{ @Test void t() {{ doPost("/elsewhere"); }} }}"""
    view = project(tmp_path, CONTROLLER, tests, CLIENTS, SPRING)
    found = {name: selected(view, f"Crates.{name}") for name in ("save", "one", "empty")}
    assert found == {name: {"A"} if name == handler else set() for name in found}


def test_a_container_creates_its_beans_and_calls_their_lifecycle_methods(tmp_path):
    main = "@Service class Stock { Stock() {} @PostConstruct void start() {} void count() {} }"
    tests = "@SpringBootTest class A { @Test void t() {} } class B { @Test void t() {} }"
    view = project(tmp_path, main, tests, CLIENTS, SPRING)
    assert [selected(view, f"Stock#{each}") for each in ("<init>", "start", "count")] == [{"A"}, {"A"}, set()]


@pytest.mark.parametrize(
    ("statement", "runs"),
    [
        ("when(mocked.count()).thenReturn(1);", False),
        ("verify(mocked).count();", False),
        ("doReturn(1).when(spied).count();", False),
        ("when(spied.count()).thenReturn(1);", True),
        ("when(mocked.count()).thenReturn(new Stock().count());", True),
    ],
)
def test_stubbing_and_verifying_run_nothing(tmp_path, statement, runs):
    tests = f"class A {{ @Mock Stock mocked; @Spy Stock spied; @Test void t() {{ {statement} }} }}"
    view = project(tmp_path, "class Stock { int count() { return 0; } }", tests, MOCKITO)
    assert selected(view, "Stock.count") == ({"A"} if runs else set())


def test_an_application_starts_no_beans_of_another(tmp_path):
    def module(name, body=""):
        main = f"@SpringBootApplication public class {name} {{ {name}() {{}} {body} }}"
        return {
            f"{name}/src/main/java/app/{name}.java": unit(main, "org.springframework.boot.autoconfigure.*")
        } | started(name)

    def started(name):
        test = f"@SpringBootTest class {name}Test {{ @Test void t() {{}} }}"
        return {f"{name}/src/test/java/app/{name}Test.java": unit(test, *CLIENTS)}

    files = module("Shop") | module("Admin") | module("Kiosk", "Shop shop;") | started("Acceptance")
    # With no build files, any module may depend on any other.
    assert len(selected(view_in(tmp_path, files), "Shop#<init>")) == 4
    view = view_in(
        tmp_path, {"Shop/pom.xml": pom("shop"), "Admin/pom.xml": pom("admin"), "Kiosk/pom.xml": pom("kiosk", "shop")}
    )
    assert selected(view, "Shop#<init>") == {"ShopTest", "KioskTest", "AcceptanceTest"}


def test_a_test_that_calls_the_code_comes_before_one_that_only_starts_the_application(tmp_path):
    main = "@Service class Stock { Stock() { a(); } static void a() {}"
    main += "static void b() { a(); } static void c() { b(); } }"
    tests = "@SpringBootTest class A { @Test void t() {} } class B { @Test void t() { Stock.c(); } }"
    found = rows(question(project(tmp_path, main, tests, CLIENTS, SPRING), "tests", "Stock.a"), "tests")
    assert [(row["id"], row["distance"]) for row in found] == [("app.B#t()", 3), ("app.A", 2), ("app.A#t()", 3)]


@pytest.mark.parametrize("command", ["tests", "impact"])
def test_set_ups_are_listed_once_a_class_and_are_not_counted_as_tests(tmp_path, command):
    tests = """class A { @BeforeEach void one() { App.run(); } @AfterEach void two() { App.run(); } @Test void t() {} }
        class B { @Test void t() { App.run(); } }"""
    answer = question(project(tmp_path, "class App { static void run() {} }", tests), command, "App.run")
    assert [row["id"] for row in rows(answer, "tests", "members")] == ["app.A#one()", "app.B#t()"]
    assert (answer["totals"]["tests"], answer["totals"]["set_ups"]) == (1, 1)
