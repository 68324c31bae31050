"""A first page has the answer proper in 1,000 tokens, and its cursors lead to all the rest."""

import json
import re

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.answers.text.pages import BYTES_PER_TOKEN, SHORT_PAGE_TOKENS, render_page
from tests.answers.shop import view_in
from tests.frameworks.asking import application, java, member, question, rows
from tests.support import kg, write_files

SPRING = (
    *("org.springframework.web.bind.annotation.*", "org.springframework.scheduling.annotation.*"),
    *("org.springframework.stereotype.*", "jakarta.persistence.*", "org.springframework.data.jpa.repository.*"),
    *("org.springframework.web.client.RestTemplate", "org.slf4j.Logger", "java.util.*"),
)
TESTING = ("org.junit.jupiter.api.Test", "org.springframework.boot.test.context.SpringBootTest")
ROUTES = "".join(
    f'@GetMapping("/shelves/number{n}") void showShelfNumber{n}() {{ Stock.list(); }}\n' for n in range(90)
)
DEPOT = f"""
@RestController class Desk {{ {ROUTES} }}
class Stock {{
    static void list() {{ Ledger.note(); }}
    static void recount() {{ Ledger.note(); }}
    static void forgotten() {{ Ledger.note(); }}
}}
@Component class Night {{ @Scheduled(fixedDelay = 5) void sweep() {{ Stock.list(); first(); }}
    void first() {{ Stock.recount(); }} }}
class Ledger {{ static void note() {{}} }}
"""


def checking(name, annotation=""):
    methods = "".join(f"@Test void checksCaseNumber{n}() {{ Stock.list(); }}\n" for n in range(30))
    return {f"src/test/java/app/{name}.java": java(f"{annotation} class {name} {{ {methods} }}", *TESTING)}


UNITS = [f"Unit{letter}Test" for letter in "ABCDEFGHIJK"]
TESTS = {path: text for name in UNITS for path, text in checking(name).items()} | checking("WholeIT", "@SpringBootTest")


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    return application(tmp_path_factory.mktemp("depot"), DEPOT, *SPRING, files=TESTS)


def pages(view, query, symbol, **options):
    page = render_page(ask(view, Request(query, symbol, is_first_page=True, **options)))
    assert len(page.text.encode()) <= SHORT_PAGE_TOKENS * BYTES_PER_TOKEN
    found = [page.text]
    while page.next_cursor:
        assert f"cursor {page.next_cursor}" in page.text
        page = render_page(ask(view, Request(query, symbol, **options)), page.next_cursor)
        found.append(page.text)
    return found


def test_impact_opens_with_a_chain_through_each_direct_user(depot):
    first, *others = pages(depot, "impact", "Ledger.note")
    assert re.search(r"GET /shelves/number\d+: Desk.showShelfNumber\d+:\d+ > Stock.list:\d+", first)
    assert re.search(r"Night.sweep:\d+ > first:\d+ > Stock.recount", first)
    assert "Stock.forgotten" in first and "Ledger.note" not in first
    routes = re.findall(r"GET /shelves/number(\d+)", "\n".join([first, *others]))
    assert sorted(map(int, routes)) == list(range(90))
    assert "".join(others).count("checksCaseNumber29:") == len(TESTS)


def test_impact_of_one_kind_has_nothing_else(depot):
    (text,) = pages(depot, "impact", "Ledger.note", kind="schedule")
    assert "Night.sweep" in text and "/shelves" not in text and "Test" not in text
    counts = (question(depot, "impact", "Ledger.note", kind=each)["totals"] for each in ("message", "http, schedule"))
    assert [each["entry_points"] for each in counts] == [0, 91]


def test_tests_opens_with_classes_and_sets_apart_those_that_start_the_application(depot):
    first, *others = pages(depot, "tests", "Ledger.note")
    _, units, whole, *_ = first.split("\n")
    assert re.findall(r"\w+(?:Test|IT)\b", units) == UNITS and re.findall(r"\w+(?:Test|IT)\b", whole) == ["WholeIT"]
    assert len(re.findall(r"checksCaseNumber\d+:", "".join(others))) == 30 * len(TESTS)


