"""Prefixes, application paths and versions."""

import pytest

from tests.analysis.asking import selected
from tests.frameworks.asking import PACKAGES, application, java, triggers
from tests.frameworks.test_functional_routes import view_for
from tests.frameworks.test_routes import handlers

IMPORTS = (
    *(f"{each}.*" for each in PACKAGES),
    *("org.springframework.web.method.HandlerTypePredicate", "java.util.*", "java.util.function.Predicate"),
    "org.springframework.web.servlet.config.annotation.PathMatchConfigurer",
)
CONTROLLERS = """interface Versioned {}
    @RestController class Rest implements Versioned { @GetMapping("/items/{id}") void one() {} }
    @Controller class Page { @GetMapping("/page") void show() {} }"""


def configured(statements, controllers=CONTROLLERS, files=None):
    setup = f"class Setup {{ void configure(PathMatchConfigurer c) {{ {statements} }} }}"
    return view_for({"src/main/java/app/App.java": java(f"{controllers} {setup}", *IMPORTS), **(files or {})})


def sender(name, url):
    return java(
        f'class {name} {{ @Test void asks() {{ MockMvcRequestBuilders.get("{url}"); }} }}',
        "org.junit.jupiter.api.Test",
        "org.springframework.test.web.servlet.request.MockMvcRequestBuilders",
    )


def senders(**urls):
    return {f"src/test/java/app/{name}.java": sender(name, url) for name, url in urls.items()}


@pytest.mark.parametrize(
    ("predicate", "of_rest", "of_page"),
    [
        ("HandlerTypePredicate.forAnnotation(Controller.class)", "/p", "/p"),
        ("HandlerTypePredicate.forAssignableType(Versioned.class)", "/p", ""),
        ('HandlerTypePredicate.forBasePackage("ap", "other")', "", ""),
        ("HandlerTypePredicate.forBasePackageClass(Setup.class)", "/p", "/p"),
        ("HandlerTypePredicate.forAnnotation(RestController.class).negate()", "", "/p"),
        ('HandlerTypePredicate.builder().basePackage("x").assignableType(Page.class).build()', "", "/p"),
        ("type -> true", "/p", "/p"),
        ("type -> type.isAnnotationPresent(Controller.class)", "", "/p"),
        ('type -> type.getPackage().getName().startsWith("app") && type.getSimpleName().endsWith("st")', "/p", ""),
        ("Versioned.class::isAssignableFrom", "/p", ""),
        ("type -> type.getAnnotation(RestController.class) != null && Library.likes(type)", "/<?>", ""),
    ],
)
def test_a_predicate_picks_the_controllers(predicate, of_rest, of_page):
    assert triggers(configured(f'c.addPathPrefix("p", {predicate});')) == [
        ("Page.show", f"GET {of_page}/page"),
        ("Rest.one", f"GET {of_rest}/items/{{id}}"),
    ]


@pytest.mark.parametrize(
    "statements",
    [
        'c.addPathPrefix("/a", Versioned.class::isAssignableFrom).addPathPrefix("/b", type -> true);',
        'var all = new LinkedHashMap<String, Predicate<Class<?>>>(); all.put("/a", Versioned.class::isAssignableFrom);'
        ' all.put("/b", type -> true); Library.mapping().setPathPrefixes(all);',
    ],
)
def test_the_first_prefix_that_fits_is_taken(statements):
    assert [trigger for _, trigger in triggers(configured(statements))] == ["GET /b/page", "GET /a/items/{id}"]


def test_the_rest_of_a_url_finds_a_route_whose_prefix_is_unknown():
    files = senders(FullTest="/x/y/items/7", BareTest="/items/7", OtherTest="/x/page")
    view = configured("c.addPathPrefix(Library.prefix(), type -> true);", files=files)
    assert dict(triggers(view))["Rest.one"] == "GET /<?>/items/{id}"
    for url in ("/x/y/items/7", "/items/7", "/x/items/{key}"):
        assert handlers(view, f"GET {url}") == ["Rest.one"]
    assert selected(view, "Rest.one") == {"FullTest", "BareTest"}


def test_a_prefix_hides_no_handler_from_a_test():
    """A controller that is set up alone has no prefix, so `/items/7` may be for either."""
    view = configured(
        'c.addPathPrefix("/api", Versioned.class::isAssignableFrom);',
        CONTROLLERS + '@Controller class Old { @GetMapping("/items/{id}") void old() {} }',
        senders(FullTest="/api/items/7", BareTest="/items/7"),
    )
    assert (selected(view, "Rest.one"), selected(view, "Old.old")) == ({"FullTest", "BareTest"}, {"BareTest"})
    assert handlers(view, "GET /items/{id}") == ["Old.old"]


def test_the_prefix_of_a_test_is_not_the_applications():
    setup = java('class T { void of(PathMatchConfigurer c) { c.addPathPrefix("/t", type -> true); } }', *IMPORTS)
    assert dict(triggers(configured("", files={"src/test/java/app/T.java": setup})))["Page.show"] == "GET /page"


def test_an_application_path_holds_for_the_modules_that_are_served_with_it(tmp_path):
    def module(name, body, *uses):
        dependencies = "".join(f"implementation project(':{each}')\n" for each in uses)
        return {
            f"{name}/build.gradle": f"plugins {{ id 'java' }}\ndependencies {{\n{dependencies}}}",
            f"{name}/src/main/java/app/{name}.java": java(body, "jakarta.ws.rs.*"),
        }

    def resource(name):
        return f'@Path("{name}") class {name} {{ @GET public void get() {{}} }}'

    modules = (
        module("a", '@ApplicationPath("a") class A {}', "shared", "own"),
        module("b", '@ApplicationPath("b") class B {}', "shared"),
        module("c", '@ApplicationPath("c") class C {}'),
        module("war", "", "c", "beside"),
        *(module(name, resource(name.capitalize())) for name in ("shared", "own", "beside", "apart")),
    )
    files = {path: text for each in modules for path, text in each.items()}
    files["settings.gradle"] = "include 'a', 'b', 'c', 'war', 'shared', 'own', 'beside', 'apart'"
    found = sorted(trigger for _, trigger in triggers(application(tmp_path, "", files=files)))
    assert found == ["GET /Apart", "GET /a/Own", "GET /a/Shared", "GET /b/Shared", "GET /c/Beside"]


def test_a_version_tells_handlers_apart():
    view = configured(
        "",
        """@RestController @RequestMapping(path = "/fees", version = "1") class Fees {
            @GetMapping("/{id}") void old() {}
            @GetMapping(path = "/{key}", version = "2+") void current() {}
            @GetMapping(path = "/all", version = "3") void all() {}
        }""",
    )
    assert [each.note.rpartition("=")[2] for each in view.wiring.routes()] == ["3", "2+", "1"]
    assert handlers(view, "GET /fees/7") == ["Fees.current", "Fees.old"]
