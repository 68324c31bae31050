"""Whatever happens to a run, its workers or its cache, the graph on disk is whole and the next run is right."""

import contextlib
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from kg_action.extract import cache
from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from kg_action.synth.repository import write_repository
from tests.support import Repo, posix_only, run, write_files

EXTRACT = [sys.executable, "-P", "-m", "kg_action", "extract", "--quiet"]
OLD_GRAPH = b'{\n "generator": "kg-action",\n "format": 1,\n "extractor": 1,\n "files": {\n\n }\n}\n'


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    """Enough files to start workers, a warm cache, and the right graph."""
    root = tmp_path_factory.mktemp("origin") / "repo"
    write_repository(root, 150, seed=1, noise=False)
    repo = Repo(root)
    repo.commit()
    assert repo.kg("extract", env={"KG_ACTION_WORKERS": "1"}).code == 0
    return repo


@pytest.fixture
def expected(origin):
    return (origin.root / "graph.json").read_bytes()


@pytest.fixture
def root(origin, tmp_path):
    shutil.copytree(origin.root, tmp_path / "repo")
    (tmp_path / "repo" / "graph.json").write_bytes(OLD_GRAPH)
    return tmp_path / "repo"


def cache_file(root):
    (file,) = (root / ".git" / "kg-action").glob("*.sqlite")
    return file


def extracted(root, **env):
    assert run(EXTRACT, root, env) == (0, "", "")
    return (root / "graph.json").read_bytes()


def test_workers_hash_seed_locale_and_folder_change_nothing(root, expected):
    cache_file(root).unlink()
    assert extracted(root, KG_ACTION_WORKERS="2", PYTHONHASHSEED="7", LC_ALL="C", PYTHONUTF8="0") == expected


def test_workers_import_nothing_from_the_repository(root, expected):
    cache_file(root).unlink()
    for module in ("marshal", "signal", "typing", "tree_sitter", "kg_action"):
        (root / f"{module}.py").write_text("open('imported', 'w')")
    assert extracted(root, KG_ACTION_WORKERS="2") == expected
    assert not (root / "imported").exists()


