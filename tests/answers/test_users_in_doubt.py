"""An event's type names its listeners, and an unresolved call is listed only where it may mean the symbol."""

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
