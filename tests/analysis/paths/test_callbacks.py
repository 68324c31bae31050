"""A callback runs for whoever handed it over. One that is kept runs for whoever fires it."""

import pytest

from tests.analysis.paths.asking import app, behind, entries, runs
from tests.frameworks.asking import application, member, question, rows, triggers

WORK = "interface Work { void perform(); }"
CALLBACKS = {
    "lambda": "() -> Ledger.%s()",
    "reference": "Ledger::%s",
    "anonymous": "new Work() { public void perform() { Ledger.%s(); } }",
    "named": "new Does_%s()",
}
NAMED = "".join(
    f"class Does_{each} implements Work {{ public void perform() {{ Ledger.{each}(); }} }}\n"
    for each in ("charge", "refund")
)
WRAPPERS = {
    "deep": "void with(Work w) { a(w); } void a(Work w) { b(1, w); } void b(int n, Work w) { w.perform(); }",
    "lambda": "void with(Work w) { a(() -> w.perform()); } void a(Runnable r) { r.run(); }",
    "varargs": "void with(Work... all) { for (Work w : all) w.perform(); }",
    "executor": "Executor pool; void with(Work w) { pool.execute(w::perform); }",
    "recursive": "void with(Work w) { if (w == null) with(w); Work same = w; same.perform(); }",
    "object": """void with(Work w) { new Job(w).go(); }
        static class Job { Work w; Job(Work w) { this.w = w; } void go() { w.perform(); } }""",
    "builder": """void with(Work w) { Job.builder().work(w).build().go(); }
        @Builder static class Job { Work work; void go() { work.perform(); } }""",
}


def desk(callback, call="locks.with(%s)"):
    one, other = (call % (CALLBACKS[callback] % each) for each in ("charge", "refund"))
    return f"""{WORK} {NAMED * (callback == "named")}
        @RestController class Desk {{ Locks locks;
            route pay() {{ {one}; }}
            route cancel() {{ {other}; }}
        }}"""


# An object of a named class is not followed through a field.
@pytest.mark.parametrize(
    ("wrapper", "callback"),
    [(one, other) for one in WRAPPERS for other in CALLBACKS if other != "named" or "class Job" not in WRAPPERS[one]],
)
def test_a_wrapper_runs_only_what_its_caller_gave_it(tmp_path, callback, wrapper):
    view = app(tmp_path, f"{desk(callback)} class Locks {{ {WRAPPERS[wrapper]} }}")
    assert (entries(view), entries(view, "Ledger.refund")) == ({"pay"}, {"cancel"})
    assert (runs(view, "pay"), runs(view, "cancel")) == ({"charge"}, {"refund"})


BELLS = {
    "list": """List<Work> all = new ArrayList<>(); void on(Work w) { all.add(w); }
        void ring() { all.forEach(Work::perform); }""",
    "field": "Work one; void on(Work w) { one = w; } void ring() { one.perform(); }",
    "setter": "@Setter Work on; void ring() { on.perform(); }",
    "record": """record Entry(int rank, Work work) {} List<Entry> all;
        void on(Work w) { all.add(new Entry(1, w)); } void ring() { for (Entry each : all) each.work().perform(); }""",
    "copy": """Set<Work> all = new HashSet<>(); void on(Work w) { all.add(Objects.requireNonNull(w)); }
        void ring() { for (Work w : new ArrayList<>(all)) fire(w); } void fire(Work w) { w.perform(); }""",
    "lists in a map": """Map<Thread, List<Work>> all = new HashMap<>();
        void on(Work w) { all.computeIfAbsent(null, key -> new ArrayList<>()).add(w); }
        void ring() { for (List<Work> own : all.values()) for (Work w : own) w.perform(); }""",
}


@pytest.mark.parametrize("callback", CALLBACKS)
@pytest.mark.parametrize("bell", BELLS)
def test_a_kept_callback_runs_for_whoever_fires_it(tmp_path, callback, bell):
    view = app(
        tmp_path,
        f"""{WORK} {NAMED * (callback == "named")} @Component class Bell {{ {BELLS[bell]} void idle() {{}} }}
        @Configuration class Setup {{ @Bean Object wire(Bell bell) {{
            bell.{"setOn" if bell == "setter" else "on"}({CALLBACKS[callback] % "charge"}); return null; }} }}
        @RestController class Desk {{ Bell bell; route ring() {{ bell.ring(); }} route idle() {{ bell.idle(); }} }}""",
    )
    assert entries(view) == {"ring"}
    assert (runs(view, "ring"), runs(view, "idle")) == ({"charge"}, set())


