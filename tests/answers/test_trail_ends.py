"""In a large project, a first page looks far for the end of a trail only where the graph's rows show one."""

import pytest

from kg_action.analysis import reach
from kg_action.answers.answer import as_json
from kg_action.answers.ask import ask
from kg_action.answers.questions import trail_ends
from kg_action.answers.request import Request
from tests.frameworks.asking import application, member, question, rows

IMPORTS = (
    "java.util.*",
    "org.springframework.web.bind.annotation.*",
    "org.springframework.stereotype.Component",
    "org.springframework.jdbc.core.JdbcTemplate",
    "org.springframework.data.repository.CrudRepository",
)
DESK = """
@RestController class Desk {
    Clerk clerk;
    void store() { clerk.store(); }
    void later() { List.of(1).forEach(each -> clerk.store()); }
    void keep() { clerk.keep(); }
    void find() { clerk.find(); }
    @PostMapping("/pick") void pick(String key) { clerk.pick(key); }
}
@Component class Clerk {
    JdbcTemplate jdbc; Cards cards;
    void store() { jdbc.execute(System.getenv("SQL")); }
    void keep() { cards.save(null); }
    void find() { cards.findByName(""); }
    Map<String, Handler> handlers = new HashMap<>();
    Clerk(List<Handler> all) { for (Handler each : all) handlers.put(each.key(), each); }
    void pick(String key) { handlers.get(key).handle(); }
}
class Card {}
interface Cards extends CrudRepository<Card, Long> { Card findByName(String name); }
interface Handler { String key(); void handle(); }
@Component class Lend implements Handler {
    public String key() { return "lend"; } public void handle() { Loans.open(); } }
@Component class Renew implements Handler { public String key() { return "renew"; } public void handle() {} }
class Loans { static void open() {} }
"""


@pytest.fixture
def view(tmp_path, monkeypatch):
    """The project counts as large, and a glance sees nothing."""
    monkeypatch.setattr(reach, "_SMALL_PROJECT", 0)
    monkeypatch.setattr(trail_ends, "_GLANCE", 0)
    return application(tmp_path, DESK, *IMPORTS)


def first_page(view, source):
    return as_json("path", ask(view, Request("path", source, target="Loans.open", is_first_page=True)))


def ends(answer):
    return [member(row["path"][-1]) for row in rows(answer, "outside", "open")]


@pytest.mark.parametrize(
    ("source", "end"),
    [
        ("Desk.store", "JdbcTemplate.execute"),
        ("Desk.later", "JdbcTemplate.execute"),
        ("Desk.keep", "Cards.save"),
        ("Desk.find", "Cards.findByName"),
        ("Desk.pick", "Handler.handle"),
    ],
)
def test_the_trail_is_followed_to_an_end_that_is_in_sight(view, source, end):
    assert ends(first_page(view, source)) == [end]


def test_an_end_that_is_out_of_sight_is_left_to_the_whole_answer(view, monkeypatch):
    monkeypatch.setattr(trail_ends, "_FACTS_IN_SIGHT", 0)
    monkeypatch.setattr(trail_ends, "_LOOK_UPS_PER_FACT", 10**6)
    page = first_page(view, "Desk.store")
    assert ends(page) == [] and "cursor 0" in " ".join(page["notes"])
    assert ends(question(view, "path", "Desk.store", target="Loans.open")) == ["JdbcTemplate.execute"]
