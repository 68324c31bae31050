"""The comment asserts only what the code shows, and marks the rest."""

import pytest

from tests.frameworks.asking import PACKAGES, java
from tests.report.test_reach import triggers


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


def test_no_condition_is_quoted_where_it_could_hold_a_changed_keys_value(branch):
    body = """@RestController class Yard { @Value("${yard.pin}") String pin;
    @GetMapping("/a") void a(String given) {
        if (given.equals("SECRET")) {
            open();
        }
    }
    Object open() { return pin; } }"""
    settings = "src/main/resources/application.properties"
    base = branch.commit(files={"src/main/java/app/Yard.java": java(body), settings: "yard.pin=OLD"})
    branch.commit((settings, "OLD", "SECRET"))
    branch.report(base=base)
    assert triggers(branch.data["reach"]["routes"]) == ["GET /a"] and "SECRET" not in branch.markdown


def marks_of(listing):
    return {each["trigger"]["name"]: each["is_ambiguous"] for each in listing["shown"]}


def test_a_call_in_a_condition_does_not_stand_under_it(branch):
    body = """@RestController class Yard {
    @GetMapping("/a") void a(boolean shut) {
        if (shut
                || isFull()) {
            return;
        }
    }
    boolean isFull() { return false; } }"""
    [route] = reached_after_edit(branch, body, "false", "true")["routes"]["shown"]
    assert "shut" not in route["chain"][0]


@pytest.mark.parametrize(("statement", "is_caller"), [("", False), ("super.run();", True)])
def test_a_method_that_the_changed_class_overrides_leads_there_only_through_super(branch, statement, is_caller):
    body = f"""class Base {{ void run() {{ step(); }} void step() {{}} }} class Plain extends Base {{}}
class Own extends Base {{ void run() {{ {statement} }} void step() {{ int a = 1; }} }}"""
    reached_after_edit(branch, body, "a = 1", "a = 2")
    callers = [each["symbol"]["name"] for each in branch.data["blast_radius"]["callers"]["shown"]]
    assert ("Base#run()" in callers) == is_caller


def test_an_ambiguous_call_adds_no_call_to_each_overload(branch):
    body = "class Yard { void put(int a) {} void put(String a) {} void log() {} void go() { } }"
    reached_after_edit(branch, body, "go() { }", "go() { put(org.lib.Ids.next()); log(); }")
    assert [each["callee"]["name"] for each in branch.data["structure"]["added"]["calls"]["shown"]] == ["Yard#log()"]


def test_a_constant_is_renamed_to_the_one_with_its_text(branch):
    old, make = 'static final Object URL = String.valueOf("b");', "static final Object {} = String.valueOf({});"
    new = make.format("HOST", '"a"') + "\n" + make.format("LINK", '"b"')
    body = f"class Yard {{\n{old}\nObject all() {{ return java.util.List.of(URL); }} }}"
    reach = reached_after_edit(
        branch,
        body,
        f"{old}\nObject all() {{ return java.util.List.of(URL",
        f"{new}\nObject all() {{ return java.util.List.of(HOST, LINK",
    )
    assert [each["name"] for each in reach["added"]["shown"]] == ["Yard#HOST"]


def test_a_handler_of_exceptions_and_a_listener_of_everything_may_only_be_reached(branch):
    body = """class Sold {} @RestController class Yard { ApplicationEventPublisher events;
    @GetMapping("/a") void a() {}
    @ExceptionHandler void failed(Exception error) { Log.note(); } }
@RestController class Till { ApplicationEventPublisher events;
    @GetMapping("/b") void b() { events.publishEvent(new Sold()); }
    @GetMapping("/c") void c() { Log.note(); } }
@Service class Log { @EventListener void on(Object event) { note(); } static void note() { int a = 1; } }"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert marks_of(reach["routes"]) == {"GET /a": True, "GET /b": True, "GET /c": False}


def test_a_handler_that_only_stands_beside_an_edit_may_only_be_reached(branch):
    body = """@Configuration class Yard { @Bean RouterFunction<ServerResponse> routes() {
    return RouterFunctions.route()
        .GET("/a", request -> ServerResponse.status(200).build())
        .GET("/b", request -> ServerResponse.status(400).build())
        .build(); } }"""
    reach = reached_after_edit(branch, body, "400", "404", "org.springframework.web.servlet.function.*")
    assert marks_of(reach["routes"]) == {"GET /a": True, "GET /b": False}


def test_an_enums_new_helper_leaves_those_who_ask_for_all_alone(branch):
    body = """enum Tone { HIGH, LOW }
