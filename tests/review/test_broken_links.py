"""A statement, a listener or a request is called broken only where its other end is surely gone."""

import pytest

from tests.frameworks.asking import java

APP, XML = "src/main/java/app/App.java", "src/main/resources/Crates.xml"
MAPPER = {
    APP: "package app;\ninterface Crates {\n Crate find(int id);\n}\nclass Crate {}",
    XML: '<mapper namespace="app.Crates">\n<select id="find" resultType="app.Crate">select 1</select>\n</mapper>',
}


@pytest.mark.parametrize(
    ("edits", "broken"),
    [
        ([(XML, 'id="find"', 'id="get"')], [("App.java", 3)]),
        ([(APP, "find", "get")], [("App.java", 3), ("Crates.xml", 2)]),
        ([(APP, "find", "get"), (XML, "find", "get")], []),
        ([(APP, "Crate find", "Box find"), (APP, "class Crate ", "class Box ")], [("Crates.xml", 2)]),
        ([(XML, 'id="find"', 'id="get"'), (APP, " Crate find", ' @Select("select 2") Crate find')], []),
        ([(XML, "</mapper>", "</mapper")], []),
    ],
)
def test_a_mapper_and_its_statements(review, edits, broken):
    assert review.of(MAPPER, *edits).broken == broken


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [('@Select("select 1")', "", [3]), ("id);", "id);\n void fill();", [4]), ("find", "get", [])],
)
def test_a_mapper_with_annotations(review, old, new, lines):
    source = "package app; import org.apache.ibatis.annotations.*;\ninterface Crates {\n"
    source += ' @Select("select 1") int find(int id); }'
    assert [line for _, line in review.of({APP: source}, (APP, old, new)).broken] == lines


def test_a_bean_whose_method_is_gone(review):
    beans = '<beans>\n<bean class="app.Pump" init-method="start"/>\n</beans>'
    files = {APP: "package app; class Pump { void start() {} }", "src/main/resources/beans.xml": beans}
    assert review.of(files, (APP, "start", "begin")).broken == [("beans.xml", 2)]


MESSAGES = java("""record Placed() {}
record Paid() {}
@Service class Shop { ApplicationEventPublisher events; KafkaTemplate<String, String> kafka;
    void buy() { events.publishEvent(new Placed()); kafka.send("orders", "x"); } }
@Service class Mail {
    @EventListener void on(Placed event) {}
    @KafkaListener(topics = "orders") void read(String text) {} }""")


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        ("new Placed()", "new Paid()", [7]),
        ('send("orders"', 'send("sales"', [8]),
        ('topics = "orders"', 'topics = "sales"', [8]),
        ('"orders"', '"sales"', []),
        ('send("orders"', "send(toString()", []),
        ("events.publishEvent(new Placed())", "org.lib.Outbox.add(new Placed())", []),
        ('kafka.send("orders", "x");', "", []),
    ],
)
def test_a_listener_and_its_senders(review, old, new, lines):
    assert [line for _, line in review.of({APP: MESSAGES}, (APP, old, new)).broken] == lines


TEST, CLIENT = "src/test/java/app/WebTest.java", "till/src/main/java/till/Client.java"
WEB = {
    "settings.gradle": "include 'till'",
    "till/build.gradle": "dependencies { implementation project(':') }",
    APP: java('@RestController class Web { @GetMapping("/vats") void list() {} }'),
    CLIENT: java('@FeignClient("a") interface Client {\n @GetMapping("/vats") void list(); }'),
    TEST: """package app; import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
class WebTest { org.springframework.test.web.servlet.MockMvc mvc;
    @org.junit.jupiter.api.Test void lists() throws Exception { mvc.perform(get("/vats")); } }""",
}


def test_requests_for_a_route_that_is_gone(review):
    assert sorted(review.of(WEB, (APP, "/vats", "/tanks")).broken) == [("Client.java", 3), ("WebTest.java", 3)]
    assert "GET /vats" in review.reasons


@pytest.mark.parametrize(
    ("path", "arguments"),
    [(CLIENT, 'name = "a", url = "https://api.github.com"'), (CLIENT.removeprefix("till/"), '"a"')],
)
def test_a_client_of_another_service(review, path, arguments):
    files = {each: text for each, text in WEB.items() if each not in (CLIENT, TEST)}
    assert review.of(files | {path: WEB[CLIENT].replace('"a"', arguments)}, (APP, "/vats", "/tanks")).broken == []


def test_requests_that_follow_their_route(review):
    assert review.of(WEB, *((path, "/vats", "/tanks") for path in (APP, CLIENT, TEST))).broken == []


def test_requests_that_a_wider_route_serves(review):
    assert review.of(WEB, (APP, '@GetMapping("/vats")', '@RequestMapping("/{kind}")')).broken == []
