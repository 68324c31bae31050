"""Real Maven and Gradle take our arguments by the manual's own lines, and must run just the selected classes."""

import os
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.action.recipes import recipe_with, run_step
from tests.gate.support import SCRIPT
from tests.support import PROJECT, Repo, posix_only, run, tool
from tests.verify.jdk import require_jdk

pytestmark = posix_only

DEBIAN_REPOSITORY = Path("/usr/share/maven-repo")
NESTED = {"ledger.OuterTest", "ledger.OuterTest$Middle", "ledger.OuterTest$Middle$Inner"}
CONTRACTS = {"ledger.FirstContractTest", "ledger.SecondContractTest"}
EVERYWHERE = {"ledger.PlainTest", "bank.AccountTest", "audit.BooksTest"}
OTHERS = {"ledger.ComposedTest", "ledger.ArgumentsTest", "bank.OldTest", "audit.TrailTest"}
HELD = {"ledger.HolderTest$Held"}


def maven():
    if not (DEBIAN_REPOSITORY / "org/apache/maven/plugins/maven-surefire-plugin").is_dir():
        pytest.skip("needs Debian's Surefire")
    # Debian's Surefire waits ten seconds for each forked JVM to end.
    return [
        tool("mvn"),
        "--batch-mode",
        "--offline",
        f"-Dmaven.repo.local={DEBIAN_REPOSITORY}",
        "-DforkCount=0",
        "test",
    ]


def gradle():
    return [
        os.environ.get("GRADLE") or pytest.skip("needs GRADLE, the path of Gradle 5 or later"),
        "--offline",
        "--no-daemon",
    ]


@pytest.fixture
def ledger(tmp_path):
    shutil.copytree(Path(__file__).with_name("ledger"), tmp_path / "ledger")
    repo = Repo(tmp_path / "ledger")
    repo.commit()
    return repo


def edit(ledger, *methods):
    path = ledger.root / "core/src/main/java/ledger/Sums.java"
    text = path.read_text()
    for method in methods:
        text = text.replace(f" {method}() {{ return ", f" {method}() {{ return 100 + ")
    path.write_text(text)


def with_programs(ledger, build_tool):
    """Return the variables under which `mvn` and `./gradlew` work offline."""
    require_jdk()
    # Debian has no plug-ins for the phases between `test` and `verify`.
    script = '#!/bin/sh\nfor word; do shift; [ "$word" = verify ] || set -- "$@" "$word"; done\n'
    ledger.write({".git/info/exclude": "/mvn\n/gradlew\n"})
    program = ledger.root / ("mvn" if build_tool is maven else "gradlew")
    program.write_text(f'{script}exec {shlex.join(build_tool())} "$@"\n')
    program.chmod(0o755)
    # The tests of one worker share a home, since Gradle takes seconds to fill it.
    path = os.pathsep.join([str(ledger.root), str(SCRIPT.parent), os.environ["PATH"]])
    return {"GRADLE_USER_HOME": str(ledger.root.parent.with_name("gradle")), "PATH": path}


def run_as_the_manual_says(ledger, build_tool):
    manual = (PROJECT / "docs/tests.md").read_text(encoding="utf-8")
    [line] = re.findall(f"(?m)^.*--format {build_tool.__name__}.*xargs.*$", manual)
    return run(["sh", "-c", line], ledger.root, with_programs(ledger, build_tool))


def classes_run(ledger, build_tool):
    return classes_in_reports(ledger, run_as_the_manual_says(ledger, build_tool))


def classes_in_reports(ledger, result):
    assert result.code == 0, result.stdout + result.stderr
    reports = (ElementTree.parse(path) for path in ledger.root.rglob("TEST-*.xml"))
    return {case.get("classname") for report in reports for case in report.iter("testcase")}


each_tool = pytest.mark.parametrize("build_tool", [maven, gradle])


@each_tool
def test_nested_and_inherited_tests_run_and_other_modules_run_none(ledger, build_tool):
    edit(ledger, "nested", "inherited", "inStaticClass")
    assert set(ledger.kg("tests", "--base", "HEAD", "--format", "classes").stdout.split()) <= NESTED | CONTRACTS | HELD
    assert classes_run(ledger, build_tool) == NESTED | CONTRACTS | HELD


@each_tool
def test_each_module_runs_its_own_with_its_own_framework(ledger, build_tool):
    edit(ledger, "composed", "argument", "old", "audited")
    assert classes_run(ledger, build_tool) == OTHERS


@each_tool
def test_an_empty_selection_runs_nothing_and_succeeds(ledger, build_tool):
    edit(ledger, "untested")
    assert classes_run(ledger, build_tool) == set()


@each_tool
def test_a_changed_resource_runs_everything(ledger, build_tool):
    ledger.write({"core/src/main/resources/rates.properties": "rate=2\n"})
    # By default Surefire leaves out static nested classes, and Gradle does not.
    assert classes_run(ledger, build_tool) - HELD == NESTED | CONTRACTS | EVERYWHERE | OTHERS


@each_tool
def test_a_failure_of_ours_fails_the_line(ledger, build_tool):
    ledger.git("branch", "--move", "trunk")
    assert run_as_the_manual_says(ledger, build_tool).code == 2


@each_tool
def test_the_workflow_runs_everything_on_the_default_branch(ledger, build_tool):
    step = recipe_with(f"{build_tool.__name__}-tests")[-1]
    result = run_step(step, "push", {}, ledger.root, with_programs(ledger, build_tool))
    assert classes_in_reports(ledger, result) - HELD == NESTED | CONTRACTS | EVERYWHERE | OTHERS