@RestController class Yard { @GetMapping("/all") Object all() { return Tone.values(); } }"""
    assert triggers(reached_after_edit(branch, body, "LOW }", "LOW; static int MOST = 2; }")["routes"]) == []


def test_the_nearest_test_is_one_that_changed_too(branch):
    test = "package app; class YardTest {{ @org.junit.jupiter.api.Test void alone() {{ new Yard().go(); }} {} }}"
    files = {"src/main/java/app/Yard.java": java("class Yard { void go() { int a = 1; } void via() { go(); } }")}
    base = branch.commit(files=files | {"src/test/java/app/YardTest.java": test.format("")})
    added = test.format("@org.junit.jupiter.api.Test void fresh() { new Yard().via(); }")
    branch.commit(("src/main/java/app/Yard.java", "a = 1", "a = 2"), files={"src/test/java/app/YardTest.java": added})
    branch.report(base=base)
    [row] = branch.data["reach"]["declarations"]["shown"]
    assert (row["nearest_test"]["name"], row["is_test_changed"]) == ("YardTest#fresh()", True)


def test_a_new_declaration_shows_its_head_without_any_value(branch):
    new = '@Service class Gate extends Yard { @Value("${pin:SECRET}") String pin = "SECRET"; }'
    rows = reached_after_edit(branch, "class Yard {} // More", "// More", new)["declarations"]["shown"]
    assert [each["details"]["shown"][0]["after"] for each in rows] == [
        "@Service class Gate extends Yard",
        "@Value(${pin}) String pin",
    ]


def test_a_test_class_that_changes_its_module(branch):
    files = {"settings.gradle": "include 'a', 'b'", "a/build.gradle": "", "b/build.gradle": ""}
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() {} }"
    base = branch.commit(files=files | {"a/src/test/java/app/YardTest.java": test})
    (branch.repo.root / "a/src/test/java/app/YardTest.java").unlink()
    branch.commit(files={"b/src/test/java/app/YardTest.java": test})
    branch.report(base=base)
    assert [each["name"] for each in branch.data["reach"]["tests_moved"]["shown"]] == ["YardTest"]


def test_a_call_through_an_interface_is_a_certain_use_only_without_rivals_or_mocks(branch):
    files = {
        "src/main/java/app/Yard.java": java("""interface Gate { void open(); } interface Tap { void turn(); }
class Wide implements Gate, Tap { public void open() { int a = 1; } public void turn() { int b = 1; } }
class Slim implements Tap { public void turn() {} }
class Yard { void go(Gate gate, Tap tap) { gate.open(); tap.turn(); } }"""),
        "src/test/java/app/YardTest.java": "package app; class YardTest { void stub(Gate mock) { mock.open(); } }",
    }
    base = branch.commit(files=files)
    branch.commit(("src/main/java/app/Yard.java", "= 1", "= 2"))
    branch.report(base=base)
    rows = branch.data["reach"]["declarations"]["shown"]
    assert [(each["certain_users"], each["users"]) for each in rows] == [(1, 2), (0, 1)]


def test_the_graphs_changes_list_no_field_as_a_method_and_no_call_that_only_followed_a_signature(branch):
    old = "Yard(int size) { log(); }"
    body = f"class Yard {{ {old} static void log() {{}} }}"
    reached_after_edit(branch, body, old, "Object lock = new Object();\nYard(long size) { log(); }")
    added, removed = (branch.data["structure"][side] for side in ("added", "removed"))
    assert [each["name"] for each in added["methods"]["shown"]] == ["Yard#<init>(long)"]
    assert added["calls"]["total"] == removed["calls"]["total"] == 0


def test_beans_exclude_each_other_across_an_event(branch):
    body = """class Sold {}
@ConditionalOnProperty(name = "role", havingValue = "core") @RestController class Yard {
    ApplicationEventPublisher events;
    @GetMapping("/a") void a() { events.publishEvent(new Sold()); } }
