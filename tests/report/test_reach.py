"""Every kind of edit appears, unfolded, with what it reaches, and `impact --base` says the same."""

import json
import os
import sys

import pytest

from kg_action.report import aside, compose
from tests.analysis.paths.asking import IMPORTS, LEDGER, routed
from tests.analysis.paths.test_dispatch import KEYED
from tests.frameworks.asking import PACKAGES, java, rows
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


def test_a_second_process_gives_the_same_report(branch, monkeypatch):
    base = branch.commit(files=FILES)
    branch.commit((STOCK, "int room()", "int room(int size)"), (CRATES, '"/crates"', '"/boxes"'))
    branch.report(base=base)
    alone, parent, measure = branch.data, os.getpid(), compose.measure_savings

    def measure_elsewhere(*arguments):
        assert os.getpid() != parent
        return measure(*arguments)

    def die_elsewhere(*arguments):
        return measure(*arguments) if os.getpid() == parent else os._exit(1)

    monkeypatch.setenv("KG_ACTION_WORKERS", "2")
    monkeypatch.setattr(aside, "_FEWEST_FILES", 0)
    for stand_in in (measure_elsewhere, die_elsewhere) if sys.platform == "linux" else ():
        monkeypatch.setattr(compose, "measure_savings", stand_in)
        branch.report(base=base)
        assert branch.data == alone


def reached_after_edit(branch, body, old, new, *imports):
    path = "src/main/java/app/Yard.java"
    base = branch.commit(files={path: java(body, *(f"{each}.*" for each in PACKAGES), *imports)})
    branch.commit((path, old, new))
    branch.report(base=base)
    return branch.data["reach"]


def test_a_static_fields_new_value_reaches_its_readers_and_not_all_users_of_its_class(branch):
    body = """class Rules { static final Object A = String.valueOf(1), B = new Object(); }
@RestController class Yard {
    @GetMapping("/a") Object a() { return Rules.A; } @GetMapping("/b") Object b() { return Rules.B; } }"""
    assert triggers(reached_after_edit(branch, body, "valueOf(1)", "valueOf(2)")["routes"]) == ["GET /a"]


def test_the_source_of_an_event_is_not_run_by_publishing_it(branch):
    body = """class Stopped extends ApplicationEvent {
    Yard yard; Stopped(Yard yard) { super(yard); this.yard = yard; } }
class Yard extends org.pf4j.Plugin { ApplicationContext context;
    @Override public void start() { int a = 1; }
    @Override public void stop() { context.publishEvent(new Stopped(this)); } }"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert [each["handler"]["name"] for each in reach["callbacks"]["shown"]] == ["Yard#start()"]


@pytest.mark.parametrize(("role", "doubtful"), [("core", 0), ("edge", 1)])
def test_a_chain_through_beans_that_exclude_each_other_is_marked(branch, role, doubtful):
    body = f"""@ConditionalOnExpression("'${{role}}'=='all' || '${{role}}'=='core'") @interface Core {{}}
