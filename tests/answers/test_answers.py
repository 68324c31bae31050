import json
import os

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.answers.tools import TOOLS
from tests.answers.shop import CART, FILES, MAIN, UNRESOLVED, citations, crowd, text_of, view_in
from tests.support import kg, write_files


def test_callers_of_one_overload(shop):
    assert text_of(shop, "callers", "Tax.rate(String)") == (
        "Tax#rate(String): 4 callers in 3 files (4 direct; 1 in tests).\n"
        "Declared at core/src/main/java/shop/Tax.java:6\n"
        "Direct:\n"
        "core/src/main/java/shop/\n"
        " Cart.java total:7,11 Line.cost:24\n"
        " Item.java price:8\n"
        "core/src/test/java/shop/\n"
        " CartTest.java helper:14"
    )


def test_callers_through_supertypes_are_marked_and_a_super_call_is_not_one(shop):
    assert text_of(shop, "callers", "Gift.price") == (
        "Gift#price(): 2 callers in 1 file (2 through supertypes).\n"
        "Declared at core/src/main/java/shop/Gift.java:9\n"
        "Through Item#price(), which may dispatch to it:\n"
        "core/src/main/java/shop/\n"
        " Cart.java later/new-Runnable.run:17\n"
        "Through Priced#price(), which may dispatch to it:\n"
        "core/src/main/java/shop/\n"
        " Cart.java total:9"
    )
    assert citations(text_of(shop, "callers", "Item.price", direct=True)) == [(CART, 17), (MAIN + "Gift.java", 10)]


@pytest.mark.parametrize(
    ("options", "lines", "hidden"),
    [
        ({"tests": "exclude"}, [7, 11, 24, 8], 1),
        ({"tests": "only"}, [14], 3),
        ({"path": "core/src/test"}, [14], 3),
        ({"path": "java/shop/It*.java"}, [8], 3),
        ({"path": "web"}, [], 4),
    ],
)
def test_filters_say_what_they_hide(shop, options, lines, hidden):
    text = text_of(shop, "callers", "Tax.rate(String)", **options)
    assert [line for _, line in citations(text)] == lines
    assert f"The filter hides {hidden} more." in text


def test_a_type_means_its_name_its_constructors_and_its_members(shop):
    answer = ask(shop, Request("callers", "Item"))
    assert {section.title: [row.node.name for row in section.rows] for section in answer.sections if section.rows} == {
        "Names it": ["later", "Gift", "defers"],
        "Callers of <init>(String)": ["Gift", "defers"],
        "Callers of price()": ["run", "price"],
        "Through Priced#price(), which may dispatch to price()": ["total"],
    }


@pytest.mark.parametrize(("symbol", "lines"), [("OwnerRepository.save", [9]), ("OwnerRepository", [8, 9])])
def test_a_member_inherited_from_a_library_has_callers(shop, symbol, lines):
    assert citations(text_of(shop, "callers", symbol)) == [("web/src/main/java/web/Owners.java", n) for n in lines]


def test_an_override_of_a_library_method_does_not_pass_for_dead_code(shop):
    assert "java.lang.Object" in text_of(shop, "callers", "Item.toString")
    assert "0 callers" not in text_of(shop, "callers", "Item.toString")
    assert "It overrides" not in text_of(shop, "callers", "Item.price")


def test_callees(shop):
    assert text_of(shop, "callees", "Cart.total") == (
        "Cart#total(List): 2 callees in the project.\n"
        f"Declared at {CART}:6\n"
        "Callees, each at its declaration:\n"
        "core/src/main/java/shop/\n"
        " Priced.java\n"
        "  price():4 called at 9; has overrides\n"
        " Tax.java\n"
        "  rate(String):6 called at 7,11"
    )
    assert "price():7 called at 17" in text_of(shop, "callees", "Cart.later")
    assert text_of(shop, "callees", "Tax").endswith(" Tax.java length:7 size:15")


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("Priced", {"implementations": [("shop.Gift", "via Item"), ("shop.Item", "")]}),
        ("Item", {"supertypes": [("shop.Priced", "")], "subtypes": [("shop.Gift", "")]}),
        ("Gift.price", {"overridden": [("shop.Item#price()", ""), ("shop.Priced#price()", "via Item#price")]}),
        ("Priced.price", {"overrides": [("shop.Gift#price()", "via Item#price"), ("shop.Item#price()", "")]}),
    ],
)
def test_hierarchy(shop, symbol, expected):
    sections = ask(shop, Request("hierarchy", symbol)).sections
    assert {part.kind: [(row.node.id, row.note) for row in part.rows] for part in sections if part.rows} == expected


def test_impact_goes_through_dispatch_and_anonymous_classes_to_tests(shop):
    lines = text_of(shop, "impact", "Tax.rate(int)").split("\n")
    assert lines[0] == "rate(int): reached by 6 members and 2 tests."
    assert [line for line in lines[2:] if not line.endswith("/")] == [
        "1 call away:",
        " Item.java price:8",
        "2 calls away:",
        " Cart.java total:9 later/new-Runnable.run:17",
        " Gift.java price:10",
        "3 calls away:",
        " Cart.java later:15",
        " CartTest.java helper:13",
        "Tests 4 calls away, with a path:",
        " CartTest.java",
        "  totals:5 > helper:13 > Cart.total:9 > Item.price:8",
        "  defers:9[inferred] > Cart.later:15 > later/new-Runnable.run:17 > price",
    ]
    assert "Stopped at depth 2, with more callers beyond" in text_of(shop, "impact", "Tax.rate(int)", depth=2)
    assert "Stopped" not in text_of(shop, "impact", "Tax.rate(int)", depth=4)