@ConditionalOnProperty(name = "role", havingValue = "edge") @Service class Gate {
    @EventListener void on(Sold sold) { int a = 1; } }"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2", "org.springframework.boot.autoconfigure.condition.*")
    assert marks_of(reach["routes"]) == {"GET /a": True}


def test_a_lifecycle_method_that_only_stores_a_callback_may_reach_it(branch):
    body = """class Loop { Runnable step; Loop(Runnable step) { this.step = step; } void launch() { step.run(); } }
@Service class Yard { Loop loop;
    @jakarta.annotation.PostConstruct void init() { loop = new Loop(this::sweep); }
    void sweep() { int a = 1; } }"""
    assert list(marks_of(reached_after_edit(branch, body, "a = 1", "a = 2")["lifecycle"]).values()) == [True]


def test_a_case_on_the_calls_own_line_and_a_condition_of_two_lines_are_quoted_whole(branch):
    body = """@RestController class Yard {
    @GetMapping("/a") void a(String kind) {
        switch (kind) {
            case "wet" -> dry(kind);
        }
    }
    void dry(String kind) {
        if (kind.isBlank()
                && kind.isEmpty()) {
            scrub();
        }
    }
    void scrub() { int a = 1; } }"""
    [route] = reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]["shown"]
    assert 'case "wet"' in route["chain"][0] and "kind.isBlank() ..." in route["chain"][1]


def test_another_constructor_that_one_calls_is_no_new_object(branch):
    body = """class Base { Base(int a) {} }
class Yard extends Base { Yard(int a, int b) { super(a); } Yard(int a) { super(a); } }"""
    reach = reached_after_edit(branch, body, "Yard(int a) { super(a); }", "Yard(int a) { this(a, 0); }")
    assert [each["details"]["total"] for each in reach["declarations"]["shown"]] == [0]


def test_a_classs_new_visibility_leaves_its_members_alone(branch):
    body = """public class Yard { int check() { return 1; } }
@RestController class Till { @GetMapping("/a") int a() { return new Yard().check(); } }"""
    assert triggers(reached_after_edit(branch, body, "public class Yard", "class Yard")["routes"]) == []


def details_of(row):
    return [(each["aspect"], each["before"], each["after"]) for each in row["details"]["shown"]]


@pytest.mark.parametrize(
    ("old", "new", "texts"),
    [
        ("", '@com.fasterxml.jackson.annotation.JsonProperty("is_full")', ["is_full"]),
        (
            "@jakarta.validation.constraints.Size(min = 1, max = 5)",
            "@jakarta.validation.constraints.Size(min = 1, max = 9)",
            ["max = 5", "max = 9"],
        ),
        (
            '@io.swagger.v3.oas.annotations.media.Schema(type = "object")',
            '@io.swagger.v3.oas.annotations.media.Schema(type = "string")',
            ["string"],
        ),
        ('@Value("${yard.pin:OLD}")', '@Value("${yard.pin:SECRET}")', ["yard.pin"]),
        ("", '@Value("SECRET")', ["@Value"]),
        ("", '@org.lib.Login(password = "SECRET")', ["@Login"]),
    ],
)
def test_an_annotations_arguments_are_shown_unless_they_may_be_a_keys_value(branch, old, new, texts):
    reach = reached_after_edit(branch, f"class Yard {{ {old} String full; }}", f"{old} String", f"{new} String")
    said = str(details_of(reach["declarations"]["shown"][0]))
    assert all(each in said for each in texts) and "min" not in said and "SECRET" not in branch.markdown


def test_a_static_call_of_another_librarys_class_and_parameters_in_another_order(branch):
    old, new = "int a, String b) { Bytes.hex(a); }", "String b, int a) { Hex.hex(a); }"
    reach = reached_after_edit(branch, f"class Yard {{ void go({old} }}", old, new, "org.old.Bytes", "org.fresh.Hex")
    [row] = reach["declarations"]["shown"]
    assert [after for _, _, after in details_of(row)] == [None, "Hex.hex", "Bytes.hex"]


