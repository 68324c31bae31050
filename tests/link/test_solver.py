"""Through any run of edits to random rows, each fact holds for just the classes that a plain search finds."""

import random

import pytest

from kg_action.link import solver, withdrawing
from kg_action.link.facts import RUN, SAFE, TEST
from kg_action.link.graph import LinkedGraph
from kg_action.link.replacing import with_units
from kg_action.link.rows import Hashes, Rows
from tests.link.graphs import classes_in

CLASSES, FACTS = "ABCD", [f"f{number}" for number in range(30)]


def random_row(chance):
    if chance.random() < 0.1:
        cls = chance.choice(CLASSES)
        return RUN + cls, chance.choice(FACTS), "", SAFE | TEST, 0, cls
    return *chance.sample(FACTS, 2), chance.choice(FACTS) if chance.random() < 0.3 else "", SAFE, 0, ""


def unit_of(rows):
    gathered = Rows()
    gathered.rows += rows
    return gathered.unit("", Hashes()), 0


def reached_by(cls, rows):
    found = {"", RUN + cls}
    while new := {effect for cause, effect, condition, *_ in rows if {cause, condition} <= found} - found:
        found |= new
    return found


@pytest.mark.parametrize("seed", range(24))
def test_edits_keep_the_sets_exact(seed, monkeypatch):
    monkeypatch.setattr(withdrawing, "_FEW_FACTS", (2, 5, 10, 1000)[seed % 4])
    monkeypatch.setattr(solver, "_MOST_REPEATS", seed % 3 * 5)
    chance, graph = random.Random(seed), LinkedGraph.empty()
    files = {f"file {number}": [random_row(chance) for _ in range(7)] for number in range(10)}
    edited = list(files)
    for step in range(60):
        graph = with_units(graph, {path: unit_of(files[path]) for path in edited})
        reached = {cls: reached_by(cls, [row for rows in files.values() for row in rows]) for cls in CLASSES}
        for fact in FACTS:
            assert classes_in(graph, graph.classes_with(fact)) == {cls for cls in CLASSES if fact in reached[cls]}, step
        for path in (edited := chance.sample(list(files), chance.randint(1, 3))):
            files[path] = [random_row(chance) if chance.random() < 0.2 else row for row in files[path]]