@pytest.mark.parametrize("seed", range(4))
def test_a_corrupt_cache_costs_only_time(root, expected, seed):
    chance = random.Random(seed)
    content = bytearray(cache_file(root).read_bytes())
    for _ in range((3, 3000, 300, 0)[seed]):
        content[chance.randrange(100 if seed == 0 else len(content))] = chance.randrange(256)
    cache_file(root).write_bytes(content[: len(content) // 2] if seed == 3 else content)
    assert extracted(root) == expected


@pytest.mark.parametrize("damage", ["DELETE FROM {}", "UPDATE {} SET value = zeroblob(length(value))", "DROP TABLE {}"])
def test_damage_to_any_table_is_noticed(tmp_path, damage):
    (tmp_path / "A.java").write_text("class A { static void a() {} }")
    (tmp_path / "B.java").write_text("class B { void b() { A.a(); } }")
    for number, table in enumerate(cache.TABLES):
        folder = tmp_path / f"cache{number}"
        Builder(folder).build(WorkTree(find_project(tmp_path))).accept("x")
        with sqlite3.connect(next(folder.iterdir())) as database:
            database.execute(damage.format(table))
        (tmp_path / "A.java").write_text(f"class A {{ static void a(int... n) {{}} static int a(long n{number}); }}")
        again, cold = (Builder(each).build(WorkTree(find_project(tmp_path))) for each in (folder, None))
        assert (again.text(), again.graph(), again.unread) == (cold.text(), cold.graph(), cold.unread), table
        (tmp_path / "A.java").write_text("class A { static void a() {} }")


def test_a_cache_folder_that_cannot_be_made_is_done_without(root, expected):
    result = run(EXTRACT, root, {"KG_ACTION_CACHE": str(root / "graph.json" / "cache")})
    assert (result.code, (root / "graph.json").read_bytes()) == (0, expected)
    assert result.stderr.startswith("warning: KG_ACTION_CACHE")


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
@pytest.mark.parametrize("is_open_already", [False, True])
def test_a_locked_cache_is_waited_for_only_once_and_is_still_read(root, expected, lock, is_open_already, monkeypatch):
    monkeypatch.setattr(cache, "_LOCK_WAIT_SECONDS", 0.05)
    source = next(root.rglob("*.java"))
    source.write_bytes(source.read_bytes() + b"// Note\n")
    before = cache_file(root).read_bytes()
    builder = Builder(cache_file(root).parent) if is_open_already else None
    with contextlib.closing(sqlite3.connect(cache_file(root))) as holder:
        holder.execute(f"BEGIN {lock}")
        builder = builder or Builder(cache_file(root).parent)
        build = builder.build(WorkTree(find_project(root)))
        assert (build.resolved, build.text()) == (1, expected)
        if lock == "IMMEDIATE":  # Under the other lock, the file is opened anew and no lock is ever asked for.
            assert builder.cache._database.execute("PRAGMA busy_timeout").fetchone() == (0,)
    assert cache_file(root).read_bytes() == before


def test_a_read_only_cache_is_still_read(root, expected):
    builder = Builder(cache_file(root).parent)
    # File permissions do not stop root, as whom containers run.
    builder.cache._database.execute("PRAGMA query_only = ON")
    before = cache_file(root).read_bytes()
    source = next(root.rglob("*.java"))
    source.write_bytes(source.read_bytes() + b"// Note\n")
    build = builder.build(WorkTree(find_project(root)))
    assert (build.resolved, build.text()) == (1, expected)
    assert cache_file(root).read_bytes() == before


@posix_only
def test_a_full_disk_leaves_the_old_graph_and_says_so(root, expected):
    import resource

    def limit(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    cache_file(root).unlink()
    full = subprocess.run(EXTRACT, cwd=root, capture_output=True, text=True, preexec_fn=limit(1000))
    assert full.returncode == 2
    assert full.stderr.startswith(f"error: cannot write {root / 'graph.json'}: File too large\nhint: ")
    assert (root / "graph.json").read_bytes() == OLD_GRAPH
    assert list(root.glob(".graph.json*")) == []

    room_for_the_graph_only = subprocess.run(EXTRACT, cwd=root, preexec_fn=limit(len(expected)))
    assert (room_for_the_graph_only.returncode, (root / "graph.json").read_bytes()) == (0, expected)
    assert extracted(root) == expected


def workers_of(process):
    """Waits until there are some."""
    while process.poll() is None:
        try:
            workers = [each for each in psutil.Process(process.pid).children() if "serve(" in " ".join(each.cmdline())]
        except psutil.Error:
            continue
        if len(workers) == 2:
            return workers
    raise AssertionError("the run ended before any worker was seen")


@pytest.mark.parametrize("victims", [1, 2])
def test_a_dead_worker_loses_nothing(root, expected, victims, monkeypatch):
    cache_file(root).unlink()
    monkeypatch.setenv("KG_ACTION_WORKERS", "2")
    with subprocess.Popen(EXTRACT, cwd=root) as process:
        for worker in workers_of(process)[:victims]:
            worker.kill()
    assert (process.returncode, (root / "graph.json").read_bytes()) == (0, expected)


def test_workers_do_not_outlive_a_killed_run(root, monkeypatch):
    cache_file(root).unlink()
    monkeypatch.setenv("KG_ACTION_WORKERS", "2")
    with subprocess.Popen(EXTRACT, cwd=root) as process:
        workers = workers_of(process)
        process.kill()
    _, alive = psutil.wait_procs(workers, timeout=30)
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []


def test_a_kill_at_any_moment_leaves_a_whole_graph(root, expected):
    cache_file(root).unlink()
    started = time.monotonic()
    extracted(root)
    whole_run = time.monotonic() - started
    for share in (0.3, 0.6, 0.8, 0.9, 0.97):
        shutil.rmtree(cache_file(root).parent)
        (root / "graph.json").write_bytes(OLD_GRAPH)
        with subprocess.Popen(EXTRACT, cwd=root) as process:
            time.sleep(whole_run * share)
            process.kill()
        assert (root / "graph.json").read_bytes() in (OLD_GRAPH, expected)
        assert extracted(root) == expected


def test_the_next_write_clears_what_a_killed_run_left(root, expected):
    abandoned, in_use, foreign = (root / f".graph.json.{name}.tmp" for name in ("0badf00d", "12345678", "someones"))
    write_files(root, {abandoned / ".git/unfinished": "{", in_use / ".git/unfinished": "{", foreign: "Mine."})
    for each in (abandoned, foreign):
        os.utime(each, (0, 0))
    os.utime(in_use, (time.time() + 600,) * 2)
    assert extracted(root) == expected
    assert sorted(root.glob(".graph.json*")) == [in_use, foreign]


def test_several_runs_at_once_agree(root, expected):
    cache_file(root).unlink()
    processes = [subprocess.Popen(EXTRACT, cwd=root) for _ in range(3)]
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (root / "graph.json").read_bytes() == expected
    assert Builder(cache_file(root).parent).build(WorkTree(find_project(root))).resolved == 0
