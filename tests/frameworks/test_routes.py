"""What Debian's Spring cannot judge: later versions, JAX-RS, clients, and how a route is asked about."""

import pytest

from tests.frameworks.asking import application, java, linked, member, notes, question, rows, triggers


def handlers(view, symbol, **options):
    answer = question(view, "callers", symbol, **options)
    found = [answer["symbol"]] if answer["symbol"] else rows(answer, "declarations")
    return sorted(member(each["id"]) for each in found)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return application(
        tmp_path_factory.mktemp("routes"),
        """@RestController @RequestMapping("/orders") class Orders {
            Desk desk;
            @GetMapping("/{orderId}") void show() { desk.find(); }
            @PutMapping("/{orderId}") void change() {}
            @GetMapping("/*/lines") void byWildcard() {}
            @GetMapping("/{a}/{b}") void byVariables() {}
            @GetMapping("/files/{*rest}") void file() {}
            @GetMapping(value = "/report", produces = MediaType.TEXT_HTML_VALUE) void page() {}
            @GetMapping(value = "/report", produces = "text/csv") void table() {}
            @GetMapping(value = "/search", params = "text") void byText() {}
            @GetMapping(value = "/search", params = "day") void byDay() {}
            @ModelAttribute void prepare() { Audit.log(); }
        }
        @RestController class Open {
            @GetMapping("${api.root}/status") void status() {}
            @GetMapping("${api.info:/info}") void info() {}
            @GetMapping("/x/" + Library.NAME) void unknown() {}
        }
        interface Desk { void find(); }
        class RealDesk implements Desk { public void find() { Store.load(); } }
        class Store { static void load() {} }
        class Audit { static void log() {} }
        @HttpExchange("/tugs") interface TugApi { @PostExchange(url = "/{id}") void order(); }
        @RestController class Tugs implements TugApi { public void order() {} }
        abstract class Unserved { @GetMapping("/unserved") void never() {} }""",
        files={
            "src/test/java/app/Fake.java": java(
                '@RestController class Fake { @GetMapping("/orders/7") void seven() {}'
                ' @GetMapping("/fake") void only() {} }'
            )
        },
    )


@pytest.mark.parametrize(
    ("symbol", "expected"),
    [
        ("GET /orders/{orderId}", ["Orders.show"]),
        ("get /orders/{id}", ["Orders.show"]),
        ("GET https://shop.example:8443/orders/7?full=1#top", ["Orders.show"]),
        ("/orders/7", ["Orders.change", "Orders.show"]),
        ("GET /orders/7/lines", ["Orders.byVariables"]),
        ("GET /orders/*/lines", ["Orders.byWildcard"]),
        ("GET /orders/files/a/b/c", ["Orders.file"]),
        ("GET /orders/files/a", ["Orders.byVariables"]),
        ("GET /orders/search", ["Orders.byDay", "Orders.byText"]),
        ("GET /orders/search?day=1", ["Orders.byDay"]),
        ("GET /orders/report", ["Orders.page", "Orders.table"]),
        ("/${api.root}/status", ["Open.status"]),
        ("GET /info", ["Open.info"]),
        ("POST /tugs/3", ["Tugs.order"]),
        ("GET /fake", ["Fake.only"]),
        ("POST /orders/7", []),
        ("GET /orders/7/", []),
    ],
)
def test_a_route_is_a_symbol(shop, symbol, expected):
    assert handlers(shop, symbol) == expected


def test_what_is_not_known_of_a_route_is_shown_and_doubted(shop):
    found = dict(triggers(shop, "http"))
    assert (found["Open.status"], found["Open.unknown"]) == ("GET /${api.root}/status", "GET /x/<?>")
    assert handlers(shop, "GET /v1/shop/status") == ["Open.status"]
    assert (
        question(shop, "callers", "GET /v1/shop/status")["notes"] != question(shop, "callers", "Open.status")["notes"]
    )
    listed = {member(row["id"]): row["provenance"] for row in rows(question(shop, "entry-points"), "http")}
    assert (listed["Unserved.never"], listed["Orders.show"]) == ("INFERRED", "EXTRACTED")


