from kg_action.graph import ids
from kg_action.graph.reader import read_graph
from tests.java.graphs import CASES, build, facts, sources_in

EVERY_KIND = """\
package shop;
import java.util.List;
class Cart<T extends Item> {
    static final int TAX = rate();
    int untouched = 1;
    static { rate(); }
    { rate(); }
    static int rate() { return 0; }
    Cart(int size) {}
    void add(T item, List<String>[] notes, int... counts) {
        class Helper { class Part {} }
        new Runnable() { public void run() {} };
        new Runnable() { public void run() { rate(); } };
    }
    void at(java.util.Date when) {}
    void at(java.sql.Date when) {}
    interface Line {}
}
class Item {}
enum Size { SMALL { int grams() { return 1; } }; int grams() { return 0; } }
record Price(long cents) {}
@interface Audited { String by(); }
"""


def test_ids_of_every_kind_of_node():
    nodes = build({"Cart.java": EVERY_KIND}).graph().nodes()
    add = "shop.Cart#add(Item,List[],int...)"
    assert [(node.kind, node.id, node.line, node.implicit) for node in nodes] == [
        ("class", "shop.Cart", 3, False),
        ("initializer", "shop.Cart#TAX=", 4, False),
        ("initializer", "shop.Cart#static{}", 6, False),
        ("initializer", "shop.Cart#{}", 7, False),
        ("method", "shop.Cart#rate()", 8, False),
        ("constructor", "shop.Cart#<init>(int)", 9, False),
        ("method", add, 10, False),
        ("method", "shop.Cart#at(java.util.Date)", 15, False),
        ("method", "shop.Cart#at(java.sql.Date)", 16, False),
        ("class", f"{add}/Helper", 11, False),
        ("constructor", f"{add}/Helper#<init>()", 11, True),
        ("class", f"{add}/Helper.Part", 11, False),
        ("constructor", f"{add}/Helper.Part#<init>()", 11, True),
        ("class", f"{add}/new-Runnable", 12, False),
        ("method", f"{add}/new-Runnable#run()", 12, False),
        ("class", f"{add}/new-Runnable~2", 13, False),
        ("method", f"{add}/new-Runnable~2#run()", 13, False),
        ("interface", "shop.Cart.Line", 17, False),
        ("class", "shop.Item", 19, False),
        ("constructor", "shop.Item#<init>()", 19, True),
        ("enum", "shop.Size", 20, False),
        ("initializer", "shop.Size#SMALL=", 20, False),
        ("method", "shop.Size#grams()", 20, False),
        ("constructor", "shop.Size#<init>()", 20, True),
        ("method", "shop.Size#values()", 20, True),
        ("method", "shop.Size#valueOf(String)", 20, True),
        ("class", "shop.Size#SMALL=/new-Size", 20, False),
        ("method", "shop.Size#SMALL=/new-Size#grams()", 20, False),
        ("record", "shop.Price", 21, False),
        ("constructor", "shop.Price#<init>(long)", 21, True),
        ("method", "shop.Price#cents()", 21, True),
        ("annotation", "shop.Audited", 22, False),
        ("method", "shop.Audited#by()", 22, False),
    ]


def test_the_file_gives_back_the_same_nodes_and_edges():
    files = {"a b/Cart.java": EVERY_KIND, "c#d/Cart.java": EVERY_KIND, **sources_in(CASES)}
    built = build(files)
    stored = read_graph(built.text(), "graph.json").graph
    assert [node[:4] for node in stored.nodes()] == [node[:4] for node in built.graph().nodes()]
    assert sorted(edge[:4] for edge in stored.edges()) == sorted(edge[:4] for edge in built.graph().edges())


def test_ids_come_apart():
    member = "shop.Cart@web/src/Cart.java#total()/new-Runnable~2#run(int,String...)"
    owner = ids.owner_of(member)
    assert (ids.is_member(member), ids.is_member(owner)) == (True, False)
    assert (ids.qualified_name(member), ids.member_name(member)) == ("shop.Cart", "run")
    assert ids.parameter_types(member) == ["int", "String..."]
    assert (ids.type_name(owner), ids.enclosing_member(owner)) == (
        "new Runnable",
        "shop.Cart@web/src/Cart.java#total()",
    )


