"""What `unused` keeps across edits gives the answer that working from nothing does, and spares most of the work."""

import contextlib
import random
import sqlite3

import pytest

from kg_action.analysis import unused
from kg_action.cancellation import Cancelled
from kg_action.extract.builder import Builder
from tests.answers.test_projects import PROJECTS
from tests.answers.test_unused import IN_DOUBT, MAIN, NEW, ON, RESOURCES, SURE, project, verdicts
from tests.frameworks.asking import question
from tests.link.harbour import FILES
from tests.link.test_incremental import cold_view, edit_at_random, view_after


def assert_as_cold(view, files, note):
    answer = question(view, "unused", all=True)
    assert answer == question(cold_view(files), "unused", all=True), note
    return str(answer)


def mixture(chance):
    return {
        path.relative_to(folder).as_posix(): path.read_text(errors="replace")
        for folder in chance.sample(PROJECTS, 10)
        for path in sorted(folder.rglob("*"))
        if path.suffix in (".java", ".xml", ".kt", ".properties")
    }


@pytest.mark.parametrize("seed", range(6))
def test_random_edits(seed):
    chance, builder, view, seen = random.Random(seed), Builder(None, workers=1), None, set()
    originals = mixture(chance) if seed % 2 else FILES
    files = dict(originals)
    for step in range(30):
        for _ in range(chance.choice((1, 1, 3))):
            edit_at_random(chance, files, originals)
        # A server starts from what it holds, and a command from what was saved.
        view = view_after(builder, files, chance.choice((view, None)))
        if chance.random() < 0.8:
            seen.add(assert_as_cold(view, files, (seed, step)))
    assert len(seen) > 3


@pytest.mark.parametrize("seed", range(2))
def test_each_kind_of_doubt_comes_and_goes_by_edits_to_other_files(seed):
    chance, builder, view = random.Random(seed), Builder(None, workers=1), None
    for body, run, others, _ in chance.sample([*IN_DOUBT, *SURE], len(IN_DOUBT) + len(SURE)):
        blank = dict.fromkeys(others, "")
        states = [
            project(body, NEW, others=blank),
            project(body, run, others=blank),
            project(body, run, others=others),
            project(body, NEW, tests=run),
        ]
        for files in chance.sample(states, len(states)):
            view = view_after(builder, files, chance.choice((view, None)))
            assert_as_cold(view, files, (seed, body, run))


BEANS = '<beans xmlns="http://www.springframework.org/schema/beans" {}><bean class="p.Lamp"/></beans>'


@pytest.mark.parametrize(
    ("body", "path", "before", "after"),
    [
        (ON, f"{RESOURCES}beans.xml", BEANS.format(""), BEANS.format('default-destroy-method="on"')),
        (
            "class Lamp { @org.springframework.context.event.EventListener void on(Spark s) {} }",
            f"{MAIN}Spark.java",
            "package p; class Spark {}",
            "package p; import org.springframework.context.ApplicationContext;"
            "class Spark { Spark(ApplicationContext c) { c.publishEvent(this); } }",
        ),
        (
            "class Lamp { @Mine void on() {} } ",
            f"{MAIN}Mine.java",
            "package p; @interface Mine {}",
            "package p; @jakarta.inject.Inject @interface Mine {}",
        ),
        ("class Lamp { public void 点() {} }", f"{RESOURCES}a.vm", "", "$!thing.点()"),
        (
            "class Lamp { void turnOn() {} void dim() {} }",
            f"{MAIN}Door.java",
            'package p; class Door { String name = "turnOff"; }',
            'package p; class Door { String name = "turnOn"; }',
        ),
    ],
)
def test_a_change_that_no_reference_shows(body, path, before, after):
    builder, view, seen = Builder(None, workers=1), None, set()
    for text in (before, after, before):
        files = project(body, NEW, others={path: text})
        view = view_after(builder, files, view)
        seen.add(assert_as_cold(view, files, text))
    assert len(seen) == 2


@pytest.fixture
def judged(monkeypatch):
    """List the files of the declarations that are judged anew."""
    done, standing = [], unused.Usage._standing
    monkeypatch.setattr(unused.Usage, "_standing", lambda usage, node: done.append(node.file) or standing(usage, node))
    return done


CHAIN = project(
    "class Lamp { static void on() { Wire.carry(); } }",
    "Lamp.on();",
    others={
        f"{MAIN}Wire.java": "package p; class Wire { static void carry() { Plant.make(); } }",
        f"{MAIN}Plant.java": "package p; class Plant { static void make() {} }",
    },
)
CUT = CHAIN | project("class Lamp { static void on() { Wire.carry(); } }", NEW)


def test_a_later_run_judges_only_what_an_edit_touched_and_follows_the_chain_beyond(tmp_path, judged):
    assert verdicts(view_after(Builder(tmp_path), CHAIN)) == {} and judged
    judged.clear()
    assert verdicts(view_after(Builder(tmp_path), CHAIN)) == {} and not judged
    found = verdicts(view_after(Builder(tmp_path), CUT))
    assert found == {"Lamp.on": "unused", "Wire": "only_unused", "Plant": "only_unused"}
    assert f"{MAIN}Lamp.java" in judged and f"{MAIN}Plant.java" not in judged


@pytest.mark.parametrize("steps", range(1, 8))
def test_a_cancelled_question_leaves_nothing_wrong(monkeypatch, steps):
    builder, left = Builder(None, workers=1), iter(range(steps))

    def stop():
        if next(left, None) is None:
            raise Cancelled

    view = view_after(builder, CHAIN)
    with monkeypatch.context() as patch, pytest.raises(Cancelled):
        patch.setattr(unused, "stop_if_cancelled", stop)
        question(view, "unused")
    assert_as_cold(view_after(builder, CUT, view), CUT, steps)


@pytest.mark.parametrize("damage", ["UPDATE linked SET value = x'00'", "DELETE FROM mentions"])
def test_damaged_notes_cost_only_time(tmp_path, damage):
    assert verdicts(view_after(Builder(tmp_path), CHAIN)) == {}
    with contextlib.closing(sqlite3.connect(next(tmp_path.glob("*.sqlite")))) as database, database:
        database.execute(damage)
    assert_as_cold(view_after(Builder(tmp_path), CUT), CUT, damage)