def test_a_miss_suggests_other_verbs_and_the_route_without_a_context_path(shop):
    for symbol in ("POST /orders/7", "GET /shop/orders/7", "GET /ordres/{orderId}"):
        answer = question(shop, "explore", symbol)
        assert answer["status"] == "not_found"
        assert "GET /orders/{orderId}" in [row["trigger"] for row in rows(answer, "suggestions")]


def test_explore_follows_a_route_down_through_implementations(shop):
    answer = question(shop, "explore", "GET /orders/7")
    assert [member(row["id"]) for row in rows(answer, "callees", "linked_callees")] == ["Desk.find", "Orders.prepare"]
    assert {member(row["id"]) for row in rows(answer, "runs")} == {"RealDesk.find", "Store.load", "Audit.log"}


def test_impact_names_the_entry_points_first(shop):
    first = question(shop, "impact", "Store.load")["sections"][0]
    assert first["kind"] == "entry_points"
    assert [(row["trigger"], row["distance"]) for row in first["rows"]] == [("GET /orders/{orderId}", 2)]
    assert question(shop, "impact", "Audit.log")["totals"]["entry_points"] == 9
    assert question(shop, "impact", "Orders.change")["totals"]["entry_points"] == 1


def test_a_constant_reaches_the_routes_that_start_with_it(tmp_path):
    view = application(
        tmp_path,
        """class Paths { static final String API = "/api", USERS = API + "/users"; }
        @RestController @RequestMapping(Paths.USERS) class Users { @GetMapping void list() {} }
        @RestController class Other { @GetMapping("/other") void other() {} }""",
    )
    assert [row["trigger"] for row in rows(question(view, "impact", "Paths.API"), "entry_points")] == ["GET /api/users"]


def test_path_chooses_between_applications_with_the_same_route(tmp_path):
    def login(name):
        return java(f'@RestController class {name} {{ @PostMapping("/login") void login() {{}} }}')

    view = application(tmp_path, "", files={f"{each}/src/main/java/{each}.java": login(each) for each in "AB"})
    assert handlers(view, "POST /login") == ["A.login", "B.login"]
    assert handlers(view, "POST /login", path="B") == ["B.login"]


def test_an_annotation_of_the_same_name_from_elsewhere_is_no_mapping(tmp_path):
    view = application(tmp_path, '@RestController class A { @GetMapping("/a") void a() {} }', "other.web.*")
    assert triggers(view) == []


def test_clients_lead_to_their_handlers(tmp_path):
    view = application(
        tmp_path,
        """@RestController class Tugs {
            @GetMapping("/v1/tugs/{id}") void one() {}
            @GetMapping("/v1/tugs/free") void free() {}
            @PostMapping("/v1/tugs") void add() {}
        }
        interface Shared { @RequestMapping("/{tug}") void find(); }
        @FeignClient(name = "tugs", url = "http://tugs/v1", path = "tugs") interface Feign extends Shared {
            @DeleteMapping("/all") void sinkAll();
        }
        @HttpExchange("/v1/tugs") interface Exchange { @PostExchange void create(); }""",
    )
    assert [name for name, _ in triggers(view)] == ["Tugs.add", "Tugs.free", "Tugs.one"]
    assert [linked(view, name) for name in ("one", "free", "add")] == [
        {"Shared.find": "INFERRED"},
        {},
        {"Exchange.create": "INFERRED"},
    ]
    assert "DELETE /v1/tugs/all" in notes(view, "callees", "sinkAll")


