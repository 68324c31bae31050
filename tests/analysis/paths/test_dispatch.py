"""A call through an interface leads to the implementations that its chain picks. What stays open is counted apart."""

import pytest

from tests.analysis.paths.asking import IMPORTS, LEDGER, app, behind, entries, routed, runs
from tests.answers.shop import view_in
from tests.frameworks.asking import application, java, member, question, rows

NAMES = ("pay", "cancel", "audit", "close", "renew")
BODIES = {"pay": "Ledger.charge();", "cancel": "Ledger.refund();"}


def handlers(template):
    """In the template, `$n` is the name, `$N` the same in capitals, `$C` its class and `$B` the body."""
    return "\n".join(
        template.replace("$n", name)
        .replace("$N", name.upper())
        .replace("$C", name.title())
        .replace("$B", f"public void handle() {{ {BODIES.get(name, '')} }}")
        for name in NAMES
    )


def desk(sending, unknown="key", key_type="String"):
    routes = "\n".join(f"route {name}(String json) {{ {sending(name)}; }}" for name in NAMES[:3])
    return f"""enum Kind {{ PAY, CANCEL, AUDIT, CLOSE, RENEW }}
        @RestController class Desk {{ @Autowired Bus bus; {routes}
            route any({key_type} key) {{ bus.send({unknown}); }} }}"""


def by_builder(name):
    return f"var m = new Maker().json(json); bus.send(json == null ? m.{name}().build() : m.card().build())"


TAKES = 'public boolean takes(String key) { return "$n".equals(key); }'
PLAIN = "interface Handler { void handle(); }"
BY_TEXT = desk(lambda name: f'bus.send("{name}")')
BY_KIND = desk(lambda name: f"bus.send(Kind.{name.upper()})", key_type="Kind")
KEYED = {
    "an annotation": f"""{PLAIN} @interface On {{ String[] value(); int rank(); String about(); }} {BY_TEXT}
        {handlers('@On(value = {"$n", "$n 2"}, rank = 1, about = "to $n") class $C implements Handler { $B }')}
        @Service class Bus {{ Map<String, Handler> all; void send(String key) {{ find(key).handle(); }}
            Handler find(String key) {{ return Optional.ofNullable(all.get(key)).orElseThrow(); }} }}""",
    "two values and a builder": f"""{PLAIN} @interface On {{ String entity(); String action(); }}
        {handlers('@Service @On(entity = "LOAN", action = "$N") class $C implements Handler { $B }')}
        @Service @On(entity = "CARD", action = "PAY") class Other implements Handler {{ public void handle() {{}} }}
        record Command(String entity, String action, String json) {{}}
        class Maker {{ String entity, action, json; Command build() {{ return new Command(entity, action, json); }}
            Maker json(String json) {{ this.json = json; return this; }}
            {handlers('Maker $n() { this.entity = "LOAN"; this.action = "$N"; return this; }')}
            Maker card() {{ entity = "CARD"; action = "PAY"; return this; }} }}
        @Service class Bus {{ Map<String, Handler> all;
            void send(Command c) {{ run(all.get(c.entity() + "|" + c.action())); }}
            void run(Handler h) {{ h.handle(); }} }}
        {desk(by_builder, key_type="Command")}""",
    "a bean's name": f"""{PLAIN} {BY_TEXT} {handlers('@Service("$n") class $C implements Handler { $B }')}
        @Service class Bus {{ @Autowired Map<String, Handler> all;
            void send(String key) {{ all.get(key).handle(); }} }}""",
    "part of a bean's name": f"""{PLAIN} {BY_TEXT} {handlers("@Service class $CHandler implements Handler { $B }")}
        @Service class Bus {{ ApplicationContext context;
            void send(String key) {{ context.getBean(key + "Handler", Handler.class).handle(); }} }}""",
    "a method and a map": f"""interface Handler {{ void handle(); Kind kind(); }} {BY_KIND}
        {handlers("@Service class $C implements Handler { $B public Kind kind() { return Kind.$N; } }")}
        @Service class Bus {{ final Map<Kind, Handler> all;
            Bus(List<Handler> found) {{
                all = found.stream().collect(java.util.stream.Collectors.toMap(Handler::kind, x -> x)); }}
            void send(Kind kind) {{ all.get(kind).handle(); }} }}""",
    "a method and a loop": f"""interface Handler {{ void handle(); Kind kind(); }} {BY_KIND}
        {handlers("@Service class $C implements Handler { $B public Kind kind() { return Kind.$N; } }")}
        @Service @RequiredArgsConstructor class Bus {{ final List<Handler> all;
            void send(Kind kind) {{ for (Handler each : all) if (each.kind() == kind) each.handle(); }} }}""",
    "a test and a stream": f"""interface Handler {{ void handle(); boolean takes(String key); }} {BY_TEXT}
        {handlers("@Service class $C implements Handler { $B " + TAKES + " }")}
        @Service class Bus {{ @Autowired List<Handler> all;
            void send(String key) {{
                all.stream().filter(each -> each.takes(key)).findFirst().ifPresent(Handler::handle); }} }}""",
    "a superclass's field": f"""abstract class Handler {{ final Kind kind;
            Handler(Kind kind) {{ this.kind = kind; }} abstract void handle(); }}
        {BY_KIND} {handlers("@Service class $C extends Handler { $C() { super(Kind.$N); } $B }")}
        @Service class Bus {{ final Map<Kind, Handler> all = new EnumMap<>(Kind.class);
            Bus(List<Handler> found) {{ found.forEach(each -> all.put(each.kind, each)); }}
            void send(Kind kind) {{ all.get(kind).handle(); }} }}""",
    "a type argument": f"""interface Handler<T> {{ void handle(); }} interface Order {{}}
        {handlers("record $COrder(String json) implements Order {}")}
        {handlers("@Service class $C implements Handler<$COrder> { $B }")}
        @Service class Bus {{ Map<Class<?>, Handler<?>> all;
            void send(Order order) {{ all.get(order.getClass()).handle(); }} }}
        {desk(lambda name: f"bus.send(new {name.title()}Order(json))", key_type="Order")}""",
    "a registration": f"""{PLAIN} {BY_TEXT} {handlers("class $C implements Handler { $B }")}
        @Service class Bus {{ final Map<String, Handler> all = new HashMap<>();
            Bus() {{ {handlers('on("$n", new $C());')} }}
            void on(String key, Handler handler) {{ all.put(key, handler); }}
            void send(String key) {{ all.get(key).handle(); }} }}""",
    "lambdas in a map": f"""{BY_TEXT} @Service class Bus {{
            final Map<String, Runnable> all = Map.of("pay", Ledger::charge,
                "cancel", () -> Ledger.refund(), "audit", () -> {{}});
            void send(String key) {{ all.get(key).run(); }} }}""",
    "a switch": f"""{PLAIN} {BY_KIND} {handlers("class $C implements Handler { $B }")}
        @Service class Bus {{ void send(Kind kind) {{ find(kind).handle(); }}
            Handler find(Kind kind) {{ return switch (kind) {{ {handlers("case $N -> new $C();")} }}; }} }}""",
}


