"""Routes that code builds with router functions."""

import pytest

from kg_action.analysis.view import view_of
from kg_action.extract.builder import Builder
from kg_action.frameworks.web.url_patterns import handlers_of, request_for
from tests.answers.shop import view_in
from tests.extract.test_growth import lines_run
from tests.frameworks.asking import java, member, notes, question, triggers
from tests.frameworks.test_routes import handlers
from tests.java.graphs import Files, build

FLUX, MVC = "org.springframework.web.reactive.function.server", "org.springframework.web.servlet.function"
APP = "src/main/java/app/App.java"
HANDLERS = "class H { Object a(ServerRequest r) { return null; } Object b(ServerRequest r) { return null; } }"
ROUTER = "RouterFunction<ServerResponse>"


def source(body, package=FLUX):
    return java(
        body.replace("Router ", f"{ROUTER} "),
        *(f"{package}.*", f"static {package}.RequestPredicates.*", f"static {package}.RouterFunctions.*"),
        *("java.util.*", "java.util.function.*", "java.util.stream.*", "org.springframework.context.annotation.*"),
        *("org.springframework.beans.factory.annotation.Value", "org.springframework.http.*"),
    )


def view_for(files):
    return view_of(Files(files), build(files, workers=1))


def app(statements, more="", package=FLUX):
    return view_for(
        {APP: source(f"{HANDLERS} class App {{ H h; @Bean Router all() {{ {statements} }} {more} }}", package)}
    )


def listed(view):
    return sorted(f"{trigger} {name.removeprefix('H.')}" for name, trigger in triggers(view, "http"))


ENDPOINTS = """
    interface Endpoint { Router routes(); default String prefix() { return "/usual"; } }
    class One implements Endpoint { public Router routes() { return route(GET("/1"), h::a); } }
    class Two implements Endpoint {
        public Router routes() { return route(GET("/2"), h::b); }
        public String prefix() { return "/own"; }
    }
    List<Endpoint> endpoints;"""
