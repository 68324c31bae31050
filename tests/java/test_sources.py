"""Sources as people save them, break them and generate them."""

import codecs

import pytest

from kg_action.snapshot.limits import MOST_SOURCE_BYTES
from tests.java.graphs import build, facts

WESTERN = "class Café {\n  // Größe\n  void größe() {}\n  void go() {\n    größe();\n  }\n}\n"
FINE = "class Fine { void a() {} void b() { a(); } }"


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        (WESTERN, codecs.BOM_UTF8 + WESTERN.encode()),
        (WESTERN, WESTERN.encode("utf-32")),
        (WESTERN, WESTERN.encode("utf-16")),
        (WESTERN, codecs.BOM_UTF16_BE + WESTERN.encode("utf-16-be")),
        (WESTERN, WESTERN.replace("\n", "\r\n").encode()),
        (WESTERN, WESTERN.replace("\n", "\r").encode()),
        (WESTERN, WESTERN.encode() + b"\x1a"),
        (WESTERN, WESTERN.replace("// ", "// \0").replace("{}", '{ "\0".trim(); }').encode()),
    ],
    ids=["bom", "utf-32", "utf-16", "utf-16-be", "crlf", "cr", "ctrl-z", "nul"],
)
def test_the_encoding_changes_nothing(text, saved):
    built = build({"dépôt/A.java": saved})
    assert built.text() == build({"dépôt/A.java": text}).text()
    assert [edge.lines for edge in built.graph().edges()] == [(5,)]
    assert built.problems == {}


def test_names_that_are_more_than_letters_are_imported():
    files = {
        "a/B.java": "package दुकान; public class गाड़ी { public static void go() {} }",
        "Main.java": "import दुकान . गाड़ी; class Main { void go() { गाड़ी.go(); } }",
    }
    assert facts(files) == {"Main#go() -> दुकान.गाड़ी#go()"}


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("Größe", "latin-1"), ("计算总价乗", "gbk"), ("Корзина", "cp1251"), ("表示する", "shift_jis"), ("주문", "euc-kr")],
)
def test_comments_in_any_encoding_keep_the_graph_and_names_get_a_warning(words, encoding):
    commented = f"// {words}\n/* {words}*/ {FINE}"
    built = build({"A.java": commented.encode(encoding)})
    assert (built.text(), built.problems) == (build({"A.java": commented}).text(), {})

    named = f"class A {{\n void {words}() {{}} void go() {{ {words}(); }} }}"
    warnings = build({"A.java": named.encode(encoding)}).problems["A.java"]
    assert [line for line, message in warnings if "`encoding`" in message] == [2]

    # The setting does not apply to a file that is UTF-8, or that has a byte order mark.
    for saved in (named.encode(encoding), named.encode(), named.encode("utf-16")):
        built = build({"A.java": saved, ".kg-action.toml": f'encoding = "{encoding}"'})
        assert (built.text(), built.problems) == (build({"A.java": named}).text(), {})


def test_latin_1_names_keep_their_graph_without_the_setting():
    assert build({"A.java": WESTERN.encode("latin-1")}).text() == build({"A.java": WESTERN}).text()


def test_a_string_that_the_wrong_encoding_breaks_gets_the_warning():
    source = 'class A { String s = "乗"; }'.encode("gbk")  # The second byte of 乗 is a backslash.
    assert "`encoding`" in build({"A.java": source}).problems["A.java"][-1].message


@pytest.mark.parametrize(
    ("source", "line"),
    [
        ("class Main {\n void a() {}\n void b() { a(); int x = ; }\n}", 3),
        ("class Main {\n void a() {}\n void broken( { }\n void b() { a(); }\n}", 3),
        ("class Main {\n void a() {}\n void b() { a()\n }\n}", 3),
        ("class Main { void a() {} void b() { a(); if (true) {", 1),
        ("class Main { void a() {} void b() { while () a(); } }", 1),
    ],
    ids=["expression", "member", "semicolon", "cut-short", "missing-name"],
)
def test_a_syntax_error_leaves_the_rest_readable(source, line):
    assert facts(source) == {"Main#b() -> Main#a()"}
    assert build({"Main.java": source}).problems == {
        "Main.java": [(line, "syntax error; the rest of the file was read")]
    }