@pytest.mark.parametrize("shape", KEYED)
def test_a_key_leads_only_to_its_handler_and_an_unknown_one_stays_open(tmp_path, shape):
    view = app(tmp_path, KEYED[shape])
    assert (entries(view), entries(view, "Ledger.refund")) == ({"pay"}, {"cancel"})
    places, entry_points = behind(view)
    assert (len(places), entry_points) == (1, 1)
    assert "Desk.any" not in {member(row["id"]) for row in rows(question(view, "impact", "Ledger.charge"), "members")}
    assert [runs(view, each) for each in ("pay", "cancel", "audit", "any")] == [{"charge"}, {"refund"}, set(), set()]


@pytest.mark.parametrize("package", ["integration", "longhaul", "booleans"])
def test_a_key_counts_in_a_package_whose_name_starts_like_a_primitive_type(tmp_path, package):
    source = java(routed(LEDGER + KEYED["a switch"]), *IMPORTS).replace("package app", f"package {package}")
    assert entries(view_in(tmp_path, {f"src/main/java/{package}/App.java": source})) == {"pay"}


def test_each_route_has_the_chain_through_its_own_handler(tmp_path):
    view = app(tmp_path, KEYED["a bean's name"].replace("Ledger.refund();", "Ledger.charge();"))
    found = rows(question(view, "impact", "Ledger.charge"), "entry_points")
    assert [list(map(member, row["path"])) for row in found] == [
        [f"Desk.{name}", "Bus.send", f"{name.title()}.handle", "Ledger.charge"] for name in ("pay", "cancel")
    ]


