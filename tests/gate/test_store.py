import os

import pytest

from kg_action.errors import UserError
from kg_action.gate.cautions import cautions
from kg_action.gate.store import NewerGraph, write_graph
from kg_action.graph.reader import ForeignFile
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from tests.gate.support import NEW_CALL, STAMP, build_of, restamp

needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges on Windows")


def test_says_whether_it_wrote(shop):
    target, build = shop.root / "docs/calls.json", build_of(shop.root)
    assert [write_graph(target, build), write_graph(target, build)] == [True, False]
    assert target.read_bytes() == build.text()


@pytest.mark.parametrize("damage", ["foreign", "newer", "newer-truncated", "newer-in-conflict"])
def test_only_force_replaces_a_foreign_file_or_a_newer_graph(shop, damage):
    target = shop.root / "graph.json"
    text, newer = target.read_bytes(), b'"extractor": 999,'
    content = {
        "foreign": b'{"mine": true}',
        "newer": text.replace(STAMP, newer),
        "newer-truncated": text.replace(STAMP, newer)[:100],
        "newer-in-conflict": text.replace(STAMP, b"\n<<<<<<< a\n%s\n=======\n%s\n>>>>>>> b" % (STAMP, newer)),
    }[damage]
    target.write_bytes(content)
    shop.write(NEW_CALL)
    build = build_of(shop.root)
    with pytest.raises(ForeignFile if damage == "foreign" else NewerGraph):
        write_graph(target, build)
    assert target.read_bytes() == content
    assert write_graph(target, build, force=True)
    assert target.read_bytes() == build.text()


def test_a_newer_graph_that_is_right_keeps_its_header(shop):
    restamp(shop.root, 999)
    assert not write_graph(shop.root / "graph.json", build_of(shop.root))


@needs_links
@pytest.mark.parametrize(
    ("link", "leads_to", "target"), [("g.json", "g.json", "g.json"), ("docs", "", "docs/a/g.json")]
)
def test_never_writes_through_a_link_in_the_project(shop, tmp_path, link, leads_to, target):
    outside = tmp_path / "outside"
    outside.mkdir()
    (shop.root / link).symlink_to(outside / leads_to)
    with pytest.raises(UserError, match="is a symbolic link"):
        write_graph(shop.root / target, build_of(shop.root), force=True)
    assert list(outside.iterdir()) == []


@needs_links
def test_a_link_above_the_project_is_the_users_own(shop, tmp_path):
    (tmp_path / "shortcut").symlink_to(shop.root)
    assert write_graph(tmp_path / "shortcut/calls.json", build_of(shop.root))
    assert (shop.root / "calls.json").is_file()


def test_a_folder_is_not_replaced(shop):
    with pytest.raises(UserError, match="not a regular file"):
        write_graph(shop.root / "src", build_of(shop.root), force=True)


def test_the_size_warning_comes_before_githubs_and_names_the_remedies(shop):
    snapshot = WorkTree(find_project(shop.root))
    assert list(cautions(snapshot, "graph.json", 40 * 2**20)) == []
    [warning] = cautions(snapshot, "graph.json", 47 * 2**20)
    assert all(part in warning for part in ("graph.json is 47 MB", "50 MB", "exclude", "init --split"))
