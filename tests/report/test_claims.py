"""The comment asserts only what the code shows, and marks the rest."""

import pytest

from tests.frameworks.asking import PACKAGES, java, rows
from tests.report.test_reach import triggers


def reached_after_edit(branch, body, old, new, *imports):
    path = "src/main/java/app/Yard.java"
    base = branch.commit(files={path: java(body, *(f"{each}.*" for each in PACKAGES), *imports)})
    branch.commit((path, old, new))
    branch.report(base=base)
    reach = branch.data["reach"]
    marks = {row["trigger"]: row["provenance"] == "AMBIGUOUS" for row in rows(branch.impact(base), "entry_points")}
    for each in (each for kind in ("routes", "listeners", "jobs") for each in reach[kind]["shown"]):
        assert marks[each["trigger"]["name"]] == each["is_ambiguous"], "`impact --base` must have the same doubts"
    return reach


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


@pytest.mark.parametrize("mark", ["@lombok.Setter", "@lombok.Setter(lombok.AccessLevel.PUBLIC)"])
def test_a_new_annotation_of_lomboks_leaves_the_other_members_alone(branch, mark):
    body = """class Rules { int most; int check() { return 1; } }
@RestController class Yard { @GetMapping("/a") int a() { return new Rules().check(); } }"""
    assert triggers(reached_after_edit(branch, body, "class Rules", f"{mark} class Rules")["routes"]) == []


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


def test_a_classs_new_visibility_leaves_its_members_alone(branch):
    body = """public class Yard { int check() { return 1; } }
@RestController class Till { @GetMapping("/a") int a() { return new Yard().check(); } }"""
    assert triggers(reached_after_edit(branch, body, "public class Yard", "class Yard")["routes"]) == []


def test_loading_a_class_is_no_firm_way_to_what_its_other_fields_use(branch):
    body = """class Rules { static Object make() { return 1; } }
class Limits { static final Object MOST = Rules.make(), NAME = new Object(); }
@RestController class Yard {
    @GetMapping("/most") Object most() { return Limits.MOST; }
    @GetMapping("/name") Object name() { return Limits.NAME; } }"""
    marks = marks_of(reached_after_edit(branch, body, "return 1", "return 2")["routes"])
    assert marks == {"GET /most": False, "GET /name": True}


def test_a_batch_job_counts_once_whatever_its_steps(branch):
    body = """class Yard { static Object sweep() { int a = 1; return null; }
    Object first() { return new StepBuilder("first").tasklet((a, b) -> sweep()).build(); }
    Object last() { return new StepBuilder("last").tasklet((a, b) -> sweep()).build(); }
    Object job() { return new JobBuilder("night").start(first()).next(last()).build(); } }"""
    builders = (f"org.springframework.batch.core.{each}Builder" for each in ("job.builder.Job", "step.builder.Step"))
    assert triggers(reached_after_edit(branch, body, "a = 1", "a = 2", *builders)["jobs"]) == ["Batch job night"]


@pytest.mark.parametrize(("name", "ends"), [("via", ["Yard#via(Ping)"]), ("other", [])])
def test_the_start_of_a_chain_is_named_where_an_unresolved_call_may_lead_to_it(branch, name, ends):
    overloads = " ".join(f"void via(org.lib.Note{number} note) {{}}" for number in range(9))
    body = f"""class Yard {{ void go() {{ int a = 1; }} void via(org.lib.Ping ping) {{ go(); }} {overloads}
    void start(org.lib.Box box) {{ {name}(box.getPing()); }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert [each["name"] for each in reach["unresolved_ends"]["shown"]] == ends


def test_an_override_that_only_tests_are_known_to_call_may_be_behind_an_unresolved_call(branch):
    others = " ".join(f"class Other{number} {{ void handle(Object a) {{}} }}" for number in range(9))
    body = f"""interface Step extends org.lib.Point {{ void handle(Object a); }} {others}
class Yard implements Step {{ public void handle(Object a) {{ go(); }} void go() {{ int a = 1; }}
    void start(org.lib.Flow flow) {{ flow.reduce((all, step) -> all.map(step::handle)); }} }}"""
    test = "package app; class YardTest { @org.junit.jupiter.api.Test void runs() { new Yard().handle(1); } }"
    branch.commit(files={"src/test/java/app/YardTest.java": test})
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert [each["name"] for each in reach["unresolved_ends"]["shown"]] == ["Yard#handle(Object)"]


@pytest.mark.parametrize(("rival", "brackets"), [("class Slim implements Gate { public void open() {} }", 1), ("", 0)])
def test_a_chain_shows_where_it_takes_one_of_several_implementations(branch, rival, brackets):
    body = f"""interface Gate {{ void open(); }} {rival}