def test_a_library_method_with_many_entry_points_has_an_answer(tmp_path):
    view = application(tmp_path, DEPOT.replace("{ Ledger.note(); }", "{ Objects.hash(); }"), *SPRING)
    assert "Night.sweep" in pages(view, "impact", "Objects.hash")[0]


def test_each_handler_of_a_loop_that_leads_there_is_named(tmp_path):
    handlers = "".join(
        f"@Component class Step{n} implements Step {{ public void take() {{ {'Ledger.log();' * (n < 3)} }} }}"
        for n in range(12)
    )
    source = f"""{handlers} interface Step {{ void take(); }}
        @Component class Loop {{ final List<Step> steps; Loop(List<Step> steps) {{ this.steps = steps; }}
            @Scheduled(fixedDelay = 5) void turn() {{ for (Step each : steps) each.take(); }} }}
        class Ledger {{ static void log() {{ note(); }} static void note() {{}} }}"""
    tests = java(
        "class StepTest { @Test void runs() { both(); } void both() { new Step1().take(); new Step2().take(); } }",
        *TESTING,
    )
    view = application(tmp_path, source, *SPRING, files={"src/test/java/app/StepTest.java": tests})
    for kind in ("schedule", None):
        text = pages(view, "impact", "Ledger.note", kind=kind)[0]
        assert set(re.findall(r"Step\d+", text)) == {"Step0", "Step1", "Step2"}


ORDERS = """
@RestController class Desk { Orders orders;
    @io.swagger.v3.oas.annotations.Operation(summary = "Places an order",
        description = "in many words")
    @PostMapping("/orders")
    void place() { orders.place(new Order()); } }
interface Orders { void place(Order order); }
@Service class OrderService implements Orders {
    static final int DAYS = 7 * 2;
    static final long HOURS = DAYS * 24;
    Shelf shelf; RestTemplate rest; Logger log;
    public void place(Order order) { log.info("placing", HOURS); keep(order); tell(order.getWeight()); }
    void keep(Order order) { shelf.save(order); }
    void tell(int weight) { rest.postForObject("http://bank/pay", weight, String.class); }
    void again() { place(null); }
}
@Entity @Table(name = "shop_order") class Order { int weight; int getWeight() { return weight; } }
interface Shelf extends JpaRepository<Order, Long> {}
"""


@pytest.fixture(scope="module")
def orders(tmp_path_factory):
    return application(tmp_path_factory.mktemp("orders"), ORDERS, *SPRING)


def test_a_route_leads_down_to_its_tables_and_outside_calls(orders):
    found = rows(question(orders, "explore", "POST /orders"), "chains")
    assert [" ".join(map(member, row["path"])) for row in found] == [
        "Desk.place OrderService.place OrderService.keep Shelf.save",
        "Desk.place OrderService.place OrderService.tell RestTemplate.postForObject",
    ]
    (text,) = pages(orders, "explore", "POST /orders")
    assert "writes shop_order" in text and "orders.place(new Order())" in text
    assert not re.search("getWeight|info|many words|/orders", text)


def test_a_method_comes_with_the_constants_that_it_reads(orders):
    (text,) = pages(orders, "explore", "OrderService.place")
    assert "HOURS = DAYS * 24" in text and "DAYS = 7 * 2" in text


def test_an_abstract_method_stands_for_its_one_implementation_too(orders):
    callers = question(orders, "callers", "Orders.place")
    assert [member(row["id"]) for row in rows(callers, "direct", "of_implementation")] == [
        "Desk.place",
        "OrderService.again",
    ]
    assert question(orders, "callers", "Orders.place", direct=True)["totals"]["callers"] == 1
    assert "OrderService.again" in [
        member(row["id"]) for row in rows(question(orders, "impact", "Orders.place"), "members")
    ]


