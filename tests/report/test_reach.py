"""Every kind of edit appears, unfolded, with what it reaches, and `impact --base` says the same."""

import json
import os
import sys

import pytest

from kg_action.report import aside, compose
from tests.analysis.paths.asking import IMPORTS, LEDGER, routed
from tests.analysis.paths.test_dispatch import KEYED
from tests.frameworks.asking import java, rows
from tests.report.shop import CART, CART_TEST, LOG, LOG_SUM, MONEY, ROUND_TOTAL, edit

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
    # `impact` lists both ids of what got another name or other parameters.
    renamed = sum(
        any(each["aspect"] in ("name", "parameter") for each in row["details"]["shown"])
        for row in reach["declarations"]["shown"]
    )
    assert impact["totals"]["changed"] == reach["declarations"]["total"] + reach["changed_in_tests"] + renamed
    assert impact["totals"]["broken"] == branch.data["broken"]["total"]
    assert impact["totals"]["contracts"] == sum(group["changes"]["total"] for group in branch.data["contracts"])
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


def test_each_entry_point_has_its_chain(report_after):
    page, reach = report_after((STOCK, "return MOST", "return -MOST"))
    assert reach["routes"]["shown"][0]["chain"] == ["Crates.count:7", "Stock.room"]
    assert "Crates.count:7\nStock.room" in page.code


def test_a_new_signature_is_one_change_in_both_lists(report_after, branch):
    _, reach = report_after((STOCK, "room()", "room(int... sizes)"))
    assert (names(reach["edited"])[0], reach["added"]["total"], reach["removed"]["total"]) == (
        "Stock#room(int...)",
        0,
        0,
    )
    methods, rows = branch.data["blast_radius"]["methods"]["shown"], reach["declarations"]["shown"]
    assert sorted((each["symbol"]["name"], each["edit"]) for each in methods) == sorted(
        (each["symbol"]["name"], each["edit"]) for each in rows
    )
    assert sorted(names(branch.data["blast_radius"]["untested"])) == sorted(names(reach["untested"]))


def test_the_tests_that_a_change_adds_edits_and_removes(branch):
    more = "@org.junit.Test void old() { new Cart().tax(); }\n @org.junit.Test void addsUp"
    base = branch.commit((CART_TEST, "@org.junit.Test void addsUp", more))
    branch.commit(
        (CART_TEST, "old() { new Cart().tax();", "young() { new Till();"), (CART_TEST, "total()", "hashCode()")
    )
    branch.report(base=base)
    assert [names(branch.data["reach"][f"tests_{each}"]) for each in ("added", "edited", "removed")] == [
        ["CartTest#young()"],
        ["CartTest#addsUp()"],
        ["CartTest#old()"],
    ]


@pytest.mark.parametrize("is_stale", [False, True])
@pytest.mark.parametrize("is_broken", [False, True])
def test_at_most_twenty_lines_are_unfolded_in_order_with_everything_at_once(branch, is_stale, is_broken):
    base = branch.commit(files=FILES)
    edits = [ROUND_TOTAL, (MONEY, "/ 5 * 5", "/ new shop.Cart().tax()"), (CRATES, '"/crates"', '"/boxes"')]
    edits += [(STOCK, "MOST = 9", "MOST = 8"), (STOCK, "= 5", "= 6"), (LOG, "note", "write")]
    edit(branch.repo.root, *edits, *[(CART, "long tax", "long duty")] * is_broken)
    others = {"application.yml": "a: 1", "db/V1__a.sql": "drop table a;", "a.proto": ""}
    branch.repo.write(
        {"build.gradle": "api 'org.a:b:1'"} | {f"src/main/resources/{name}": text for name, text in others.items()}
    )
    if not is_stale:
        branch.commit()

    page = branch.report("--budget", "0", base=base)

    parts = ["Broken:"] * is_broken + ["Routes", "Tables", "Topics", "Configuration", "Jobs", "Public API", "Build"]
    parts += ["closes a cycle", "reaches", "Tests to run", "No test reaches", "who calls", "Over budget", "Diagram"]
    places = ["\n".join(page.unfolded).index(part) for part in parts]
    assert places == sorted(places) and ("stale" in page.unfolded[0]) is is_stale
    assert len(page.unfolded) <= 20


@pytest.mark.parametrize("part", ["measure_savings", "describe_broken", "describe_reached"])
def test_a_second_process_gives_the_same_report(branch, monkeypatch, part):
    base = branch.commit(files=FILES)
    branch.commit((STOCK, "int room()", "int room(int size)"), (CRATES, '"/crates"', '"/boxes"'))
    branch.report(base=base)
    alone, parent, measure = branch.data, os.getpid(), getattr(compose, part)

    def measure_elsewhere(*arguments):
        assert os.getpid() != parent
        return measure(*arguments)

    def die_elsewhere(*arguments):
        return measure(*arguments) if os.getpid() == parent else os._exit(1)

    monkeypatch.setenv("KG_ACTION_WORKERS", "2")
    monkeypatch.setattr(aside, "_FEWEST_FILES", 0)
    for stand_in in (measure_elsewhere, die_elsewhere) if sys.platform == "linux" else ():
        monkeypatch.setattr(compose, part, stand_in)
        branch.report(base=base)
        assert branch.data == alone
