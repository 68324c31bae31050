"""Real Maven runs each breaking edit: the whole suite passes before it, and the selection fails after it.

With MORE_EDITS=1 it also runs those of `more_edits`. They take minutes, and the packages in `more_edits.txt`.
"""

import os
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.analysis.breaking import EDITS, MORE_EDITS, arguments_after_edit, before, expected_of
from tests.analysis.test_build_tools import maven
from tests.support import posix_only, run

pytestmark = posix_only

# A POM that names no compiler gets Debian's plugins, and these libraries where the sources name their packages.
LIBRARIES = {
    "org.junit.jupiter": ["org.junit.jupiter:junit-jupiter-engine:debian"],
    "com.fasterxml": ["com.fasterxml.jackson.core:jackson-databind:2.x"],
    "com.google.common": ["com.google.guava:guava-testlib:debian", "com.google.guava:guava:debian", "junit:junit:4.x"],
    "com.google.inject": ["com.google.inject:guice:debian", "com.google.guava:guava:debian"],
    "javax.validation": ["org.hibernate:hibernate-validator:debian", "javax.el:javax.el-api:debian"],
    "org.springframework": [f"org.springframework:spring-{part}:debian" for part in ("context", "aop", "expression")],
}
PLUGINS = {"resources": "3.3.0", "compiler": "3.10.1", "surefire": "2.22.3"}


def complete_pom(root):
    pom = (root / "pom.xml").read_text()
    if "maven-compiler-plugin" in pom:
        return
    sources = "".join(path.read_text() for path in root.rglob("*.java"))
    needed = (each.split(":") for package, listed in LIBRARIES.items() if package in sources for each in listed)
    coordinates = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    # Debian's test library asks for Guava under a type that its repository lacks.
    coordinates += "<exclusions><exclusion><groupId>*</groupId><artifactId>guava</artifactId></exclusion></exclusions>"
    dependencies = "".join(f"<dependency>{coordinates.format(*each)}</dependency>" for each in needed)
    plugins = "".join(
        f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        for name, version in PLUGINS.items()
    )
    levels = "".join(f"<maven.compiler.{key}>17</maven.compiler.{key}>" for key in ("source", "target"))
    pom = pom if "<build>" in pom else pom.replace("</project>", "<build></build></project>")
    pom = pom.replace("<build>", f"<build><pluginManagement><plugins>{plugins}</plugins></pluginManagement>")
    added = f"<properties>{levels}</properties><dependencies>{dependencies}</dependencies>"
    (root / "pom.xml").write_text(pom.replace("</project>", f"{added}</project>"))


def run_maven(repo, arguments):
    """Return the exit code, the classes that ran, those that failed, and the output."""
    repo.git("clean", "-dqfX")
    # Debian's Lombok and Byte Buddy run on Debian's JDK.
    java = str(next(Path("/usr/lib/jvm").glob("java-17-openjdk-*"), None) or pytest.skip("needs Debian's JDK 17"))
    options = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC --add-opens=java.base/java.lang=ALL-UNNAMED"
    # A JVM that a test starts would report JAVA_TOOL_OPTIONS in its output.
    command = ["env", "-u", "JAVA_TOOL_OPTIONS", *maven(), *arguments]
    result = run(command, repo.root, {"JAVA_HOME": java, "MAVEN_OPTS": options})
    cases = [case for path in repo.root.rglob("TEST-*.xml") for case in ElementTree.parse(path).iter("testcase")]
    failed = [case for case in cases if case.find("failure") is not None or case.find("error") is not None]
    ran, broken = ({case.get("classname").rpartition(".")[2] for case in each} for each in (cases, failed))
    return result.code, ran, broken, result.stdout[-3000:]


@pytest.mark.parametrize("case", EDITS + MORE_EDITS * bool(os.environ.get("MORE_EDITS")), ids=lambda case: case.name)
def test_the_base_passes_and_the_selection_fails(case, tmp_path):
    repo, test = before(case, tmp_path / "project"), expected_of(case)["test"]
    complete_pom(repo.root)
    repo.write({".git/info/exclude": "target/\n"})
    code, ran, _, output = run_maven(repo, [])
    assert code == 0 and test in ran, output

    code, _, broken, output = run_maven(repo, shlex.split(arguments_after_edit(case, repo)))

    assert (code, broken) == (1, {test}), output
