"""Linking after edits gives the graph that linking from nothing does, and does little work."""

import contextlib
import random
import re
import sqlite3

import pytest

from kg_action.analysis.view import view_of
from kg_action.extract.builder import Builder
from kg_action.frameworks import saving
from kg_action.link import solver, withdrawing, workers
from kg_action.link.rules.units import Rules
from tests.answers.shop import crowd
from tests.answers.test_projects import PROJECTS
from tests.frameworks.asking import question
from tests.java.graphs import Files
from tests.link.graphs import spelt_out
from tests.link.harbour import FILES, MAIN, VARIANTS

SYMBOLS = ("Tariff.rate", "Crane.lift", "Ledger.book", "Berth", "Tariff.BASE")


def view_after(builder, files, previous=None):
    snapshot = Files(files)
    return view_of(snapshot, builder.build(snapshot), previous)


def cold_view(files):
    return view_after(Builder(None, workers=1), files)


def findings(view):
    return {name: (each.packed, each.digests) for name, each in view.wiring._found.items()}


def edit_at_random(chance, files, originals):
    """Most edits leave the code compiling, but not all, since people ask questions halfway through one."""
    path = chance.choice(sorted(originals))
    lines = files.get(path, originals[path]).split("\n")
    here, there = chance.randrange(len(lines)), chance.randrange(len(lines))
    match chance.randrange(8) if path.endswith(".java") else 7:
        case 0:
            files.pop(path, None)
            return
        case 1 | 2:
            del lines[here]
        case 3:
            lines.insert(here, "")
        case 4:
            lines[here], lines[there] = lines[there], lines[here]
        case 5:
            lines[here] = re.sub(
                r"@\w+(\([^()]*\))?|(extends|implements) [\w<>]+|static |public ", "", lines[here], count=1
            )
        case 6:
            lines = originals[path].split("\n")
        case _:
            lines = chance.choice([originals[path], *VARIANTS.get(path, ())]).split("\n")
    files[path] = "\n".join(lines)


def assert_as_cold(view, files, note):
    cold = cold_view(files)
    assert spelt_out(view.graph) == spelt_out(cold.graph), note
    for each in (view, cold):
        assert each.wiring.digests_by_file is not None
    assert findings(view) == findings(cold), note
    return cold


@pytest.mark.parametrize("seed", range(6))
def test_edits_to_java_xml_build_files_and_settings(seed, monkeypatch):
    monkeypatch.setattr(solver, "_MOST_REPEATS", seed % 2 * 10**6)
    monkeypatch.setattr(withdrawing, "_FEW_FACTS", (3, 12, 1000)[seed % 3])
    chance, builder, files, view = random.Random(seed), Builder(None, workers=1), dict(FILES), None
    seen = set()
    for step in range(25):
        for _ in range(chance.choice((1, 1, 3))):
            edit_at_random(chance, files, FILES)
        # A server starts from what it holds, and a command from what was saved.
        view = view_after(builder, files, chance.choice((view, None)))
        if chance.random() < 0.25:  # Some edits are seen only by a question that needs no graph.
            question(view, "callers", chance.choice(SYMBOLS))
            continue
        cold = assert_as_cold(view, files, (seed, step))
        answers = [[question(each, "impact", symbol) for symbol in SYMBOLS] for each in (view, cold)]
        assert answers[0] == answers[1], (seed, step)
        seen.add(str(answers[0]))
    assert len(seen) > 6


@pytest.mark.parametrize("seed", range(3))
def test_edits_to_a_mixture_of_the_example_projects(seed):
    chance, builder, view = random.Random(seed), Builder(None, workers=1), None
    files = {
        path.relative_to(folder).as_posix(): path.read_text(errors="replace")
        for folder in chance.sample(PROJECTS, 10)
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".java", ".xml")
    }
    originals = dict(files)
    for step in range(15):
        edit_at_random(chance, files, originals)
        view = view_after(builder, files, view)
        assert_as_cold(view, files, (seed, step))


@pytest.fixture
def work(monkeypatch):
    """List the files that are linked and the families that are worked out."""
    done, unit_of, find = [], Rules.unit_of, saving._find
    monkeypatch.setattr(Rules, "unit_of", lambda rules, path: done.append(path) or unit_of(rules, path))
    monkeypatch.setattr(saving, "_find", lambda code, family: done.append(family.name) or find(code, family))
    return done


def test_a_body_edit_links_one_file_and_keeps_what_the_frameworks_found(tmp_path, work):
    files, tariff = FILES | crowd(1, 20, 1), MAIN + "Tariff.java"
    assert view_after(Builder(tmp_path), files).graph and len(work) > 30
    work.clear()
    assert view_after(Builder(tmp_path), files).graph and work == []
    files[tariff] = files[tariff].replace("return BASE", "\nreturn round(BASE)")
    assert view_after(Builder(tmp_path), files).graph and work == [tariff]


def test_the_graph_outlasts_the_many_builds_that_the_hook_makes(tmp_path, work):
    assert view_after(Builder(tmp_path), FILES).graph
    for number in range(40):
        files = FILES | {MAIN + "Other.java": f"package port; class Other {{ int n = {number}; }}"}
        Builder(tmp_path).build(Files(files))
    work.clear()
    view = view_after(Builder(tmp_path), files)
    assert view.graph and MAIN + "Other.java" in work and MAIN + "Tariff.java" not in work
    assert_as_cold(view, files, "")


def test_a_server_links_a_small_edit_without_writing_and_the_next_run_catches_up(tmp_path, work):
    builder, files, tariff = Builder(tmp_path), dict(FILES), MAIN + "Tariff.java"
    view = view_after(builder, files)
    assert view.graph
    for call in ("round(BASE)", "round(round(BASE))"):
        files[tariff] = FILES[tariff].replace("return BASE", f"return {call}")
        work.clear()
        view = view_after(builder, files, view)
        assert view.graph and work == [tariff]
    work.clear()
    later = view_after(Builder(tmp_path), files)
    assert spelt_out(later.graph) == spelt_out(view.graph) and work == [tariff]


@pytest.mark.parametrize("damage", ["UPDATE linked SET value = x'00'", "DELETE FROM linked", "DELETE FROM mentions"])
def test_a_damaged_index_costs_only_time(tmp_path, damage):
    assert view_after(Builder(tmp_path), FILES).graph
    with contextlib.closing(sqlite3.connect(next(tmp_path.glob("*.sqlite")))) as database, database:
        database.execute(damage)
    files = FILES | {MAIN + "Tariff.java": FILES[MAIN + "Tariff.java"].replace("return BASE", "return round(BASE)")}
    assert_as_cold(view_after(Builder(tmp_path), files), files, damage)


@pytest.mark.parametrize("workers_die", [False, True])
def test_workers_give_the_graph_that_one_process_does(monkeypatch, work, workers_die):
    monkeypatch.setattr(workers, "_FILES_PER_PROCESS", 1)
    monkeypatch.setattr(workers, "_FILES_PER_BATCH", 2)
    share_with = workers.Backlog.share_with

    def share_and_wait(backlog, pool, store):
        """This process would otherwise be done with so few files before a worker has started."""
        if workers_die:
            pool.close()
        share_with(backlog, pool, store)
        backlog._feeder.join()

    monkeypatch.setattr(workers.Backlog, "share_with", share_and_wait)
    view = view_after(Builder(None, workers=3), FILES)
    assert view.graph and (MAIN + "Tariff.java" in work) == workers_die
    assert_as_cold(view, FILES, "")
