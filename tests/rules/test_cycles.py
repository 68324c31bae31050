"""`no_cycles` is about the packages directly below one."""

import pytest

RULE = 'no_cycles = "yard"'


def using(name, *others):
    fields = "".join(f"\n yard.{other} f{number};" for number, other in enumerate(others))
    return {f"yard.{name}": f"public class {name.rpartition('.')[2]} {{{fields} }}"}


CHAIN = using("a.A", "b.B") | using("b.B", "c.deep.C") | using("c.deep.C") | using("Main", "a.A")


def test_a_new_cycle_comes_with_the_uses_that_close_it_and_the_way_back(yard):
    yard.start(RULE, CHAIN)
    yard.write(using("c.deep.C", "a.A") | using("c.D", "c.deep.C", "a.A"))
    assert yard.new() == ["D:3"]
    [found] = yard.found["violations"]
    assert found["cycle"] == ["yard.c", "yard.a", "yard.b", "yard.c"]
    assert [(use["from"], use["line"]) for use in found["uses"]] == [("yard.c.D#f1", 3), ("yard.c.deep.C#f0", 2)]
    assert [use["to"] for use in found["way_back"]] == ["yard.b.B", "yard.c.deep.C"]
    text = yard.run("rules", "--base", "HEAD").stdout
    assert all(place in text for place in ("D.java:3", "C.java:2", "A.java:2", "B.java:2"))


@pytest.mark.parametrize(
    "classes",
    [
        using("a.A", "b.B", "c.deep.C"),
        using("c.deep.C", "c.D") | using("c.D", "c.deep.C"),
        using("c.deep.C", "Main"),
    ],
)
def test_no_cycle_among_them(yard, classes):
    yard.start(RULE, CHAIN)
    yard.write(classes)
    assert yard.new() == yard.all() == []


def test_tests_and_exceptions_close_none(yard):
    yard.start(RULE + '\nexcept = "Bridge"', CHAIN)
    yard.write(using("c.Helper", "a.A"), "src/test/java")
    yard.write(using("c.Bridge", "a.A"))
    assert yard.new() == []
    yard.rules(RULE + '\nexcept = "Bridge"\ntests = true')
    assert yard.new() == ["Helper:2"]


def test_without_a_base_the_lightest_dependency_is_named(yard):
    yard.start(RULE, using("a.A", "b.B", "b.B", "b.B") | using("b.B", "a.A"))
    assert yard.all() == ["B:2"]


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        (using("b.Other", "a.A"), []),
        ({"yard.b.B": ""} | using("z.B", "a.A") | using("a.A", "z.B"), []),
        (using("c.C", "a.A") | using("b.B", "a.A", "c.C"), ["B:3", "C:2"]),
    ],
)
def test_an_old_cycle_may_stay_and_be_renamed_but_not_grow(yard, classes, expected):
    yard.start(RULE, using("a.A", "b.B") | using("b.B", "a.A"))
    yard.write(classes)
    assert yard.new() == expected


def test_a_cycle_that_rests_on_a_guess_is_a_warning(yard):
    door = "public class Door { public static yard.a.A open() { return null; } }"
    yard.start(RULE, CHAIN | {"yard.a.A": "public class A { yard.b.B b; public void run() {} }", "yard.Door": door})
    yard.write({"yard.b.Guess": "class Guess { void f() { lib.Box.of(yard.Door.open()).get().run(); } }"})
    assert yard.new() == yard.all() == ["Guess:1?"]


def test_a_module_means_its_top_packages(yard):
    yard.write(using("a.A", "b.B") | using("b.B", "a.A", "a.A"), "app/src/main/java")
    yard.write(using("c.C", "d.D") | using("d.D", "c.C"), "other/src/main/java")
    yard.rules('no_cycles = "app"')
    assert yard.all() == ["A:2"]


def test_deleting_an_old_cycle_pays_for_no_other(yard):
    old = {"yard.a.A": "public class A { yard.b.B b; }", "yard.b.B": "public class B { yard.a.A a; }"}
    yard.start(RULE, old | using("c.C", "d.D") | using("d.D"))
    yard.write({"yard.b.B": "", "yard.d.G": "public class G { yard.c.F f; }"} | using("a.A") | using("c.F"))
    assert yard.new() == ["G:1"]
