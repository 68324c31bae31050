"""Every kind of edit appears, unfolded, with what it reaches, and `impact --base` says the same."""

import json

import pytest

from kg_action.report.stored import read_report
from kg_action.report.text.render import Renderer
from tests.analysis.paths.asking import IMPORTS, LEDGER, routed
from tests.analysis.paths.test_dispatch import KEYED
from tests.frameworks.asking import java, rows
from tests.report.page import Page
from tests.report.shop import CART, LOG, LOG_SUM, MONEY, ROUND_TOTAL, edit
from tests.support import PROJECT

CRATES, STOCK, PATHS = (f"src/main/java/app/{name}.java" for name in ("Crates", "Stock", "Paths"))
FILES = {
    PATHS: java('class Paths {\n static final String EMPTY = "/empty";\n static final String HELP = "Lists.";\n}'),
    CRATES: "package app; import io.swagger.v3.oas.annotations.Operation;"
    + java("""@RestController
@RequestMapping("/crates")
class Crates {
    Stock stock;
    @Operation(summary = "Counts.")
    @GetMapping("/count") int count() { return stock.room(); }
    @Operation(summary = Paths.HELP)
    @GetMapping(Paths.EMPTY) void empty() {}
}""").removeprefix("package app;"),
    STOCK: java("""@Service class Stock {
    static final int MOST = 9;
    int level = 1;
    int room() { return MOST; }
    @Scheduled(fixedRate = 5) void refill() { level++; }
    @EventListener void on(String event) { room(); }
}"""),
}


@pytest.fixture
def report_after(branch):
    base = branch.commit(files=FILES)

    def report(*edits):
        branch.commit(*edits)
        page = branch.report(base=base)
        assert_impact_agrees(branch, base)
        return page, branch.data["reach"]

    return report


def test_the_routes_behind_an_open_dispatch_are_counted_apart_with_its_place(branch):
    path = "src/main/java/app/Bus.java"
    source = java(routed(LEDGER + KEYED["a bean's name"]), *IMPORTS)
    base = branch.commit(files={path: source})
    branch.commit(files={path: source.replace("charge() {}", "charge() { int fee = 1; }")})
    page, reach = branch.report(base=base), branch.data["reach"]
    assert (triggers(reach["routes"]), reach["entry_points_behind"]) == (["POST /pay"], 1)
    assert [each["name"] for each in reach["open_dispatches"]["shown"]] == ["Bus#send(String)"]
    assert "Bus#send" in page.line("POST /pay")
    assert "/any" not in page.code


def triggers(*listings):
    return sorted(entry["trigger"]["name"] for listing in listings for entry in listing["shown"])


def names(listing):
    return [symbol["name"] for symbol in listing["shown"]]


def assert_impact_agrees(branch, base):
    impact, reach = json.loads(branch.repo.kg("impact", "--base", base, "--json").stdout), branch.data["reach"]

    def of_impact(*kinds):
        return sorted({row["trigger"] for row in rows(impact, *kinds)})

    kinds = ("entry_points_added", "routes", "listeners", "jobs", "lifecycle")
    assert of_impact("entry_points", "entry_points_added") == triggers(*(reach[kind] for kind in kinds))
    assert of_impact("entry_points_removed") == triggers(reach["entry_points_removed"])
    assert impact["totals"]["changed"] == reach["declarations"]["total"] + reach["changed_in_tests"]
    assert impact["totals"]["tests"] == branch.data["blast_radius"]["tests"]


def test_a_constant(report_after):
    page, reach = report_after((STOCK, "MOST = 9", "MOST = 8"))
    assert (names(reach["edited"]), triggers(reach["routes"])) == (["Stock#MOST"], ["GET /crates/count"])
    assert (reach["listeners"]["total"], reach["jobs"]["total"]) == (1, 0)
    assert "GET /crates/count" in page.line("Stock#on(String)") and "Stock#MOST" in page.line("Stock#on(String)")


def test_a_field(report_after):
    page, reach = report_after((STOCK, "int level = 1", "long level"))
    assert (names(reach["edited"]), reach["routes"]["total"]) == (["Stock#level"], 0)
    assert "Stock#level" in page.line("Stock#refill()")