def test_conflict_markers_give_the_first_side_and_a_warning():
    source = "class Main {\n void a() {} void z() {}\n<<<<<<< HEAD\n void b() { a(); }\n||||||| base\n=======\n"
    source += " void b() { z(); }\n>>>>>>> topic\n}\n"
    assert facts(source) == {"Main#b() -> Main#a()"}
    assert build({"Main.java": source}).problems == {
        "Main.java": [(3, "merge conflict markers; only the first side was read")]
    }


@pytest.mark.parametrize(
    "declarations",
    [
        "class A extends B {} class B extends A {}",
        "class A extends A {}",
        "class A extends A.Inner { class Inner {} }",
        "class A extends B.Inner {} class B extends A.Other {}",
        "interface I extends J {} interface J extends I {} class A implements I {}",
        "class A<T extends U, U extends T> { T t; void use() { t.toString(); } }",
        "class A<T> extends java.util.ArrayList<A<? super A<A<T>>>> { A<? super A<T>> a = this; }",
    ],
)
def test_cyclic_declarations_end(declarations):
    source = declarations + " class Main { void a(A a) {} void a(int n) {} void b(A a) { a.missing(); a(a); } }"
    assert "Main#b(A) -> Main#a(A)" in facts(source)


@pytest.mark.parametrize(
    "statement",
    [
        "this" + ".self()" * 5000 + ".a();",
        "String s = " + '"x" + ' * 5000 + "a();",
        "if (n == 0) { } else " * 5000 + "a();",
        "String s = " + 'n == 0 ? "x" : ' * 5000 + "a();",
        "boolean b = " + "n == 0 && " * 5000 + "a() == null;",
        "new Pair<>(n, n)" + ".twice()" * 5000 + "; a();",
        "same(" * 90 + "a()" + ")" * 90 + ";",
        "run(() -> " * 40 + "a()" + ")" * 40 + ";",
    ],
    ids=["calls", "concatenation", "else-if", "conditionals", "and", "doubling-type", "generics", "lambdas"],
)
def test_long_and_deep_code_is_read(statement):
    source = f"""
        record Pair<A, B>(A a, B b) {{ Pair<Pair<A, B>, Pair<A, B>> twice() {{ return null; }} }}
        class Main {{
            Main self() {{ return this; }} String a() {{ return ""; }} <T> T same(T t) {{ return t; }}
            void run(Runnable r) {{}} <T> T run(java.util.function.Supplier<T> s) {{ return null; }}
            void b(int n) {{ {statement} }}
        }}
    """
    assert "Main#b(int) -> Main#a()" in facts(source)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("class A { int n = " + "(" * 50_000 + "1" + ")" * 50_000 + "; }", "nested more than 200 levels deep"),
        ("class A { void f() " + "{" * 50_000 + "}" * 50_000 + " }", "nested more than 200 levels deep"),
        ("class A {" * 5000 + "}" * 5000, "nested more than 200 levels deep"),
        ("class A { " + "List<" * 5000 + "A" + ">" * 5000 + " a; }", "nested more than 200 levels deep"),
        ("class A {}" + " " * MOST_SOURCE_BYTES, "larger than 8 MiB"),
    ],
    ids=["parentheses", "blocks", "classes", "types", "size"],
)
def test_a_file_past_a_limit_is_refused_by_name_and_the_others_are_read(source, cause):
    files = {"A.java": source, "Fine.java": FINE}
    assert build(files).problems == {"A.java": [(1, f"not read: {cause}; split the file, or exclude it")]}
    assert facts(files) == {"Fine#b() -> Fine#a()"}
