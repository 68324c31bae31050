import pytest

from kg_action.project.layout import Dependency
from tests.project.support import check, main, needs, pom, read, task_of, unknown

CORE, FOR_TESTS = Dependency("data-core"), Dependency("data-core", is_test_only=True)
USE = "dependencies { implementation project(':data-core') }"


def build(script="", root="", settings="", more=None):
    files = {"settings.gradle": f"include 'app', ':data-core',\n  'other'\n{settings}", "build.gradle": root}
    return read({**files, "app/build.gradle": script, **(more or {})}, "app", "data-core", "other")


def users(found):
    return {each for each in ("app", "other") if found.can_see(main(each), main("data-core"))}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("implementation project(':data-core')", CORE),
        ('api(project(path = ":data-core")) { exclude(group = "x"); isTransitive = false }', CORE),
        ("api 'a:test:1',\n project(path: ':data-core', configuration: 'default')", CORE),
        ("implementation(projects.dataCore)", CORE),
        ("if (x) {\n runtimeOnly project(':data-core') }", CORE),
        ("testImplementation project(':data-core')", FOR_TESTS),
        ('"integrationTestImplementation"(project(":data-core"))', FOR_TESTS),
        ("add('testRuntimeOnly', project(':data-core'))", FOR_TESTS),
        ("testImplementation(testFixtures(projects.dataCore))", FOR_TESTS._replace(uses_fixtures=True)),
        ("testImplementation project(':data-core').sourceSets.test.output", FOR_TESTS._replace(uses_tests=True)),
        ("testImplementation project(path: ':data-core', configuration: 'kit')", FOR_TESTS._replace(uses_tests=True)),
        ("// api project(':data-core')\n/* api project(':other') */ api libs.guava; api gradleApi()", None),
        ("constraints { api project(':data-core') }", None),
        ("""api "a:b:${v("}")}"; println '''project(':other')\n{'''; x = ~/["{]/""", None),
    ],
)
def test_spellings_of_a_dependency(line, expected):
    found = build(f"dependencies\n{{\n{line}\n}}")
    assert found.module_of(main("app")).dependencies == ((expected,) if expected else ())
    assert (unknown(found), found.layout.problems) == (set(), ())


@pytest.mark.parametrize(
    "script",
    [
        'dependencies { api project(":data-$kind") }',
        "dependencies { api project(':data-' + kind) }",
        "dependencies { api project(':missing') }",
        "dependencies { rootProject.subprojects.each { api it } }",
        "chosen.each { one -> dependencies { api testFixtures(one) } }",
        "dependencies { api rootProject.sourceSets.main.output }",
        "dependencies { api parts.core }",
        'dependencies { api files("$rootDir/data-core/build/classes") }',
        "apply from: 'https://example.invalid/shared.gradle'",
        "apply from: chosen",
        "sourceSets.main.java.srcDir chosen",
    ],
)
def test_a_script_that_is_too_dynamic_is_unknown_with_no_warning(script):
    found = build(script, root="ext.parts = [\n core: project(':data-core')\n]")
    assert (unknown(found), users(found), found.layout.problems) == ({"app"}, {"app"}, ())


@pytest.mark.parametrize(
    ("root", "expected"),
    [
        (USE, set()),
        (f"project(':app') {{ {USE} }}", {"app"}),
        (f"project(':app').{USE}", {"app"}),
        (f"subprojects {{ {USE} }}", {"app", "other"}),
        (f"configure(chosen) {{ {USE} }}", {"app", "other"}),
        (f"chosen.each {{ one -> one.{USE} }}", {"app", "other"}),
        (f"ext.useCore = {{ {USE} }}", {"app", "other"}),
    ],
)
def test_the_root_configures_other_projects(root, expected):
    found = build(root=root)
    assert (users(found), unknown(found)) == (expected, set())


@pytest.mark.parametrize(
    ("script", "path", "expected"),
    [
        ("apply from: 'uses.gradle'", "app/uses.gradle", {"app"}),
        ('apply from: "${rootDir}/gradle/uses.gradle"', "gradle/uses.gradle", {"app"}),
        ('apply(from = rootProject.file("uses.gradle"))', "uses.gradle", {"app"}),
        ("plugins { id 'shop.uses' }", "buildSrc/src/main/groovy/shop.uses.gradle", {"app"}),
        ("plugins { `uses-core` }", "logic/src/main/kotlin/uses-core.gradle.kts", {"app"}),
        ("plugins { alias(libs.plugins.x) }", "logic/src/main/kotlin/uses-core.gradle.kts", {"app", "other"}),
        ("", "gradle/uses.gradle", set()),
    ],
)
def test_applied_scripts_and_convention_plugins(script, path, expected):
    found = build(script, more={path: USE})
    assert (users(found), unknown(found) - {"buildSrc", "logic"}) == (expected, set())


def test_scripts_and_modules_may_form_circles():
    again = "apply from: 'build.gradle'\n"
    found = build(
        again + USE, more={"data-core/build.gradle": "dependencies { api project(':app'); api project(':other') }"}
    )
    assert (found.can_see(main("data-core"), main("app")), found.can_see(main("app"), main("other"))) == (True, True)
    assert not found.can_see(main("other"), main("app"))


def test_fixtures_show_no_tests():
    more = {check("data-core", "testFixtures"): ""}
    found = build("dependencies { testImplementation testFixtures(project(':data-core')) }", more=more)
    targets = [check("data-core", "testFixtures"), main("data-core"), check("data-core")]
    assert [found.can_see(check("app"), each) for each in targets] == [True, True, False]
    assert not found.can_see(main("app"), targets[0])


