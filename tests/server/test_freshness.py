"""Whatever changes on disk, the next answer shows it; and while nothing does, git is not run."""

import gc
import os
import subprocess
import time
import weakref
from pathlib import Path

import pytest

from kg_action.analysis.view import View
from kg_action.answers.workspace import Workspace
from kg_action.extract.builder import Builder
from kg_action.link.linker import Linker
from kg_action.server import watch
from kg_action.server.notifier import is_local
from kg_action.server.session import Session
from tests.support import Repo, posix_only, write_files

TARGET = {"src/Bell.java": "class Bell { static void ring() {} }"}


def caller(name):
    return f"class {name} {{ void go() {{ Bell.ring(); }} }}"


@pytest.fixture(params=["notified", "polled"])
def ask(request, monkeypatch):
    """Asks who calls `ring`. With `settled`, only once the server has stopped distrusting recent timestamps."""
    if request.param == "polled":
        monkeypatch.setattr(watch, "open_notifier", lambda root: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    started = []
    real_run = subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda *args, **kwargs: started.append(args) or real_run(*args, **kwargs))
    sessions = {}

    def ask(folder, settled=False):
        if folder not in sessions:
            sessions[folder] = Session(Workspace(str(folder), None, lambda project: Builder(None, workers=1)))
        for _ in range(100):
            time.sleep(0.06 if settled else 0)
            started.clear()
            text = sessions[folder].call("graph_callers", {"symbol": "ring"}).result().text
            if not (settled and started):
                return text
        pytest.fail("git is run for every question, though nothing changes")

    return ask


