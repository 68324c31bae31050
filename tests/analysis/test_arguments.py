"""The arguments follow what the build says about its tests."""

import shlex

import pytest

from tests.analysis.asking import JUPITER, unit
from tests.project.support import pom

FEE = {"src/main/java/app/Fee.java": unit("class Fee { static int due() { return 1; } }")}


def checks(*names, folder="src/test/java", head=""):
    text = "{} class {} {{\n@Test void t() {{ Fee.due(); }} }}"
    return {f"{folder}/app/{name}.java": unit(text.format(head, name), *JUPITER) for name in names}


def arguments(repo, files, tool):
    repo.write(FEE | files)
    result = repo.kg("tests", "Fee.due", "--format", tool)
    assert result.code == 0, result.stderr
    return shlex.split(result.stdout.replace("app.", ""))


def plugin(name, inside):
    return f"<build><plugins><plugin><artifactId>maven-{name}-plugin</artifactId>{inside}</plugin></plugins></build>"


def listing(kind, *globs):
    return f"<configuration><{kind}s>{''.join(f'<{kind}>{each}</{kind}>' for each in globs)}</{kind}s></configuration>"


ONLY_SLOW = listing("include", "**/*SlowTest.java").replace("</includes>", "</includes><excludes/>")
SLOW_ALONE = f"<executions><execution>{ONLY_SLOW}</execution></executions>"
BUILDS = {
    "the defaults": ("", "FeeSlowTest,FeeTest", "FeeIT"),
    "an exclude": (plugin("surefire", listing("exclude", "**/*SlowTest.java")), "FeeTest", "FeeIT"),
    "includes": (plugin("surefire", listing("include", "*IT, app.FeeTest")), "FeeIT,FeeTest", "FeeIT"),
    "an execution that takes what the others leave": (
        plugin("surefire", listing("exclude", "**/*SlowTest.java") + SLOW_ALONE),
        "FeeSlowTest,FeeTest",
        "FeeIT",
    ),
    "Failsafe's own includes": (
        plugin("failsafe", listing("include", "**/*SlowTest.class")),
        "FeeIT,FeeSlowTest,FeeTest",
        "FeeSlowTest",
    ),
    "an include that is not understood": (
        plugin("surefire", listing("include", "${kind}")),
        "FeeIT,FeeSlowTest,FeeTest",
        "FeeIT",
    ),
    "an exclude that is not understood": (
        plugin("surefire", listing("exclude", "%regex[.*Slow.*]")),
        "FeeSlowTest,FeeTest",
        "FeeIT",
    ),
}


@pytest.mark.parametrize(("build", "surefire", "failsafe"), BUILDS.values(), ids=BUILDS)
def test_each_maven_plugin_gets_the_classes_that_it_takes(repo, build, surefire, failsafe):
    files = {"pom.xml": pom("fees", build, parent=None)} | checks("FeeTest", "FeeSlowTest", "FeeIT")
    assert arguments(repo, files, "maven")[:2] == [f"-Dtest={surefire}", f"-Dit.test={failsafe}"]


def test_a_parent_that_we_lack_may_give_surefire_any_class(repo):
    files = {"pom.xml": pom("fees", parent="elsewhere")} | checks("FeeIT")
    assert arguments(repo, files, "maven")[:2] == ["-Dtest=FeeIT", "-Dit.test=FeeIT"]


def test_suite_files_are_not_overridden(repo):
    files = "<configuration><suiteXmlFiles><suiteXmlFile>all.xml</suiteXmlFile></suiteXmlFiles></configuration>"
    words = arguments(
        repo, {"pom.xml": pom("fees", plugin("surefire", files), parent=None)} | checks("FeeTest"), "maven"
    )
    assert not any(word.startswith("-Dtest") for word in words)


SPLIT = "test { exclude '**/*IT*' }\ntasks.register('slow', Test) { include '**/*IT.class' }"
TAGGED = "test { useJUnitPlatform { excludeTags 'slow' } }"
SCRIPTS = {
    "two tasks share a source set": (SPLIT, checks("FeeTest", "FeeIT"), ":slow --tests FeeIT :test --tests FeeTest"),
    "a task that takes none is left out": (SPLIT, checks("FeeIT"), ":slow --tests FeeIT"),
    "an include under a condition": (
        "test { include '**/*Test.class'\n if (all) { include '**/*IT.class' } }",
        checks("FeeIT"),
        ":test",
    ),
    "tags spare a class without any": (TAGGED, checks("FeeTest"), ":test --tests FeeTest"),
    "tags may leave a task with no test": (TAGGED, checks("FeeTest", head='@Tag("slow")'), ":test"),
    "a source set without a known task": ("", checks("FeeTest", folder="src/slow-test/java"), ":check"),
    "a device takes no filter": (
        "android { }",
        checks("FeeTest") | checks("DialTest", folder="src/androidTest/java"),
        ":connectedAndroidTest :testDebugUnitTest --tests FeeTest",
    ),
    "a class that may hold no test": ("", {"src/test/kotlin/Aid.kt": "package app\nclass Aid"}, ":test"),
    "a build that stands apart": (
        "",
        checks("FeeTest") | checks("DemoTest", folder="demo/src/test/java") | {"demo/settings.gradle": ""},
        ":test --tests FeeTest",
    ),
}


@pytest.mark.parametrize(("script", "files", "expected"), SCRIPTS.values(), ids=SCRIPTS)
def test_each_gradle_task_gets_filters_only_where_one_must_match(repo, script, files, expected):
    build = {"settings.gradle": "rootProject.name = 'fees'", "build.gradle": script}
    assert arguments(repo, build | files, "gradle") == expected.split()


STEPS = {
    "src/test/java/app/Steps.java": unit(
        'public class Steps { @Given("a fee") public void given() { Fee.due(); } }', "io.cucumber.java.en.Given"
    ),
    "src/test/java/app/IdleTest.java": unit("class IdleTest { @Test void t() {} }", *JUPITER),
    "pom.xml": pom("fees", parent=None),
}


@pytest.mark.parametrize(
    "head",
    [
        "@org.junit.runner.RunWith(io.cucumber.junit.Cucumber.class)",
        '@org.junit.platform.suite.api.Suite @org.junit.platform.suite.api.IncludeEngines("cucumber")',
    ],
)
def test_steps_select_their_runner(repo, head):
    runner = {"src/test/java/app/StoriesTest.java": unit(f"{head} public class StoriesTest {{}}")}
    assert arguments(repo, STEPS | runner, "maven")[0] == "-Dtest=StoriesTest"


def test_steps_without_a_runner_turn_the_filters_off(repo):
    assert not any(word.startswith("-Dtest") for word in arguments(repo, STEPS, "maven"))
    assert arguments(repo, STEPS, "gradle") == [":test"]
