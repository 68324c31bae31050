import pytest

from kg_action.project.layout import Dependency
from tests.project.support import check, main, needs, pom, read, unknown

TEST = "<scope>test</scope>"


def reactor(root="", more=None, **modules):
    files = {f"{name}/pom.xml": pom(name, inside) for name, inside in modules.items()}
    return read({"pom.xml": pom("root", root, parent=""), **files, **(more or {})}, *modules)


def outside_parent(group, artifact, more=""):
    return f"<parent><groupId>{group}</groupId><artifactId>{artifact}</artifactId>{more}</parent>"


def test_dependencies_are_transitive_but_those_of_tests_are_not():
    found = reactor(app=needs("web"), web=needs("core") + needs("kit", TEST), core="", kit="")
    assert found.module_of(main("web")).name == "g:web"
    assert [found.can_see(check("app"), main(each)) for each in ("web", "core", "kit")] == [True, True, False]
    assert [found.can_see(each("web"), main("kit")) for each in (main, check)] == [False, True]
    assert not found.can_see(main("core"), main("app"))
    assert (found.can_see(check("web"), main("web")), found.can_see(main("web"), check("web"))) == (True, False)


@pytest.mark.parametrize("variant", ["<type>test-jar</type>", "<classifier>tests</classifier>"])
def test_only_a_test_jar_shows_the_tests_of_another_module(variant):
    found = reactor(a=needs("core", variant + TEST), b=needs("core", TEST), core="")
    assert found.module_of(main("a")).dependencies == (Dependency("core", is_test_only=True, uses_tests=True),)
    assert [found.can_see(check(each), check("core")) for each in "ab"] == [True, False]


@pytest.mark.parametrize(
    ("root", "own", "expected"),
    [
        (needs("core"), "", [Dependency("core")]),
        ("", needs("core", group="${project.groupId}"), [Dependency("core")]),
        (
            "<properties><x>${y}</x><y>no</y></properties>",
            "<properties><y>core</y></properties>" + needs("${x}"),
            [Dependency("core")],
        ),
        ("", f"<profiles><profile>{needs('core')}</profile></profiles>", [Dependency("core")]),
        (
            f"<dependencyManagement>{needs('core', TEST)}</dependencyManagement>",
            needs("core"),
            [Dependency("core", True)],
        ),
        (f"<dependencyManagement>{needs('core')}</dependencyManagement>", "", []),
        ("", f"<build><plugins><plugin>{needs('core')}</plugin></plugins></build>", [Dependency("core")]),
        ("", needs("core", group="other"), []),
        ("", f"<!-- {needs('core')} --><name>J&oslash;rn &amp; co</name>", []),
    ],
)
def test_what_declares_a_dependency(root, own, expected):
    found = reactor(root, app=own, core="")
    assert (list(found.module_of(main("app")).dependencies), unknown(found)) == (expected, set())


@pytest.mark.parametrize("properties", ["", "<x>${x}${x}</x>", "<x>${y}</x><y>${x}</y>"])
def test_a_name_that_cannot_be_expanded_makes_the_module_see_everything_and_so_its_users(properties):
    found = reactor(a=f"<properties>{properties}</properties>" + needs("${x}"), user=needs("a"), other="", far="")
    assert (unknown(found), found.layout.problems) == ({"a"}, ())
    assert [found.can_see(main(each), check("far")) for each in ("a", "user", "other")] == [True, True, False]


def test_declared_folders_are_inherited_and_overrule_the_path():
    folders = (
        "<sourceDirectory>${project.basedir}/code</sourceDirectory><testSourceDirectory>checks</testSourceDirectory>"
    )
    listed = "".join(f"<resource><directory>{each}</directory></resource>" for each in ("conf", ".."))
    resources = f"<resources>{listed}</resources>"
    found = reactor(f"<build>{folders}{resources}</build>", a="")
    assert [found.is_test(path) for path in ("a/code/test/LoadTest.java", "a/checks/p/A.java")] == [False, True]
    assert found.source_set_of("a/conf/x.yml").resources == ("a/conf",)
    assert (found.source_set_of("notes/x.txt"), found.module_of("a/code/src/A.java").folder) == (None, "a")


def test_a_folder_that_build_helper_adds_may_be_shared():
    def adding(goal, folder):
        sources = f"<configuration><sources><source>{folder}</source></sources></configuration>"
        execution = f"<execution><goals><goal>{goal}</goal></goals>{sources}</execution>"
        plugin = f"<artifactId>build-helper-maven-plugin</artifactId><executions>{execution}</executions>"
        return f"<build><plugins><plugin>{plugin}</plugin></plugins></build>"

    found = reactor(a=adding("add-source", "../b/src/main/java"), b=adding("add-test-source", "e2e"), c="")
    assert (found.is_test("b/e2e/A.java"), found.module_of(main("b")).folder) == (True, "b")
    assert [found.can_see(main(each), main("b")) for each in "ac"] == [True, False]
    assert found.can_see(main("b"), main("a"))


def test_where_code_and_tests_share_a_folder_the_name_decides():
    found = reactor(a="<build><testSourceDirectory>src/main/java</testSourceDirectory></build>")
    assert [found.is_test(f"a/src/main/java/{name}.java") for name in ("Cart", "CartTest")] == [False, True]


@pytest.mark.parametrize(
    ("parent", "expected"),
    [
        (outside_parent("other", "published"), set()),
        (outside_parent("g", "above"), {"", "a"}),
        (outside_parent("other", "above", "<relativePath>../parent</relativePath>"), {"", "a"}),
        (outside_parent("g", "a"), {"", "a"}),
    ],
)
def test_a_missing_parent_matters_if_it_is_the_teams_own_or_in_a_circle(parent, expected):
    found = reactor(parent, a="")
    assert (unknown(found), found.layout.problems) == (expected, ())


def test_any_dependency_may_be_on_a_module_that_cannot_be_read():
    found = reactor(more={"broken/pom.xml": "<project>"}, a=needs("broken"), b=needs("c"), c="")
    assert unknown(found) == {"broken", "a"}


def test_a_pom_among_sources_is_a_module_only_if_it_is_listed():
    more = {"src/test/resources/bad/pom.xml": "<", "src/core/pom.xml": pom("core")}
    found = reactor("<modules><module>src/core</module></modules>", more)
    assert ([each.name for each in found.layout.modules], found.layout.problems) == (["g:root", "g:core"], ())
