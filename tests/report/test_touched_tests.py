"""What the comment says about the tests that changed, and those near a change."""

import pytest

from tests.frameworks.asking import java
from tests.report.test_claims import reached_after_edit
from tests.report.test_details import details_of


def test_a_namesake_in_another_module_changes_nothing_in_a_class(branch):
    test = "package app; class YardTest {{ @org.junit.jupiter.api.Test void {}() {{ help(); }} void help() {{}} }}"
    base = branch.commit(files={"a/src/test/java/app/YardTest.java": test.format("old")})
    branch.commit(files={"b/src/test/java/app/YardTest.java": test.format("fresh")})
    branch.report(base=base)
    reach, removed = branch.data["reach"], branch.data["structure"]["removed"]
    assert [reach[f"tests_{each}"]["total"] for each in ("added", "edited", "removed")] == [1, 0, 0]
    assert [each["total"] for each in removed.values()] == [0, 0, 0]


def test_a_constructor_that_only_bars_objects_is_not_called_untested(branch):
    reach = reached_after_edit(branch, "class Yard { }", "{ }", "{ private Yard() {} static void sweep() {} }")
    assert [each["name"] for each in reach["untested"]["shown"]] == ["Yard#sweep()"]


def test_a_test_is_near_only_if_it_names_the_class_that_a_dispatch_must_pick(branch):
    test = "package app; class {0}Test {{ @org.junit.jupiter.api.Test void runs() {{ {1}; }} }}"
    files = {
        "src/main/java/app/Row.java": java("interface Row { int size(); }"),
        "src/main/java/app/Tap.java": java("class Tap implements Row { public int size() { return 0; } }"),
        "src/main/java/app/Vat.java": java("class Vat implements Row { public int size() { return 1; } }"),
        "src/main/java/app/Rows.java": java("class Rows { static Row[] all = {new Tap(), new Vat()}; }"),
        "src/test/java/app/AnyTest.java": test.format("Any", "Rows.all[0].size()"),
        "src/test/java/app/VatTest.java": test.format("Vat", "Row row = new Vat(); row.size()"),
    }
    base = branch.commit(files=files)
    branch.commit(("src/main/java/app/Vat.java", "return 1", "return 2"))
    branch.report(base=base)
    classes = branch.data["blast_radius"]["test_classes"]["shown"]
    assert [(each["symbol"]["name"], each["is_remote"]) for each in classes] == [("VatTest", False), ("AnyTest", True)]


def test_the_nearest_test_is_one_that_changed_too(branch):
    test = "package app; class YardTest {{ @org.junit.jupiter.api.Test void alone() {{ new Yard().go(); }} {} }}"
    files = {"src/main/java/app/Yard.java": java("class Yard { void go() { int a = 1; } void via() { go(); } }")}
    base = branch.commit(files=files | {"src/test/java/app/YardTest.java": test.format("")})
    added = test.format("@org.junit.jupiter.api.Test void fresh() { new Yard().via(); }")
    branch.commit(("src/main/java/app/Yard.java", "a = 1", "a = 2"), files={"src/test/java/app/YardTest.java": added})
    branch.report(base=base)
    [row] = branch.data["reach"]["declarations"]["shown"]
    assert (row["nearest_test"]["name"], row["is_test_changed"]) == ("YardTest#fresh()", True)


def test_a_test_class_that_changes_its_module(branch):
    files = {"settings.gradle": "include 'a', 'b'", "a/build.gradle": "", "b/build.gradle": ""}
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() {} }"
    base = branch.commit(files=files | {"a/src/test/java/app/YardTest.java": test})
    (branch.repo.root / "a/src/test/java/app/YardTest.java").unlink()
    branch.commit(files={"b/src/test/java/app/YardTest.java": test})
    branch.report(base=base)
    assert [each["name"] for each in branch.data["reach"]["tests_moved"]["shown"]] == ["YardTest"]


