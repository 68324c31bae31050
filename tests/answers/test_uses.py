"""Fields, types, library symbols, unwritten calls, and dispatch that respects the receiver."""

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from tests.answers.shop import view_in
from tests.support import kg, write_files


@pytest.fixture
def rows(tmp_path):
    """Asks about one source, and gives the names in each kind of section."""

    def rows(source, query, symbol, **options):
        answer = ask(view_in(tmp_path, {"Main.java": source}), Request(query, symbol, **options))
        assert answer.status == "found", answer.headline
        found = {}
        for section in answer.sections:
            for row in section.rows:
                found.setdefault(section.kind, set()).add(row.node.name)
        return found

    return rows


def test_reads_are_apart_from_writes(rows):
    source = """class Main {
        int n; void set() { n = 1; } int get() { return n; } void bump() { n++; } void own(int n) { n++; }
    }"""
    assert rows(source, "callers", "Main.n") == {"writes": {"set", "bump"}, "reads": {"get", "bump"}}


def test_a_method_wins_over_a_field_of_its_name_unless_the_field_is_asked_for(rows):
    source = "class Main { int size; int size() { return size; } void use() { size(); } }"
    assert rows(source, "callers", "Main.size") == {"direct": {"use"}}
    assert rows(source, "callers", "field:Main.size") == {"reads": {"size"}}


def test_impact_goes_through_constants_made_of_constants_and_initializes_no_class(rows):
    source = """
        class Limits { static final int LOW = 1, HIGH = LOW + 1; static void other() {} }
        class Main { int high() { return Limits.HIGH; } void top() { high(); } void apart() { Limits.other(); } }"""
    assert rows(source, "impact", "LOW") == {"members": {"HIGH", "high", "top"}}


def test_an_enum_constant_is_used_through_values(rows):
    source = "enum Side { LEFT } class Main { void all() { Side.values(); } }"
    assert rows(source, "callers", "Side.LEFT") == {"generated": {"all"}}


@pytest.mark.parametrize(
    ("method", "statement"),
    [
        ("close", "try (Box opened = box) {}"),
        ("close", "try (box) {}"),
        ("iterator", "for (Object each : box) {}"),
        ("toString", 'String s = "a" + 1 + box;'),
        ("toString", 'String s = ""; s += box;'),
        ("size", "if (box instanceof Box(int n)) {}"),
    ],
)
def test_a_call_that_nobody_writes_is_found(rows, method, statement):
    source = f"""
        record Box(int size) implements AutoCloseable, Iterable<Object> {{
            public void close() {{}} public java.util.Iterator<Object> iterator() {{}} public String toString() {{}}
        }}
        class Main {{ void use(Box box) {{ {statement} }} void idle(Box box) {{}} }}"""
    assert rows(source, "callers", f"Box.{method}") == {"implicit": {"use"}}
    assert "use" in rows(source, "impact", f"Box.{method}")["members"]
    assert method in rows(source, "callees", "Main.use")["callees"]


def test_an_override_without_the_annotation_is_reached_through_the_outside_type(rows):
    source = """
        import lib.Filter;
        class Base { public void run() {} }
        class Job extends Base implements Runnable {}
        class Guard implements Filter { public void apply() {} }
        class Stack extends java.util.AbstractList<String> { public int size() { return 0; } }
        class Main {
            void start(Runnable r) { r.run(); } void filter(Filter f) { f.apply(); } void make() { new Guard(); }
            void list(java.util.Collection<String> c) { c.size(); } void set(java.util.Set<String> s) { s.size(); }
            void numbers(java.util.List<Integer> l) { l.size(); }
        }"""
    assert rows(source, "callers", "Base.run") == {"outside": {"start"}}
    assert rows(source, "callers", "Guard.apply") == {"outside": {"filter"}}
    assert rows(source, "callers", "Stack.size") == {"outside": {"list"}}


def test_dispatch_leaves_out_receivers_that_cannot_be_of_the_class(rows):
    source = """
        interface Named { void look(); }
        class Base { public void look() {} void check() { helper(); } private void helper() { look(); } }
        class Left extends Base { public void look() {} }
        class Right extends Base { void viaSuper() { super.check(); } void viaThis() { check(); } }
        class Lower extends Left implements Named {}
        class Main {
            void any(Base b) { b.check(); } void right(Right r) { r.look(); r.check(); }
            void lower(Lower l) { l.check(); } void named(Named n) { n.look(); }
        }"""
    assert rows(source, "callers", "Left.look") == {"dispatch": {"helper", "named"}}
    assert rows(source, "impact", "Left.look") == {"members": {"helper", "named", "check", "any", "lower"}}


