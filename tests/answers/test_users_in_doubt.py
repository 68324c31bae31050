"""An event's type names its listeners, and an unresolved call is listed only where it may mean the symbol."""

import re

import pytest

from tests.answers.shop import view_in
from tests.frameworks.asking import application, member, question, rows


def test_an_event_type_names_its_publishers_and_the_listeners_of_its_supertypes(tmp_path):
    body = """
        abstract class Happening {} class SackFilled extends Happening {}
        class SackTorn extends Happening {} class Sack {}
        @Component class Chute { ApplicationEventPublisher publisher;
            void pour() { publisher.publishEvent(new SackFilled()); } }
        @Component class Tally {
            @EventListener void count(Happening event) {}
            @EventListener void mend(SackTorn event) {}
            @EventListener void log(Object event) {} }"""
    view = application(
        tmp_path, body, "org.springframework.context.event.EventListener", "org.springframework.context.*"
    )
    for query in ("callers", "explore"):
        linked = {member(row["id"]) for row in rows(question(view, query, "SackFilled"), "linked")}
        assert linked == {"Chute.pour", "Tally.count", "Tally.log"}
    assert rows(question(view, "callers", "Sack"), "linked") == []


def test_a_call_on_a_mock_of_another_class_is_no_doubt(tmp_path):
    body = """
        class Sacks { void delete() {} } class Bins { void delete() {} }
        class Checks { Sacks sacks; Bins bins;
            void own() { verify(sacks).delete(); }
            void other() { verify(bins, times(1)).delete(); }
            void unknown() { bins.missing().delete(); } }"""
    view = application(tmp_path, body, "static org.mockito.Mockito.verify", "static org.mockito.Mockito.times")
    listed = {member(row["id"]) for row in rows(question(view, "callers", "Sacks.delete"), "unresolved", "direct")}
    assert listed == {"Checks.own", "Checks.unknown"}


def test_among_many_overloads_a_generated_getter_names_the_likely_caller(tmp_path):
    overloads = "".join(f"void handle(gen.Kind{n} message) {{}}\n" for n in range(10))
    calls = "".join(f"void take{n}(gen.Envelope all) {{ handle(all.getKind{n}()); }}\n" for n in range(10))
    view = view_in(tmp_path, {"src/main/java/app/Port.java": f"package app; class Port {{\n{overloads}{calls}}}"})
    notes = " ".join(question(view, "callers", "Port.handle(Kind3)")["notes"])
    assert re.findall(r"take\d", notes) == ["take3"]


def test_an_unresolved_call_of_a_member_casts_no_doubt_on_subtypes(tmp_path):
    source = "package app; class Port { void open() {} void all(Port port) { port.missing().open(); } }"
    view = view_in(tmp_path, {"src/main/java/app/Port.java": source})
    assert [bool(rows(question(view, each, "Port"), "unresolved")) for each in ("callers", "hierarchy")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "loop",
    [
        "events.forEach(publisher::publishEvent);",
        "events.forEach(each -> publisher.publishEvent(each));",
        "for (ApplicationEvent each : events) publisher.publishEvent(each);",
    ],
)
def test_events_that_are_collected_first_reach_their_listeners(tmp_path, loop):
    body = f"""
        class Filled extends ApplicationEvent {{}} class Torn extends ApplicationEvent {{}}
        class Lost extends ApplicationEvent {{}}
        @Component class Chute {{ ApplicationEventPublisher publisher;
            void pour() {{ var events = new java.util.ArrayList<ApplicationEvent>();
                var others = new java.util.ArrayList<ApplicationEvent>();
                events.add(new Filled()); check(events); others.add(new Lost());
                {loop} }}
            void check(java.util.List<ApplicationEvent> found) {{ found.add(new Torn()); check(found); }} }}
        @Component class Tally {{
            @EventListener void count(Filled event) {{}}
            @EventListener void mend(Torn event) {{}}
            @EventListener void seek(Lost event) {{}} }}"""
    imports = ("event.EventListener", "ApplicationEvent", "ApplicationEventPublisher")
    view = application(tmp_path, body, *(f"org.springframework.context.{each}" for each in imports))
    linked = (rows(question(view, "callers", f"Tally.{each}"), "linked") for each in ("count", "mend", "seek"))
    assert [any(row["provenance"] == "INFERRED" for row in each) for each in linked] == [True, True, False]
    assert not any("App.java" in each for each in question(view, "impact", "Tally.seek")["notes"][1:])

    escaping = body.replace("check(events);", "check(events); java.util.Collections.addAll(events, unknown());")
    view = application(tmp_path, escaping, *(f"org.springframework.context.{each}" for each in imports))
    doubts = question(view, "callers", "Tally.seek")
    assert rows(doubts, "linked") or any("App.java" in each for each in doubts["notes"][1:])
