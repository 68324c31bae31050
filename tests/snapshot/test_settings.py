import codecs
from pathlib import Path

import pytest

from kg_action.errors import UserError
from kg_action.settings import Settings, parse_settings

ROOT = Path("/project").absolute()
TEXT = '# Café\ngraph = "docs/calls.json"\nexclude = ["**/test/**"]\nencoding = "Latin-1"\n'


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
    ],
    ids=["plain", "bom-crlf", "cr", "utf-16", "cp1252-comment"],
)
def test_files_as_editors_save_them(content):
    assert parse_settings(content, ROOT) == Settings("docs/calls.json", (), ("**/test/**",), "iso8859-1")


@pytest.mark.parametrize(
    ("content", "message", "hint"),
    [
        (b"exlude = []", "unknown setting `exlude`", "did you mean `exclude`?"),
        (b'Graph = "g.json"', "unknown setting `Graph`", "did you mean `graph`?"),
        (b"[tool]\nx = 1", "unknown setting `tool`", "[tables]"),
        (b"[tests]\nalwyas = []", "unknown setting `alwyas`", "always = ["),
        (b"[tests]\nsplit = true", "stands under [tests]", "move it"),
        (b"[tests]\nignore = [1]", "not a list of globs", "ignore = ["),
        (b"tests = 1", "not a table", "[tests]"),
        (b'always = ["A"]', "outside its table", "[tests]"),
        (b"exclude = [", "not valid TOML", "exclude = ["),
        (b"exclude = " + b"[" * 5000, "not valid TOML", "exclude = ["),
        (b"include = [1]", "not a list of globs", "include = ["),
        (b'exclude = ["!a"]', "not supported", "use only"),
        (b'exclude = ["*.{a,b}"]', "not supported", "use only"),
        (b'exclude = ["../a"]', "not supported", "relative to"),
        (b'exclude = ["caf\xe9"]', "not UTF-8", "save it as UTF-8"),
        (b'encoding = "klingon"', "unknown `encoding`", "utf-8"),
        (b'encoding = "idna"', "unknown `encoding`", "utf-8"),
        (b'encoding = "base64"', "unknown `encoding`", "utf-8"),
        (b'graph = "../g.json"', "not a file inside the project", "docs/graph.json"),
        (b'graph = "/g.json"', "not a file inside the project", "docs/graph.json"),
        (b"graph = 'C:\\g.json'", "not a file inside the project", "docs/graph.json"),
        (b'graph = ".GIT/config"', "not a file inside the project", "docs/graph.json"),
        (b'graph = "docs/"', "not a file inside the project", "docs/graph.json"),
        (b'graph = "Graph.java"', "one of the graph's own inputs", "docs/graph.json"),
    ],
    ids=lambda value: value[:24].decode("latin-1") if isinstance(value, bytes) else "",
)
def test_a_bad_setting_names_the_cause_and_the_fix(content, message, hint):
    with pytest.raises(UserError) as caught:
        parse_settings(content, ROOT)
    assert message in caught.value.message
    assert hint in caught.value.hint


PATHS = ["A.java", "gen/B.java", "src/gen/C.java", "src/general/D.java", "src/DTest.java", "src/notes.txt"]


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("gen", "gen/B.java src/gen/C.java"),
        ("gen/", "gen/B.java src/gen/C.java"),
        ("/gen", "gen/B.java"),
        ("./gen", "gen/B.java"),
        ("**/gen/**", "gen/B.java src/gen/C.java"),
        ("src\\gen", "src/gen/C.java"),
        ("src/*.java", "src/DTest.java"),
        ("src/**/?.java", "src/gen/C.java src/general/D.java"),
        ("src/**C.java", "src/gen/C.java"),
        ("*Test.java", "src/DTest.java"),
        ("s*/g*l", "src/general/D.java"),
        (".", "A.java gen/B.java src/gen/C.java src/general/D.java src/DTest.java"),
    ],
)
def test_globs(glob, matched):
    assert Settings(include=(glob,)).select_sources(PATHS) == matched.split()
    assert Settings(exclude=(glob,)).select_sources(PATHS) == [p for p in PATHS[:-1] if p not in matched.split()]


def test_exclude_wins_over_include():
    assert Settings(include=("src",), exclude=("gen*",)).select_sources(PATHS) == ["src/DTest.java"]


def test_a_glob_of_many_stars_does_not_backtrack_for_ever():
    assert (
        Settings(include=("*a" * 30 + "b", "**/a" * 30 + "/b")).select_sources(["a" * 99 + "/a" * 99 + ".java"]) == []
    )