def test_a_class_level_mapping(report_after):
    page, reach = report_after((CRATES, '"/crates"', '"/boxes"'))
    assert names(reach["edited"]) == ["Crates"]
    assert triggers(reach["entry_points_added"]) == ["GET /boxes/count", "GET /boxes/empty"]
    assert triggers(reach["entry_points_removed"]) == ["GET /crates/count", "GET /crates/empty"]
    assert "GET /crates/count" in page.line("GET /boxes/count")


def test_a_route_from_another_files_constant(report_after):
    _, reach = report_after((PATHS, '"/empty"', '"/void"'))
    assert triggers(reach["entry_points_added"], reach["entry_points_removed"]) == [
        "GET /crates/empty",
        "GET /crates/void",
    ]


def test_a_renamed_handler_keeps_its_route(report_after):
    _, reach = report_after((CRATES, "void empty()", "void listEmpty()"))
    assert triggers(reach["entry_points_added"], reach["entry_points_removed"]) == []
    assert triggers(reach["routes"]) == ["GET /crates/empty"]


def test_swagger_text_raises_no_alarm(report_after):
    page, reach = report_after((CRATES, "Counts.", "Counts crates."), (PATHS, "Lists.", "Lists crates."))
    assert names(reach["documented"]) == ["Crates#count()", "Paths#HELP"]
    assert [reach[key]["total"] for key in ("edited", "routes", "untested")] == [0, 0, 0]
    assert not any("GET" in line or "No test" in line for line in page.unfolded)


def test_untested_is_said_only_where_it_is_known(branch):
    base = branch.commit(files={"src/test/kotlin/Notes.kt": "fun go() = Log.note(1)"})
    branch.commit((LOG, "text) {", "text) { text++;"), (MONEY, "/ 5 * 5", "/ 2"))
    line = branch.report(base=base).line("No test reaches")
    assert "Money#round" in line and "Log#note" not in line


def test_a_new_dependency_names_the_cycle_that_it_closes(branch):
    base = branch.commit((CART, "public class Cart {", "public class Cart {\n    shop.log.Log log;"))
    # `shop` already used `shop.log`, though only as the type of a field.
    branch.commit(LOG_SUM, (LOG, "text) {", "text) { shop.money.Money.round(1);"))
    branch.report(base=base)
    [plain] = branch.data["structure"]["new_dependencies"]["shown"]
    assert (plain["source"], plain["target"], plain["cycle"]) == ("shop.log", "shop.money", None)

    base = branch.commit((CART, "import shop.money.Money;", ""), (CART, "Money.add", "Math.max"))
    branch.commit((MONEY, "public class Money {", "public class Money {\n    shop.Cart cart;"))
    assert "shop → shop.money" in branch.report(base=base).line("shop.money → shop")


def test_at_most_twenty_lines_are_unfolded_with_everything_at_once(branch):
    base = branch.commit(files=FILES)
    back = (MONEY, "/ 5 * 5", "/ new shop.Cart().tax()")
    edit(branch.repo.root, ROUND_TOTAL, back, (CRATES, '"/crates"', '"/boxes"'), (STOCK, "MOST = 9", "MOST = 8"))
    branch.repo.write({"pom.xml": "<project/>"})

    page = branch.report("--budget", "0", base=base)

    for part in ("stale", "Over budget", "removed", "Tests to run", "No test reaches", "closes a cycle", "Diagram"):
        assert page.line(part)
    assert len(page.unfolded) <= 20


def test_the_first_releases_template_still_renders(branch):
    branch.commit(LOG_SUM)
    page = branch.report("--template", PROJECT / "tests/report/released/comment.md.j2")
    assert ["Till#close(Cart) edited", "0", "none"] in page.rows
    assert page.row("Asking the graph")


def test_the_first_releases_report_still_renders():
    report = read_report(PROJECT / "tests/report/released/report.json", "report.json")
    page = Page(Renderer(None).render(report, None))
    assert page.row("Asking the graph")[2] == f"{report.savings.aggregate.head.graph_tokens:,}"
    assert page.row(report.blast_radius.methods.shown[0].symbol.name + " edited")
