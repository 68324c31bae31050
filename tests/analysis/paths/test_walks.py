"""A whole walk loses nothing. A quick one may, but names nothing false, says so, and leads on to the whole."""

import asyncio
import re

import pytest

from kg_action.analysis import reach
from kg_action.answers.answer import as_json
from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from tests.analysis.paths.asking import IMPORTS, LEDGER, app, entries, routed
from tests.analysis.paths.test_callbacks import BELLS, NAMED, WORK, WRAPPERS, desk
from tests.analysis.paths.test_dispatch import BEANS, KEYED
from tests.answers.shop import view_in
from tests.frameworks.asking import java, member, question, rows
from tests.server.client import call, connect
from tests.support import kg, write_files

SHAPES = {
    **KEYED,
    **{name: f"{desk('anonymous')} class Locks {{ {body} }}" for name, body in WRAPPERS.items()},
    **{
        name: f"""{WORK} {NAMED} @Component class Bell {{ {body} }} @RestController class Desk {{ Bell bell;
            route join() {{ bell.on(new Does_charge()); }} route ring() {{ bell.ring(); }} }}"""
        for name, body in BELLS.items()
    },
}


def relays(count):
    """Each file calls the one before it from a lambda, so each step needs values."""
    relay = "class R{0} {{ static void go() {{ java.util.List.of(1).forEach(each -> {1}); }} }}"
    return {
        f"src/main/java/app/R{n}.java": java(relay.format(n, f"R{n - 1}.go()" if n else "Ledger.charge()"), "app.*")
        for n in range(count)
    }


def beyond(count):
    return f"""{BEANS.replace("Ledger.charge()", f"R{count - 1}.go()")} @RestController class Desk {{
        @Autowired Handler pay; route picked() {{ pay.handle(); }} route near() {{ Ledger.charge(); }} }}"""


def named(answer):
    return {(row["id"], row.get("trigger")) for row in rows(answer, "entry_points", "members")}


@pytest.mark.parametrize("shape", SHAPES)
def test_wherever_a_quick_walk_stops_it_names_only_what_holds_and_spoils_no_later_answer(tmp_path, monkeypatch, shape):
    whole = question(first := app(tmp_path, SHAPES[shape]), "impact", "Ledger.charge")
    monkeypatch.setattr(reach, "_SMALL_PROJECT", 0)
    monkeypatch.setattr(reach, "_LOOK_UPS_PER_ENTRY_POINT", 0)
    outcomes = set()
    for look_ups in (-1, 3, 8, 14, 22, 35, 60, 10_000):
        monkeypatch.setattr(reach, "_LOOK_UPS", look_ups)
        view = view_in(tmp_path, previous=first)
        answer = ask(view, Request("impact", "Ledger.charge", is_first_page=True))
        quick = as_json("impact", answer)
        assert named(quick) <= named(whole) if answer.is_partial else quick == whole
        assert question(view, "impact", "Ledger.charge") == whole
        outcomes.add(answer.is_partial)
    assert outcomes == {True, False}


def test_a_small_project_is_followed_to_its_end_on_the_first_page(tmp_path):
    view = app(tmp_path, beyond(600), relays(600))
    answer = ask(view, Request("impact", "Ledger.charge", is_first_page=True))
    assert not answer.is_partial and entries(view) == {"near", "picked"}
    assert as_json("impact", answer) == question(view, "impact", "Ledger.charge")


def test_in_a_large_project_the_first_page_leads_on_to_the_whole_answer(tmp_path):
    write_files(tmp_path, {"src/main/java/app/App.java": java(routed(LEDGER + beyond(2000)), *IMPORTS), **relays(2000)})

    async def pages():
        async with connect("--repo", tmp_path) as client:
            first = await call(client, "graph_impact", symbol="Ledger.charge")
            cursor = re.search(r"with cursor (\w+)", first)[1]
            return first, cursor, await call(client, "graph_impact", symbol="Ledger.charge", cursor=cursor)

    first, cursor, whole = asyncio.run(pages())
    assert "POST /near" in first and "POST /picked" not in first and "at least" in first.splitlines()[0]
    assert "POST /near" in whole and "POST /picked" in whole and "2,003 members" in whole.splitlines()[0]
    assert "POST /picked" not in kg("impact", "Ledger.charge", cwd=tmp_path).stdout
    for option in (["--cursor", cursor], ["--all"]):
        assert "POST /picked" in kg("impact", "Ledger.charge", *option, cwd=tmp_path).stdout


def test_members_that_a_walk_meets_out_of_order_are_all_listed_and_within_the_depth(tmp_path):
    """`queue` is met for its lambda, and again as one who runs that, so its callers come a level late."""
    view = app(
        tmp_path,
        """class Jobs { static BlockingQueue<Runnable> all; static void queue() { all.add(Ledger::charge); }
            static void drain() { all.poll().run(); } }
        class Line {
            static void a1() { Ledger.charge(); } static void a2() { a1(); } static void a3() { a2(); }
            static void b2() { Jobs.queue(); } static void b3() { b2(); }
            static void c1() { Ledger.charge(); } static void c2() { c1(); } static void c3() { c2(); } }""",
    )
    distances = {"Jobs.queue": 1, "Jobs.drain": 2, "Line.b2": 2, "Line.b3": 3}
    distances |= {f"Line.{line}{distance}": distance for line in "ac" for distance in (1, 2, 3)}
    for depth in (None, 1, 2, 3):
        answer = question(view, "impact", "Ledger.charge", depth=depth)
        expected = {name: distance for name, distance in distances.items() if distance <= (depth or 3)}
        assert {member(row["id"]): row["distance"] for row in rows(answer, "members")} == expected
        assert answer["totals"]["members"] == len(expected)
