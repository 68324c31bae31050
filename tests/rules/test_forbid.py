"""What counts as a forbidden use, and how sure that is."""

import pytest

from tests.rules.yard import CORE_AVOIDS_WEB, PAGE

WEB = {
    "yard.web.Page": PAGE,
    "yard.web.Marked": "public @interface Marked {}",
    "yard.web.Failure": "public class Failure extends RuntimeException {}",
    "yard.web.Action": "public interface Action { void run(); }",
    "yard.web.Kind": "public enum Kind { A }",
    "yard.mid.Door": """import yard.web.*; public class Door extends Page {
      public static Page page() { return null; } public static void on(Action action) {} }""",
}


@pytest.mark.parametrize(
    "text",
    [
        "class A {\n yard.web.Page page; }",
        "import yard.web.Page; class A {\n void f(Page page) {} }",
        "import yard.web.*; class A {\n java.util.List<? extends Page[]> f() { return null; } }",
        "class A\n extends yard.web.Page {}",
        "class A\n implements yard.web.Action { public void run() {} }",
        "class A<T\n extends yard.web.Page> {}",
        "class A {\n @yard.web.Marked void f() {} }",
        "class A { void f()\n throws yard.web.Failure {} }",
        "class A { void f() { try {}\n catch (yard.web.Failure e) {} } }",
        "class A { boolean f(Object o) {\n return o instanceof yard.web.Page; } }",
        "class A { Object f(Object o) {\n return (yard.web.Page.Part) o; } }",
        "class A {\n Object o = yard.web.Page.class; }",
        "class A { static {\n new yard.web.Page(); } }",
        "class A {\n int width = yard.web.Page.WIDTH; }",
        "import static yard.web.Page.*; class A { void f() {\n views++; } }",
        "import static yard.web.Page.show; class A { void f() {\n show(); } }",
        "class A {\n Runnable r = yard.web.Page::show; }",
        "class A { Object o = new Object() { void f() {\n yard.web.Page.show(); } }; }",
        "class A { void f() { var page = yard.mid.Door.page();\n page.draw(1); } }",
        "class A { void f() {\n yard.mid.Door.page().toString(); } }",
        "class A { void f(yard.mid.Door door) {\n door.draw(1); } }",
        "class A { void f() {\n yard.mid.Door.on(() -> {}); } }",
        "class A { void f(lib.Box box) {\n yard.mid.Door.page().draw(box.get()); } }",
        "record A(\n yard.web.Kind kind) {}",
        "@lombok.Data class A {\n yard.web.Page page; }",
    ],
)
def test_every_kind_of_reference_counts_once(yard, text):
    yard.start(CORE_AVOIDS_WEB, WEB)
    yard.write({"yard.core.A": text})
    assert yard.new() == yard.all() == ["A:2"]


@pytest.mark.parametrize(
    "classes",
    [
        {"yard.core.A": '/** See {@link yard.web.Page}. */ class A { String s = "yard.web.Page"; }'},
        {"yard.core.A": "class A { Page page; }", "yard.core.Page": "class Page {}"},
        {"yard.core.A": "class A { yard.webs.B b; }", "yard.webs.B": "public class B {}"},
        {"yard.corey.A": "class A { yard.web.Page page; }"},
        {"yard.core.A": "class A { yard.mid.Door door; }"},
    ],
)
def test_what_only_looks_like_one_does_not(yard, classes):
    yard.start(CORE_AVOIDS_WEB, WEB)
    yard.write(classes)
    assert yard.new() == []


def test_a_guess_is_a_warning(yard):
    yard.start(CORE_AVOIDS_WEB, WEB)
    yard.write({"yard.core.A": "class A { void f() {\n lib.Box.of(yard.mid.Door.page()).get().draw(1); } }"})
    assert yard.new() == ["A:2?"]


