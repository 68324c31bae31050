"""What is called broken is what javac refuses, line for line. Each case is a library, its user, and an edit."""

import re

import pytest

from tests.frameworks.asking import rows
from tests.support import run, tool

LIBRARY = """\
public class Lib {
    public static final int MOST = 9;
    public int size;
    public Lib() {}
    public int add(int a) { return 0; }
    public static String name() { return ""; }
    public void take(long[] all) {}
    public void take(char[] all) {}
    public boolean isOn() { return true; }
    public java.util.List<String> all() { return null; }
    public void hook() {}
    public int twice() { return size + size; }
    public interface Shape { int area(); }
    public enum Tone { HIGH, LOW }
    public static class Part {}
}"""
USER = """\
class User extends Lib implements Lib.Shape {
    static final String NAME = Lib.name();
    User() {}
    int sum(Lib lib) { return lib.add(1) - 1; }
    int most() { return Lib.MOST; }
    int size(Lib lib) { return lib.size; }
    void give(Lib lib) { lib.take(new long[0]); }
    void ask(Lib lib) { if (lib.isOn()) {} }
    java.util.List<String> keep(Lib lib) { return lib.all(); }
    @Override public void hook() {}
    public int area() { return 1; }
    Lib.Shape flat() { return () -> 0; }
    Object make() { return new Lib(); }
    java.util.function.IntUnaryOperator refer(Lib lib) { return lib::add; }
    Object tone() { return Lib.Tone.LOW; }
    Lib.Part part;
    int pitch(Lib.Tone tone) { return switch (tone) { case HIGH -> 1; case LOW -> 0; }; }
    int level(Lib.Tone tone) { return switch (tone) { case HIGH -> 1; default -> 0; }; }
}"""
REFUSED = [
    ("add(int a)", "plus(int a)"),
    ("add(int a)", "add(int a, int b)"),
    ("add(int a)", "add(String a)"),
    ("int add(int a) { return 0; }", "String add(int a) { return null; }"),
    ("public int add", "private int add"),
    ("public int add", "int add"),
    ("add(int a) {", "add(int a) throws java.io.IOException {"),
    ("add(int a) { return 0; }", "add() { return a; }"),
    ("add(int a) { return 0; }", "add(int a) { return a.hashCode(); }"),
    ("static String name", "String name"),
    ("name() {", "name() throws Exception {"),
    ("take(long[] all)", "take(long[] all, int from)"),
    ("boolean isOn() { return true; }", "void isOn() {}"),
    ("boolean isOn() {", "String isOn() {"),
    ("List<String>", "List<Integer>"),
    ("public void hook() {}", ""),
    ("void hook", "final void hook"),
    ("void hook", "int hook"),
    ("public int twice", "public static int twice"),
    ("public Lib()", "public Lib(int size)"),
    ("public class Lib", "public abstract class Lib"),
    ("public class Lib", "public final class Lib"),
    ("int area();", "int area(); int sides();"),
    ("int area();", "int area(int scale);"),
    ("MOST", "LIMIT"),
    ("public int size", "private int size"),
    ("HIGH, LOW", "HIGH"),
    ("HIGH, LOW", "HIGH, LOW, FLAT"),
    ("public int size;", "public int size, size;"),
    ("public static class Part {}", ""),
    ("public void hook() {}", "public void hook() {} public void hook() {}"),
]
ACCEPTED = [
    ("add(int a)", "add(int a, int... more)"),
    ("add(int a)", "add(Integer a)"),
    ("add(int a)", "add(long a)"),
    ("add(int a) {", "add(int a) throws IllegalStateException {"),
    ("boolean isOn", "Boolean isOn"),
    ("java.util.List<String>", "java.util.ArrayList<String>"),
    ("int area();", "int area(); default int sides() { return 0; }"),
    ("public Lib()", "public Lib(int... sizes)"),
    ("take(long[] all)", "take(Object all)"),
    ("public void hook", "protected void hook"),
    ("HIGH, LOW", "HIGH, LOW; static final Tone USUAL = LOW;"),
]