def test_among_many_kinds_of_receiver_only_those_that_may_hold_the_class_are_kept(rows):
    others = "".join(f"interface I{n} extends Base {{ default void use{n}() {{ look(); }} }}" for n in range(40))
    source = f"""interface Base {{ void look(); }} {others}
        class Left implements I1 {{ public void look() {{}} }} class Lower extends Left implements I2 {{}}
        class Main {{
            void any(Base b) {{ b.look(); }}
            <T extends Base & Runnable> void both(T t) {{ t.look(); }}
        }}"""
    assert rows(source, "callers", "Left.look") == {"dispatch": {"use1", "use2", "any", "both"}}


def test_a_call_that_overrides_share_takes_the_firmest_path_through_any_of_them(tmp_path):
    source = """interface Base { void look(); }
        class Guessed implements Base { public void look() { Main.leaf(lib.Lib.any()); } }
        class Sure implements Base { public void look() { Main.leaf(1); } }
        class Main { static void leaf(int n) {} static void leaf(String s) {} void top(Base b) { b.look(); } }"""
    answer = ask(view_in(tmp_path, {"Main.java": source}), Request("impact", "Main.leaf(int)"))
    found = {row.node.id: row.provenance for section in answer.sections for row in section.rows}
    assert found["Guessed#look()"] == "AMBIGUOUS"
    assert found["Main#top(Base)"] == "EXTRACTED"


def test_a_member_is_followed_for_each_class_that_leads_to_it(rows):
    subclasses = "".join(f"class S{n} extends Base {{ void look() {{ Main.leaf(); }} }}" for n in range(12))
    users = "".join(f"void use{n}(S{n} s) {{ s.check(); }}" for n in range(12))
    source = f"""class Base {{ void look() {{}} void check() {{ look(); }} }} {subclasses}
        class Main {{ static void leaf() {{}} {users} }}"""
    assert rows(source, "impact", "leaf")["members"] >= {f"use{n}" for n in range(12)}


def test_only_a_use_inside_a_lambda_is_reached_through_its_interface(rows):
    source = """
        interface Rule { int fee(); }
        class Main {
            static int inside() { return 1; } static void beside() {} int bill(Rule rule) { return rule.fee(); }
            Rule make() {
                beside();
                return () -> inside();
            }
        }"""
    assert rows(source, "impact", "inside") == {"members": {"make", "bill"}}
    assert rows(source, "impact", "beside") == {"members": {"make"}}
    assert rows(source, "callees", "Rule.fee") == {"implementations": {"make"}}


def test_a_library_annotation_is_one_symbol_however_it_is_imported(tmp_path):
    files = {
        "A.java": "import org.tx.Transactional; class A { @Transactional void named() {} }",
        "B.java": "import org.tx.*; class B { @Transactional void starred() {} }",
    }
    view = view_in(tmp_path, files)
    for symbol in ("@Transactional", "org.tx.Transactional"):
        [section, _] = ask(view, Request("callers", symbol)).sections
        assert [(row.node.name, row.provenance) for row in section.rows] == [
            ("named", "EXTRACTED"),
            ("starred", "INFERRED"),
        ]


def test_usages_is_another_name_for_callers(tmp_path):
    write_files(tmp_path, {"A.java": "class A { int n; int get() { return n; } }"})
    usages, callers = (kg(command, "A.n", "--json", cwd=tmp_path) for command in ("usages", "callers"))
    assert usages == callers
    assert "A#get()" in usages.stdout


def test_an_outline_gives_main_types_dependencies_and_users(tmp_path):
    files = {
        "core/src/shop/cart/Cart.java": """package shop.cart; import lib.json.Json;
            public class Cart { shop.tax.Tax t; Json j; Line l; }""",
        "core/src/shop/cart/Line.java": "package shop.cart; class Line {}",
        "core/src/shop/tax/Tax.java": "package shop.tax; public class Tax {}",
        "web/src/web/Page.java": "package web; class Page { shop.cart.Cart cart; }",
    }
    view = view_in(tmp_path, files)

    def outline(symbol):
        return {
            part.kind: [row.node.name for row in part.rows] for part in ask(view, Request("explore", symbol)).sections
        }

    expected = {
        "main_types": ["Cart", "Line"],
        "depends_on": ["shop.tax"],
        "libraries": ["lib.json"],
        "used_by": ["web"],
    }
    for symbol in ("shop.cart", "core/src/shop/cart/", "shop/cart", str(tmp_path / "core/src/shop/cart")):
        assert outline(symbol) == expected, symbol
    assert outline("core") == expected | {"main_types": ["Cart", "Line", "Tax"], "depends_on": []}