def test_tests_count_only_where_a_rule_asks(yard):
    yard.start(CORE_AVOIDS_WEB, WEB)
    yard.write({"yard.core.Helper": "class Helper { yard.web.Page page; }"}, "src/test/java")
    assert yard.new() == []
    yard.rules(CORE_AVOIDS_WEB + "\ntests = true")
    assert yard.new() == ["Helper:1"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Page#draw(String)", ["A:3", "A:6?"]),
        ("yard.web.Page#draw(final java.lang.String text)", ["A:3", "A:6?"]),
        ("Page.draw(int)", ["A:2", "A:6?"]),
        ("Page#draw", ["A:2", "A:3", "A:6"]),
        ("Page#dr*", ["A:2", "A:3", "A:6"]),
        ("Page.views", ["A:4"]),
        ("Page#<init>", ["A:5"]),
        ("Page#Page()", ["A:5"]),
        ("yard.web.Page()", ["A:5"]),
        ("Page.Part", []),
    ],
)
def test_a_member_or_one_overload(yard, name, expected):
    text = """class A { void f(yard.web.Page page, lib.Box box) {
      page.draw(1);
      page.draw("");
      page.views = 2;
      new yard.web.Page();
      page.draw(box.get()); } }"""
    yard.start(f'from = "yard.core"\nforbid = ["{name}"]', {**WEB, "yard.core.A": text})
    assert (yard.all(), yard.found["unmatched"]) == (expected, [])


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("jakarta.servlet", "import jakarta.servlet.http.Cookie; class A {\n Cookie c; }", ["A:2"]),
        ("jakarta.servlet", "import jakarta.servlet.*; import java.util.*; class A {\n Filter f; }", ["A:2"]),
        ("jakarta.servlet", "import jakarta.servlet.*; import org.other.*; class A {\n Filter f; }", ["A:2?"]),
        ("jakarta.servlet.Filter", "import jakarta.servlet.*; import org.other.*; class A {\n Filter f; }", ["A:2"]),
        ("jakarta.servlet", "import jakarta.servlet.*; import java.util.*; class A {\n List<String> f; }", []),
        ("org.lib", "class A { void f() {\n org.lib.Json.write(1); } }", ["A:2"]),
        ("org.lib", "class A {\n int most = org.lib.JSON.MOST; }", ["A:2"]),
        ("org.lib", "class A {\n Runnable r = org.lib.Json::reset; }", ["A:2"]),
        ("org.lib", "import static org.lib.Json.write; class A { void f() {\n write(1); } }", ["A:2"]),
        ("org.lib", "import static org.lib.Json.*; class A { void f() {\n write(1); } }", ["A:2"]),
        ("org.lib", "import static org.lib.Json.*; class A extends x.Base { void f() {\n write(1); } }", ["A:2?"]),
        ("org.lib", "import static org.lib.Json.*; class A {\n int most = MOST; }", ["A:2"]),
        ("org.lib", "import static org.lib.Json.*; import static x.Y.*; class A {\n int most = MOST; }", ["A:2?"]),
        ("org.lib", "import static org.lib.Json.*; class A { void f(x.Kind k) { switch (k) { case ONE: } } }", []),
        ("org.lib.Json#write", "class A { void f(org.lib.Json j) {\n j.write(1);\n j.read(); } }", ["A:2"]),
        ("Json#write(String)", 'class A { void f(org.lib.Json j) {\n j.write("");\n j.write(1); } }', ["A:2"]),
        ("org.lib.Json#write", "class A { void f(org.lib.Json j) {\n j.pretty().write(1); } }", ["A:2?"]),
        ("System.out", "class A { void f() {\n System.out.println();\n System.err.println(); } }", ["A:2"]),
        ("java.lang.System#exit", "class A { void f() {\n System.exit(1); } }", ["A:2"]),
        (
            "String#getBytes()",
            'class A { void f() throws Exception {\n "".getBytes();\n "".getBytes("x"); } }',
            ["A:2"],
        ),
        (
            "Date#<init>(long)",
            "import java.util.*; class A {\n Date a = new Date(1);\n Date b = new Date(); }",
            ["A:2"],
        ),
        ("Iterable#iterator", "class A { void f(Iterable<A> all) {\n for (A a : all) {} } }", ["A:2"]),
    ],
)
def test_a_library_or_the_jdk(yard, name, text, expected):
    yard.start(f'forbid = ["{name}"]', WEB)
    yard.write({"yard.core.A": text})
    assert yard.new() == expected


def test_what_is_forbidden_everywhere_may_use_itself(yard):
    yard.start('forbid = ["yard.web"]', {"yard.web.Page": PAGE, "yard.web.ui.B": "class B { yard.web.Page page; }"})
    assert yard.all() == []


def test_a_star_keeps_each_match_from_the_others(yard):
    rule = 'from = "*Controller"\nforbid = "*Controller"'
    one = "class AController { AController self;\n BController other; }"
    yard.start(rule, {"yard.AController": one, "yard.BController": "class BController {}"})
    assert yard.all() == ["AController:2"]


def test_exceptions_on_either_side(yard):
    classes = {
        "yard.core.A": "class A { yard.web.Kind kind;\n yard.web.Page page; }",
        "yard.core.old.B": "class B { yard.web.Page page; }",
    }
    yard.start(CORE_AVOIDS_WEB + '\nexcept = ["yard.core.old", "Kind"]', WEB | classes)
    assert yard.all() == ["A:2"]


