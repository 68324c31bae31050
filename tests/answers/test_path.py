"""`path` names one shortest chain for each direct user, and otherwise says where the trail ends."""

import pytest

from kg_action.analysis import between
from tests.answers.shop import text_of
from tests.frameworks.asking import application, member, question, rows

IMPORTS = (
    *("org.springframework.web.bind.annotation.*", "org.springframework.stereotype.*", "java.util.*"),
    *("org.springframework.jdbc.core.JdbcTemplate", "org.springframework.kafka.core.KafkaTemplate"),
    "org.springframework.security.authentication.AuthenticationManager",
    *("org.springframework.security.core.userdetails.UserDetailsService", "org.slf4j.Logger"),
)
LIBRARY = """
@RestController class Desk {
    Bus bus; Loans loans; AuthenticationManager manager; KafkaTemplate<String, Object> kafka;
    @PostMapping("/lend") void lend() { bus.send("lend"); }
    @PostMapping("/renew") void renew() { bus.send("renew"); }
    @PostMapping("/any") void any(String key) { bus.send(key); }
    @PostMapping("/close") void close() { loans.slowly(); loans.close(); }
    @PostMapping("/login") void login() { manager.authenticate(null); }
    @PostMapping("/order") void order() { kafka.send(System.getenv("T"), new Wish()); }
}
interface Handler { String key(); void handle(); }
@Component class Bus {
    Map<String, Handler> handlers = new HashMap<>();
    Bus(List<Handler> all) { for (Handler each : all) handlers.put(each.key(), each); }
    void send(String key) { handlers.get(key).handle(); }
}
@Component class Lend implements Handler {
    Loans loans; public String key() { return "lend"; } public void handle() { loans.open(); } }
@Component class Renew implements Handler {
    Loans loans; public String key() { return "renew"; } public void handle() { loans.extend(); } }
@Component class Loans {
    JdbcTemplate jdbc; Logger log; int days;
    void open() {
        if (days > 30) throw new LateException();
        jdbc.update("insert into loan values (1)");
        throw new IllegalStateException("the shelf is " + days + " days away");
    }
    void extend() { jdbc.update("update loan set days = 2"); }
    void slowly() { detour(); }
    void detour() { close(); }
    void close() { log.info("closing"); count(); jdbc.update("delete from loan"); }
    int count() { return jdbc.queryForObject("select count(*) from loan", Integer.class); }
}
class LateException extends RuntimeException {}
class Wish {}
class Buyer { Loans loans; void take(Wish wish) { loans.extend(); } }
@Component class Members implements UserDetailsService {
    Loans loans; @Override public Object loadUserByUsername(String name) { return loans.count(); } }
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return application(tmp_path_factory.mktemp("library"), LIBRARY, *IMPORTS)


@pytest.fixture(params=[0, 100], ids=["from the source", "from the target"])
def view(request, library, monkeypatch):
    monkeypatch.setattr(between, "_FEW_USERS", request.param)
    return library


def chains(view, source, target, kind="chains"):
    return [" ".join(map(member, row["path"])) for row in rows(question(view, "path", source, target=target), kind)]


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("POST /lend", "Loans", ["Desk.lend Bus.send Lend.handle Loans.open"]),
        ("POST /renew", "Loans.open", []),
        ("Desk.renew", "JdbcTemplate.update", ["Desk.renew Bus.send Renew.handle Loans.extend JdbcTemplate.update"]),
        (
            "POST /close",
            "Jdbc*.*",
            [
                "Desk.close Loans.close JdbcTemplate.update",
                "Desk.close Loans.close Loans.count JdbcTemplate.queryForObject",
            ],
        ),
        ("POST /close", "*.query*", ["Desk.close Loans.close Loans.count JdbcTemplate.queryForObject"]),
        ("POST /close", "Loans.close", ["Desk.close Loans.close", "Desk.close Loans.slowly Loans.detour Loans.close"]),
        ("Lend", "Loans.days", ["Lend.handle Loans.open Loans.days"]),
        ("*.handle", "Loans.extend", ["Renew.handle Loans.extend"]),
    ],
)
def test_each_direct_user_has_its_shortest_chain(view, source, target, expected):
    assert chains(view, source, target) == expected


def test_path_and_impact_agree_on_every_route_and_method(view):
    routes = [route.entry_point.trigger for route in view.wiring.routes()]
    methods = [node for node in view.store.members("app.Loans") if node.kind == "method"]
    pairs = {(route, node.id) for route in routes for node in methods if chains(view, route, node.id)}
    reached = ((node, rows(question(view, "impact", node.id), "entry_points")) for node in methods)
    assert pairs == {(row["trigger"], node.id) for node, found in reached for row in found if row["trigger"] in routes}
    assert len(pairs) == 6


def test_each_step_has_the_line_of_its_call(view):
    (row,) = rows(question(view, "path", "POST /lend", target="JdbcTemplate"), "chains")
    lines = LIBRARY.split("\n")
    called = ["bus.send", ".handle()", "loans.open()", "jdbc.update"]
    assert all(text in lines[line - 2] for text, line in zip(called, row["path_lines"], strict=True))


def test_the_chains_to_a_table_say_which_write_it(view):
    found = rows(question(view, "path", "POST /close", target="table:loan"), "chains")
    assert [(member(row["path"][-2]), row["note"]) for row in found] == [
        ("Loans.close", "writes"),
        ("Loans.count", "reads"),
    ]


def test_what_is_thrown_comes_with_its_condition_or_its_message(view):
    text = text_of(view, "path", "POST /lend", target="*Exception")
    assert "if (days > 30)" in text and "the shelf is * days away" in text
    assert not chains(view, "POST /renew", "*Exception")


def test_without_a_chain_the_trail_ends_at_an_open_dispatch(view):
    assert chains(view, "POST /any", "Loans.open") == []
    assert chains(view, "POST /any", "Loans.open", "open") == ["Desk.any Bus.send Handler.handle"]


def test_without_a_chain_the_trail_goes_into_a_library_that_calls_back(view):
    assert chains(view, "POST /login", "Loans.count") == []
    assert chains(view, "POST /login", "Loans.count", "outside") == ["Desk.login AuthenticationManager.authenticate"]
    assert chains(view, "POST /login", "Loans.count", "entry_points") == ["Members.loadUserByUsername Loans.count"]


def test_without_a_chain_a_type_that_both_sides_handle_is_a_lead(view):
    assert chains(view, "POST /order", "Loans.extend", "shared_type") == ["Desk.order", "Buyer.take Loans.extend"]


@pytest.mark.parametrize(
    ("source", "target"), [("POST /nowhere", "Loans"), ("Desk", "Loanz.open"), ("Desk", "Zz*"), ("Desk", "[*(")]
)
def test_an_end_that_names_nothing_is_a_miss(library, source, target):
    assert question(library, "path", source, target=target)["status"] == "not_found"


def test_a_helper_that_only_throws_stands_for_its_exception(tmp_path):
    source = """@RestController class Desk { int days; @PostMapping("/lend") void lend() {
            if (days > 30) Refuse.with("too late");
            if (days < 0) Refuse.with("too early"); } }
        class Refuse { static void with(String why) { throw new IllegalStateException(why); } }"""
    text = text_of(application(tmp_path, source, *IMPORTS), "path", "POST /lend", target="*Exception")
    assert "too late" in text and "too early" in text


CIRCLE = """interface Pay { void charge(); }
    class Cash implements Pay { public void charge() { Till.open(); } }
    class Card implements Pay { public void charge() { Till.ping(); } }
    class Till { static void open() { ping(); } static void ping() { pong(); } static void pong() { ping(); }
        static void spin() { spin(); } }
    @org.springframework.boot.autoconfigure.condition.ConditionalOnProperty("till.on") @RestController class Desk {
        @GetMapping("/rate") int rate() { return System.getProperty("till.rate").length(); } }"""


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("Till.open", "Till", ["Till.open Till.ping"]),
        ("Till.ping", "Till.ping", ["Till.ping Till.pong Till.ping"]),
        ("Till.spin", "Till.spin", ["Till.spin Till.spin"]),
        ("Pay", "Till.open", ["Cash.charge Till.open"]),
        ("Pay.charge", "Till.pong", ["Card.charge Till.ping Till.pong"]),
    ],
)
def test_the_ends_may_overlap_and_the_start_may_be_abstract(tmp_path, source, target, expected):
    assert chains(application(tmp_path, CIRCLE, *IMPORTS), source, target) == expected


def test_a_prefix_of_keys_is_no_pattern_and_a_key_on_a_class_reaches_its_routes(tmp_path):
    view = application(tmp_path, CIRCLE, *IMPORTS)
    assert chains(view, "GET /rate", "property:till.*")
    assert [row["trigger"] for row in rows(question(view, "impact", "property:till.on"), "entry_points")] == [
        "GET /rate"
    ]
