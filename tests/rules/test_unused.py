"""`no_unused` fails on what is added with no user, and on what loses its last."""

import pytest

MAIN = "public class Main { public static void main(String[] a) { %s } }"
TOOL = "class Tool {\n static void used() {}\n static void %s() { System.gc(); }\n%s }"


@pytest.fixture
def tools(yard):
    yard.start('no_unused = "yard"', {"yard.Main": MAIN % "Tool.used();", "yard.Tool": TOOL % ("old", "")})
    assert yard.all() == ["Tool:3"]
    return yard


@pytest.mark.parametrize(
    ("classes", "expected"),
    [
        ({"yard.Tool": TOOL % ("old", "static void fresh() {}")}, ["Tool:4"]),
        ({"yard.Spare": "class Spare { void a() {} void b() {} }"}, ["Spare:1"]),
        ({"yard.Main": MAIN % "new Tool();"}, ["Tool:2"]),
        ({"yard.Tool": TOOL % ("renamed", "")}, []),
        (
            {"yard.Tool": "", "yard.Kit": TOOL.replace("Tool", "Kit") % ("old", ""), "yard.Main": MAIN % "Kit.used();"},
            [],
        ),
        ({"yard.Tool": TOOL.replace("%s()", "%s(int n)") % ("renamed", "")}, []),
        ({"yard.Tool": "class Tool { static void used() {} }", "yard.Main": MAIN % "Tool.used(); } void old() {"}, []),
        ({"other.Spare": "class Spare {}"}, []),
    ],
)
def test_what_is_new(tools, classes, expected):
    tools.write(classes)
    assert tools.new() == expected


def test_what_a_test_or_a_framework_uses_is_used(tools):
    tools.write({"yard.Tool": TOOL % ("old", "static void tested() {}")})
    tools.write({"yard.T": "class T { @org.junit.Test void t() { Tool.tested(); } void idle() {} }"}, "src/test/java")
    web = "import org.springframework.web.bind.annotation.*; @RestController class Web { @GetMapping void get() {} }"
    tools.write({"yard.Web": web})
    tools.repo.write({"src/main/resources/calls.properties": "first=yard.Tool.tested\n"})
    assert tools.new() == []


def test_what_a_resource_may_name_is_a_warning(tools):
    tools.write({"yard.Plugin": "public class Plugin {}"})
    tools.repo.write({"src/main/resources/plugins.properties": "first=yard.Plugin\n"})
    assert tools.new() == ["Plugin:1?"]


def test_the_members_of_a_type_that_comes_into_use_were_unused_before(tools):
    tools.write({"yard.Spare": "class Spare { void a() {} }"})
    tools.repo.commit()
    tools.write({"yard.Main": MAIN % "Tool.used(); new Spare();"})
    assert (tools.new(), tools.all()) == ([], ["Spare:1", "Tool:3"])
