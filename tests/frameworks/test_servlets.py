"""Servlets and filters, in descriptors, annotations and registration beans."""

import asyncio

from kg_action.extract.builder import Builder
from tests.analysis.asking import selected
from tests.answers.shop import view_in
from tests.frameworks.asking import java, notes, triggers
from tests.frameworks.test_configured_routes import senders
from tests.frameworks.test_functional_routes import view_for
from tests.frameworks.test_routes import handlers
from tests.server.client import call, connect
from tests.support import Repo, write_files

APP, WEB_XML = "src/main/java/app/App.java", "src/main/webapp/WEB-INF/web.xml"
IMPORTS = (
    *("jakarta.servlet.*", "jakarta.servlet.http.*", "jakarta.servlet.annotation.*", "java.util.List"),
    *("org.springframework.boot.web.servlet.*", "org.springframework.web.bind.annotation.*"),
)
CLASSES = """class Base extends HttpServlet { protected void doPost(Object in, Object out) {} }
    class Files extends Base { protected void doGet(Object in, Object out) {} }
    class Front extends HttpServlet { protected void service(Object in, Object out) {} }
    class Guard implements Filter { public void doFilter(Object in, Object out, Object chain) {} }"""


def declared(kind, name, cls):
    return f"<{kind}><{kind}-name>{name}</{kind}-name><{kind}-class>\n {cls}\n</{kind}-class></{kind}>"


def mapped(kind, name, *patterns, more=""):
    written = "".join(f"<url-pattern>{each}</url-pattern>" for each in patterns)
    return f"<{kind}-mapping><{kind}-name>{name}</{kind}-name>{written}{more}</{kind}-mapping>"


def web_app(*parts):
    return f'<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee">{"".join(parts)}</web-app>'


def front_at(pattern):
    return web_app(declared("servlet", "front", "app.Front"), mapped("servlet", "front", pattern))


def test_descriptors_map_servlets_and_filters():
    fragment = f"<web-fragment>{declared('servlet', 'files', 'app.Files')}</web-fragment>"
    descriptor = web_app(
        *(mapped("servlet", "files", "/files/*", "*.pdf"), declared("filter", "guard", "app.Guard")),
        *(declared("servlet", "front", "app.Front"), mapped("servlet", "front", "/")),
        *(declared("servlet", "theirs", "org.other.Servlet"), mapped("servlet", "theirs", "/theirs/*")),
        mapped("filter", "guard", "/admin/*", more="<servlet-name>front</servlet-name>"),
    )
    view = view_for(
        {APP: java(CLASSES, *IMPORTS), WEB_XML: descriptor, "src/main/resources/META-INF/web-fragment.xml": fragment}
    )
    assert triggers(view, "http") == [
        ("Base.doPost", "POST /**/*.pdf"),
        ("Base.doPost", "POST /files/**"),
        ("Files.doGet", "GET /**/*.pdf"),
        ("Files.doGet", "GET /files/**"),
        ("Front.service", "ANY /**"),
    ]
    assert [(name, trigger.split()[1:]) for name, trigger in triggers(view, "callback")] == [
        ("Guard.doFilter", ["/admin/*", "/"])
    ]
    asked = ("/files/a/b", "/x/y.pdf", "/else")
    assert [handlers(view, f"GET {url}") for url in asked] == [["Files.doGet"], ["Files.doGet"], ["Front.service"]]
    assert "/theirs/*" in notes(view, "entry-points")


def test_annotations_and_registration_beans_map_them_too():
    setup = """@WebFilter(urlPatterns = {"/a", "/b/*"}) class Marked extends HttpFilter { void doFilter(Object a) {} }
        class Setup {
            Object files() { return new ServletRegistrationBean<>(new Files(), "/files"); }
            Object front(Front front) {
                var bean = new ServletRegistrationBean<Front>(); bean.setServlet(front);
                bean.setUrlMappings(List.of("/front/*")); return bean;
            }
            Object guard() { return new FilterRegistrationBean<>(new Guard()); }
        }"""
    view = view_for({APP: java(CLASSES + setup, *IMPORTS)})
    assert [trigger for _, trigger in triggers(view, "http")] == ["POST /files", "GET /files", "ANY /front/**"]
    assert {name: trigger.split()[1:] for name, trigger in triggers(view, "callback")} == {
        "Guard.doFilter": ["/*"],
        "Marked.doFilter": ["/a", "/b/*"],
    }


def test_a_servlet_hides_no_controller_from_a_test():
    """MockMvc goes to the controllers, whatever a servlet container would do with the URL."""
    controller = '@RestController class Items { @GetMapping("/items/{id}") void one() {} }'
    files = {APP: java(CLASSES + controller, *IMPORTS), **senders(PlainTest="/items/7", ShiftedTest="/shop/items/7")}
    for pattern in ("/*", "/items/7"):
        assert selected(view_for(files | {WEB_XML: front_at(pattern)}), "Items.one") == {"PlainTest", "ShiftedTest"}


def test_the_cache_follows_edits_to_a_descriptor(tmp_path):
    files = {APP: java(CLASSES, *IMPORTS)}
    for pattern in ("/one", "/two"):
        view = view_in(
            tmp_path / "project", files | {WEB_XML: front_at(pattern)}, Builder(tmp_path / "cache", workers=1)
        )
        assert triggers(view, "http") == [("Front.service", f"ANY {pattern}")]


def test_a_running_server_follows_edits_to_a_descriptor(tmp_path):
    Repo(tmp_path)
    write_files(tmp_path, {APP: java(CLASSES, *IMPORTS), WEB_XML: front_at("/one")})

    async def scenario():
        async with connect(cwd=tmp_path) as client:
            await asyncio.sleep(0.1)  # A file that has only just been written is read again anyway.
            assert "ANY /one" in await call(client, "graph_entry_points", kind="http")
            write_files(tmp_path, {WEB_XML: front_at("/two")})
            assert "Front#service" in await call(client, "explore", symbol="GET /two")

    asyncio.run(scenario())