def test_an_unknown_key_stays_open_however_many_of_the_handlers_reach_the_code(tmp_path):
    source = KEYED["a switch"].replace("handle() {  }", "handle() { Ledger.charge(); }")
    assert entries(app(tmp_path, source)) == {"pay", "audit"}


def test_a_hundred_handlers_that_reach_the_code_name_only_their_own_routes(tmp_path):
    classes = (
        f'@Service("k{n}") class H{n} implements Handler {{'
        f" public void handle() {{ {'Ledger.charge();' * (n < 100)} }} }}"
        f'@RestController class D{n} {{ Bus bus; route r{n}() {{ bus.send("k{n}"); }} }}'
        for n in range(110)
    )
    bus = """class Bus { Map<String, Handler> all;
        void send(String key) { run(all.get(key)); } void run(Handler one) { one.handle(); } }"""
    found = rows(question(app(tmp_path, "\n".join([PLAIN, bus, *classes])), "impact", "Ledger.charge"), "entry_points")
    assert {(row["name"], member(row["path"][-2])) for row in found} == {(f"r{n}", f"H{n}.handle") for n in range(100)}


BEANS = PLAIN + handlers("@Service class $C implements Handler { $B }")


@pytest.mark.parametrize(
    "field",
    [
        '@Autowired @Qualifier("$n") Handler h;',
        '@Resource(name = "$n") Handler h;',
        "Handler h; Desk_$n(Handler $n) { h = $n; }",
        "final Handler h = new $C();",
        "Handler h; Desk_$n($C given) { use(given); } private void use(Handler given) { h = given; }",
    ],
)
def test_a_field_leads_only_to_what_it_is_given(tmp_path, field):
    view = app(tmp_path, BEANS + handlers(f"@RestController class Desk_$n {{ {field} route $n() {{ h.handle(); }} }}"))
    assert (entries(view), behind(view)) == ({"pay"}, (set(), 0))
    assert (runs(view, "pay"), runs(view, "cancel")) == ({"charge"}, {"refund"})


def test_the_primary_bean_wins_unless_a_condition_may_leave_it_out(tmp_path):
    source = BEANS + "@RestController class Desk { @Autowired Handler h; route go() { h.handle(); } }"
    for number, (marks, reached) in enumerate([("@Primary", set()), ('@Primary @Profile("x")', {"go"})]):
        view = app(tmp_path / str(number), source.replace("class Cancel", f"{marks} class Cancel"))
        assert (entries(view), entries(view, "Ledger.refund")) == (reached, {"go"})


def test_a_loop_over_all_beans_runs_each(tmp_path):
    source = "@RestController class Desk { @Autowired List<Handler> all; route go() { all.forEach(Handler::handle); } }"
    view = app(tmp_path, BEANS + source)
    assert (entries(view), runs(view, "go")) == ({"go"}, {"charge", "refund"})


def test_the_beans_that_a_bean_method_is_given_are_followed_through_a_method_reference(tmp_path):
    source = """@Configuration class Setup { void use(Handler one) { one.handle(); }
        @Bean Object wire(ObjectProvider<Handler> all) { all.stream().forEach(this::use); return null; } }"""
    assert entries(app(tmp_path, BEANS + source)) == {"Setup.wire"}


def test_an_object_of_which_nothing_is_known_is_followed_among_few_and_open_among_many(tmp_path):
    source = """@RestController class Desk { lib.Store store; route go() { load(); }
        void load() { ((Handler) store.load()).handle(); } }"""
    many = app(tmp_path / "many", BEANS + source)
    assert (entries(many), behind(many)) == (set(), ({"Desk.load"}, 1))
    assert [row["name"] for row in rows(question(many, "explore", "POST /go"), "open")] == ["handle"]
    few = app(tmp_path / "few", "\n".join(BEANS.split("\n")[:2]) + source)
    assert (entries(few), behind(few)) == ({"go"}, (set(), 0))


def test_an_unknown_object_is_followed_when_most_implementations_each_reach_the_code(tmp_path):
    bodies = ["Ledger.charge();"] * 5 + ["Ledger.refund();"] * 2
    classes = (f"class H{n} implements Handler {{ public void handle() {{ {own} }} }}" for n, own in enumerate(bodies))
    source = "@RestController class Desk { lib.Store store; route go() { ((Handler) store.load()).handle(); } }"
    view = app(tmp_path, "\n".join([PLAIN, *classes, source]))
    assert (entries(view), behind(view)) == ({"go"}, (set(), 0))
    assert (entries(view, "Ledger.refund"), behind(view, "Ledger.refund")) == (set(), ({"Desk.go"}, 1))


