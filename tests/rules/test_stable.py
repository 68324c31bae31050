"""What is `stable` may be added to, but not removed or changed."""

import pytest

API = """public class Prices {
  public long of(String item) { return helper(); }
  protected void hook() {}
  long helper() { return 1; }
  public static class Rate { public int percent; }
}"""
WEB = """import org.springframework.web.bind.annotation.*; @RestController public class Web {
  @GetMapping("/prices/{id}") public String one(@PathVariable long id) { return ""; }
}"""


@pytest.fixture
def api(yard):
    yard.start('stable = "yard.api"', {"yard.api.Prices": API, "yard.api.Web": WEB, "yard.inner.Prices": API})
    return yard


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("api.Prices", "return helper();", "return 2;", []),
        ("api.Prices", "helper", "renamed", []),
        ("api.Prices", "  protected", "  public long of(int code) { return 0; }\n  protected", []),
        ("api.Prices", "public long of", "@Deprecated public long of", []),
        ("api.Prices", "String item", "String name", []),
        ("api.Prices", "protected void", "public void", []),
        ("inner.Prices", "long of(", "long price(", []),
        ("api.Prices", "long of(", "long price(", ["Prices:2"]),
        ("api.Prices", "String item", "String item, int day", ["Prices:2"]),
        ("api.Prices", "public long of", "public double of", ["Prices:2"]),
        ("api.Prices", "public long of", "long of", ["Prices:2"]),
        ("api.Prices", "  protected void hook() {}\n", "", ["Prices:1"]),
        ("api.Prices", "int percent", "long percent", ["Prices:5"]),
        ("api.Web", "String one", "String single", []),
        ("api.Web", "\n}", '\n @PostMapping("/prices") void add() {} }', []),
        ("api.Web", "/prices/", "/costs/", ["Web:2"]),
        ("api.Web", "long id)", "long id, @RequestParam int day)", ["Web:2"]),
        ("api.Web", '@GetMapping("/prices/{id}") ', "", ["Web:2"]),
    ],
)
def test_an_edit(api, name, before, after, expected):
    text = WEB if name.endswith("Web") else API
    assert before in text
    api.write({f"yard.{name}": text.replace(before, after)})
    assert api.new() == expected


def test_moving_a_type_away_removes_it(api):
    api.write({"yard.api.Prices": "", "yard.elsewhere.Prices": API})
    assert api.new() == ["Prices:1"]


def test_a_route_that_changes_as_it_moves_away(api):
    api.write(
        {
            "yard.api.Web": WEB.split("\n")[0] + "}",
            "yard.inner.Web": WEB.replace("long id)", "long id, @RequestParam int d)"),
        }
    )
    assert api.new() == ["Web:2"]


def test_without_a_base_it_says_that_it_needs_one(api):
    result = api.run("rules")
    assert (result.code, "--base" in result.stderr) == (0, True)


@pytest.mark.parametrize(
    ("before", "after", "is_kept"),
    [
        ("import javax.x.R; public class A { public void m(R r) {} }", ("javax", "jakarta"), False),
        ("public class A { public java.util.Date m() { return null; } }", ("util", "sql"), False),
        ("@lombok.Getter public class A { private int size; }", ("@lombok.Getter", ""), False),
        ("public class A extends B {} class B { public void m() {} }", ("public void m() {}", ""), False),
        ("public class A<T> {}", ("<T>", "<T, U>"), False),
        ("public class A<T> {}", ("<T>", "<T extends Number>"), False),
        ("public class A { public void m() {} }", ("public void", "public static void"), False),
        ("public record A(int a, int b) {}", ("int a, int b", "int b, int a"), False),
        ("public @interface A { int size() default 1; }", (" default 1", ""), False),
        ("public class A { }", ("{ }", "{ public A(int size) {} }"), False),
        ("import org.x.R; public class A { public R m(R r) { return r; } }", ("x.R;", "x.*;"), True),
        ("public class A<T> { public T m(T t) { return t; } }", ("T", "U"), True),
        (
            "public class A extends B { public void m() {} } class B { }",
            ("public void m() {} } class B {", "} class B { public void m() {}"),
            True,
        ),
        (
            'public class A { public String toString() { return ""; } }',
            ('public String toString() { return ""; }', ""),
            True,
        ),
        (
            "@lombok.Getter public class A { private int size; }",
            ("@lombok.Getter public class A {", "public class A { public int getSize() { return size; }"),
            True,
        ),
    ],
)
def test_all_that_other_code_can_name(yard, before, after, is_kept):
    yard.start('stable = "yard.api"', {"yard.api.A": before})
    yard.write({"yard.api.A": before.replace(*after)})
    assert yard.new() == ([] if is_kept else ["A:1"])


@pytest.mark.parametrize("name", ["Prices#of", "yard.api.Prices.Rate"])
@pytest.mark.parametrize("text", ["", API.replace("public class Prices", "class Prices")])
def test_a_stable_part_goes_with_its_class(yard, name, text):
    yard.start(f'stable = "{name}"', {"yard.api.Prices": API})
    yard.write({"yard.api.Prices": text})
    assert len(yard.new()) == 1


def test_a_class_that_moves_into_the_tests(api):
    api.write({"yard.api.Prices": ""})
    api.write({"yard.api.Prices": API}, "src/test/java")
    assert "Prices:1" in api.new()
