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