def test_a_caller_of_the_interface_has_the_chain_through_the_implementation_that_it_holds(tmp_path):
    routes = " ".join(f"route {name}() {{ Handler one = new {name.title()}(); one.handle(); }}" for name in NAMES)
    view = app(tmp_path, f"{BEANS.replace('refund', 'charge')} @RestController class Desk {{ {routes} }}")
    found = rows(question(view, "impact", "Ledger.charge"), "entry_points")
    assert sorted(list(map(member, row["path"])) for row in found) == [
        [f"Desk.{name}", f"{name.title()}.handle", "Ledger.charge"] for name in ("cancel", "pay")
    ]


def test_a_template_method_leads_to_the_hook_of_the_object_that_it_is_called_on(tmp_path):
    view = app(
        tmp_path,
        "abstract class Base { void run() { step(); } void step() { handle(); } abstract void handle(); }"
        + handlers("class $C extends Base { $B }")
        + "class Runner { static void start(Base job) { job.run(); } }"
        + handlers("@RestController class Desk_$n { route $n() { Runner.start(new $C()); } }"),
    )
    assert (entries(view), runs(view, "cancel")) == ({"pay"}, {"refund"})


def test_listeners_that_share_a_method_each_get_their_own_events(tmp_path):
    view = app(
        tmp_path,
        """abstract class Base<T> implements ApplicationListener<T> { abstract void handle();
            @Override public void onApplicationEvent(T event) { handle(); } }"""
        + handlers("class $CEvent extends ApplicationEvent {} @Component class $C extends Base<$CEvent> { $B }")
        + "@RestController class Desk { ApplicationEventPublisher events;"
        + handlers("route $n() { events.publishEvent(new $CEvent()); }")
        + "}",
    )
    assert entries(view) == {"pay", "Base.onApplicationEvent"}


GENERIC = "interface Store<T> { void handle(); }" + handlers(
    "class $CRow {} @Service class $C implements Store<$CRow> { $B }"
)


@pytest.mark.parametrize(
    ("base", "heir"),
    [
        ("@Autowired Store<T> store;", ""),
        ("final Store<T> store; Crud(Store<T> store) { this.store = store; }", "Desk_$n($C own) { super(own); }"),
    ],
)
def test_an_inherited_route_leads_to_what_its_own_class_was_given(tmp_path, base, heir):
    view = app(
        tmp_path,
        f"{GENERIC} abstract class Crud<T> {{ {base} @PostMapping public void go() {{ store.handle(); }} }}"
        + handlers(f'@RestController @RequestMapping("/$n") class Desk_$n extends Crud<$CRow> {{ {heir} }}'),
    )
    assert (entries(view), behind(view)) == ({"pay"}, (set(), 0))
    assert (runs(view, "pay"), runs(view, "cancel")) == ({"charge"}, {"refund"})


def test_each_subclass_gives_its_own_key(tmp_path):
    view = app(
        tmp_path,
        KEYED["a bean's name"].replace("route ", "void ")
        + "abstract class Base { Bus bus; abstract String key(); @PostMapping public void go() { bus.send(key()); } }"
        + handlers('@RestController @RequestMapping("/$n") class D$C extends Base { String key() { return "$n"; } }'),
    )
    assert (entries(view), runs(view, "cancel")) == ({"pay"}, {"refund"})


def test_a_type_argument_that_is_only_object_rules_no_implementation_out(tmp_path):
    desk = """@RestController class Desk { @Autowired List<Store<?>> all;
        <T> Store<T> first() { return (Store<T>) all.get(0); } route go() { first().handle(); } }"""
    view = app(tmp_path, GENERIC + desk)
    assert behind(view) == ({"Desk.go"}, 1)


def test_a_loop_over_a_map_runs_all_that_were_put_there_by_their_keys(tmp_path):
    source = KEYED["a method and a loop"].replace(
        "final List<Handler> all;",
        """Map<Kind, Handler> all;
        void fill(@Autowired List<Handler> found) { for (Handler each : found) all.put(each.kind(), each); }""",
    )
    source = source.replace("each : all) if (each.kind() == kind)", "each : all.values())")
    assert entries(app(tmp_path, source)) == {"pay", "cancel", "audit", "any"}


