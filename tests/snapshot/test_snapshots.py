"""The work tree, the index and a commit, on real repositories."""

import os
import sys

import pytest

from kg_action.errors import UserError
from kg_action.snapshot.disk import extended_form
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Commit, Index, Tree
from kg_action.snapshot.worktree import WorkTree
from tests.support import Repo, run, write_files

needs_links = pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges on Windows")


def contents(snapshot):
    paths = list(snapshot.sources)
    found = dict(zip(paths, snapshot.read_many(paths), strict=True))
    assert {path: snapshot.blob_id(content) for path, content in found.items()} == snapshot.sources
    return {path: content.decode() for path, content in found.items()}


def all_three(folder):
    project = find_project(folder)
    return [contents(WorkTree(project)), contents(Index(project)), contents(Commit(project, "HEAD"))]


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_each_snapshot_has_its_own_content(tmp_path, monkeypatch, object_format):
    monkeypatch.setenv("GIT_DEFAULT_HASH", object_format)
    repo = Repo(tmp_path / "repo")
    repo.write({"A.java": "committed", "Gone.java": "gone", ".gitignore": "Ignored.java\n", "notes.txt": ""})
    repo.commit()
    repo.write({"A.java": "staged"})
    repo.git("add", "A.java")
    repo.write({"A.java": "on disk", "New.java": "new", "Ignored.java": "ignored"})
    (repo.root / "Gone.java").unlink()
    assert all_three(repo.root) == [
        {"A.java": "on disk", "New.java": "new"},
        {"A.java": "staged", "Gone.java": "gone"},
        {"A.java": "committed", "Gone.java": "gone"},
    ]
    assert WorkTree(find_project(repo.root)).sources["New.java"] == repo.git("hash-object", "New.java")


def test_a_tracked_file_counts_whatever_its_folder_is_called(repo):
    files = {"build/A.java": "a", "target/é b/B.java": "b"}
    repo.write({**files, ".gitignore": "build/\n"})
    repo.git("add", "-f", "build")
    repo.commit()
    assert all_three(repo.root) == [files] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_with_tabs_newlines_and_invalid_bytes(repo):
    files = {"a\tb/A.java": "a", "new\nline.java": "b", "caf\udce9.java": "c"}
    repo.write(files)
    repo.commit()
    assert all_three(repo.root) == [files] * 3


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_intent_to_add_is_not_staged_but_an_empty_file_is(tmp_path, monkeypatch, object_format):
    monkeypatch.setenv("GIT_DEFAULT_HASH", object_format)
    repo = Repo(tmp_path / "repo")
    repo.write({"m/Empty.java": "", "m/Later.java": "later", "m/Removed.java": "x", "m/graph.json": "{}"})
    repo.git("add", "m/Empty.java")
    repo.git("add", "--intent-to-add", "m")
    (repo.root / "m/Removed.java").unlink()
    project = find_project(repo.root / "m")
    assert contents(Index(project)) == contents(Tree(project, repo.git("write-tree"))) == {"Empty.java": ""}
    assert Index(project).content_id("graph.json") is None
    assert contents(WorkTree(project)) == {"Empty.java": "", "Later.java": "later"}


@pytest.mark.parametrize("path", ["A.java", ".kg-action.toml", "notes.txt"])
def test_only_a_conflict_that_bears_on_the_graph_stops_the_index(repo, path):
    repo.write({"B.java": "b"})
    repo.commit()
    for branch in ("one", "two"):
        repo.git("switch", "-q", "-c", branch, "main")
        repo.write({path: f"# {branch}\n"})
        repo.commit()
    assert run(["git", "merge", "one"], repo.root).code == 1
    index = Index(find_project(repo.root))
    assert index.unmerged == {path}
    if path == "notes.txt":
        assert contents(index) == {"B.java": "b"}
    else:
        with pytest.raises(UserError, match=f"conflict in {path} is not resolved"):
            contents(index)


def test_a_module_has_its_own_paths_and_settings(repo):
    repo.write({"web/A.java": "a", "web/Skip.java": "", "web/.kg-action.toml": 'exclude = "Skip.java"'})
    repo.write({"web2/B.java": "b", ".kg-action.toml": "misspelt = 1"})
    repo.commit()
    assert all_three(repo.root / "web") == [{"A.java": "a"}] * 3


def test_the_default_project_is_the_nearest_with_settings_or_else_the_top(repo, monkeypatch):
    repo.write({"web/.kg-action.toml": "", "web/src/A.java": "", "lib/src/B.java": ""})
    monkeypatch.chdir(repo.root / "web/src")
    assert find_project(None).prefix == "web/"
    monkeypatch.chdir(repo.root / "lib/src")
    assert find_project(None).prefix == ""