LONG = "src/main/java/org/example/harbour"
HARBOUR = {
    f"dock/{LONG}/Crane.java": "package harbour; public class Crane implements Named { public void lift() {}"
    " public String name() { return null; } }",
    f"dock/{LONG}/Named.java": "package harbour; public interface Named { String name(); }",
    f"dock/{LONG}/sign/Sign.java": "package harbour.sign; class Sign { void paint(harbour.Named n) { n.name(); } }",
    **{
        f"{module}/{LONG}/{name}/Gang{n}.java": f"package harbour.{name}; import harbour.Crane;"
        f" class Gang{n} extends Crane {{ void work(Crane crane) {{ crane.lift(); }} }}"
        for module, name, number in (
            ("dock", "north", 2),
            ("dock", "east", 1),
            ("yard", "south", 1),
            ("yard", "west", 1),
        )
        for n in range(number)
    },
    **{f"{module}/build.gradle": "" for module in ("dock", "yard")},
}


def test_an_abbreviated_path_can_be_spelt_out_again(tmp_path):
    text = pages(view_in(tmp_path, HARBOUR), "callers", "Crane.lift")[0]
    assert text.count(LONG) == 2  # It is in the declaration's path, and in the legend.
    middle = re.search(r"~ is (\S+)", text)[1]
    folders = [line.replace("~", middle) for line in text.split("\n") if line.endswith("/")]
    assert len(folders) == 4 and all((tmp_path / each).is_dir() for each in folders)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["callers", "Crane.lift", "--by", "module"], {"dock": 3, "yard": 2}),
        (["callers", "Crane.lift", "--by", "package", "--path", "dock"], {"harbour.north": 2, "harbour.east": 1}),
        (["callers", "Named.name", "--by", "class"], {"harbour.sign.Sign": 1}),
        (["hierarchy", "Named", "--by", "module"], {"dock": 4, "yard": 2}),
        (["impact", "Crane.lift", "--by", "module"], {"dock": 3, "yard": 2}),
    ],
)
def test_a_list_is_rolled_up_with_counts(tmp_path, arguments, expected):
    write_files(tmp_path, HARBOUR)
    document = json.loads(kg(*arguments, "--json", cwd=tmp_path).stdout)
    assert {row["id"]: row["count"] for each in document["sections"] for row in each["rows"]} == expected


def test_anonymous_classes_do_not_crowd_the_names_out_of_a_roll_up(tmp_path):
    many = "new Hook() {};" * 50
    write_files(
        tmp_path, {"Hook.java": f"interface Hook {{}} class Barb implements Hook {{ void make() {{ {many} }} }}"}
    )
    text = kg("hierarchy", "Hook", "--by", "module", cwd=tmp_path).stdout
    assert (text.count("Barb"), "50" in text) == (1, True)


def test_who_only_calls_a_supertype_is_no_user_of_a_type_in_a_roll_up(tmp_path):
    write_files(tmp_path, HARBOUR)
    assert "Sign" in kg("callers", "Crane", cwd=tmp_path).stdout
    text = kg("callers", "Crane", "--by", "package", cwd=tmp_path).stdout
    assert "harbour.north" in text and "harbour.sign" not in text


TILL = """@RestController class Till {
    Logger log;
    @PostMapping("/close")
    void close(boolean isLate) {
        log.info("closing");
        if (isLate) {
            fine(2);
        } else {
            thank();
        }
    }
    void fine(int days) { }
    void fine(long hours) { hours++; }
    void thank() { }
}"""


def test_a_chain_quotes_the_condition_around_a_step_but_not_for_its_else(tmp_path):
    view = application(tmp_path, TILL, *SPRING)
    assert "[if isLate]" in pages(view, "impact", "Till.fine(int)")[0]
    assert "isLate" not in pages(view, "impact", "Till.thank")[0]