@Core @Service class Yard {{ Gate gate; @Scheduled(fixedRate = 1) void sweep() {{ gate.open(); }} }}
@ConditionalOnProperty(name = "role", havingValue = "{role}") @Service class Gate {{ void open() {{ int a = 1; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2", "org.springframework.boot.autoconfigure.condition.*")
    assert (reach["doubtful"]["jobs"], reach["jobs"]["shown"][0]["is_ambiguous"]) == (doubtful, bool(doubtful))


@pytest.mark.parametrize(
    ("call", "routes"), [("engine.addResolver(null)", []), ("engine.render()", [True]), ("engine.process()", [False])]
)
def test_what_a_library_is_only_taken_to_run_is_marked(branch, call, routes):
    body = f"""class Engine extends org.lib.Base {{ @Override public void process() {{ int a = 1; }} }}
@RestController class Yard {{ @GetMapping("/a") void a() {{ Engine engine = new Engine(); {call}; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert [each["is_ambiguous"] for each in reach["routes"]["shown"]] == routes
    assert [each["is_ambiguous"] for each in branch.data["blast_radius"]["callers"]["shown"]] == routes


def test_a_holders_own_override_says_whether_it_runs_a_callback(branch):
    body = """class Job implements Runnable { @Override public void run() { int a = 1; } }
class Pool implements org.lib.Disposable { Runnable job; Pool(Runnable job) { this.job = job; }
    void start() { job.run(); } @Override public void dispose() {} }
@RestController class Yard {
    @GetMapping("/on") void on() { new Pool(new Job()).start(); }
    @GetMapping("/off") void off() { org.lib.Disposable pool = new Pool(new Job()); pool.dispose(); } }"""
    assert triggers(reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]) == ["GET /on"]


def test_a_new_annotation_of_lomboks_leaves_the_other_members_alone(branch):
    body = """class Rules { int most; int check() { return 1; } }
@RestController class Yard { @GetMapping("/a") int a() { return new Rules().check(); } }"""
    assert triggers(reached_after_edit(branch, body, "class Rules", "@lombok.Setter class Rules")["routes"]) == []


def test_a_namesake_in_another_module_changes_nothing_in_a_class(branch):
    test = "package app; class YardTest {{ @org.junit.jupiter.api.Test void {}() {{ help(); }} void help() {{}} }}"
    base = branch.commit(files={"a/src/test/java/app/YardTest.java": test.format("old")})
    branch.commit(files={"b/src/test/java/app/YardTest.java": test.format("fresh")})
    branch.report(base=base)
    reach, removed = branch.data["reach"], branch.data["structure"]["removed"]
    assert [reach[f"tests_{each}"]["total"] for each in ("added", "edited", "removed")] == [1, 0, 0]
    assert [each["total"] for each in removed.values()] == [0, 0, 0]


@pytest.mark.parametrize(("module", "users"), [("pump", 1), ("site", 0)])
def test_a_keys_users_are_those_of_its_own_program(branch, module, users):
    path = f"{module}/src/main/resources/application.yml"
    files = {"settings.gradle": "include 'pump', 'site'", "pump/build.gradle": "", "site/build.gradle": ""}
    files["pump/src/main/java/app/Pump.java"] = java('@Service class Pump { @Value("${pump.rate}") int rate; }')
    base = branch.commit(files=files | {path: "pump.rate: 1", "site/src/main/java/site/Site.java": "class Site {}"})
    branch.commit((path, "1", "2"))
    branch.report(base=base)
    assert [each["users"] for each in branch.data["reach"]["declarations"]["shown"]] == [users]


def test_an_enums_new_constant_reaches_those_who_ask_for_all(branch):
    body = """enum Tone { HIGH, LOW }
@RestController class Yard {
    @GetMapping("/one") Object one() { return Tone.LOW; }
    @GetMapping("/all") Object all() { return Tone.values(); } }"""
    assert triggers(reached_after_edit(branch, body, "HIGH,", "HIGH, FLAT,")["routes"]) == ["GET /all"]


def test_a_removed_class_leaves_its_siblings_alone(branch):
    gone = "class Gone extends Base { void go() {} }"
    body = f"""class Base {{ void go() {{}} }} class Kept extends Base {{}} {gone}
@RestController class Yard {{ @GetMapping("/a") void a() {{ new Kept().go(); }} }}"""
    assert triggers(reached_after_edit(branch, body, gone, "")["routes"]) == []
    assert branch.data["blast_radius"]["callers"]["total"] == 0


ROWS = """interface Row { Object data(); } class Tap implements Row { public Object data() { return "tap"; } }
class Vat implements Row { int most; public Object data() { return most + 1; } }
class Rows { static Object of(Row row) { return row.data(); }
    static Object all(java.util.List<? extends Row> rows) { var all = new java.util.ArrayList<Object>();
        for (Row row : rows) all.add(row.data()); return all; } }
interface Store { java.util.List<Tap> taps(String name); java.util.List<Vat> vats(String name); }"""


def test_a_dispatch_is_sure_only_where_its_receiver_is_known(branch):
    body = f"""{ROWS} @RestController class Yard {{
    @GetMapping("/any") void any(Row row) {{ Rows.of(row); }}
    @GetMapping("/tap") void tap() {{ Rows.of(new Tap()); }}
    @GetMapping("/vat") void vat() {{ Rows.of(new Vat()); }} }}"""
    reach = reached_after_edit(branch, body, "most + 1", "most + 2")
    marks = {each["trigger"]["name"]: each["is_ambiguous"] for each in reach["routes"]["shown"]}
    assert (marks, reach["doubtful"]["routes"]) == ({"GET /vat": False, "GET /any": True}, 1)
    unfolded = branch.markdown.partition("<details>")[0]
    assert "GET /vat" in unfolded and "GET /any" not in unfolded


def test_a_loop_that_converts_its_elements_runs_only_those_that_it_is_given(branch):
    body = f"""{ROWS} @RestController class Yard {{ Store store;
    @GetMapping("/taps") void taps(String name) {{ Rows.all(store.taps(name)); }}
    @GetMapping("/vats") void vats(String name) {{ Rows.all(store.vats(name)); }} }}"""
    routes = reached_after_edit(branch, body, "most + 1", "most + 2")["routes"]["shown"]
    assert [(each["trigger"]["name"], each["is_ambiguous"]) for each in routes] == [("GET /vats", False)]


@pytest.mark.parametrize(("flag", "is_ambiguous"), [("true", False), ("false", True)])
def test_a_chain_quotes_its_condition_and_is_marked_where_a_constant_bars_it(branch, flag, is_ambiguous):
    body = f"""@RestController class Yard {{
    @GetMapping("/a") void a() {{ clean({flag}); }}
    void clean(boolean deep) {{
        if (deep) {{
            scrub();
        }}
    }}
    void scrub() {{ int a = 1; }} }}"""
    [route] = reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]["shown"]
    assert route["is_ambiguous"] == is_ambiguous and "if deep" in route["chain"][1]


@pytest.mark.parametrize(("test", "is_ambiguous"), [("name != null", False), ("name.length() > 3", True)])
def test_a_chain_through_several_branches_is_marked(branch, test, is_ambiguous):
    body = f"""@RestController class Yard {{
    @GetMapping("/a") void a(String name) {{
        if ({test}) {{
            clean(name);
        }}
    }}
    void clean(String name) {{
        if (name.isBlank() || name.isEmpty()) {{
            return;
        }} else {{
            scrub();
        }}
    }}
    void scrub() {{ int a = 1; }} }}"""
    [route] = reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]["shown"]
    assert route["is_ambiguous"] == is_ambiguous


def test_a_constructor_that_only_bars_objects_is_not_called_untested(branch):
    reach = reached_after_edit(branch, "class Yard { }", "{ }", "{ private Yard() {} static void sweep() {} }")
    assert [each["name"] for each in reach["untested"]["shown"]] == ["Yard#sweep()"]


def test_a_test_is_near_only_if_it_names_the_class_that_a_dispatch_must_pick(branch):
    test = "package app; class {0}Test {{ @org.junit.jupiter.api.Test void runs() {{ {1}; }} }}"
    files = {
        "src/main/java/app/Row.java": java("interface Row { int size(); }"),
        "src/main/java/app/Tap.java": java("class Tap implements Row { public int size() { return 0; } }"),
        "src/main/java/app/Vat.java": java("class Vat implements Row { public int size() { return 1; } }"),
        "src/main/java/app/Rows.java": java("class Rows { static Row[] all = {new Tap(), new Vat()}; }"),
        "src/test/java/app/AnyTest.java": test.format("Any", "Rows.all[0].size()"),
        "src/test/java/app/VatTest.java": test.format("Vat", "Row row = new Vat(); row.size()"),
    }
    base = branch.commit(files=files)
    branch.commit(("src/main/java/app/Vat.java", "return 1", "return 2"))
    branch.report(base=base)
    classes = branch.data["blast_radius"]["test_classes"]["shown"]
    assert [(each["symbol"]["name"], each["is_remote"]) for each in classes] == [("VatTest", False), ("AnyTest", True)]


def test_an_edit_names_the_calls_that_it_swaps_and_the_parameters_that_it_renames(branch):
    old = "org.lib.Part part) { part.size(); part.name(); new org.lib.Cache(); }"
    new = "org.lib.Part file) { new Runnable() { public void run() { file.size(); } }; file.filename(); }"
    reach = reached_after_edit(branch, f"class Yard {{ void check({old} }}", old, new)
    details = {each["aspect"]: each["after"] for each in reach["declarations"]["shown"][0]["details"]["shown"]}
    assert details["parameter name"] == "file" and "filename" in details["now calls"]
    assert set(details["no longer calls"].split(", ")) == {"name", "new Cache"}