def test_the_settings_move_and_rename_projects_and_their_scripts():
    settings = """
        pluginManagement { repositories { maven { name = "mirror" } } }
        include(":web", ":libs:core")
        project(":web").projectDir = File(settingsDir, "apps/site")
        project(":libs:core").name = "base"
        rootProject.children.forEach { it.buildFileName = "${it.name}.gradle.kts" }
    """
    files = {"settings.gradle.kts": settings, "apps/site/web.gradle.kts": "dependencies { api(projects.libs.base) }"}
    found = read(files, "apps/site", "libs/core")
    assert [task_of(found, check(each)) for each in ("apps/site", "libs/core")] == [
        ":web:test",
        ":libs:base:test",
    ]
    assert (found.module_of(main("apps/site")).dependencies, unknown(found)) == ((Dependency("libs/core"),), set())


def test_computed_includes_find_the_folders_that_have_a_script():
    found = build(settings='file("x").eachDir { include ":x:$it.name" }', more={"x/y/build.gradle": USE})
    assert (found.module_of(main("x/y"))[3:6], unknown(found)) == ((":x:y", "settings.gradle", (CORE,)), set())


@pytest.mark.parametrize(
    ("settings", "path"),
    [
        ("rootProject.children.each { it.name = rename(it) }", ""),
        ("project(chosen).projectDir = file('x')", ""),
        ("rootProject.children.each { it.buildFileName = script(it) }", ":app"),
        ("gradle.beforeProject { setUp(it) }", ":app"),
    ],
)
def test_settings_that_are_too_dynamic_make_every_project_unknown(settings, path):
    found = build(settings=settings)
    assert (unknown(found), found.layout.problems) == ({"", "app", "data-core", "other"}, ())
    assert found.module_of(main("app")).gradle_path == path


@pytest.mark.parametrize(
    ("script", "path", "name", "task"),
    [
        ("sourceSets { test { java { srcDirs = ['checks', 'more'] } } }", "more/A.java", "test", "test"),
        ('sourceSets["test"].java.srcDir("$projectDir/checks")', "checks/A.java", "test", "test"),
        ("sourceSets.test.java.srcDirs += 'src/slowTest/java'", "src/slowTest/java/A.java", "test", "test"),
        ("", "src/slowTest/java/A.java", "slowTest", "slowTest"),
        (
            "task e2e(type: Test) { testClassesDirs = sourceSets.ui.output.classesDirs }",
            "src/ui/java/A.java",
            "ui",
            "e2e",
        ),
        (
            'val ui by sourceSets.creating { java.setSrcDirs(listOf("ui")) }\n'
            "val e2e by tasks.registering(Test::class) { testClassesDirs = ui.output.classesDirs }",
            "ui/A.java",
            "ui",
            "e2e",
        ),
        ("test { testClassesDirs += sourceSets.slowTest.output }", "src/slowTest/java/A.java", "slowTest", "test"),
        ("testing { suites { smoke(JvmTestSuite) } }", "src/smoke/java/A.java", "smoke", "smoke"),
        ('testing.suites.register<JvmTestSuite>("it") { sources { java.srcDir("x") } }', "x/A.java", "it", "it"),
        ("android { }", "src/test/java/A.java", "test", "testDebugUnitTest"),
        (
            "android { productFlavors { free { }\n paid { } } }",
            "src/testPaid/java/A.java",
            "testPaid",
            "testPaidDebugUnitTest",
        ),
        ("plugins { id 'com.android.library' }", "src/androidTest/java/A.java", "androidTest", "connectedAndroidTest"),
    ],
)
def test_source_sets_of_tests_and_their_tasks(script, path, name, task):
    path = f"app/{path}"
    found = build(script, more={path: ""})
    assert (found.source_set_of(path).name, found.is_test(path), task_of(found, path)) == (
        name,
        True,
        f":app:{task}",
    )
    assert ({task, "test"} <= set(found.every_gradle_task()), unknown(found)) == (True, set())
    assert task_of(found, check("other")) == ":other:test"


def test_benchmarks_and_fixtures_count_as_tests_but_have_no_task_and_generated_sources_are_no_doubt():
    paths = [check("app", "jmh"), check("app", "testFixtures")]
    found = build("sourceSets.main.java.srcDir layout.buildDirectory.dir('x')", more=dict.fromkeys(paths, ""))
    assert ([*map(found.is_test, paths)], found.every_gradle_task(), unknown(found)) == ([True, True], ["test"], set())


def test_a_module_whose_settings_lie_above_the_project_names_its_task_from_where_it_is():
    found = read({"build.gradle": USE, "part/build.gradle": ""}, "", "part")
    assert [task_of(found, check(each)) for each in ("", "part")] == ["test", ":part:test"]
    assert (unknown(found), found.layout.problems) == ({"", "part"}, ())


def test_an_included_build_may_be_seen_and_its_tasks_go_by_its_folder():
    more = {"tools/kit/settings.gradle": "include 'a'", check("tools/kit/a"): "", main("tools/kit/a"): ""}
    found = build(settings="includeBuild 'tools/kit'", more=more)
    assert task_of(found, check("tools/kit/a")) == ":kit:a:test"
    assert (found.can_see(main("app"), main("tools/kit/a")), unknown(found)) == (True, set())


def test_a_module_with_both_builds_has_the_dependencies_of_both():
    poms = {"pom.xml": pom("root", parent=""), "app/pom.xml": pom("app", needs("o")), "other/pom.xml": pom("o")}
    module = build(USE, more=poms).module_of(main("app"))
    assert (module.name, module.gradle_path, module.dependencies) == ("g:app", ":app", (CORE, Dependency("other")))