@pytest.mark.parametrize(("source", "target"), [("inner", "outer"), ("libs/inner", "libs/outer/"), ("y-in", "g:y-out")])
def test_modules_go_by_folder_or_by_name(yard, source, target):
    pom = "<project><groupId>g</groupId><artifactId>{}</artifactId>{}</project>"
    modules = "<modules><module>libs/inner</module><module>libs/outer</module></modules>"
    poms = {"libs/inner/pom.xml": pom.format("y-in", ""), "libs/outer/pom.xml": pom.format("y-out", "")}
    yard.repo.write({"pom.xml": pom.format("yard", modules), **poms})
    yard.write({"yard.B": "public class B { A a; }"}, "libs/outer/src/main/java")
    yard.write({"yard.A": "public class A { A a;\n B b; }"}, "libs/inner/src/main/java")
    yard.rules(f'from = "{source}"\nforbid = ["{target}"]')
    assert (yard.all(), yard.found["unmatched"]) == (["A:2"], [])


def test_the_text_names_the_rule_the_place_and_the_target(yard):
    yard.start(
        'name = "No web\\n::error::x"\n' + CORE_AVOIDS_WEB, {**WEB, "yard.core.A": "class A { yard.web.Page p; }"}
    )
    result = yard.run("rules")
    assert result.code == 1
    assert all(each in result.stdout for each in ("No web", "src/main/java/yard/core/A.java:1", "yard.web.Page"))
    assert "\n::" not in result.stdout


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("java.time.*#now", "class A {\n Object day = java.time.LocalDate.now(); }"),
        ("yard.web.*#show", "class A { void f() {\n yard.web.Page.show(); } }"),
        ("*#show", "class A { void f() {\n yard.web.Page.show(); } }"),
        ("java.util.Map#put", "class A { void f() {\n new java.util.HashMap<A, A>().put(this, this); } }"),
        ("Action#run", "class A implements yard.web.Action { public void run() {}\n void f(A a) { a.run(); } }"),
        ("Runnable#run", "class A extends Thread { public void run() {}\n void f(A a) { a.run(); } }"),
        ("org.lib.Store#wipe", "class A extends org.lib.Store {\n void f(A a) { a.wipe(); } }"),
        ("org.lib.Store#wipe", "class A extends org.lib.Store {\n void f() { wipe(); } }"),
        ("Page#<init>", "class\n A extends yard.web.Page {}"),
    ],
)
def test_a_member_by_a_star_or_through_a_subtype(yard, name, text):
    yard.start(f'from = "yard.core"\nforbid = "{name}"', WEB)
    yard.write({"yard.core.A": text})
    assert (yard.new(), yard.found["unmatched"]) == (["A:2"], [])


def test_an_overload_in_a_subtype_is_another_method(yard):
    text = "class A extends yard.web.Page { void draw(long a, long b) { }\n void f() { draw(1, 2); } }"
    yard.start('forbid = "Page#draw"', {**WEB, "yard.core.A": text})
    assert yard.all() == []


def test_packages_that_must_keep_apart(yard):
    classes = {"yard.a.A": "class A { yard.a.deep.D d;\n yard.web.Page p; }", "yard.a.deep.D": "public class D {}"}
    yard.start('from = "yard.*"\nforbid = "yard.*"', {"yard.web.Page": PAGE, **classes})
    assert yard.all() == ["A:2"]


def test_whoever_may_call_a_static_method_may_name_its_class(yard):
    text = "class A { void f() { yard.web.Page.show(); }\n yard.web.Page page; }"
    yard.start(CORE_AVOIDS_WEB + '\nexcept = "Page#show"', {**WEB, "yard.core.A": text})
    assert yard.all() == ["A:2"]


def test_a_type_that_moves_into_a_forbidden_module_under_its_own_name(yard):
    yard.write({"yard.A": "class A { B b; }", "yard.B": "class B {}"}, "core/src/main/java")
    yard.write({"yard.C": "class C {}"}, "web/src/main/java")
    yard.write({"web.Namesake": "class Namesake {}"}, "core/src/test/java")
    yard.start('from = "core"\nforbid = "web"', {})
    yard.repo.git("mv", "core/src/main/java/yard/B.java", "web/src/main/java/yard")
    assert yard.new() == ["A:1"]


def test_a_class_with_a_namesake_in_a_folder_whose_name_has_a_space(yard):
    for module in ("old web", "core"):
        yard.write({"yard.Page": "public class Page {}"}, f"{module}/src/main/java")
    yard.write({"yard.A": "class A { Page page; }"}, "old web/src/test/java")
    yard.rules('from = "A"\nforbid = "*/src/main"\ntests = true')
    assert yard.all() == ["A:1"]
