"""The tree keeps what answers need, and valid Java that the grammar rejects is read all the same."""

import pytest
from msgspec import msgpack

from kg_action.java.syntax import tree
from kg_action.java.syntax.reader import read_source
from tests.java.graphs import build, facts
from tests.java.test_properties import SOURCES


def read(text):
    source = read_source(text.encode(), None)
    assert source.bodies.problems == ()
    return source


def test_a_tree_comes_back_from_the_cache_whole():
    for text in SOURCES.values():
        source = read(text)
        assert msgpack.decode(msgpack.encode(source), type=tree.SourceFile) == source


def test_editing_a_body_changes_no_declaration():
    before, after = (read(f"class A {{ int n = {value}; int f() {{ return {value}; }} }}") for value in ("1", "g(2)"))
    assert before.declarations == after.declarations
    assert before.bodies != after.bodies


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ('"/owners/{id}"', "/owners/{id}"),
        ('"// no comment"', "// no comment"),
        (r'"a\tb\"c\\u0041\101\u00e9"', 'a\tb"c\\u0041Aé'),
        ('"""\n    one\n      two \\\n    three\n    """', "one\n  two three\n"),
    ],
)
def test_a_string_literal_keeps_its_value_and_line(written, value):
    [initializer] = read(f"class A {{\n String s = {written}; }}").bodies.statements
    assert initializer == tree.Return(tree.StringLiteral(value, 2))


def test_annotations_keep_their_elements():
    source = read('class A { @Get(path = {"/a", B.C}, by = @Role("admin")) void f(@Valid int n) throws Oops {} }')
    [method, _] = source.declarations.classes[0].methods
    path, by = method.annotations[0].elements
    constant = tree.Chain(tree.Name("B", 1), (tree.FieldAccess("C", 1),))
    assert (path.name, path.value) == ("path", tree.ArrayInitializer((tree.StringLiteral("/a", 1), constant)))
    assert by.value.type == tree.NamedType("Role", line=1)
    assert by.value.elements == (tree.Element("value", tree.StringLiteral("admin", 1)),)
    assert [each.type.name for each in method.parameters[0].annotations] == ["Valid"]
    assert method.throws == (tree.NamedType("Oops", line=1),)


@pytest.mark.parametrize(
    "statements",
    [
        "long n = 0_10L + 1___3 + 0x1___A_F + 0b1__0; double d = .1__1 + 0__2_4d + 0x2__3.4_AFP00_0f; go();",
        "switch (o) { case @A @B(n = (1)) Main m when m != null -> m.go(); default -> {} }",
        "if (o instanceof Pair(@A Main m, @A int _)) m.go();",
        "if (o instanceof Main.Pair(final Main m, _)) m.go();",
        "switch (o) { case Main when when when != null -> when.go(); default -> {} }",
        "switch (o) { case String _, Integer _ when true -> go(); default -> {} }",
        "open: for (;;) { int module = 0, with = 1; record: go(); break open; }",
        "int n = 0; (n) += 1; (n) = 2; go();",
        "try (this; Main m = this) { go(); }",
        "Main £cost€ = this; £cost€.go();",
        "g\u200co();",
        "class L { void f(Object @A... rest) {} } go();",
        r"char c = '\u005c''; // \u000a go();",
        r'String s = "\\u0022"; \u0067o();',
    ],
)
def test_valid_java_in_a_gap_of_the_grammar_is_read(statements):
    source = f"""class Main {{
        @ interface A {{}} record Pair(Main m, int n) {{}} void go() {{}}
        void run(Object o) {{ {statements} }}
    }}"""
    built = build({"Main.java": source})
    assert built.problems == {}
    assert [(edge.source, edge.lines) for edge in built.graph().edges()] == [("Main#run(Object)", (3,))]


def test_a_name_is_the_same_in_a_file_that_had_to_be_respelt():
    files = {
        "Main.java": "class Main { void run() { int n = 0_1; Größe.open(); Größe.€(); } }",
        "G.java": "class Größe { static void open() {} static void €() {} }",
    }
    assert facts(files) == {"Main#run() -> Größe#open()", "Main#run() -> Größe#€()"}


@pytest.mark.parametrize(
    ("source", "caller"),
    [
        ("class Main { void run() {\n int n = 1 2 ( lost(); } }", "Main#run()"),
        ("class Main { void run() {\n if (lost() { } } }", "Main#run()"),
        ("\n} lost(); {{ class", "file:Main.java"),
    ],
)
def test_a_call_is_either_read_or_listed_as_unresolved(source, caller):
    [file] = build({"Main.java": source}).graph().files.values()
    assert (caller, "lost", 2) in [call[:3] for call in file.unresolved]


def test_a_syntax_error_lists_only_the_calls_that_it_loses():
    source = "class Main { void a() {} void gone() {}\n void b() { a(); }\n @Ann(1) int = = 1 + gone(2) + ; }"
    [file] = build({"Main.java": source}).graph().files.values()
    assert [(call.name, call.line, call.reason) for call in file.unresolved] == [("gone", 3, "syntax error")]