def test_a_module_of_a_linked_worktree_under_a_hooks_variables(repo, tmp_path, monkeypatch):
    repo.write({"web/A.java": "main", "B.java": "b"})
    repo.commit()
    linked = tmp_path / "linked"
    repo.git("worktree", "add", "-q", linked)
    write_files(linked, {"web/A.java": "linked"})
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git/worktrees/linked"))
    monkeypatch.setenv("GIT_INDEX_FILE", "other-index")
    assert run(["git", "add", "web"], linked).code == 0
    monkeypatch.chdir(linked / "web")
    project = find_project(".")
    assert (project.prefix, project.cache_folder) == ("web/", (repo.root / ".git/kg-action").resolve())
    assert all_three(".") == [{"A.java": "linked"}, {"A.java": "linked"}, {"A.java": "main"}]


@pytest.mark.parametrize("index_kind", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_still_has_every_source(repo, index_kind):
    files = {"in/A.java": "a", "out/B.java": "b"}
    repo.write(files)
    repo.commit()
    repo.git("sparse-checkout", "set", "--cone", index_kind, "in")
    assert not (repo.root / "out").exists()
    assert all_three(repo.root) == [files] * 3


def test_the_work_tree_sees_through_assume_unchanged(repo):
    repo.write({"A.java": "old"})
    repo.commit()
    repo.git("update-index", "--assume-unchanged", "A.java")
    repo.write({"A.java": "new"})
    assert contents(WorkTree(find_project(repo.root))) == {"A.java": "new"}


def test_an_id_and_its_bytes_belong_together_when_the_file_is_saved_again(repo):
    repo.write({"Tracked.java": "old"})
    repo.commit()
    repo.write({"New.java": "old"})
    snapshot = WorkTree(find_project(repo.root))
    assert len(snapshot.sources) == 2
    repo.write({"Tracked.java": "new", "New.java": "new"})
    assert contents(snapshot) == {"New.java": "old", "Tracked.java": "old"}


@needs_links
def test_links_are_never_followed(repo, tmp_path):
    write_files(tmp_path, {"outside/Secret.java": "secret"})
    repo.write({"A.java": "a", "moved/Secret.java": "ours"})
    (repo.root / "Link.java").symlink_to(tmp_path / "outside/Secret.java")
    (repo.root / "Replaced.java").symlink_to("A.java")
    repo.commit()
    repo.git("rm", "-q", "-r", "moved")
    (repo.root / "moved").symlink_to(tmp_path / "outside")
    (repo.root / "Replaced.java").unlink()
    repo.write({"Replaced.java": "a file now"})
    assert all_three(repo.root)[:2] == [{"A.java": "a", "Replaced.java": "a file now"}, {"A.java": "a"}]
    assert WorkTree(find_project(repo.root)).read("moved/Secret.java") is None


def test_no_path_leads_out_of_the_project(repo, tmp_path):
    write_files(tmp_path, {"Secret.java": "secret"})
    snapshot = WorkTree(find_project(repo.root))
    assert snapshot.read("../Secret.java") is None
    assert snapshot.read(str(tmp_path / "Secret.java")) is None


def test_a_plain_folder_needs_no_git(tmp_path, monkeypatch):
    write_files(tmp_path, {"src/A.java": "a"})
    monkeypatch.setenv("PATH", "")
    project = find_project(tmp_path)
    assert contents(WorkTree(project)) == {"src/A.java": "a"}
    with pytest.raises(UserError, match="--staged needs git"):
        Index(project)


def test_a_repository_is_not_read_as_a_plain_folder_for_lack_of_git(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="git is not installed"):
        find_project(repo.root)


def test_a_repository_of_another_user_gets_gits_own_cure(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(UserError, match="ownership") as caught:
        find_project(repo.root)
    assert "safe.directory" in caught.value.hint


def test_an_ignored_folder_that_is_named_is_read(repo):
    repo.write({".gitignore": "vendor/\n", "vendor/A.java": "a"})
    assert contents(WorkTree(find_project(repo.root / "vendor"))) == {"A.java": "a"}


@pytest.mark.parametrize("revision", ["nowhere", "--all", "", "^main", "main..main", "0" * 40])
def test_a_bad_revision_is_named(repo, revision):
    repo.commit()
    for kind in (Commit, Tree):
        with pytest.raises(UserError, match=" commit: "):
            kind(find_project(repo.root), revision)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\shop\src/a/A.java", r"\\?\C:\shop\src\a\A.java"),
        (r"\\server\share\src/A.java", r"\\?\UNC\server\share\src\A.java"),
        (r"\\?\C:\shop\A.java", r"\\?\C:\shop\A.java"),
    ],
)
def test_the_form_in_which_windows_opens_a_long_path(path, expected):
    assert extended_form(path) == expected