def test_each_edit_is_judged_as_javac_judges_it(review):
    before, after = {}, {}
    for number, (old, new) in enumerate(REFUSED + ACCEPTED):
        assert old in LIBRARY
        library, user = f"lib{number}/Lib.java", f"user{number}/User.java"
        before[library] = f"package lib{number}; {LIBRARY}"
        before[user] = f"package user{number}; import lib{number}.Lib; {USER}"
        after[library] = before[library].replace(old, new, 1)

    found = {(row["file"], row["lines"][0]) for row in rows(review.of(before, files=after).answer, "broken")}

    options = ("-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "999", "-d", "classes")
    errors = run([tool("javac"), *options, *before], review.repo.root).stderr
    refused = {(path, int(line)) for path, line in re.findall(r"(?m)^(\S+):(\d+): error", errors)}

    def cases(places):
        return {int(re.search(r"\d+", path)[0]) for path, _ in places}

    assert cases(found) == cases(refused) == set(range(len(REFUSED)))
    assert found - refused == set()


CART, TILL = "src/main/java/shop/Cart.java", "src/main/java/till/Till.java"
SHOP = {
    CART: "package shop;\npublic class Cart { public int total() { return 1; } }",
    TILL: "package till;\nimport shop.Cart;\nclass Till {\n int close(Cart cart) { return cart.total(); }\n}",
}


def test_a_removed_class(review):
    assert review.of(SHOP, removed=[CART]).broken == [("Till.java", 4)]


def test_a_class_that_moved_to_another_package(review):
    moved = {"src/main/java/basket/Cart.java": SHOP[CART].replace("shop", "basket")}
    assert review.of(SHOP, files=moved, removed=[CART]).broken == [("Till.java", 4)]


def test_a_removed_import(review):
    assert review.of(SHOP, (TILL, "import shop.Cart;", "")).broken == [("Till.java", 4)]


@pytest.mark.parametrize(
    ("path", "text", "is_missing"),
    [
        ("src/main/kotlin/shop/Cart.kt", "package shop\nclass Cart { fun total() = 1 }", False),
        ("src/main/proto/shop.proto", "message Cart {}", False),
        ("api/shop.yaml", "openapi: 3.0.0\nCart: {}", False),
        ("graph.json", '{"Cart": 1}', True),
    ],
)
def test_a_class_that_is_now_written_or_generated_elsewhere(review, path, text, is_missing):
    assert bool(review.of(SHOP, files={path: text}, removed=[CART]).broken) is is_missing


def test_a_class_that_a_new_dependency_may_bring_is_not_missing(review):
    assert (
        review.of(SHOP, files={"build.gradle": "dependencies { api 'com.shop:cart:1' }"}, removed=[CART]).broken == []
    )


def test_a_class_that_moved_out_of_its_users_sight(review):
    builds = {"settings.gradle": "include 'app', 'sdk'", "sdk/build.gradle": ""}
    builds["app/build.gradle"] = "dependencies { implementation project(':sdk') }"
    files = builds | {f"sdk/{path}": text for path, text in SHOP.items()}
    assert review.of(files, files={f"app/{CART}": SHOP[CART]}, removed=[f"sdk/{CART}"]).broken == [("Till.java", 4)]


def test_a_method_that_a_library_may_supply_is_not_missing(review):
    files = SHOP | {CART: SHOP[CART].replace("Cart {", "Cart extends org.lib.Base {")}
    assert review.of(files, (CART, "total", "sum")).broken == []


def test_a_repository_has_only_the_methods_of_spring_data_from_above(review):
    carts = "src/main/java/shop/Carts.java"
    source = """package shop; import org.springframework.data.jpa.repository.JpaRepository;
        interface Carts extends JpaRepository<Cart, Long> { Cart findByOwner(String owner); Object findAll(); }"""
    user = "package shop; class User {\n void a(Carts c) { c.findByOwner(null); }\n void b(Carts c) { c.findAll(); } }"
    files = SHOP | {carts: source, "src/main/java/shop/User.java": user}
    assert review.of(files, (carts, "Cart findByOwner(String owner); Object findAll();", "")).broken == [
        ("User.java", 2)
    ]


def test_what_lombok_generates_follows_its_field(review):
    files = SHOP | {CART: "package shop;\n@lombok.Data public class Cart { int total; }"}
    files[TILL] = files[TILL].replace("total", "getTotal")
    assert review.of(files, (CART, "total", "sum")).broken == [("Till.java", 4)]


def test_what_was_broken_before_is_not_this_changes_doing(review):
    files = SHOP | {TILL: SHOP[TILL].replace("cart.total()", "cart.gone()")}
    assert review.of(files, (TILL, "{ return", "{\n cart.total(); return")).broken == []


def test_a_syntax_error_hides_members_but_does_not_remove_them(review):
    assert review.of(SHOP, (CART, "public int total() {", "public int ]] total( {")).broken == []


def test_java_among_the_resources_is_not_compiled(review):
    files = {"pom.xml": "<project><artifactId>a</artifactId></project>", CART: SHOP[CART]}
    assert review.of(files | {"src/test/resources/Till.java": SHOP[TILL]}, (CART, "total", "sum")).broken == []


def test_a_lambda_as_the_value_of_a_case_has_its_parameters(review):
    method = """ java.util.function.ToIntFunction<Cart> pick(Thread.State state) {
        return switch (state) { case NEW -> one -> one.total(); case null, default -> (other) -> 0; }; }"""
    assert review.of(SHOP, (TILL, "class Till {", "class Till {" + method)).broken == []
    assert "pick" in review.repo.kg("callers", "Cart.total").stdout