def test_routes_that_cannot_be_seen_are_named(tmp_path):
    view = application(
        tmp_path,
        "@RestController class Pets implements PetsApi {} class Routes { SimpleUrlHandlerMapping routes; }",
        "org.springframework.web.bind.annotation.RestController",
        "org.springframework.web.servlet.handler.SimpleUrlHandlerMapping",
        files={"src/main/kotlin/More.kt": "class More"},
    )
    for text in (notes(view, "entry-points"), notes(view, "explore", "GET /pets")):
        assert "PetsApi" in text and "App.java" in text and "More.kt" in text


@pytest.mark.parametrize("root", ["jakarta", "javax"])
def test_jax_rs(tmp_path, root):
    view = application(
        tmp_path,
        """@ApplicationPath("rest") class Rest {}
        @HttpMethod("LOCK") @interface Lock {}
        abstract class Base {
            @GET @Path("count") public void count() {}
            @GET @Path("dropped") public void dropped() {}
            @DELETE @Path("{id}") public abstract void remove();
        }
        @Path("/books/") class Books extends Base {
            @GET public void all() {}
            @GET @Path("{id}") public void one() {}
            @GET @Path("{id: \\\\d+}") public void byNumber() {}
            @GET @Path("/best") public void best() {}
            @Lock @Path("{id}") public void lock() {}
            @Path("{id}/pages") public Pages pages() { return null; }
            @Produces("text/plain") public void dropped() {}
            public void remove() {}
        }
        class NoResource extends Books {}
        class Pages { @GET @Path("{page}") public void page() {} }
        @Path("shelves") interface ShelfApi { @POST void add(); }
        class Shelves implements ShelfApi { public void add() {} }
        @WebServlet("/old/*") class Old extends HttpServlet { protected void doGet(Object a, Object b) {} }""",
        f"{root}.ws.rs.*",
        f"{root}.servlet.annotation.WebServlet",
    )
    assert triggers(view) == [
        ("Base.count", "GET /rest/books/count"),
        ("Books.all", "GET /rest/books"),
        ("Books.best", "GET /rest/books/best"),
        ("Books.byNumber", "GET /rest/books/{id: \\d+}"),
        ("Books.lock", "LOCK /rest/books/{id}"),
        ("Books.one", "GET /rest/books/{id}"),
        ("Books.pages", "ANY /rest/books/{id}/pages/{rest:.*}"),
        ("Books.remove", "DELETE /rest/books/{id}"),
        ("Old.doGet", "GET /old/**"),
        ("Pages.page", "GET /rest/books/{id}/pages/{page}"),
        ("Shelves.add", "POST /rest/shelves"),
    ]
    asked = ("/rest/books/", "/books/best", "/rest/books/7", "/rest/books/x", "/rest/books/7/pages/2", "/old/a/b")
    assert [handlers(view, f"GET {url}") for url in asked] == [
        [name] for name in ("Books.all", "Books.best", "Books.byNumber", "Books.one", "Pages.page", "Old.doGet")
    ]


def test_hostile_constants_and_patterns_end_as_unknown(tmp_path):
    doubling = "".join(f"static final String D{n + 1} = D{n} + D{n};" for n in range(60))
    view = application(
        tmp_path,
        f"""@A @interface B {{}} @B @GetMapping("/composed") @interface A {{}}
        @RestController class C {{
            static final String X = Y + "x", Y = X + "y", D0 = "d"; {doubling}
            @GetMapping("/cycle/" + X) void cycle() {{}}
            @GetMapping("/huge/" + D60) void huge() {{}}
            @GetMapping("/slow/{{v:(a+)+b}}") void slow() {{}}
            @GetMapping("/java/{{v:\\\\p{{Alpha}}+}}") void java() {{}}
            @B void composed() {{}}
        }}""",
    )
    found = dict(triggers(view))
    assert "<?>" in found["C.cycle"] and "<?>" in found["C.huge"] and found["C.composed"] == "GET /composed"
    assert handlers(view, "GET /slow/" + "a" * 200) == ["C.slow"]
    assert handlers(view, "GET /java/abc") == ["C.java"]