def test_what_differs_in_the_tests_and_their_scenarios(branch):
    path, feature = "src/test/java/app/YardTest.java", "src/test/resources/yard.feature"
    test = "package app; import org.junit.jupiter.api.*;\nclass YardTest {\n@Test void old() {}\n}"
    files = {"src/main/java/app/Yard.java": java("class Yard { void go() {} }"), path: test}
    base = branch.commit(files=files | {feature: "Feature: Yard\n  Scenario: It opens\n"})
    added = "// The gate is shut.\n@Test void uc7() { new Yard().go(); }\n@Disabled @Test void old"
    branch.commit((path, "@Test void old", added), (feature, "opens", "opens\n  Scenario Outline: It shuts"))
    branch.report(base=base)
    said = {
        each["symbol"]["name"]: [e[2] for e in details_of(each)]
        for each in branch.data["reach"]["test_details"]["shown"]
    }
    assert said["yard.feature"] == ["It shuts"] and said["YardTest#old()"] == ["@Disabled"]
    assert said["YardTest#uc7()"][0] == "The gate is shut." and "go" in said["YardTest#uc7()"][1]


def test_the_tests_of_a_renamed_class_are_not_edited(branch):
    path = "src/test/java/app/YardTest.java"
    body = "@Nested class Old { @Test void a() { int a; } @Test void b() { int b; } }"
    base = branch.commit(files={path: f"package app; import org.junit.jupiter.api.*; class YardTest {{ {body} }}"})
    branch.commit((path, "Old", "Fresh"))
    branch.report(base=base)
    reach = branch.data["reach"]
    assert [each["name"] for each in reach["tests_moved"]["shown"]] == ["YardTest.Fresh"]
    assert not any("#" in each["name"] for each in reach["tests_edited"]["shown"])


def test_a_test_is_not_near_by_the_arguments_of_its_sibling(branch):
    base_class = """package app; abstract class Upgrades {
    @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.MethodSource void ages(int a) {} }"""
    test = "package app; class {}Test extends Upgrades {{ static int[] ages() {{ return new int[] {{1}}; }} }}"
    files = {f"src/test/java/app/{name}Test.java": test.format(name) for name in ("Tap", "Vat")}
    base = branch.commit(files=files | {"src/test/java/app/Upgrades.java": base_class})
    branch.commit(("src/test/java/app/VatTest.java", "{1}", "{2}"))
    branch.report(base=base)
    classes = branch.data["blast_radius"]["test_classes"]["shown"]
    assert [each["symbol"]["name"] for each in classes if not each["is_remote"]] == ["VatTest"]


def test_what_no_changed_test_can_reach_is_said_only_where_that_is_certain(branch):
    yard, test = "src/main/java/app/Yard.java", "src/test/java/app/YardTest.java"
    far = " ".join(f"void step{number}() {{ step{number + 1}(); }}" for number in range(12))
    base = branch.commit(
        files={yard: java(f"class Yard {{ {far} void step12() {{ int a = 1; }} void idle() {{ int b = 1; }} }}")}
    )
    text = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() { new Yard().step0(); } }"
    branch.commit((yard, "= 1", "= 2"), files={test: text})
    branch.report(base=base)
    rows = branch.data["reach"]["declarations"]["shown"]
    assert [each["symbol"]["name"] for each in rows if each["is_beyond_changed_tests"]] == ["Yard#idle()"]


def said_of_tests(branch, body, *edits):
    path = "src/test/java/app/YardTest.java"
    yard = java("class Yard { void go() {} void shut() {} }")
    imports = "package app; import org.junit.jupiter.api.Test; import org.mockito.Mock;"
    base = branch.commit(files={"src/main/java/app/Yard.java": yard, path: imports + body})
    branch.commit(*((path, *each) for each in edits))
    branch.report(base=base)
    return {each["symbol"]["name"]: details_of(each) for each in branch.data["reach"]["test_details"]["shown"]}


def test_what_differs_in_a_test_class_and_its_helpers(branch):
    said = said_of_tests(
        branch,
        "@Slow class YardTest { int old; void help() { new Yard().go(); } void wide() {} @Test void runs() {} }",
        ("@Slow", "@Quick"),
        ("int old", "long fresh"),
        (".go()", ".shut()"),
        ("wide()", "wide(int a)"),
    )
    assert {each[1:] for each in said["YardTest"]} == {
        (None, "@Quick"),
        ("@Slow", None),
        (None, "fresh"),
        ("old", None),
    }
    assert [each[2] for each in said["YardTest#help()"]] == ["shut", "go"]


def test_a_new_test_comes_with_what_its_class_mocks(branch):
    said = said_of_tests(
        branch, "class YardTest { @Mock Yard yard; Object real; }", ("real;", "real; @Test void a() {}")
    )
    assert [each[2] for each in said["YardTest"]] == ["Yard"]