OF_ENDPOINTS = ["GET /own/2 b", "GET /usual/1 a"]
# Each shape has the body of a @Bean method, further members, and the routes.
SHAPES = {
    "verbs": (
        'return route().GET("/a", h::a).POST("/b", accept(MediaType.TEXT_HTML), h::b).PUT(path("/c"), h::a)'
        ".DELETE(h::b).filter((r, next) -> next.handle(r)).build();",
        "",
        ["DELETE /** b", "GET /a a", "POST /b b", "PUT /c a"],
    ),
    "joined routers": (
        'return route(GET("/a").and(accept(MediaType.TEXT_HTML)).or(POST("b")), h::a)'
        '.andRoute(path("/c").and(methods(HttpMethod.PUT, HttpMethod.PATCH)), h::b).and(route(path("/d"), h::a));',
        "",
        ["ANY /d a", "GET /a a", "PATCH /c b", "POST /b a", "PUT /c b"],
    ),
    "nesting": (
        'return nest(path("/a"), route().path("/b", b -> b.nest(accept(), c -> c.GET("/c", h::a).POST(h::b)))'
        '.path("/d", this::inner).build()).andNest(GET("/e"), route(path("/f"), h::a).andRoute(PUT("/g"), h::b));',
        'Router inner() { return route().add(route(GET("/{id}"), h::b)).build(); }',
        ["GET /a/b/c a", "GET /a/d/{id} b", "GET /e/f a", "POST /a/b b"],
    ),
    "builders in variables and helpers": (
        'var b = route(); b.GET("/a", h::a); crud(b, "pets"); crud(b, "toys"); b = b.path("/x", this::more);'
        "return b.build();",
        'void crud(RouterFunctions.Builder b, String name) { b.PUT("/%s/{id}".formatted(name), h::b); }'
        'void more(RouterFunctions.Builder b) { b.HEAD("/y", h::a); }',
        ["GET /a a", "HEAD /x/y a", "PUT /pets/{id} b", "PUT /toys/{id} b"],
    ),
    "a router that is assigned again": (
        'var r = route(GET("/a"), h::a); r = r.andRoute(GET("/b"), h::b); r = r.and(route(GET("/c"), h::a)); return r;',
        "",
        ["GET /a a", "GET /b b", "GET /c a"],
    ),
    "a loop over beans": (
        "var b = route(); for (Endpoint e : endpoints) { var p = e.prefix(); b.path(p, e::routes); } return b.build();",
        ENDPOINTS,
        OF_ENDPOINTS,
    ),
    "a builder for each turn of a loop": (
        "var b = route(); for (var e : endpoints) { var own = route(); own.add(e.routes());"
        " b.path(e.prefix(), own::build); } return b.build();",
        ENDPOINTS,
        OF_ENDPOINTS,
    ),
    "a stream of beans": (
        "return endpoints.stream().map(e -> nest(path(e.prefix()), e.routes())).reduce(RouterFunction::and).get();",
        ENDPOINTS,
        OF_ENDPOINTS,
    ),
    "a map of beans": (
        "var b = route(); for (var e : named.entrySet()) b.path(e.getValue().prefix(), e.getValue()::routes);"
        " return b.build();",
        ENDPOINTS + "Map<String, Endpoint> named;",
        OF_ENDPOINTS,
    ),
    "a bean that subclasses inherit": (
        "return null;",
        """abstract static class Crud {
            final String root;
            Crud(String root) { this.root = root; }
            @Bean Router routes() { return route(GET(root), this::list); }
            abstract Object list(ServerRequest r);
        }
        static class Pets extends Crud { Pets() { super("/pets"); } Object list(ServerRequest r) { return r; } }
        static class Toys extends Crud { Toys() { super("/toys"); } Object list(ServerRequest r) { return r; } }""",
        ["GET /pets App.Pets.list", "GET /toys App.Toys.list"],
    ),
    "a prefix in an annotation": (
        'return nest(path(new Pet().getClass().getAnnotation(Kind.class).plural()), route(GET("/a"), h::a));',
        '@interface Kind { String plural(); } @Kind(plural = "pets") static class Pet {}',
        ["GET /pets/a a"],
    ),
    "beans from an unknown source": (
        "var b = route(); Library.all().forEach(each -> add(b, each)); return b.build();",
        ENDPOINTS + "void add(RouterFunctions.Builder b, Endpoint e) { b.path(e.prefix(), () -> e.routes()); }",
        OF_ENDPOINTS,
    ),
    "beans that are lambdas and anonymous classes": (
        "var b = route(); endpoints.forEach(e -> b.path(e.prefix(), e::routes)); return b.build();",
        ENDPOINTS + '@Bean Endpoint three() { return () -> route(GET("/3"), h::a); }'
        '@Bean Endpoint four() { var p = "/4"; return new Endpoint() {'
        " public Router routes() { return route(GET(p), h::b); } }; }",
        [*OF_ENDPOINTS, "GET /usual/3 a", "GET /usual/4 b"],
    ),
    "a prefix that an object computes": (
        'return nest(path("/" + Api.of("shop/v1")), route(GET("/a"), h::a))'
        '.andNest(path("/" + Api.of("v2")), route(GET("/b"), h::b));',
        """record Api(String group, String version) {
            static Api of(String text) {
                var parts = text.split("/");
                return switch (parts.length) { case 1 -> new Api("", text); default -> new Api(parts[0], parts[1]); };
            }
            public String toString() { return group.isEmpty() ? version : group + "/" + version; }
        }""",
        ["GET /shop/v1/a a", "GET /v2/b b"],
    ),
    "tables": (
        "var b = route(); for (Page p : Page.values()) b.GET(p.path, h::a);"
        'Map.<String, HandlerFunction<?>>of("/m", h::a, "/n", h::b).forEach(b::PUT); return b.build();',
        'enum Page { HOME("/home"), HELP("/help"); final String path; Page(String path) { this.path = path; } }',
        ["GET /help a", "GET /home a", "PUT /m a", "PUT /n b"],
    ),
    "a wrapper": (
        'return new Api("/v1").read("/a", h::a).read("/b", h::b).done();',
        """static class Api {
            private final RouterFunctions.Builder inner = route();
            private final String root;
            Api(String root) { this.root = root; }
            Api read(String path, HandlerFunction<ServerResponse> to) { inner.GET(root + path, to); return this; }
            Router done() { return inner.build(); }
        }""",
        ["GET /v1/a a", "GET /v1/b b"],
    ),
    "springdoc": (
        'return org.springdoc.webflux.core.fn.SpringdocRouteBuilder.route().GET("/a", h::a, ops -> {})'
        '.POST("/b", accept(), h::b, this::describe).build();',
        "void describe(Object ops) {}",
        ["GET /a a", "POST /b b"],
    ),
    "handlers": (
        'HandlerFunction<ServerResponse> held = h::a; return route().GET("/a", held).GET("/b", new Own())'
        '.GET("/c", made()).GET("/d", desk::show).GET("/e", App::fixed).GET("/f", injected).build();',
        "class Own implements HandlerFunction<ServerResponse> { public Object handle(ServerRequest r) { return r; } }"
        "HandlerFunction<ServerResponse> made() { return r -> null; } Own injected;"
        "interface Desk { Object show(ServerRequest r); } Desk desk; static Object fixed(ServerRequest r) { return r; }"
        "class RealDesk implements Desk { public Object show(ServerRequest r) { return r; } }",
        [
            *("GET /a a", "GET /b App.Own.handle", "GET /c App.made", "GET /d App.RealDesk.show"),
            *("GET /e App.fixed", "GET /f App.Own.handle"),
        ],
    ),
    "what cannot be read": (
        'return route(GET(Library.path()), h::a).andNest(Library.predicate(), route(GET("/b"), h::b))'
        '.andRoute(path("/c").and(method(Library.verb())), h::a).andRoute(GET("/d").negate(), h::b)'
        '.andRoute(PUT(root + "/e").and(r -> Library.allows(r)), h::a);',
        '@Value("${root}") String root;',
        ["<?> /<?> b", "ANY /c a", "GET /<?> a", "GET /<?>/b b", "PUT /${root}/e a"],
    ),
    "a router that a library wraps": ('return Library.wrap(route(GET("/a"), h::a));', "", ["GET /<?>/a a"]),
    "a router that is served without a bean": (
        "return null;",
        'void start() { toHttpHandler(own("/v1")); } Router own(String p) { return route(GET(p + "/a"), h::a); }',
        ["GET /v1/a a"],
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(name):
    statements, more, expected = SHAPES[name]
    assert listed(app(statements, more)) == sorted(expected)


def test_lambdas_and_references_are_taken_and_only_a_lambda_has_a_number():
    view = app('return route().GET("/a", h::a).path("/b", b -> b.GET("", r -> null)).build();', package=MVC)
    assert [(member(each.member), each.path, each.function) for each in view.wiring.routes()] == [
        ("App.all", "/b", 3),
        ("H.a", "/a", 0),
    ]
    assert [view.wiring.is_taken("app.App#all()", number) for number in (1, 2, 3)] == [True, False, True]


def test_a_url_finds_its_handler():
    view = app(
        'return route().GET("/first/{id}", h::a).GET("/first/me", h::b).GET("/last/me", h::b).GET("/last/{id}", h::a)'
        '.GET("/q", queryParam("by", "day"), h::a).GET("/q", queryParam("by", "name"), h::b)'
        '.path(Library.root(), b -> b.PUT("/rest/{id}", h::a)).POST(Library.path(), h::b).build();'
    )
    # The earlier route wins, though the later fits better.
    assert "H.a" in [
        member(each.route.member) for each in handlers_of(view.wiring.routes(), request_for("GET", "/first/me"))
    ]
    asked = ("GET /last/me", "GET /last/7", "GET /q?by=name", "PUT /x/y/rest/7", "PUT /x/rest/{key}", "POST /nothing")
    assert [handlers(view, each) for each in asked] == [["H.b"], ["H.a"], ["H.b"], ["H.a"], ["H.a"], []]


def test_a_path_that_is_one_of_several_is_ambiguous():
    view = app(
        'String[] all = {"/a", "/b"}; return route().GET(all[0], h::a).PUT(Library.isNew() ? "/c" : "/d", h::a)'
        '.POST("/e", h::a).build();'
    )
    assert [route.path for route in view.wiring.routes() if route.provenance == "EXTRACTED"] == ["/e"]


def test_a_router_that_nothing_uses_is_named_but_not_listed():
    view = app("return null;", 'Router dead() { return route(GET("/a"), h::a); }')
    assert listed(view) == [] and APP in notes(view, "entry-points")
    assert APP not in notes(app('return route(GET("/a"), h::a);'), "entry-points")


def test_recursion_ends_and_is_reported():
    view = app(
        'return route(GET("/a"), h::a).and(twice("/x"));',
        'Router twice(String p) { return twice(p + p).and(nest(path(p), twice(p + "y"))); }',
    )
    assert listed(view) == ["GET /a a"] and APP in notes(view, "entry-points")


def test_values_that_double_or_refer_to_themselves_end():
    statements = (
        'var all = new ArrayList<>(List.of("x")); Supplier<Object> s = null; s = () -> null; s = s::get; s.get();'
        f' var p = "/p"; {"all.addAll(all); p = p + p;" * 50} return route(GET("/a"), h::a).andRoute(PUT(p), h::b);'
    )
    assert "GET /a a" in listed(app(statements))


def test_deep_nesting_and_long_chains():
    nested = 'b0.GET("/end", h::a)'
    for level in range(25):
        nested = f'b{level + 1}.path("/n", b{level} -> {nested})'
    chain = "".join(f'.andRoute(GET("/r{number}"), h::b)' for number in range(300))
    found = listed(app(f"var b25 = route(); return {nested}.build(){chain};"))
    assert len(found) == 301 and f"GET {'/n' * 25}/end a" in found


def test_routes_follow_edits(tmp_path):
    def ask(files, previous=None):
        return view_in(tmp_path / "project", files, Builder(tmp_path / "cache", workers=1), previous)

    bean = "@Bean Router all(List<Part> parts) { var b = route(); parts.forEach(p -> p.addTo(b)); return b.build(); }"
    part = "class %s implements Part { H h; public void addTo(RouterFunctions.Builder b) { b.GET(%s, h::a); } }"
    view = ask({"App.java": source(f"class App {{ {bean} }}"), "H.java": source(HANDLERS)})
    edits = [
        ({"Part.java": source("interface Part { void addTo(RouterFunctions.Builder b); }")}, []),
        ({"One.java": source(part % ("One", "Paths.one()"))}, ["/<?>"]),
        ({"Paths.java": java('class Paths { static String one() { return "/1"; } }')}, ["/1"]),
        ({"Paths.java": java('class Paths { static String one() { return "/one"; } }')}, ["/one"]),
        ({"Two.java": source(part % ("Two", '"/2"'))}, ["/2", "/one"]),
    ]
    for files, paths in edits:
        view = ask(files, view)
        assert listed(view) == [f"GET {path} a" for path in paths]


def test_a_further_endpoint_costs_no_more_than_the_one_before():
    def lines_to_list(size):
        endpoints = (
            f'class E{n} implements Endpoint {{ H h; public String prefix() {{ return "/p{n}"; }}'
            f' public Router routes() {{ return route().GET("/{{id}}", h::a).PUT("/x", r -> null).build(); }} }}'
            for n in range(size)
        )
        chain = "".join(f'.andRoute(GET("/r{n}"), new H()::b)' for n in range(size))
        body = (
            f"{HANDLERS} interface Endpoint {{ Router routes(); String prefix(); }} {' '.join(endpoints)}"
            " class App { @Bean Router all(List<Endpoint> all) { var b = route();"
            f" for (var e : all) b.path(e.prefix(), e::routes); return b.build(){chain}; }} }}"
        )
        view = view_for({APP: source(body.replace("; ", ";\n").replace(".andRoute", "\n.andRoute"))})
        lines = lines_run(lambda: question(view, "entry-points"))
        assert len(view.wiring.routes()) == 3 * size
        return lines

    lines_to_list(2)  # The first question also imports modules.
    low, middle, high = map(lines_to_list, (10, 20, 30))
    assert high - middle < 1.05 * (middle - low)
