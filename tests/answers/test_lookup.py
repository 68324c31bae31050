import shlex

import pytest

from kg_action.analysis.names import unique_name
from kg_action.answers.answer import as_json
from kg_action.answers.ask import ask
from kg_action.answers.lookup.symbols import look_up
from kg_action.answers.request import Request
from tests.answers.shop import CART, FILES, citations, text_of, view_in

RATE = "shop.Tax#rate(String)"
SUM = "shop.Tax#sum(List,Object...)"
TOTAL = "shop.Cart#total(List)"
NEW_ITEM = "shop.Item#<init>(String)"
SAVE = "web.OwnerRepository#save(?)"


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("total", TOTAL),
        ("Cart.total", TOTAL),
        ("Cart#total", TOTAL),
        ("Cart::total", TOTAL),
        ("shop.Cart.total", TOTAL),
        (" `Cart.total` ", TOTAL),
        ("Cart.total(List<Map<String, Priced>> items)", TOTAL),
        ("int total(final java.util.List<Priced> items)", TOTAL),
        ("Tax#rate(String)", RATE),
        ("rate(@Nullable java.lang.String kind)", RATE),
        (RATE, RATE),
        ("Tax.rate(int)", "shop.Tax#rate(int)"),
        ("Tax.sum(List<T>, T...)", SUM),
        ("Tax#sum(List, Object[])", SUM),
        ("Cart", "shop.Cart"),
        ("Cart.Line", "shop.Cart.Line"),
        ("shop.Cart$Line.cost", "shop.Cart.Line#cost()"),
        ("Line.cost()", "shop.Cart.Line#cost()"),
        ("new Item(String)", NEW_ITEM),
        ("Item(String)", NEW_ITEM),
        ("Item.Item", NEW_ITEM),
        ("Item::new", NEW_ITEM),
        ("shop.Item.<init>", NEW_ITEM),
        ("Gift.price", "shop.Gift#price()"),
        ("Gift.toString", "shop.Item#toString()"),
        ("OwnerRepository.save", SAVE),
        ("OwnerRepository#save(Owner)", SAVE),
        ("save", SAVE),
        (f"{CART}:9", TOTAL),
        ("shop\\Cart.java:6:9", TOTAL),
        ("Cart.java:15", "shop.Cart#later(Item)"),
        ("Cart.java:17", "shop.Cart#later(Item)/new-Runnable#run()"),
        ("Cart.java:5", "shop.Cart"),
        ("Cart.java", "shop.Cart"),
    ],
)
def test_spellings(shop, symbol, expected):
    assert [node.id for node in look_up(shop, symbol)] == [expected]


def test_an_absolute_path_in_the_project(shop):
    assert [node.id for node in look_up(shop, f"{shop.sources.snapshot.project.root / CART}:9")] == [TOTAL]


@pytest.mark.parametrize("symbol", ["art.total", "Cart.java:999", "../Cart.java:9", "Tax.rate(long)", "(", "#", "<<>"])
def test_nothing_is_found_by_guessing(shop, symbol):
    assert look_up(shop, symbol) == []
    assert text_of(shop, "callers", symbol).startswith("Nothing in the graph is named")


def test_a_few_overloads_are_answered_in_turn_and_never_merged(shop):
    _, *lines = text_of(shop, "callers", "Tax.rate").split("\n")
    second = next(place for place, line in enumerate(lines) if line.startswith("Tax#rate(int)"))
    for text, symbol in ((lines[:second], "Tax.rate(String)"), (lines[second:], "Tax.rate(int)")):
        assert citations("\n".join(text)) == citations(text_of(shop, "callers", symbol)) != []
    document = as_json("callers", ask(shop, Request("callers", "Tax.rate")))
    assert document["status"] == "ambiguous" and len(document["sections"][0]["rows"]) == 2
    assert [each["totals"]["callers"] for each in document["answers"]] == [4, 1]


def test_namesakes_of_several_types_and_many_overloads_are_only_listed(shop, tmp_path):
    assert not citations(text_of(shop, "callers", "price"))
    overloads = "".join(
        f"static void put({each} value) {{}}" for each in ["int", "long", "byte", "char", "short", "float"]
    )
    view = view_in(tmp_path, {"Jar.java": f"class Jar {{ {overloads} void fill() {{ put(1); }} }}"})
    text = text_of(view, "callers", "Jar.put")
    assert "Jar#put(float)" in text and "fill" not in text


@pytest.mark.parametrize("words", ["cart total", "the total", "new total", "public total", "where is Cart.total"])
def test_prose_is_no_symbol(shop, words):
    assert ask(shop, Request("callers", words)).status == "not_found"
    assert ask(shop, Request("explore", words)).source is None