def test_what_differs_in_the_tests_and_their_scenarios(branch):
    path, feature = "src/test/java/app/YardTest.java", "src/test/resources/yard.feature"
    test = "package app; import org.junit.jupiter.api.*;\nclass YardTest {\n@Test void old() {}\n}"
    files = {"src/main/java/app/Yard.java": java("class Yard { void go() {} }"), path: test}
    base = branch.commit(files=files | {feature: "Feature: Yard\n  Scenario: It opens\n"})
    added = "// The gate is shut.\n@Test void uc7() { new Yard().go(); }\n@Disabled @Test void old"
    branch.commit((path, "@Test void old", added), (feature, "opens", "opens\n  Scenario Outline: It shuts"))
    branch.report(base=base)
    said = {
        each["symbol"]["name"]: [e[2] for e in details_of(each)]
        for each in branch.data["reach"]["test_details"]["shown"]
    }
    assert said["yard.feature"] == ["It shuts"] and said["YardTest#old()"] == ["@Disabled"]
    assert said["YardTest#uc7()"][0] == "The gate is shut." and "go" in said["YardTest#uc7()"][1]


def test_the_tests_of_a_renamed_class_are_not_edited(branch):
    path = "src/test/java/app/YardTest.java"
    body = "@Nested class Old { @Test void a() { int a; } @Test void b() { int b; } }"
    base = branch.commit(files={path: f"package app; import org.junit.jupiter.api.*; class YardTest {{ {body} }}"})
    branch.commit((path, "Old", "Fresh"))
    branch.report(base=base)
    reach = branch.data["reach"]
    assert [each["name"] for each in reach["tests_moved"]["shown"]] == ["YardTest.Fresh"]
    assert not any("#" in each["name"] for each in reach["tests_edited"]["shown"])


def test_a_new_job_shows_no_default_of_a_new_key(branch):
    job = java('@Service class Yard { @Scheduled(cron = "${yard.cron:SECRET}") void sweep() {} }')
    branch.commit(files={"src/main/java/app/Yard.java": job, "src/main/resources/application.yml": "yard.cron: SECRET"})
    branch.report()
    assert "yard.cron" in triggers(branch.data["reach"]["entry_points_added"])[0] and "SECRET" not in branch.markdown


def test_loading_a_class_is_no_firm_way_to_what_its_other_fields_use(branch):
    body = """class Rules { static Object make() { return 1; } }
class Limits { static final Object MOST = Rules.make(), NAME = new Object(); }
@RestController class Yard {
    @GetMapping("/most") Object most() { return Limits.MOST; }
    @GetMapping("/name") Object name() { return Limits.NAME; } }"""
    marks = marks_of(reached_after_edit(branch, body, "return 1", "return 2")["routes"])
    assert marks == {"GET /most": False, "GET /name": True}


def test_a_test_is_not_near_by_the_arguments_of_its_sibling(branch):
    base_class = """package app; abstract class Upgrades {
    @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.MethodSource void ages(int a) {} }"""
    test = "package app; class {}Test extends Upgrades {{ static int[] ages() {{ return new int[] {{1}}; }} }}"
    files = {f"src/test/java/app/{name}Test.java": test.format(name) for name in ("Tap", "Vat")}
    base = branch.commit(files=files | {"src/test/java/app/Upgrades.java": base_class})
    branch.commit(("src/test/java/app/VatTest.java", "{1}", "{2}"))
    branch.report(base=base)
    classes = branch.data["blast_radius"]["test_classes"]["shown"]
    assert [each["symbol"]["name"] for each in classes if not each["is_remote"]] == ["VatTest"]


def test_an_import_by_wildcard_changes_no_annotation(branch):
    body = '@Table(name = "vats") public class Yard {}'
    reached_after_edit(branch, body, "jakarta.persistence.Table", "jakarta.persistence.*", "jakarta.persistence.Table")
    assert branch.data["contracts"] == []


def test_what_no_changed_test_can_reach_is_said_only_where_that_is_certain(branch):
    yard, test = "src/main/java/app/Yard.java", "src/test/java/app/YardTest.java"
    far = " ".join(f"void step{number}() {{ step{number + 1}(); }}" for number in range(12))
    base = branch.commit(
        files={yard: java(f"class Yard {{ {far} void step12() {{ int a = 1; }} void idle() {{ int b = 1; }} }}")}
    )
    text = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() { new Yard().step0(); } }"
    branch.commit((yard, "= 1", "= 2"), files={test: text})
    branch.report(base=base)
    rows = branch.data["reach"]["declarations"]["shown"]
    assert [each["symbol"]["name"] for each in rows if each["is_beyond_changed_tests"]] == ["Yard#idle()"]