@Service class Wide implements Gate {{ public void open() {{ int a = 1; }} }}
@RestController class Yard {{ java.util.List<Gate> gates;
    @GetMapping("/a") void a() {{ for (Gate gate : gates) gate.open(); }} }}"""
    double = "package app; class Fake implements Gate { public void open() {} }"
    branch.commit(files={"src/test/java/app/Fake.java": double})
    [route] = reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]["shown"]
    assert route["chain"][0].count("[") == brackets


@pytest.mark.parametrize(
    ("expression", "doubtful"),
    [
        ("'${queue}'=='kafka' && '${role}'=='edge'", 1),
        ("('${role}'=='edge' || '${role}'=='web') && ('${queue}'=='kafka')", 1),
        ("'${queue}'=='kafka' && '${role}'=='core'", 0),
        ("'${queue}'=='kafka' || '${mode}'=='a' && '${role}'=='edge'", 0),
        ("!('${queue}'=='kafka' && '${role}'=='edge')", 0),
    ],
)
def test_each_term_of_a_condition_may_exclude_a_bean(branch, expression, doubtful):
    body = f"""@ConditionalOnExpression("'${{role}}'=='core'") @Service class Yard {{
    Gate gate; @Scheduled(fixedRate = 1) void sweep() {{ gate.open(); }} }}