def test_a_condition_is_not_quoted_if_the_same_call_is_also_made_without_it(tmp_path):
    view = application(tmp_path, TILL.replace("thank();", "fine(1);"), *SPRING)
    text = pages(view, "impact", "Till.fine(int)")[0]
    assert "POST /close" in text and "isLate" not in text


def test_several_members_give_their_sources_alone_and_a_line_picks_the_overload(tmp_path):
    (text,) = pages(application(tmp_path, TILL, *SPRING), "explore", "Till.close, Till.fine:14 Till.nothing")
    assert "fine(2);" in text and "hours++" in text and "Till.nothing" in text
    assert not re.search('int days|closing"|caller', text)


def test_two_repositories_on_one_line_have_a_chain_each(tmp_path):
    source = """@Entity class Oar {} interface Oars extends JpaRepository<Oar, Long> {}
        @Entity class Boat {} interface Boats extends JpaRepository<Boat, Long> {}
        @RestController class Dock { Oars oars; Boats boats;
            @GetMapping("/stock") Object stock() { return List.of(oars.findAll(), boats.count()); } }"""
    found = rows(question(application(tmp_path, source, *SPRING), "explore", "GET /stock"), "chains")
    assert {member(row["path"][-1]): row["note"] for row in found} == {
        "Oars.findAll": "reads oar",
        "Boats.count": "reads boat",
    }


def test_a_method_comes_with_where_its_keys_are_set_and_without_their_values(tmp_path):
    source = """class Till { @org.springframework.beans.factory.annotation.Value("${till.limit:4711}") int limit;
        int other;
        int most() { return limit + other; } }"""
    files = {"src/main/resources/application.properties": "till.name=x\ntill.limit=1234\n"}
    text = pages(application(tmp_path, source, files=files), "explore", "Till.most")[0]
    assert "property:till.limit" in text and "src/main/resources/application.properties:2" in text
    assert "1234" not in text and "4711" not in text


def test_a_test_that_only_sends_a_request_is_not_said_to_start_the_application(tmp_path):
    sending = """class SendsTest { org.springframework.test.web.servlet.MockMvc mvc;
        @Test void sends() throws Exception { mvc.perform(get("/shelves/number1")); } }"""
    static = "static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get"
    files = {"src/test/java/app/SendsTest.java": java(sending, *TESTING, static)}
    files |= checking("UnitTest") | checking("WholeIT", "@SpringBootTest")
    lines = pages(application(tmp_path, DEPOT, *SPRING, files=files), "tests", "Ledger.note")[0].split("\n")
    assert [re.findall(r"\w+(?:Test|IT)\b", each) for each in lines[1:4]] == [["UnitTest"], ["SendsTest"], ["WholeIT"]]


def test_a_mock_request_that_no_client_sends_selects_its_test_only_for_safety(tmp_path):
    source = 'class MockedTest { @Test void asks() { MockServerHttpRequest.get("/shelves/number1"); } }'
    mock = "org.springframework.mock.http.server.reactive.MockServerHttpRequest"
    files = {"src/test/java/app/MockedTest.java": java(source, *TESTING, mock)}
    view = application(tmp_path, DEPOT.replace("@Scheduled(fixedDelay = 5)", ""), *SPRING, files=files)
    answer = question(view, "tests", "Ledger.note")
    assert answer["classes"] == ["app.MockedTest"]
    assert [row["provenance"] for row in rows(answer, "tests")] == ["AMBIGUOUS"]


def test_abstract_subclasses_are_marked_and_a_few_users_are_named_by_package(tmp_path):
    source = "class Cart {} abstract class Basket extends Cart {} class Trolley extends Basket {}"
    user = {"src/main/java/till/Till.java": "package till; class Till { app.Cart cart; }"}
    view = application(tmp_path, source, files=user)
    found = rows(question(view, "hierarchy", "Cart"), "subtypes")
    assert [row["name"] for row in found if "abstract" in row.get("note", "")] == ["Basket"]
    assert re.search(r"till 1 .*Till", kg("callers", "Cart", "--by", "package", cwd=tmp_path)[1])