@pytest.mark.parametrize("slip", ["Cart.totl", "TOTAL", "Crat.total", "Cart.total(int)"])
def test_a_miss_suggests_near_names_and_grep(shop, slip):
    text = text_of(shop, "callers", slip)
    assert f"Near names:\n Cart#total(List) 1 direct caller {CART}:6" in text
    assert "grep -rnwF" in text


def test_every_name_that_an_answer_offers_finds_its_declaration(tmp_path):
    twins = {
        "a/src/main/java/dup/Same.java": "package dup; class Same { void go() {} int size = Math.abs(1); }",
        "b/src/main/java/dup/Same.java": "package dup; class Same { void go() {} }",
        "other/Cart.java": "package other; class Cart { void total(java.util.List<String> l) { class Line {} } }",
        "other/Dates.java": "package other; class Dates { void at(java.util.Date d) {} void at(java.sql.Date d) {} }",
        "other/Inner.java": """package other; class Inner {
            Object size = new Object() { int hash() { return 1; } };
            Object count = make();
            Object size() { return new Object() { void size() {} }; }
            Object make() { return null; }
        }""",
        "other/Größe.java": "package other; class Größe { static { new Größe().mißt(); } void mißt() {} }",
    }
    view = view_in(tmp_path, FILES | twins)
    for node in view.store.records.graph().nodes():
        assert look_up(view, unique_name(view.store, node.id)) == [node]
    assert len(look_up(view, "dup.Same.go")) == 2
    assert len(look_up(view, "Dates.at(Date)")) == 2
    assert len(look_up(view, "Dates.at(java.sql.Date)")) == 1


DEPOT = """package yard;
public class Depot {
    static int[] table = load();
    static int[] load() { return null; }
    public static class Shelf {
        void restock(String sku, int count) {}
        void restock(long[] skus) {}
    }
    Depot(Shelf shelf) {}
    void sweep() {
        Runnable first = new Runnable() { public void run() {} };
        Runnable second = new Runnable() {
            public void run() {}
        };
    }
}"""


@pytest.mark.parametrize(
    ("pasted", "meant"),
    [
        ("\tat yard.Depot$Shelf.restock(Depot.java:7)", ".Shelf#restock(long[])"),
        ("at app//yard.Depot.sweep(Depot.java:11) ~[classes/:na]", "#sweep()"),
        ("at depot@1.0/yard.Depot.sweep(Depot.java:999)", "#sweep()"),
        ("yard.Depot$$SpringCGLIB$$0.sweep(<generated>)", "#sweep()"),
        ("yard.Depot.lambda$sweep$3(Unknown Source)", "#sweep()"),
        ("yard.Depot.lambda$sweep$3", "#sweep()"),
        ("yard.Depot.<init>(Depot.java:9)", "#<init>(Shelf)"),
        ("yard.Depot.<clinit>(Depot.java:3)", "#table="),
        ("yard.Depot$2.run(Depot.java:13)", "#sweep()/new-Runnable~2#run()"),
        ("yard.Depot$2", "#sweep()/new-Runnable~2"),
        ("Depot$1.run", "#sweep()/new-Runnable#run()"),
        ("yard/Depot$Shelf", ".Shelf"),
        ("Lyard/Depot;", ""),
        ("yard/Depot$Shelf.restock:(Ljava/lang/String;I)V", ".Shelf#restock(String,int)"),
        ("yard.Depot$Shelf#restock([J)V", ".Shelf#restock(long[])"),
        ('yard/Depot."<init>":(Lyard/Depot$Shelf;)V', "#<init>(Shelf)"),
        ("Depot.table", "#table"),
        ("Depot.java:3", "#table"),
        ("Depot.table=", "#table="),
    ],
)
def test_a_symbol_is_found_as_it_is_pasted(tmp_path, pasted, meant):
    view = view_in(tmp_path, {"src/yard/Depot.java": DEPOT})
    assert [node.id for node in look_up(view, pasted)] == ["yard.Depot" + meant]


@pytest.mark.parametrize(
    ("symbol", "searched"),
    [
        ("new Nowhere(int)", "Nowhere"),
        ("at a.B.gone(B.java:3)", "gone"),
        ("a/B.<init>(I)V", "B"),
        ("it's-$HOME", "it's-$HOME"),
    ],
)
def test_a_suggested_grep_searches_for_the_name_asked_about(shop, symbol, searched):
    [note] = ask(shop, Request("callers", symbol)).notes
    assert shlex.split(note.partition(": ")[2]) == ["grep", "-rnwF", "-e", searched, "."]