def test_impact_survives_recursion_and_goes_from_a_field_to_the_constructor(tmp_path):
    source = """class Loop {
        int size = ping();
        int ping() { return pong(); }
        int pong() { return ping(); }
        static Loop make() { return new Loop(); }
    }"""
    answer = ask(view_in(tmp_path, {"Loop.java": source}), Request("impact", "pong"))
    reached = [row.node.id for section in answer.sections for row in section.rows]
    assert reached == ["Loop#ping()", "Loop#size=", "Loop#<init>()", "Loop#make()"]


def test_a_fixtures_overrides_are_not_tests(tmp_path):
    files = {
        "src/main/java/Job.java": "interface Job { void work(); static int size() { return 1; } }",
        "src/test/java/JobTest.java": """
            class Fake implements Job {
                public void work() { Job.size(); }
                public int hashCode() { return Job.size(); }
            }
            abstract class Base { abstract void counts(); }
            class JobTest extends Base { @org.junit.Test void counts() { Job.size(); } }""",
    }
    sections = ask(view_in(tmp_path, files), Request("impact", "size")).sections
    assert [row.node.id for part in sections if part.kind == "tests" for row in part.rows] == ["JobTest#counts()"]


def test_explore(shop):
    assert text_of(shop, "explore", "Item.price").split("\n")[:8] == [
        "method price(): 3 callers in 2 files (2 direct, 1 through supertypes);"
        " 2 callees in the project, 1 implementation.",
        "Declared at core/src/main/java/shop/Item.java:7",
        "Blast radius: 5 members and 0 tests within 2 calls.",
        "6 @Override",
        "7 public int price() {",
        '8  return Tax.rate("food") + Tax.rate(1);',
        "9 }",
        "Direct callers: Cart.later/new-Runnable.run:17, Gift.price:10",
    ]


def test_explore_says_what_it_leaves_out(tmp_path):
    view = view_in(tmp_path, FILES | crowd(1, 1, 30))
    assert "... and 19 more: ask for its callers." in text_of(view, "explore", "Tax.rate(int)")
    outline = text_of(view, "explore", "User0")
    assert "... and 91 more lines: read the file from line 4." in outline
    assert "computesTheRateOfZoneNumber29:91" in outline


def test_every_answer_lists_unresolved_calls_and_names_what_was_not_read(tmp_path):
    extra = {
        "Build.kt": "Chime().ring()",
        "Other.kt": "ring()",
        "Bad.java": "class Bad { int ring = ; }",
        "Worse.java": "class {",
    }
    view = view_in(tmp_path, FILES | UNRESOLVED | extra)
    # The selection of tests follows unresolved calls, and so need not list them.
    for tool in (tool for tool in TOOLS.values() if "symbol" in tool.parameters and tool.query != "tests"):
        for symbol in ("Chime.ring", "ring"):
            text = text_of(view, tool.query, symbol)
            assert "1 unresolved use of that name" in text
            assert [name for name in extra if name in text] == ["Build.kt", "Bad.java"]
            assert " Bell.java\n  unknown(Bell):5 ring: " in text
    assert "Calls it makes that are unresolved" in text_of(view, "callees", "Bell.unknown")


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links, and line breaks in file names")
def test_nothing_outside_the_repository_is_read_and_its_text_stays_text(repo, tmp_path):
    write_files(tmp_path, {"outside/Secret.java": "class Secret { void hidden() {} }"})
    repo.write({"in/Secret.java": "class Secret {}", "a\n::error::b/Odd.java": "class Odd { /* \x1b[2J */ }"})
    repo.commit()
    (repo.root / "in/Secret.java").unlink()
    (repo.root / "in").rmdir()
    (repo.root / "in").symlink_to(tmp_path / "outside")
    (repo.root / "Link.java").symlink_to(tmp_path / "outside/Secret.java")
    for symbol in (
        "hidden",
        "Link.java:1",
        "in/Secret.java:1",
        "../outside/Secret.java:1",
        f"{tmp_path}/outside/Secret.java",
    ):
        assert text_of(view_in(repo.root), "explore", symbol).startswith("Nothing in the graph"), symbol
    text = text_of(view_in(repo.root), "explore", "Odd")
    assert "a\\n::error::b/Odd.java:1" in text
    assert "\x1b" not in text


def test_json_from_a_plain_folder(tmp_path):
    write_files(tmp_path, FILES)
    document = json.loads(kg("callers", "Tax.rate(int)", "--repo", tmp_path, "--json").stdout)
    assert (document["format"], document["status"], document["symbol"]["id"]) == (1, "found", "shop.Tax#rate(int)")
    assert document["sections"][0]["rows"] == [
        {
            "id": "shop.Item#price()",
            "kind": "method",
            "name": "price",
            "file": MAIN + "Item.java",
            "line": 7,
            "lines": [8],
            "provenance": "EXTRACTED",
        }
    ]
