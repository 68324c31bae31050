"""Code that uses libraries, whose sources and jars are not at hand."""

import pytest

from kg_action.graph.summary import summarize
from tests.java.graphs import build, facts

PRELUDE = """
    import static org.mockito.Mockito.*;
    import static org.assertj.core.api.Assertions.assertThat;
    import static org.hamcrest.Matchers.equalTo;
    import java.util.*;
    import org.lib.*;
    class Cart {
        boolean isEmpty() { return true; }
        Cart total() { return this; }
        void close() {}
        void close(int code) {}
        void add(String name) {}
        void add(int count) {}
        void add(Cart other) {}
        void expect(String text) {}
        void expect(Matcher<String> matcher) {}
        void type(String name) {}
        void type(MediaType type) {}
        void log(Logger logger, String text) {}
        void log(Logger logger, Object value) {}
        void only(List<String> names) {}
    }
    interface Carts extends CrudRepository<Cart, Long> { Cart newest(); }
"""


CASES = [
    ("log.isEmpty(); table.total(); Util.make().close();", set()),
    ("assertThat(cart).isEmpty();", set()),
    ("cart.only(Util.names());", {"Cart#only(List)"}),
    ('cart.log(Util.logger(), "a");', {"Cart#log(Logger,String)"}),
    ("cart.type(Util.<MediaType>pick());", {"Cart#type(MediaType) INFERRED"}),
    ("cart.type(MediaType.JSON);", {"Cart#type(MediaType) INFERRED"}),
    ('cart.expect(equalTo("a"));', {"Cart#expect(Matcher) INFERRED"}),
    ("cart.add(any(Cart.class));", {"Cart#add(Cart) INFERRED"}),
    ("cart.add(log.value());", {"Cart#add(String) AMBIGUOUS", "Cart#add(int) AMBIGUOUS"}),
    ("verify(cart).total().close();", {"Cart#total() INFERRED", "Cart#close() INFERRED"}),
    ("table.row(0).total();", {"Cart#total() INFERRED"}),
    ("table.each(row -> row.total());", {"Cart#total() INFERRED"}),
    ("for (var row : table) row.total();", {"Cart#total() INFERRED"}),
    ("table.each(Cart::total);", {"Cart#total()"}),
    ("assertThrows(Error.class, cart::close);", {"Cart#close() INFERRED"}),
    ("table.each(cart::close);", {"Cart#close() AMBIGUOUS", "Cart#close(int) AMBIGUOUS"}),
    ("carts.newest().total();", {"Carts#newest()", "Cart#total()"}),
    ("carts.save(cart);", {"Carts#save(?) INFERRED"}),
    ("carts.findById(1L).orElseThrow().total();", {"Carts#findById(?) INFERRED", "Cart#total() INFERRED"}),
]


def program(body):
    return PRELUDE + f"class Main {{ void go(Cart cart, Carts carts, Table<Cart> table, Logger log) {{ {body} }} }}"


@pytest.mark.parametrize(("body", "expected"), CASES)
def test_calls_around_a_library(body, expected):
    assert {fact.partition(" -> ")[2] for fact in facts(program(body))} == expected


def test_a_class_that_extends_a_library_type_resolves_its_own_members():
    source = """
        import org.lib.Servlet;
        class Page extends Servlet {
            void render(String title) {}
            void handle() { render("a"); this.render(header()); render(1); init(); super.render("a"); }
        }
    """
    assert facts(source) == {"Page#handle() -> Page#render(String)"}
    (file,) = build({"Page.java": source}).graph().files.values()
    assert {name: len(lines) for name, lines in file.external.items()} == {"header": 1, "render": 2, "init": 1}


def test_more_than_eight_candidates_give_no_edge_and_a_reason():
    overloads = "".join(f"void put(Kind{n} value) {{}} " for n in range(9))
    source = f"import org.lib.*; class Main {{ {overloads} void go(Source source) {{ put(source.next()); }} }}"
    assert facts(source) == set()
    assert summarize(build({"Main.java": source}).tallies()).reasons == {"more than 8 candidates": 1}


def test_an_unknown_receiver_is_unresolved_only_if_we_have_a_method_of_that_name():
    source = "class Main { void go() { org.lib.Bus.listen(event -> { event.go(); event.other(); }); } }"
    summary = summarize(build({"Main.java": source}).tallies())
    assert (summary.unresolved, summary.external) == ({"go": 1}, {"listen": 1, "other": 1})


@pytest.mark.parametrize("argument", ["Order", "RushOrder"])
def test_an_overload_for_the_arguments_own_class_beats_one_for_a_librarys(argument):
    source = f"""
        class Order extends lib.GeneratedMessage {{}} class RushOrder extends Order {{}}
        class Main {{ void merge(lib.Message m) {{}} void merge(Order o) {{}} void run({argument} o) {{ merge(o); }} }}
    """
    assert {fact for fact in facts(source) if "merge" in fact} == {f"Main#run({argument}) -> Main#merge(Order)"}
