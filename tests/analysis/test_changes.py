"""What counts as a change, beyond the text of a member."""

import json

import pytest

from tests.analysis.asking import JUPITER, unit

CRANE, TEST = "core/src/main/java/app/Crane.java", "core/src/test/java/app/CraneTest.java"
CLASS = """class Crane {
    static int base = 1;
    static int reach = base + 1;
    static { base = 5; }
    int lift() { int a = 1; return a - -reach; }
    String name() { return "a b"; }
    enum Hook { LEFT, RIGHT }
}"""
FILES = {
    "core/pom.xml": "<project/>",
    "extra/pom.xml": "<project/>",
    CRANE: unit(CLASS),
    TEST: unit("class CraneTest { @Test void t() { new Crane().lift(); Crane.Hook.values(); } }", *JUPITER),
    "core/src/test/java/app/OtherTest.java": unit("class OtherTest { @Test void t() {} }", *JUPITER),
}


def swapped(one, other):
    return CLASS.replace(one, "§").replace(other, one).replace("§", other)


EDITS = {
    "two fields": (swapped("static int base = 1;", "static int reach = base + 1;"), ["app.Crane"]),
    "a field and a block": (swapped("static { base = 5; }", "static int reach = base + 1;"), ["app.Crane"]),
    "two constants": (swapped("LEFT", "RIGHT"), ["app.Crane.Hook"]),
    "two methods": (swapped("int lift() { int a = 1; return a - -reach; }", 'String name() { return "a b"; }'), []),
    "layout and comments": (CLASS.replace("a = 1;", "a=1 ; /* One. */\n"), []),
    "the space between two signs": (CLASS.replace("a - -reach", "a-- -reach"), ["app.Crane#lift()"]),
    "the space in a string": (CLASS.replace("a b", "a  b"), ["app.Crane#name()"]),
}


def changes(repo):
    answer = json.loads(repo.kg("impact", "--base", "main", "--json").stdout)
    rows = (row for section in answer["sections"] if section["kind"] == "changed" for row in section["rows"])
    return [row["id"] for row in rows]


def selected(repo):
    answer = json.loads(repo.kg("tests", "--base", "main", "--json").stdout)
    assert answer["complete"]
    return answer["classes"]


@pytest.fixture
def yard(repo):
    repo.write(FILES)
    repo.commit()
    return repo


@pytest.mark.parametrize(("text", "expected"), EDITS.values(), ids=EDITS)
def test_order_counts_where_it_is_behaviour(yard, text, expected):
    yard.write({CRANE: unit(text)})
    assert changes(yard) == expected
    assert selected(yard) == (["app.CraneTest"] if expected and "name" not in expected[0] else [])


@pytest.mark.parametrize(
    ("path", "target", "moved"),
    [
        (TEST, TEST.replace("core/", "extra/"), ["app.CraneTest"]),
        (TEST, TEST.replace("/test/", "/integrationTest/"), ["app.CraneTest"]),
        (CRANE, CRANE.replace("core/", "extra/"), ["app.Crane", "app.Crane.Hook"]),
        (CRANE, CRANE.replace("Crane.java", "Cranes.java"), []),
    ],
)
def test_a_move_counts_if_the_class_path_is_another(yard, path, target, moved):
    (yard.root / path).unlink()
    yard.write({target: FILES[path]})
    assert changes(yard) == moved
    assert selected(yard) == (["app.CraneTest"] if moved else [])


def test_a_build_file_that_cannot_be_read_gets_one_warning_and_drops_no_test(yard):
    yard.write({"core/pom.xml": "<project>"})
    result = yard.kg("tests", "Crane.lift", "--format", "classes")
    assert (result.code, result.stdout.split(), result.stderr.count("core/pom.xml")) == (0, ["app.CraneTest"], 1)