def test_a_kept_function_of_the_jdk_runs_for_whoever_fires_it_and_so_does_a_change_to_its_maker(tmp_path):
    view = app(
        tmp_path,
        """@RestController class Desk { List<Runnable> all = new ArrayList<>();
            route join() { all.add(() -> Ledger.charge()); Ledger.refund(); }
            route ring() { all.forEach(each -> each.run()); }
            route other(Runnable r) { r.run(); all.size(); } }""",
    )
    assert (entries(view), entries(view, "Ledger.refund")) == ({"ring"}, {"join"})
    assert entries(view, "Desk.join") == {"join", "ring"}


def test_a_call_on_an_interface_of_the_jdk_runs_no_class_that_is_never_given_to_it(tmp_path):
    view = app(
        tmp_path,
        """class Sweeper extends TimerTask { @Override public void run() { Ledger.refund(); } }
        @RestController class Desk { void with(Runnable r) { r.run(); } route pay() { with(Ledger::charge); } }""",
    )
    assert runs(view, "pay") == {"charge"}


def test_two_objects_of_one_class_keep_their_own_callbacks(tmp_path):
    view = app(
        tmp_path,
        """class Retry { final Runnable r; Retry(Runnable r) { this.r = r; }
            void go() { r.run(); } int tries() { return 1; } }
        @RestController class Desk {
            final Retry paying = new Retry(Ledger::charge);
            final Retry cancelling = new Retry(Ledger::refund);
            route pay() { paying.go(); } route cancel() { cancelling.go(); } route count() { paying.tries(); } }""",
    )
    assert (entries(view), entries(view, "Ledger.refund")) == ({"pay"}, {"cancel"})


def test_work_in_a_queue_runs_for_whoever_put_it_there_and_for_whoever_drains_it(tmp_path):
    view = app(
        tmp_path,
        """@RestController class Desk { BlockingQueue<Runnable> jobs;
            route pay() { jobs.add(Ledger::charge); } route cancel() { jobs.add(Ledger::refund); }
            route drain() { Runnable job; while ((job = jobs.poll()) != null) job.run(); } }""",
    )
    assert entries(view) == {"pay", "drain"}


def test_a_callback_that_waits_for_one_reply_runs_for_whoever_asked(tmp_path):
    view = app(
        tmp_path,
        """@RestController class Desk { Map<Long, Runnable> waiting;
            void ask(Runnable then) { waiting.put(1L, then); reply(); }
            void reply() { Runnable then = waiting.remove(1L); then.run(); }
            route pay() { ask(Ledger::charge); } route cancel() { ask(Ledger::refund); } }""",
    )
    assert entries(view) == {"pay"}


def test_a_returned_callback_runs_for_whoever_runs_it(tmp_path):
    view = app(
        tmp_path,
        """@RestController class Desk { Runnable kept;
            Runnable charging() { return () -> Ledger.charge(); }
            route now() { charging().run(); } route keep() { kept = charging(); } route later() { kept.run(); } }""",
    )
    assert entries(view) == {"now", "later"}
    assert [runs(view, each) for each in ("now", "keep", "later")] == [{"charge"}, set(), {"charge"}]


def test_a_lambda_that_is_a_bean_runs_where_it_is_injected(tmp_path):
    view = app(
        tmp_path,
        f"""{WORK} @Configuration class Setup {{
            @Bean Work paying() {{ return Ledger::charge; }}
            @Bean Work cancelling() {{ return Ledger::refund; }} }}
        @RestController class Desk {{ @Autowired Work paying; @Autowired @Qualifier("cancelling") Work other;
            route pay() {{ paying.perform(); }}
            route cancel() {{ other.perform(); }} }}""",
    )
    assert (runs(view, "pay"), runs(view, "cancel")) == ({"charge"}, {"refund"})
    assert (entries(view), entries(view, "Ledger.refund")) == ({"pay"}, {"cancel"})


@pytest.mark.parametrize(
    "use",
    [
        "@Bean lib.Filter guard() { return new Guard(); }",
        "@Bean Object chain(lib.Chain chain) { return chain.with(new Guard()).done(); }",
        "public static void main(String[] all) { new lib.Server().addFilter(new Guard()); }",
        "public static void main(String[] all) { new Guard(); }",
    ],
)
def test_a_method_that_a_library_calls_is_the_entry_point_and_its_maker_is_none(tmp_path, use):
    guard = "class Guard implements lib.Filter { @Override public void check() { Ledger.charge(); } }"
    view = app(tmp_path, f"{guard}\n@Configuration class Setup {{ {use} }}")
    answer = question(view, "impact", "Ledger.charge")
    assert [member(row["id"]) for row in rows(answer, "entry_points", "members")] == ["Guard.check"] * 2
    assert triggers(view, "callback") == [("Guard.check", "Filter.check")]


