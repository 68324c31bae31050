"""What holds for every layout, whichever tool it comes from."""

import cProfile
import random
import subprocess
import sys

import msgspec
import pytest

from kg_action.graph import paths as conventions
from kg_action.project.inputs import is_build_file, source_roots
from kg_action.project.layout import Layout
from kg_action.project.reading import read_layout
from kg_action.snapshot.limits import MOST_SOURCE_BYTES, Unread
from tests.project.support import check, main, needs, pom, read, task_of, unknown
from tests.support import PROJECT


def maven_chain(size):
    managed = "".join(needs(f"m{each}") for each in range(size))
    root = pom("root", f"<dependencyManagement>{managed}</dependencyManagement>", parent="")
    return {"pom.xml": root} | {
        f"m{each}/pom.xml": pom(f"m{each}", needs(f"m{each - 1}") * (each > 0)) for each in range(size)
    }


def gradle_chain(size):
    uses = "apply from: '../shared.gradle' // café\ndependencies {{\n api project(':m{}')\n}}\n"
    return {
        "settings.gradle": "".join(f"include 'm{each}'\n" for each in range(size)),
        "shared.gradle": "allprojects { dependencies { api libs.guava } }",
    } | {f"m{each}/build.gradle": uses.format(each - 1) for each in range(1, size)}


each_tool = pytest.mark.parametrize("chain", [maven_chain, gradle_chain])


def test_build_files_are_known_by_name():
    builds = ["pom.xml", "a/pom.xml", "settings.gradle.kts", "a/a.gradle"]
    assert list(filter(is_build_file, [*builds, "old-pom.xml", ".gradle/x", "a.kts", "gradle.properties"])) == builds


def test_without_build_files_the_folder_that_holds_src_is_the_module():
    found = read({}, "a", "x/b")
    assert [each.name for each in found.layout.modules] == ["a", "x/b"]
    assert [found.module_of(path).folder for path in (main("x/b"), "c/src/A.java", "A.java")] == ["x/b", "c", ""]
    assert (task_of(found, check("x/b", "slowTest")), found.every_gradle_task()) == (":x:b:slowTest", ["test"])
    assert found.can_see(main("a"), check("x/b"))


@pytest.mark.parametrize("files", [{}, maven_chain(2), gradle_chain(2)])
def test_conventional_layouts_agree_with_the_paths(files):
    sets = ["src/main/java", "src/test/java", "src/it/java", "src/debug/java", "src/main/resources", "src", "tests"]
    ends = ["A.java", "ATest.java", "test/A.java", "x/src/test/java/A.java", "x/src/main/java/A.java"]
    paths = [f"{module}{folder}/{end}" for module in ("", "m1/", "loose/") for folder in sets for end in ends]
    found = read(files | dict.fromkeys(paths, ""))
    assert [path for path in paths if found.is_test(path) != conventions.is_test_path(path)] == []
    in_src = [path for path in paths if "tests/" not in path]
    assert [path for path in in_src if found.module_of(path).folder != conventions.module_of(path)] == []


@each_tool
def test_a_layout_is_plain_data_and_depends_only_on_build_files_and_source_roots(chain):
    contents = {path: text.encode() for path, text in (chain(3) | {"bad/pom.xml": "<"}).items()}
    paths = [*contents, main("m1"), check("m1"), check("m2", "slowTest"), "README.md"]
    layout = read_layout(paths, contents)
    assert msgspec.convert(msgspec.to_builtins(layout), Layout) == layout
    others = [f"{root}/other" for root in reversed(source_roots(paths))]
    assert read_layout(others, dict(reversed(contents.items()))) == layout


@each_tool
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(chain, encoding, line_end):
    saved = {path: text.replace("\n", line_end).encode(encoding) for path, text in chain(3).items()}
    assert read(saved).layout == read(chain(3)).layout


@pytest.mark.parametrize(
    ("chain", "path", "content"),
    [
        (maven_chain, "pom.xml", "<project><a></project>"),
        (maven_chain, "m1/pom.xml", ""),
        (maven_chain, "m1/pom.xml", "<html/>"),
        (maven_chain, "m1/pom.xml", "<project>" + "<a>" * 5000),
        (maven_chain, "m1/pom.xml", Unread("unreadable", "check its permissions")),
        (gradle_chain, "m1/build.gradle", "dependencies {"),
        (gradle_chain, "m1/build.gradle", "a { b(] }"),
        (gradle_chain, "m1/build.gradle", "a 'b\nc 'd"),
        (gradle_chain, "m1/build.gradle", "a {" * 5000 + "}" * 5000),
        (gradle_chain, "m1/build.gradle", "a { }".encode("utf-16-le")),
        (gradle_chain, "m1/build.gradle", b" " * (MOST_SOURCE_BYTES + 1)),
        (gradle_chain, "shared.gradle", "/* a"),
        (gradle_chain, "build.gradle", '"${' * 5000),
        (gradle_chain, "settings.gradle", Unread("unreadable", "check its permissions")),
    ],
    ids=lambda value: ascii(value)[:20] if isinstance(value, str | bytes) else "",
)
def test_a_file_that_cannot_be_read_is_one_problem_and_hides_nothing(chain, path, content):
    found = read(chain(3) | {path: content}, "m1", "m2")
    [problem] = found.layout.problems
    assert (problem.path, bool(problem.cause), bool(problem.hint)) == (path, True, True)
    assert ("m1" in unknown(found), found.can_see(main("m1"), main("m2"))) == (True, True)


WORDS = """project projects dependencies sourceSets suites java srcDir include includeBuild apply from id val by
def name rootProject children each projectDir buildFileName testClassesDirs output subprojects
() (':a') {a} [a] . , = + : -> ; ':a' '' "$x" '..'"""


def test_nonsense_with_balanced_brackets_is_read_without_a_problem():
    chance = random.Random(1)
    for _ in range(1000):
        script = chance.choice(["%s", "dependencies { %s }", "sourceSets.main { %s }"])
        script %= " ".join(chance.choices(WORDS.split(), k=chance.randint(1, 7)))
        found = read({"settings.gradle": f"include 'a'\n{script}", "build.gradle": script}, "a")
        assert (found.can_see(check("a"), main("a")), found.layout.problems) == (True, ()), script


@each_tool
def test_ten_times_the_modules_take_at_most_twelve_times_the_calls(chain):
    def calls(size):
        files, names = chain(size), [f"m{each}" for each in range(size)]
        with cProfile.Profile() as profile:
            found = read(files, *names)
            assert [found.can_see(main(name), main("m1")) for name in names] == [False] + [True] * (size - 1)
        return sum(entry.callcount for entry in profile.getstats())

    calls(2)  # The first run fills caches.
    assert calls(300) <= 12 * calls(30)


def test_looking_up_imports_no_reader():
    program = "import sys, kg_action.project.lookup, kg_action.project.inputs; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=PROJECT, text=True).split()
    assert "kg_action.project.lookup" in loaded
    assert {"pyexpat", "bs4", "kg_action.project.drafts", "kg_action.project.gradle_syntax"}.isdisjoint(loaded)