@ConditionalOnExpression("{expression}") @Service class Gate {{ void open() {{ int a = 1; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2", "org.springframework.boot.autoconfigure.condition.*")
    assert (reach["jobs"]["total"], reach["doubtful"]["jobs"]) == (1, doubtful)


@pytest.mark.parametrize(("event", "doubtful"), [("Placed", 0), ("org.lib.Ready", 1)])
def test_a_listener_for_the_start_only_wires_its_callbacks(branch, event, doubtful):
    body = f"""record Placed() {{}}
class Loop {{ Runnable step; Loop(Runnable step) {{ this.step = step; }} void launch() {{ step.run(); }} }}
@Service class Yard {{ Loop loop; void go() {{ int a = 1; }}
    @EventListener void on({event} event) {{ loop = new Loop(this::go); }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert (reach["listeners"]["total"], reach["doubtful"]["listeners"]) == (1, doubtful)


@pytest.mark.parametrize(("guard", "doubtful"), [('!"shut".equals(word)', 1), ("word == null", 0)])
def test_a_guard_that_admits_only_some_words_is_a_branch(branch, guard, doubtful):
    body = f"""@RestController class Yard {{
    @GetMapping("/a") void a(String word) {{
        if ({guard}) {{
            throw new IllegalArgumentException();
        }}
        pick(word);
    }}
    void pick(String word) {{
        if ("open".equals(word)) {{
            open();
        }}
    }}
    void open() {{ int a = 1; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert (reach["routes"]["total"], reach["doubtful"]["routes"]) == (1, doubtful)


def test_a_step_that_is_no_call_of_the_next_member_is_marked(branch):
    body = """@RestController class Yard { Runnable step; void go() { int a = 1; }
    void wire() { step = () -> go(); } @GetMapping("/a") void a() { step.run(); } }"""
    [route] = reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]["shown"]
    assert ["[" in each for each in route["chain"]] == [True, False, False]


def test_what_an_annotation_reads_is_not_surely_reached_by_a_call(branch):
    body = """@interface Notes { String value(); } class Texts { static final String HELP = "old"; }
@RestController class Yard {
    @Notes(Texts.HELP)
    @GetMapping("/a")
    void a() {}
    @GetMapping("/b") void b() { a(); } }"""
    assert marks_of(reached_after_edit(branch, body, '"old"', '"new"')["routes"]) == {"GET /a": False, "GET /b": True}


def test_two_routes_that_are_spelt_alike_have_a_box_each(branch):
    body = """@RestController class Yard { void go() { int a = 1; } void stop() { int b = 1; }
    @GetMapping(org.lib.Paths.ONE) void a() { go(); } @GetMapping(org.lib.Paths.TWO) void b() { stop(); } }"""
    reach = reached_after_edit(branch, body, "= 1", "= 2")
    assert len(set(triggers(reach["routes"]))) == 1
    assert len({each["source"] for each in branch.data["diagram"]["arrows"]}) == 2


def test_a_case_label_does_not_surely_reach_the_code_of_its_constant(branch):
    body = """enum Tone { HIGH(1), LOW(0); Tone(int level) {} }
@RestController class Yard {
    @GetMapping("/value") Object value() { return Tone.HIGH; }
    @GetMapping("/label") void label(Tone tone) {
        switch (tone) {
            case HIGH -> {}
        }
    } }"""
    reach = reached_after_edit(branch, body, "HIGH(1)", "HIGH(2)")
    assert marks_of(reach["routes"]) == {"GET /value": False, "GET /label": True}


def test_an_old_call_that_gets_a_new_override_is_not_drawn_as_new(branch):
    body = """interface Store { void find(); } interface Parts extends Store {}
abstract class Base implements Store { public void find() {} }
@Service class Other extends Base { public void find() {} }
@Service class Shelf extends Base implements Parts { /* More */ }
@Service class Desk { Parts parts; void load() { int a = 1; parts.find(); } }
@RestController class Yard { Desk desk; @GetMapping("/a") void a() { desk.load(); } }"""
    reach = reached_after_edit(branch, body, "/* More */", "public void find() { int a = 1; new Object(); }")
    assert [each["edit"] for each in branch.data["diagram"]["arrows"]] == [None, None]
    assert not any("[" in each for each in reach["routes"]["shown"][0]["chain"])


@pytest.mark.parametrize(
    ("other", "is_marked"), [("Object spare() { return new Loop(new Slim()); }", True), ("", False)]
)
def test_what_a_field_holds_depends_on_who_made_its_object(branch, other, is_marked):
    body = f"""interface Gate {{ void open(); }} class Slim implements Gate {{ public void open() {{}} }}
class Wide implements Gate {{ public void open() {{ int a = 1; }} }}
class Loop {{ Gate gate; Loop(Gate gate) {{ this.gate = gate; }} void start() {{ gate.open(); }} }}
@RestController class Yard {{ Loop loop; Object make() {{ return new Loop(new Wide()); }} {other}
    @GetMapping("/a") void a() {{ loop.start(); }} }}"""
    assert marks_of(reached_after_edit(branch, body, "a = 1", "a = 2")["routes"]) == {"GET /a": is_marked}


@pytest.mark.parametrize(
    ("use", "doubtful"),
    [
        ("void on(Placed event) { new Clerk().onApplicationEvent(event); }", 1),
        ("Clerk clerk = new Clerk(); void on(Placed event) { clerk.onApplicationEvent(event); }", 1),
        ("void on(ConfigurableApplicationContext context) { context.addApplicationListener(new Clerk()); }", 0),
        ("void on(org.lib.Builder builder) { builder.listeners(new Clerk()); }", 0),
        ("@Bean Object clerk() { return new Clerk(); }", 0),
        ("", 0),
    ],
)
def test_a_listener_that_the_project_keeps_to_itself_is_marked(branch, use, doubtful):
    body = f"""class Placed {{}} @Configuration class Yard {{ {use} }}
class Clerk implements ApplicationListener<Placed> {{
    @Override public void onApplicationEvent(Placed event) {{ int a = 1; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert (reach["listeners"]["total"], reach["doubtful"]["listeners"]) == (1, doubtful)


@pytest.mark.parametrize(
    ("use", "doubtful"),
    [
        ("new Job().run()", 1),
        ("Job job = new Job(); java.util.Optional.of(1).ifPresent(each -> job.run())", 1),
        ("new Thread(new Job()).start()", 0),
        ("org.lib.Pool.submit(new Job())", 0),
    ],
)
def test_a_callback_that_no_library_is_given_is_marked(branch, use, doubtful):
    body = f"""class Job implements Runnable {{ @Override public void run() {{ int a = 1; }} }}
class Yard {{ void go() {{ {use}; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert (reach["callbacks"]["total"], reach["doubtful"]["callbacks"]) == (1, doubtful)


@pytest.mark.parametrize(
    ("rules", "use", "doubtful"),
    [
        ("enum Rules { A;", 'Rules.valueOf("A")', 1),
        ("class Rules { static final Rules A = new Rules();", "Rules.A", 1),
        ("class Rules { static final java.util.function.Supplier<Rules> A = () ->\nnew Rules();", "Rules.A.get()", 0),
    ],
)
def test_a_part_of_an_object_that_is_made_as_its_class_loads_is_marked(branch, rules, use, doubtful):
    body = f"""{rules}
    Rules() {{ int a = 1; }} }}
@RestController class Yard {{ @GetMapping("/a") Object a() {{ return {use}; }} }}"""
    reach = reached_after_edit(branch, body, "a = 1", "a = 2")
    assert (reach["routes"]["total"], reach["doubtful"]["routes"]) == (1, doubtful)