def test_an_object_that_is_handed_to_a_library_for_one_call_also_runs_for_its_caller(tmp_path):
    view = app(
        tmp_path,
        """class Rows implements lib.Mapper { @Override public void map() { Ledger.charge(); }
            @Override public String toString() { Ledger.refund(); return ""; } }
        @RestController class Desk { lib.Jdbc jdbc; final Rows kept = new Rows();
            route fresh() { jdbc.query("", new Rows()); } route reused() { jdbc.query("", kept); }
            route neither() { kept.hashCode(); } }""",
    )
    assert entries(view) == {"fresh", "reused", "Rows.map"}
    assert entries(view, "Ledger.refund") == set()
    assert [runs(view, each) for each in ("fresh", "reused", "neither")] == [{"charge"}, {"charge"}, set()]


@pytest.mark.parametrize(
    ("members", "reached"),
    [
        ("public void check() { Ledger.charge(); }", {"Guard.check", "save"}),
        ("public void check() { Ledger.charge(); } @Override public void other() {}", set()),
        ("int fee; public int getFee() { Ledger.charge(); return fee; }", set()),
    ],
)
def test_an_unused_method_without_the_annotation_is_a_callback_only_where_it_looks_like_one(tmp_path, members, reached):
    desk = "@RestController class Desk { lib.Store store; route save() { store.save(new Guard()); } }"
    assert entries(app(tmp_path, f"class Guard extends lib.Base {{ {members} }} {desk}")) == reached


def test_a_bean_method_is_named_only_for_what_it_runs_itself(tmp_path):
    view = app(
        tmp_path,
        """@Configuration class Setup { @Bean lib.Runner runner(List<String> names) {
            names.forEach(each -> Ledger.refund());
            return arguments -> Ledger.charge(); } }""",
    )
    found = [rows(question(view, "impact", each), "entry_points") for each in ("Ledger.charge", "Ledger.refund")]
    assert [[(row["trigger"] == "@Bean", row["lines"]) for row in each] for each in found] == [
        [(False, [5])],
        [(True, [3])],
    ]


def test_the_callbacks_that_bean_methods_make_are_listed(tmp_path):
    view = app(
        tmp_path,
        """@Configuration class Setup { @Bean lib.Runner runner() { return all -> {}; }
            @Bean lib.Filter filter() { return new lib.Filter() { @Override public void check() {} }; }
            @Bean Object plain(List<String> all) { all.forEach(each -> {}); return null; } }""",
    )
    assert [trigger for _, trigger in triggers(view, "callback")] == ["Filter.check", "a lambda for Runner"]


def test_each_functional_route_reaches_only_what_its_own_handler_runs(tmp_path):
    view = app(
        tmp_path,
        """@Configuration class Setup {
            @Bean RouterFunction<?> routes() {
                return RouterFunctions.route()
                    .POST("/pay", request -> { Ledger.charge(); return null; })
                    .POST("/cancel", this::cancel).build(); }
            Object cancel(Object request) { Ledger.refund(); return null; } }
        @RestController class Desk { RestTemplate rest;
            route relay() { rest.postForObject("/pay", "", String.class); } }""",
    )
    assert (entries(view), entries(view, "Ledger.refund")) == ({"pay", "relay"}, {"cancel"})
    assert [runs(view, each) for each in ("pay", "relay", "cancel")] == [{"charge"}, {"charge"}, {"refund"}]
    assert behind(view) == (set(), 0)


def test_what_an_iterable_yields_does_not_carry_the_function_that_fetches_it(tmp_path):
    view = app(
        tmp_path,
        """class Pages implements Iterable<Key> { Supplier<Iterator<Key>> fetch;
            Pages(Supplier<Iterator<Key>> fetch) { this.fetch = fetch; }
            public Iterator<Key> iterator() { return fetch.get(); } }
        class Key {}
        @RestController class Desk { List<Key> seen = new ArrayList<>(); Map<Key, String> names;
            route pay() { for (Key key : new Pages(() -> { Ledger.charge(); return null; })) { seen.add(key); } }
            route look() { for (Key key : seen) { names.get(key); } } }""",
    )
    assert entries(view) - {"Pages.iterator"} == {"pay"}


def test_a_lambda_in_a_handler_runs_for_its_route_though_a_bean_method_holds_it(tmp_path):
    source = """@Configuration class Setup { @Bean RouterFunction<ServerResponse> routes() {
            return RouterFunctions.route()
                .POST("/pay", request -> request.bodyToMono(String.class).flatMap(body -> Ledger.charge()))
                .build(); } }
        class Ledger { static reactor.core.publisher.Mono<ServerResponse> charge() { return null; } }"""
    imports = ("org.springframework.context.annotation.*", "org.springframework.web.reactive.function.server.*")
    answer = question(application(tmp_path, source, *imports), "impact", "Ledger.charge")
    assert [row["trigger"] for row in rows(answer, "entry_points")] == ["POST /pay"]
