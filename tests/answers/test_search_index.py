"""The index of words lives in the cache, follows edits, and never decides an answer by being damaged."""

import json
import sqlite3
from contextlib import closing

import pytest

from kg_action.extract.builder import Builder
from tests.answers.shop import view_in
from tests.answers.test_search import FILES, MAIN, found
from tests.support import Repo, posix_only, write_files

CHARGING = ["yard.Berths#settleFees(long)", "yard.BerthsTest#chargesShipThatOverstayed()"]


@pytest.fixture
def yard(tmp_path):
    write_files(tmp_path, FILES)
    return Repo(tmp_path)


def searched(repo, words):
    code, answer, errors = repo.kg("search", words, "--json")
    assert (code, errors) == (0, "")
    return [row["id"] for section in json.loads(answer)["sections"] for row in section["rows"]]


def index_files(repo):
    return list(repo.root.glob(".git/kg-action/cache-words-*"))


def test_only_search_builds_the_index_and_it_drops_another_version(yard):
    assert yard.kg("extract").code == yard.kg("callers", "settleFees").code == 0
    assert index_files(yard) == []
    (outdated := yard.root / ".git/kg-action/cache-words-0.sqlite").touch()
    assert searched(yard, "overstaying") == CHARGING
    assert len(index_files(yard)) == 1
    assert not outdated.exists()


def test_only_changed_files_are_indexed_again(tmp_path):
    indexed = []

    def builder():
        return Builder(tmp_path / "cache", workers=1, progress=lambda phase, _, total: indexed.append((phase, total)))

    folder, berths = tmp_path / "yard", f"{MAIN}Berths.java"
    assert found(view_in(folder, FILES, builder()), "overstaying", tests="exclude")
    view = view_in(folder, {berths: FILES[berths].replace("overstayed", "lingered")}, builder())
    indexed.clear()
    assert found(view, "lingering") == ["Berths#settleFees(long)"]
    assert found(view, "overstaying", tests="exclude") == []
    assert {total for phase, total in indexed if "words" in phase} == {1}


def test_an_edited_index_ranks_as_a_new_one_does(tmp_path):
    builder = Builder(None, workers=1)
    view = view_in(tmp_path, FILES, builder)
    assert found(view, "tonnage")
    (tmp_path / MAIN / "Cargo.java").unlink()
    view = view_in(tmp_path, {f"{MAIN}Tug.java": "package yard; class Tug { void towShip() {} }"}, builder, view)
    for words in ("tonnage", "tow a ship to its berth", "cargo"):
        assert found(view, words) == found(view_in(tmp_path), words) != []


def test_a_route_follows_a_constant_in_another_file(yard):
    desk = FILES[f"{MAIN}Desk.java"].replace('"/pilots"', "Urls.BASE")
    for base in ("navigators", "helmsmen"):
        urls = f'package yard; class Urls {{ static final String BASE = "/{base}"; }}'
        write_files(yard.root, {f"{MAIN}Desk.java": desk, f"{MAIN}Urls.java": urls})
        assert "yard.Desk#drop(long)" in searched(yard, base)


def test_a_view_notices_that_another_run_indexed_other_sources(tmp_path):
    one = view_in(tmp_path / "one", FILES, Builder(tmp_path / "cache", workers=1))
    other = view_in(tmp_path / "other", {"Tug.java": "class Tug {}"}, Builder(tmp_path / "cache", workers=1))
    for _ in range(2):
        assert found(one, "hawser") == ["Berths#tieUp()"]
        assert found(other, "hawser tug") == ["Tug"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"no database" * 100,
        lambda content: content[: len(content) // 2],
        lambda content: content.replace(b"settleFees", b"settleFeez"),
    ],
    ids=["replaced", "cut", "altered"],
)
def test_a_damaged_index_is_made_again(yard, damage):
    searched(yard, "overstaying")
    (file,) = index_files(yard)
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert searched(yard, "overstaying") == CHARGING
    assert file.read_bytes() != damaged


def test_an_index_that_cannot_be_written_is_kept_in_memory(yard):
    searched(yard, "overstaying")
    (file,) = index_files(yard)
    file.unlink()
    file.mkdir()
    assert searched(yard, "overstaying") == CHARGING


def test_an_index_that_another_run_holds_is_left_alone(yard):
    searched(yard, "overstaying")
    (file,) = index_files(yard)
    content = file.read_bytes()
    write_files(yard.root, {f"{MAIN}Tug.java": "package yard; class Tug {}"})
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert searched(yard, "tug") == ["yard.Tug"]
    assert file.read_bytes() == content


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\r")])
def test_sources_as_people_save_them(tmp_path, encoding, line_end):
    source = "class Crane {\n void idle() {}\n /** Hebt Fässer. */\n void lift() {}\n}\n".replace("\n", line_end)
    assert found(view_in(tmp_path, {"Crane.java": source.encode(encoding)}), "fässer") == ["Crane#lift()"]


@posix_only
def test_copies_of_a_class_in_a_folder_whose_name_is_no_utf8(tmp_path):
    files = dict.fromkeys(["a/Tug.java", "caf\udce9/Tug.java"], "class Tug { void tow() {} }")
    assert found(view_in(tmp_path, files), "tow") == [f"Tug@{path}#tow()" for path in files]