def test_a_module_of_guice_says_what_is_injected(tmp_path):
    view = app(
        tmp_path,
        PLAIN
        + handlers("class $C implements Handler { $B }")
        + "class Wiring extends com.google.inject.AbstractModule { void configure() {"
        + "bind(Handler.class).to(Pay.class);"
        + 'bind(Handler.class).annotatedWith(com.google.inject.name.Names.named("other")).to(Cancel.class); } }'
        + """@RestController class Desk { @javax.inject.Inject Handler one;
            @javax.inject.Inject @javax.inject.Named("other") Handler two;
            route pay() { one.handle(); } route cancel() { two.handle(); } }""",
    )
    assert (entries(view), entries(view, "Ledger.refund")) == ({"pay"}, {"cancel"})


def test_a_loop_that_asks_for_no_key_runs_all_though_another_does(tmp_path):
    everyone = "void ring() { for (Handler each : all) each.handle(); } void send("
    source = KEYED["a method and a loop"].replace("void send(", everyone).replace("bus.send(key)", "bus.ring()")
    assert entries(app(tmp_path, source)) == {"pay", "any"}


def test_an_enum_constant_runs_its_own_body(tmp_path):
    view = app(
        tmp_path,
        f"enum Step {{ {handlers('$N { $B },')}; abstract void handle(); }}"
        + handlers("@RestController class Desk_$n { route $n() { Step.$N.handle(); } }"),
    )
    assert (entries(view), runs(view, "cancel")) == ({"pay"}, {"refund"})


def test_a_chain_stays_within_one_application(tmp_path):
    files = {
        "settings.gradle": "include 'shared', 'admin', 'portal'",
        "shared/build.gradle": "",
        "shared/src/main/java/app/Gate.java": java(
            "interface Users { void load(); } class Audit { static void note() {} }"
            "@Component class Gate { @Autowired Users users; void check() { users.load(); } }"
        ),
    }
    for name, way in (("admin", "Audit.note();"), ("portal", "far(); } void far() { Audit.note();")):
        files[f"{name}/build.gradle"] = "dependencies { implementation project(':shared') }"
        files[f"{name}/src/main/java/app/{name}.java"] = java(
            routed(
                f"@Service class {name}Users implements Users {{ public void load() {{ {way} }} }}"
                f"@RestController class {name}Desk {{ Gate gate; route {name}() {{ gate.check(); }} }}"
            )
        )
    view = view_in(tmp_path, files)
    assert entries(view, "adminUsers.load") == {"admin"}
    assert entries(view, "Audit.note") == {"admin", "portal"}


def test_whatever_stays_open_still_selects_its_tests(tmp_path):
    test = java("class DeskTest { @org.junit.jupiter.api.Test void any() { new Pay(); new Desk().any(null); } }")
    view = app(tmp_path, KEYED["a bean's name"], {"src/test/java/app/DeskTest.java": test})
    assert question(view, "tests", "Ledger.charge")["classes"] == ["app.DeskTest"]


TASKS = """class Task { String kind; String kind() { return kind; } } class Sweep extends Task {}
    interface Worker<T extends Task> { void work(T task); }
    @Component class Plain implements Worker<Task> { public void work(Task task) {} }
    @Component class Sweeper implements Worker<Sweep> { public void work(Sweep task) { Broom.take(); } }
    class Broom { static void take() {} }
    @Component class Queue { final Map<String, Worker> workers; lib.Json json;
        Queue(Map<String, Worker> workers) { this.workers = workers; }
        @Scheduled(fixedDelay = 1) void poll() {
            Task task = json.readValue("", Task.class); workers.get(task.kind()).work(task); } }"""


def test_what_is_read_as_a_class_may_be_of_any_class_below_it(tmp_path):
    imports = ("java.util.*", "org.springframework.stereotype.*", "org.springframework.scheduling.annotation.*")
    totals = question(application(tmp_path, TASKS, *imports), "impact", "Broom.take")["totals"]
    assert (totals["open"], totals["entry_points_behind"]) == (1, 1)


def test_a_receiver_that_is_generic_within_an_argument_may_be_of_a_narrower_class(tmp_path):
    source = """class Box<E> {} class Crate extends Box<String> {}
        interface Opener<B> { void open(B box); }
        class CrateOpener implements Opener<Crate> { public void open(Crate box) {} }
        class Hall { <E extends CharSequence> void unpack(Object any, Box<E> box) {
            ((Opener<Box<E>>) any).open(box); } }"""
    assert question(application(tmp_path, source), "callers", "CrateOpener.open")["totals"]["callers"] == 1
