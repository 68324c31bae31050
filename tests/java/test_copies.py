"""Several files may declare one class. Unless the layout says which is meant, each plausible one gets an edge."""

import pytest

from tests.java.graphs import build, facts

GATE = "package p; public class Gate { public void lift() {} public static class Arm { public static void up() {} } }"


def copies_called(user, copies, statement="new p.Gate.Arm().up();"):
    files = dict.fromkeys((f"{root}/p/Gate.java" for root in copies), GATE)
    found = facts(files | {f"{user}/q/User.java": f"package q; class User {{ void run() {{ {statement} }} }}"})
    return {fact.partition("@")[2].replace("/p/Gate.java#up()", "") for fact in found if "#up()" in fact}


@pytest.mark.parametrize(
    ("user", "copies", "called"),
    [
        ("src/test/java", ["src/main/java", "src/test/resources/a"], {"src/main/java"}),
        ("a/src/test/java", ["a/src/it/resources", "b/src/main/java"], {"b/src/main/java"}),
        ("src/test/resources/a", ["src/main/java", "src/test/resources/a"], {"src/test/resources/a"}),
        ("src/release/java", ["src/debug/java", "src/release/java"], {"src/release/java"}),
        (
            "src/main/java",
            ["src/debug/java", "src/release/java"],
            {"src/debug/java AMBIGUOUS", "src/release/java AMBIGUOUS"},
        ),
        ("android/tests/test", ["android/lib/src", "lib/src"], {"android/lib/src"}),
        ("lib-tests/test", ["android/lib/src", "lib/src"], {"android/lib/src AMBIGUOUS", "lib/src AMBIGUOUS"}),
    ],
    ids=["resources", "far-main", "inside-resources", "own-variant", "two-variants", "own-tree", "two-trees"],
)
def test_a_call_goes_to_the_plausible_copies(user, copies, called):
    assert copies_called(user, copies) == called


def test_a_subclass_extends_and_overrides_each_plausible_copy():
    files = {
        "a/p/Gate.java": GATE,
        "b/p/Gate.java": GATE,
        "c/Sub.java": "class Sub extends p.Gate { public void lift() { super.lift(); } }",
    }
    assert facts(files, "extends") == {f"Sub -> p.Gate@{root}/p/Gate.java AMBIGUOUS" for root in "ab"}
    lifts = {f"Sub#lift() -> p.Gate@{root}/p/Gate.java#lift() AMBIGUOUS" for root in "ab"}
    assert facts(files, "overrides") == lifts < facts(files)


@pytest.mark.parametrize("root", ["a", "b"])
def test_a_method_that_only_one_copy_has_is_found_there(root):
    files = {"a/p/Gate.java": GATE, "b/p/Gate.java": GATE, "c/U.java": "class U { void run(p.Gate g) { g.only(); } }"}
    files[f"{root}/p/Gate.java"] = GATE.replace("lift", "only")
    assert facts(files) == {f"U#run(Gate) -> p.Gate@{root}/p/Gate.java#only() INFERRED"}


def test_a_call_with_too_many_plausible_copies_is_unresolved():
    files = {f"m{number}/p/Gate.java": GATE for number in range(9)}
    graph = build(files | {"U.java": "class U { void run(p.Gate g) { g.lift(); } }"}).graph()
    assert [(call.name, call.reason) for call in graph.files["U.java"].unresolved] == [
        ("lift", "more than 8 candidates")
    ]
    assert graph.files["U.java"].edges == []


def test_an_imported_module_brings_what_it_exports_and_passes_on():
    overloads = "public static void f(Object o) {} public static void f(java.sql.Time t) {}"
    files = {
        "core/module-info.java": "@Deprecated open module core { requires transitive base; requires side; exports c; }",
        "base/module-info.java": "module base { requires transitive java.sql; exports b to core, app; }",
        "side/module-info.java": "module side { exports s; }",
        **{f"{name}.java": f"package {name.lower()}; public class {name} {{ {overloads} }}" for name in "BCSH"},
        "Main.java": "import module core; class Main { void run(Time t) { B.f(t); C.f(t); S.f(t); H.f(t); } }",
    }
    assert facts(files) == {"Main#run(Time) -> b.B#f(Time)", "Main#run(Time) -> c.C#f(Time)"}