def test_edits_new_files_and_deletions(repo, ask):
    repo.write(TARGET | {"src/One.java": caller("One"), "docs/empty/.keep": ""})
    repo.commit()
    assert "One.java go:1" in ask(repo.root, settled=True)

    file = repo.root / "src/One.java"
    before = file.stat()
    file.write_text(caller("One").replace("go", "to"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    if os.name != "nt":  # Windows keeps no change time, so git cannot see this edit either.
        assert "One.java to:1" in ask(repo.root)

    ask(repo.root, settled=True)
    repo.write({"docs/empty/deep/Two.java": caller("Two")})
    assert "Two.java" in ask(repo.root)

    ask(repo.root, settled=True)
    file.unlink()
    assert "One.java" not in ask(repo.root)


def test_edits_in_quick_succession(repo, ask):
    repo.write(TARGET)
    for number in range(10):
        repo.write({"src/One.java": caller("One").replace("go", f"g{number}")})
        assert f"g{number}:1" in ask(repo.root)


def test_an_edit_to_a_known_file_lists_nothing_again_and_hides_no_other_change(repo, ask, monkeypatch):
    repo.write(TARGET | {"src/One.java": caller("One")})
    repo.commit()
    listings, add_project = [], watch.Watch.add_project
    monkeypatch.setattr(watch.Watch, "add_project", lambda *arguments: listings.append(1) or add_project(*arguments))
    file, aside = repo.root / "src/One.java", repo.root / "src/One.java~"

    def save(name):
        file.write_text(caller("One").replace("go", name))

    def save_by_renaming(name):
        aside.write_text(caller("One").replace("go", name))
        aside.replace(file)

    def save_and_add(name):
        save(name)
        repo.write({"src/Two.java": caller("Two")})

    for number, change in enumerate((save, save_by_renaming, save, save_and_add)):
        ask(repo.root, settled=True)
        listings.clear()
        change(f"v{number}")
        answer = ask(repo.root)
        assert f"One.java v{number}:1" in answer
        assert ("Two.java" in answer) == bool(listings) == (change is save_and_add)


@posix_only
def test_a_file_that_becomes_a_link_is_not_followed(repo, ask, tmp_path):
    repo.write(TARGET | {"src/One.java": caller("One")})
    repo.commit()
    assert "1 caller" in ask(repo.root, settled=True)
    (tmp_path / "Secret.java").write_text(caller("One").replace("go", "secret"))
    (repo.root / "src/One.java").unlink()
    (repo.root / "src/One.java").symlink_to(tmp_path / "Secret.java")
    assert "secret" not in ask(repo.root) and "1 caller" not in ask(repo.root)


def test_a_build_file_says_anew_what_is_a_test(repo, ask):
    repo.write(
        {"pom.xml": "<project/>", "src/main/java/Bell.java": TARGET["src/Bell.java"], "qa/One.java": caller("One")}
    )
    assert "1 in tests" not in ask(repo.root, settled=True)
    repo.write({"pom.xml": "<project><build><testSourceDirectory>qa</testSourceDirectory></build></project>"})
    assert "1 in tests" in ask(repo.root)


def test_a_recent_timestamp_is_not_trusted(tmp_path):
    file = tmp_path / "A.java"
    file.write_text("")
    whole_second = time.time_ns() // 10**9 * 10**9
    os.utime(file, ns=(whole_second, whole_second))
    time.sleep(0.1)
    watching = watch.Watch()
    watching.add([file])
    assert watching.changed()


def test_what_decides_which_files_count(repo, ask):
    repo.write(TARGET | {".gitignore": "gen/\n*.class\n", "gen/Made.java": caller("Made"), "out/Old.class": ""})
    repo.commit()
    steps = [
        (lambda: repo.write({"out/New.java": caller("New")}), "New.java", True),
        (lambda: repo.write({".git/info/exclude": "New.java\n"}), "New.java", False),
        (lambda: repo.git("add", "-f", "gen/Made.java"), "Made.java go", True),
        (lambda: repo.write({"gen/Made.java": caller("Made").replace("go", "went")}), "Made.java went", True),
        (lambda: repo.write({"gen/Also.java": caller("Also"), ".gitignore": ""}), "Also.java", True),
        (
            lambda: repo.write({".kg-action.toml": 'exclude = ["gen"]'}),
            "gen/Also.java:1; gen/Made.java:1",
            True,
        ),
        (lambda: repo.write({"Script.kt": "Bell.ring()"}), "Script.kt", True),
        (lambda: repo.write({"Script.kt": "Horn.blow()"}), "Script.kt", False),
        (lambda: repo.write({"Script.kt": "Bell.ring()"}), "Script.kt", True),
        (lambda: repo.write({".kg-action.toml": "exclud = []"}), "error: unknown setting", True),
    ]
    for change, sign, is_shown in steps:
        assert (sign in ask(repo.root, settled=True)) != is_shown
        change()
        assert (sign in ask(repo.root)) == is_shown, sign
    (repo.root / ".kg-action.toml").unlink()
    assert "Also.java" in ask(repo.root)


def test_a_branch_switch_and_the_graph_file_is_left_alone(repo, ask):
    repo.write(TARGET | {"graph.json": "stale"})
    repo.commit()
    repo.git("switch", "-q", "-c", "feature")
    repo.write({"src/One.java": caller("One")})
    repo.commit()
    assert "1 caller" in ask(repo.root, settled=True)
    repo.git("switch", "-q", "main")
    assert "0 callers" in ask(repo.root)
    assert (repo.root / "graph.json").read_text() == "stale"


def test_a_plain_folder_and_a_file_written_through_a_hard_link(tmp_path, ask):
    write_files(tmp_path, {"project/Bell.java": TARGET["src/Bell.java"], "elsewhere/One.java": caller("One")})
    os.link(tmp_path / "elsewhere/One.java", tmp_path / "project/One.java")
    assert "1 caller" in ask(tmp_path / "project", settled=True)
    assert "1 caller" in ask(tmp_path / "project", settled=True)
    (tmp_path / "elsewhere/One.java").write_text("class One {}")
    assert "0 callers" in ask(tmp_path / "project")


def test_a_folder_that_does_not_exist_is_an_error_to_the_client(tmp_path, ask):
    assert ask(tmp_path / "none").startswith("error: no such folder")


def test_only_local_file_systems_are_trusted_to_notify():
    table = "/dev/a / ext4 rw 0 0\nhost /my\\040share virtiofs rw 0 0\nserver:/ /home/me/code/vendor nfs4 rw 0 0\n"
    assert is_local(Path("/srv/code"), table)
    assert not is_local(Path("/my share/code"), table)
    assert not is_local(Path("/home/me/code"), table)


def test_a_folder_that_becomes_a_repository_and_stops_being_one(tmp_path, ask):
    project = tmp_path / "top/module"
    write_files(project, TARGET | {".gitignore": "gen/\n", "gen/Made.java": caller("Made")})
    assert "Made.java" in ask(project, settled=True)
    Repo(tmp_path / "top")
    assert "Made.java" not in ask(project)
    ask(project, settled=True)
    (tmp_path / "top/.git").rename(tmp_path / "gone")
    assert "Made.java" in ask(project)


def test_configuration_that_is_included_and_attributes_outside_the_sources(repo, tmp_path, ask):
    repo.write(TARGET | {"One.java": caller("One"), "Two.java": caller("Two")})
    included = tmp_path / "included"
    repo.git("config", "include.path", included)
    ignoring = f"[core]\nexcludesFile = {(tmp_path / 'ignore').as_posix()}\n"
    steps = [
        (lambda: write_files(tmp_path, {"included": ignoring, "ignore": "One.java\n"}), "One.java go"),
        (lambda: write_files(tmp_path, {"ignore": "Two.java\n"}), "Two.java go"),
    ]
    for change, sign in steps:
        assert sign in ask(repo.root, settled=True)
        change()
        assert sign not in ask(repo.root)
    repo.write({"Three.java": caller("Three").encode("cp037")})
    assert "Three.java go" not in ask(repo.root, settled=True)
    repo.write({".git/info/attributes": "Three.java working-tree-encoding=IBM037\n"})
    assert "Three.java go" in ask(repo.root)


def test_edits_leave_no_garbage_behind(tmp_path, monkeypatch):
    stores, graphs, make, link = weakref.WeakSet(), weakref.WeakSet(), View.__init__, Linker.graph
    monkeypatch.setattr(View, "__init__", lambda view, *given: stores.add(given[0]) or make(view, *given))
    monkeypatch.setattr(Linker, "graph", lambda *given: graphs.add(graph := link(*given)) or graph)
    write_files(tmp_path, TARGET | {f"src/C{number}.java": caller(f"C{number}") for number in range(40)})
    session = Session(Workspace(str(tmp_path), None, lambda project: Builder(None, workers=1)))
    try:
        for number in range(16):
            write_files(tmp_path, {"src/Edit.java": caller(f"Edit{number}")})
            assert f"Edit{number}" in session.call("graph_impact", {"symbol": "ring"}).result().text
            assert 1 <= len(stores) <= 4 and len(graphs) == 1
    finally:
        gc.unfreeze()