def test_implicit_members_are_called():
    source = """
        class Base { Base() {} Base(int n) {} }
        class Plain extends Base {}
        class Written extends Base { Written() {} Written(int n) { this(); } }
        enum Size { SMALL(1), LARGE; Size() {} Size(int grams) {} }
        record Price(long cents) { Price { } Price() { this(0); } }
        class Main { void use(Price price) { new Plain(); Size.valueOf("").name(); Size.values(); price.cents(); } }
    """
    assert facts(source) == {
        "Plain#<init>() -> Base#<init>()",
        "Written#<init>() -> Base#<init>()",
        "Written#<init>(int) -> Written#<init>()",
        "Size#SMALL= -> Size#<init>(int)",
        "Size#LARGE= -> Size#<init>()",
        "Price#<init>() -> Price#<init>(long)",
        "Main#use(Price) -> Plain#<init>()",
        "Main#use(Price) -> Size#valueOf(String)",
        "Main#use(Price) -> Size#values()",
        "Main#use(Price) -> Price#cents()",
    }


def test_a_project_that_declares_object_has_no_edge_from_every_constructor():
    files = {
        "Object.java": "package java.lang; public class Object { public Object() {} }",
        "A.java": "class A { A() {} }",
    }
    assert facts(files) == set()


def test_supertypes():
    source = """
        interface Named {} interface Priced extends Named, Comparable<Priced> {}
        class Base {} class Cart extends Base implements Priced { Object tag = new Named() {}; }
    """
    assert facts(source, "extends") == {"Priced -> Named", "Cart -> Base"}
    assert facts(source, "implements") == {"Cart -> Priced", "Cart#tag=/new-Named -> Named"}


def test_overrides_go_to_the_nearest_declaration_on_each_path():
    files = {
        "a/Types.java": """package a;
            interface Store<T> { void put(T value); static void make() {} }
            interface Sized { int size(); }
            class Base<T> implements Store<T> { public void put(T value) {} public int size() { return 0; } }
            class Names extends Base<String> implements Sized { public void put(String name) {} void put(int n) {} }
            class Deeper extends Names { public void put(String name) {} static void make() {} }
            record Box(int size) implements Sized {}
        """,
        "a/Open.java": "package a; public class Open { void hidden() {} private void own() {} protected void ok() {} }",
        "b/Other.java": "package b; class Other extends a.Open { void hidden() {} void own() {} public void ok() {} }",
    }
    assert facts(files, "overrides") == {
        "a.Base#put(Object) -> a.Store#put(Object)",
        "a.Names#put(String) -> a.Base#put(Object)",
        "a.Deeper#put(String) -> a.Names#put(String)",
        "a.Base#size() -> a.Sized#size()",
        "a.Box#size() -> a.Sized#size()",
        "b.Other#ok() -> a.Open#ok()",
    }


def test_one_name_in_several_modules_keeps_every_node_and_a_call_takes_the_nearest():
    clock = "package time; public class Clock { public static void tick() {} }"
    files = {
        "core/src/main/java/time/Clock.java": clock,
        "web/src/test/java/time/Clock.java": clock,
        "web/src/main/java/Page.java": "class Page { void show() { time.Clock.tick(); } }",
        "web/src/test/java/PageTest.java": "class PageTest { void test() { time.Clock.tick(); } }",
        "core/src/test/java/CoreTest.java": "class CoreTest { void test() { time.Clock.tick(); } }",
    }
    assert facts(files) == {
        "Page#show() -> time.Clock@core/src/main/java/time/Clock.java#tick()",
        "PageTest#test() -> time.Clock@web/src/test/java/time/Clock.java#tick()",
        "CoreTest#test() -> time.Clock@core/src/main/java/time/Clock.java#tick()",
    }