@pytest.mark.parametrize(("call", "counts"), [("a.go(); a.shut(); a.hashCode();", [0, 1, 0]), ("", [1, 0, 1])])
def test_a_test_with_a_new_name_is_the_same_while_it_keeps_its_place_and_most_calls(branch, call, counts):
    body = "class YardTest { @Test void opens() { Yard a = new Yard(); a.go(); a.shut(); } }"
    said = said_of_tests(branch, body, ("opens", "shuts"), ("a.go(); a.shut();", call))
    assert [branch.data["reach"][f"tests_{each}"]["total"] for each in ("added", "edited", "removed")] == counts
    assert (("name", "opens", "shuts") in said["YardTest#shuts()"]) == bool(call)


@pytest.mark.parametrize(("path", "beyond"), [("Checks", ["Yard#idle()"]), ("Steps", [])])
def test_a_class_changes_with_its_superclass_and_no_helper_is_a_test_class(branch, path, beyond):
    yard = "src/main/java/app/Yard.java"
    tests = {
        "Checks": "abstract class Checks { @org.junit.jupiter.api.Test void runs() { new Yard().go(); int c = 1; } }",
        "YardTest": "class YardTest extends Checks {}",
        "Steps": "class Steps { void step() { new Yard().idle(); int c = 1; } }",
    }
    files = {f"src/test/java/app/{name}.java": f"package app; {text}" for name, text in tests.items()}
    base = branch.commit(
        files=files | {yard: java("class Yard { void go() { int a = 1; } void idle() { int b = 1; } }")}
    )
    branch.commit((yard, "= 1", "= 2"), (f"src/test/java/app/{path}.java", "= 1", "= 2"))
    branch.report(base=base)
    rows = branch.data["reach"]["declarations"]["shown"]
    assert [each["symbol"]["name"] for each in rows if each["is_beyond_changed_tests"]] == beyond


def test_a_test_that_only_makes_the_object_is_not_near_what_a_framework_calls(branch):
    body = """class Yard implements org.springframework.batch.core.step.tasklet.Tasklet { Yard(int size) {}
    @Override public Object execute(Object a, Object b) { int c = 1; return null; } }"""
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() { new Yard(0); } }"
    branch.commit(files={"src/test/java/app/YardTest.java": test})
    [row] = reached_after_edit(branch, body, "c = 1", "c = 2")["declarations"]["shown"]
    assert row["is_test_remote"]


def test_a_test_that_only_binds_differently_is_not_called_edited(branch):
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() { new Yard().put(1); } }"
    branch.commit(files={"src/test/java/app/YardTest.java": test})
    reach = reached_after_edit(branch, "class Yard { void put(long a) {} }", "long a", "int a")
    [row] = reach["declarations"]["shown"]
    assert (row["nearest_test"]["name"], row["is_test_changed"]) == ("YardTest#runs()", False)


def test_a_test_that_only_makes_an_entity_is_not_near_its_column(branch):
    body = '@jakarta.persistence.Entity class Yard { Yard() {} @jakarta.persistence.Column(name = "a") int size; }'
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() { new Yard(); } }"
    branch.commit(files={"src/test/java/app/YardTest.java": test})
    [row] = reached_after_edit(branch, body, '"a"', '"b"')["declarations"]["shown"]
    assert row["is_test_remote"]


def test_nothing_is_called_beyond_the_changed_tests_when_a_scenario_changed_too(branch):
    yard, feature = "src/main/java/app/Yard.java", "src/test/resources/yard.feature"
    base = branch.commit(files={yard: java("class Yard { void go() { int a = 1; } }"), feature: "Feature: Yard\n"})
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() {} }"
    branch.commit((yard, "= 1", "= 2"), files={"src/test/java/app/YardTest.java": test, feature: "Scenario: It goes\n"})
    branch.report(base=base)
    assert [each["is_beyond_changed_tests"] for each in branch.data["reach"]["declarations"]["shown"]] == [False]


def test_a_call_on_a_mock_is_told_from_a_real_one(branch):
    checks = "new Yard().go(); org.mockito.Mockito.verify(yard).shut();"
    body = "class YardTest { @Mock Yard yard; @Test void old() { } }"
    said = said_of_tests(branch, body, ("old() { }", f"old() {{ {checks} }}\n@Test void fresh() {{ {checks} }}"))
    for name in ("YardTest#old()", "YardTest#fresh()"):
        [real, mocked] = [each[2] for each in said[name]]
        assert "go" in real and "shut" not in real and mocked == "shut"
