"""Each change to what others depend on is one entry, and is marked if it breaks a client."""

import pytest

from tests.frameworks.asking import PACKAGES, java, rows

APP = "src/main/java/app/App.java"


def assert_one(found, words, breaks):
    [entry] = found
    assert [word for word in words if word not in entry] == []
    assert ("[breaking]" in entry) is breaks


API = """package app;
public class App {
    public static final int MOST = 9;
    public App(int size) {}
    public int lift(int tonnes) { return Math.abs(tonnes); }
    private void tidy() {}
    public interface Hook { void run(); }
    public static class Other {}
}"""


@pytest.mark.parametrize(
    ("edits", "words", "breaks"),
    [
        ([("App(int size)", "App(int size, String a, long b)")], ["<init>", "changed", "String, long"], True),
        ([("lift(int", "lift(long")], ["lift(long)", "int → long"], True),
        ([("lift", "raise")], ["App#raise(int)", "renamed", "lift"], True),
        ([("public int lift", "int lift")], ["package-private"], True),
        ([("tonnes) {", "tonnes) throws Exception {")], ["Exception"], True),
        ([("tonnes) {", "tonnes) throws IllegalStateException {")], ["IllegalStateException"], False),
        ([("App(int size)", "App(long size)")], ["int → long"], False),
        ([("public interface Hook", "public sealed interface Hook")], ["sealed"], True),
        ([("public int lift", "@Deprecated public int lift")], ["@Deprecated"], False),
        ([("MOST = 9", "MOST = 8")], ["App#MOST"], False),
        ([("private void tidy", "public void tidy")], ["tidy", "public"], False),
        ([("void run();", "void run(); void stop();")], ["Hook#stop()", "added"], True),
        ([("void run();", "void run(); default void stop() {}")], ["Hook#stop()", "added"], False),
        ([("public App(int size) {}", "App(int size) {}")], ["<init>"], True),
        (
            [(line := API.split("\n")[4], ""), ("Other {}", f"Other {{{line}}}")],
            ["App.Other#lift(int)", "moved", "was in App"],
            True,
        ),
    ],
)
def test_a_public_member(review, edits, words, breaks):
    assert_one(review.of({APP: API}, *((APP, *each) for each in edits)).contracts("api"), words, breaks)


@pytest.mark.parametrize("edit", [("tidy()", "tidy(int a)"), ("Math.abs", "Math.negateExact"), ("tonnes", "load")])
def test_what_no_client_sees_is_no_contract(review, edit):
    assert review.of({APP: API}, (APP, *edit)).contracts("api") == []


LEAF = """package app; import java.util.*;
public final class App extends Base {
    public int count(List<String> all) throws java.io.IOException { return all.size(); }
    protected void tidy() {}
    public String toString() { return ""; }
    public interface Hook { }
}"""
BASE = "src/main/java/app/Base.java"


@pytest.mark.parametrize(
    ("edits", "marks"),
    [
        ([(APP, "List<", "Collection<")], [False]),
        ([(APP, "List<", "Set<")], [True]),
        ([(APP, "int count", "final int count")], [False]),
        ([(APP, " throws java.io.IOException", "")], [True]),
        ([(APP, line := LEAF.split("\n")[2], ""), (BASE, "{}", f"{{{line}}}")], [False]),
        ([(APP, "protected", "private")], []),
        ([(APP, LEAF.split("\n")[4], "")], []),
        ([(APP, "Hook {", "Hook { boolean equals(Object other);")], []),
    ],
)
def test_a_class_that_nobody_extends(review, edits, marks):
    found = review.of({APP: LEAF, BASE: "package app; import java.util.*; public class Base {}"}, *edits)
    assert ["[breaking]" in each for each in found.contracts("api")] == marks


def test_a_class_that_becomes_a_record_gains_no_modifier(review):
    found = review.of({APP: "package app; public class App {}"}, (APP, "class App", "record App()")).contracts("api")
    assert [each for each in found if "static" in each] == [] != found


def test_an_unrelated_method_is_no_rename(review):
    found = review.of(
        {APP: API}, (APP, "lift(int tonnes) { return Math.abs(tonnes)", "hash(int a) { return hashCode()")
    )
    assert [each.split()[1] for each in found.contracts("api")] == ["removed", "added"]


@pytest.mark.parametrize(("old", "new", "verb"), [("App", "Crane", "renamed"), ("app", "yard", "moved")])
def test_a_type_takes_its_members_along(review, old, new, verb):
    review.of({APP: API}, files={APP.replace(old, new): API.replace(old, new)}, removed=[APP])
    assert_one(review.contracts("api"), [verb, old], True)


def test_a_type_that_only_changes_its_module_reaches_nothing(review):
    builds = {"settings.gradle": "include 'app', 'sdk'", "sdk/build.gradle": ""}
    builds["app/build.gradle"] = "dependencies { implementation project(':sdk') }"
    builds["app/src/main/java/app/Web.java"] = java(
        '@RestController class Web { @GetMapping("/a") void a() { new App(1); } }'
    )
    review.of(builds | {f"app/{APP}": API}, files={f"sdk/{APP}": API}, removed=[f"app/{APP}"])
    assert_one(review.contracts("api"), ["App", "moved", "app → sdk"], False)
    assert rows(review.answer, "entry_points") == []


def test_the_container_supplies_a_components_new_parameter(review):
    source = java("@Service @lombok.RequiredArgsConstructor public class App { private final String a; }")
    review.of({APP: source}, (APP, "String a;", "String a; private final Thread b;"))
    assert_one(review.contracts("api"), ["<init>", "Thread"], False)


def test_what_spring_data_supplies_breaks_no_client(review):
    source = java(
        "public interface App extends Repository<Object, Long> { void save(Object a); default void go() { save(1); } }"
        "class User { void go(App app) { app.save(1); } }",
        "org.springframework.data.repository.Repository",
        "org.springframework.data.repository.CrudRepository",
    )
    review.of({APP: source}, (APP, "extends ", "extends Crud"), (APP, "void save(Object a);", "int countByName();"))
    assert (len(review.contracts("api")), review.answer["totals"]["breaking"], review.broken) == (3, 0, [])


WEB = java(
    """@RestController class Web {
    @PreAuthorize("hasAnyRole('CLERK')") @PostMapping("/vats/{id}")
    Receipt fill(@PathVariable int id, @RequestParam(required = false) String unit, @RequestBody Order order) {
        return null; }
}
record Order(int litres, Address to) {}
record Address(String town) {}
@lombok.Data class Receipt { private long cents; }""",
    *(f"{each}.*" for each in PACKAGES),
    "jakarta.validation.constraints.NotNull",
    "com.fasterxml.jackson.annotation.*",
)


@pytest.mark.parametrize(
    ("old", "new", "words", "breaks"),
    [
        ("/vats", "/tanks", ["POST /tanks/{id}", "renamed", "POST /vats/{id}"], True),
        ("{id}", "{vat}", ["renamed"], False),
        ("{id}", "*", ["renamed"], False),
        ("long cents;", "Long cents;", ["Long"], False),
        ("(required = false)", "", ["unit, required"], True),
        ("int id,", 'int id, @RequestHeader("X-Key") String key,', ["header", "X-Key"], True),
        ("int id,", 'int id, @RequestParam(defaultValue = "1") int page,', ["int page"], False),
        ("int id,", "int id, @RequestHeader org.springframework.http.HttpHeaders all,", ["header"], False),
        ("String unit", "int unit", ["int unit"], True),
        ("Receipt fill", "java.util.List<Receipt> fill", ["List<Receipt>"], True),
        ("private long", "@JsonIgnore private long", ["drops response field", "cents"], True),
        ("hasAnyRole('CLERK')", "isAuthenticated()", ["isAuthenticated"], False),
        ("hasAnyRole('CLERK')", "hasAuthority('ROLE_CLERK')", ["ROLE_CLERK"], False),
        ("hasAnyRole(", "hasAuthority(", ["hasAuthority"], True),
        ("'CLERK'", "'OWNER'", ["CLERK", "OWNER"], True),
        ("'CLERK'", "'CLERK', 'OWNER'", ["OWNER"], False),
        ("""@PreAuthorize("hasAnyRole('CLERK')")""", "", ["drops authorization"], False),
        ("String town", "String town, @NotNull String street", ["body field", "to.street"], True),
        ("int litres", "int litres, String note", ["note"], False),
        ("long cents;", "String cents;", ["response field", "cents"], True),
        ("private long", '@JsonProperty("sum") private long', ["sum", "cents"], True),
        ("long cents;", "long cents; private int tax;", ["tax"], False),
        ('@PostMapping("/vats/{id}")', "", ["POST /vats/{id}", "removed"], True),
    ],
)
def test_a_route(review, old, new, words, breaks):
    assert_one(review.of({APP: WEB}, (APP, old, new)).contracts("route"), words, breaks)


@pytest.mark.parametrize("edit", [("fill", "pour"), ("long cents;", "long cents; @JsonIgnore private int tax;")])
def test_what_no_client_of_a_route_sees(review, edit):
    assert review.of({APP: WEB}, (APP, *edit)).contracts("route") == []


def test_a_flag_goes_by_its_getter(review):
    source = WEB.replace("long cents", "boolean isPaid").replace("class Receipt", "public class Receipt")
    review.of({APP: source}, (APP, "isPaid", "paid"))
    assert (review.contracts("route"), review.contracts("api")) == ([], [])


def test_a_setter_that_is_now_written_has_no_other_result(review):
    source = "package app; @lombok.Data public class App { private int size; }"
    review.of({APP: source}, (APP, "int size;", "int size; public void setSize(int size) {}"))
    assert [each for each in review.contracts("api") if "[breaking]" in each] == []


def test_a_route_of_jax_rs(review):
    source = java(
        '@Path("/vats") class Web { @POST String fill(@QueryParam("a") int a, String json) {} }', "jakarta.ws.rs.*"
    )
    assert_one(review.of({APP: source}, (APP, '"a"', '"b"')).contracts("route"), ["int a", "int b"], False)


SENDER = java("""record Placed() {}
@Service class Shop { ApplicationEventPublisher events; KafkaTemplate<String, String> kafka;
    void buy() { kafka.send("orders", "x"); }
    @KafkaListener(topics = "stock") void read(String text) {}
    @Scheduled(fixedRate = 5) void sweep() {} }""")


@pytest.mark.parametrize(
    ("old", "new", "area", "words", "breaks"),
    [
        ("orders", "sales", "message", ["Kafka sales", "renamed", "orders"], True),
        ('kafka.send("orders", "x");', "", "message", ["orders", "Shop.buy"], True),
        ('"stock"', '"${topic:stock}"', "message", ["${topic:…}"], False),
        ("void sweep() {", "void sweep() { events.publishEvent(new Placed());", "message", ["Placed", "added"], False),
        ("stock", "store", "message", ["stock", "store"], True),
        ("= 5", "= 50", "job", ["Shop.sweep", "50"], False),
    ],
)
def test_topics_events_and_jobs(review, old, new, area, words, breaks):
    assert_one(review.of({APP: SENDER}, (APP, old, new)).contracts(area), words, breaks)


@pytest.mark.parametrize(
    "new", ["events.publishEvent(new Late())", "java.util.List.of(new Sold()).forEach(events::publishEvent)"]
)
def test_an_event_that_is_still_published(review, new):
    old = "events.publishEvent(new Sold())"
    source = SENDER.replace('kafka.send("orders", "x")', old) + "class Sold {} class Late extends Sold {}"
    assert review.of({APP: source}, (APP, old, new)).answer["totals"].get("breaking", 0) == 0


YAML = "src/main/resources/application.yml"
KEYS = {
    APP: java('@Service class Pump { @Value("${pump.rate}") int rate; void go() { } }'),
    YAML: "pump:\n  rate: 4\n",
}


@pytest.mark.parametrize(
    ("edit", "words", "breaks"),
    [
        ((YAML, "4", "SECRET"), ["pump.rate", "changed"], False),
        ((YAML, "4", "4\n  pin: SECRET"), ["pump.pin", "added"], False),
        ((YAML, "rate: 4", ""), ["pump.rate", "removed", "Pump.rate"], False),
        ((APP, '@Value("${pump.rate}")', ""), ["pump.rate", "removed"], True),
        ((APP, "go() {", 'go() { System.getProperty("pump.mode", "SECRET");'), ["pump.mode", "added"], False),
        ((APP, "int rate;", 'int rate; @Value("${pump.pin:SECRET}") int pin;'), ["pump.pin", "added"], False),
    ],
)
def test_a_key(review, edit, words, breaks):
    assert_one(found := [each for each in review.of(KEYS, edit).contracts("key") if "pump." in each], words, breaks)
    assert "SECRET" not in found[0]


def test_a_field_that_jackson_is_told_to_write_needs_no_getter(review):
    body = """class Vat { public int size; @com.fasterxml.jackson.annotation.JsonProperty("is_full") boolean full; }
@RestController class Yard { @GetMapping("/vat") Vat vat() { return null; } }"""
    found = review.of({APP: java(body)}, (APP, "is_full", "full_up")).contracts("route")
    assert_one(found, ["is_full", "full_up"], True)


def test_a_key_gains_a_reader(review):
    gauge = {"src/main/java/app/Gauge.java": java('class Gauge { @Value("${pump.rate}") int rate; }')}
    [found] = review.of(KEYS, files=gauge).contracts("key")
    assert "pump.rate" in found and "Gauge" in found and "[breaking]" not in found


ENTITY = java(
    """@MappedSuperclass class Base { @Id long id; }
@Entity @Table(name = "vats") class Vat extends Base { @Column(name = "cap") int litres; @Transient int seen; }""",
    "jakarta.persistence.*",
)


@pytest.mark.parametrize(
    ("old", "new", "words", "breaks"),
    [
        ('"vats"', '"tanks"', ["tanks", "renamed", "vats"], True),
        ('"cap"', '"size"', ["cap", "size"], True),
        ("long id;", "long id; String madeBy;", ["vats", "made_by"], False),
        ("int seen;", "int seen; @ManyToOne(optional = false) Vat next;", ["next_id", "not null"], True),
    ],
)
def test_an_entity(review, old, new, words, breaks):
    assert_one(review.of({APP: ENTITY}, (APP, old, new)).contracts("table"), words, breaks)


@pytest.mark.parametrize("edit", [("litres", "volume"), ("seen", "viewed")])
def test_a_field_that_leaves_the_columns_alone(review, edit):
    assert review.of({APP: ENTITY}, (APP, *edit)).contracts("table") == []


def test_a_join_column_that_passes_to_the_other_end_is_no_change(review):
    source = ENTITY.replace("int seen;", "int seen; @OneToMany java.util.List<Tap> taps;")
    source += '@Entity class Tap { @Id long id; @Column(name = "vat_id") long vat; }'
    edits = (
        (APP, '@Column(name = "vat_id") long vat;', ""),
        (APP, "@OneToMany", '@OneToMany @JoinColumn(name = "vat_id")'),
    )
    assert review.of({APP: source}, *edits).contracts("table") == []


V1, CREATE = "src/main/resources/db/migration/V1__start.sql", "create table vats (id int, cap int);"


@pytest.mark.parametrize(
    ("path", "text", "words", "breaks"),
    [
        (V1.replace("V1", "V2"), "alter table vats drop column cap;", ["V2__start.sql", "vats.cap"], True),
        (V1.replace("V1", "V2"), "insert into vats values ('SECRET');", ["vats"], False),
        (V1, CREATE + " -- Note", ["checksum"], True),
        (
            "src/main/resources/db/changelog/2.xml",
            '<databaseChangeLog><changeSet id="1" author="a"><addColumn tableName="vats">'
            '<column name="owner" type="int"/></addColumn></changeSet></databaseChangeLog>',
            ["2.xml", "vats.owner"],
            False,
        ),
    ],
)
def test_a_migration(review, path, text, words, breaks):
    assert_one(found := review.of({APP: ENTITY, V1: CREATE}, files={path: text}).contracts("table"), words, breaks)
    assert "SECRET" not in found[0]


def test_a_migration_with_another_description(review):
    review.of({APP: ENTITY, V1: CREATE}, files={V1.replace("start", "begin"): CREATE}, removed=[V1])
    assert_one(review.contracts("table"), ["V1__begin.sql", "renamed", "V1__start.sql"], True)


def test_a_migration_that_moved_or_is_a_tests_own_changes_no_table(review):
    files = {V1.replace("db/", "sql/"): CREATE, V1.replace("main", "test").replace("V1", "V9"): "drop table vats;"}
    assert review.of({APP: ENTITY, V1: CREATE}, files=files, removed=[V1]).contracts("table") == []


POM = """<project><artifactId>a</artifactId><properties><json>1</json></properties><dependencies><dependency>
<groupId>org.json</groupId><artifactId>json</artifactId><version>${json}</version></dependency></dependencies></project>"""


@pytest.mark.parametrize(
    ("path", "text"),
    [("pom.xml", POM), ("build.gradle", "dependencies { api 'org.json:json:1' // 'org.old:json:1'\n}")],
)
def test_a_librarys_version(review, path, text):
    review.of({APP: API, path: text}, (path, "1", "2"))
    assert_one(review.contracts("build"), ["org.json:json:1 → org.json:json:2"], False)
    assert "org.old" not in review.contracts("build")[0]


def test_a_module_is_a_dependency_only_among_the_dependencies(review):
    script = "project(':set-up') { }\ndependencies {\n implementation(\n 'org.a:b',\n project(':tax')\n )\n}"
    found = review.of({APP: API, "build.gradle": ""}, files={"build.gradle": script}).contracts("build")
    assert_one(found, [":tax", "org.a:b"], False)
    assert "set-up" not in found[0]


def test_a_bundle_of_messages_names_its_new_texts_without_their_words(review):
    path = "src/main/resources/messages_de.properties"
    found = review.of({APP: API, path: "a.full=Voll\n"}, (path, "Voll", "Leer\na.shut=SECRET")).contracts("key")
    assert_one(found, ["a.shut"], False)
    assert "SECRET" not in found[0] and "a.full" not in found[0]


@pytest.mark.parametrize(
    ("old", "new", "entries"),
    [
        (
            "public class App { int a; public int getA() { return a; } }",
            "@lombok.Getter public class App { int a; }",
            0,
        ),
        ("public class App { int a; }", "@lombok.Getter public class App { int a; }", 1),
        ("class App { public static class In {} }", "class App { public static class In { public int a; } }", 0),
        (
            "class App { public static class In {} }",
            "class App { public static class In { @io.swagger.v3.oas.annotations.media.Schema public int a; } }",
            1,
        ),
    ],
)
def test_only_what_others_can_see_is_public_api(review, old, new, entries):
    assert len(review.of({APP: f"package app; {old}"}, (APP, old, new)).contracts("api")) == entries


@pytest.mark.parametrize("topic", ["orders", "${topic:HIDDEN}", "${other:HIDDEN}"])
def test_the_topic_of_a_sender_is_named_without_a_keys_default(review, topic):
    source = SENDER.replace('"orders"', "topic").replace("void buy", f'@Value("{topic}") String topic; void buy')
    found = review.of({APP: source}, (APP, f'"{topic}"', '"${topic:SECRET}"')).contracts("message")
    assert len(found) == 1 and "${topic:…}" in found[0]
    assert "SECRET" not in found[0] and "HIDDEN" not in found[0]


@pytest.mark.parametrize("other", ["go", "stop"])
def test_a_removed_method_says_whether_an_overload_remains(review, other):
    source = java(f"public class App {{ public void go(int a) {{}} public void {other}() {{}} }}")
    [found] = review.of({APP: source}, (APP, "public void go(int a) {}", "")).contracts("api")
    assert ("overload" in found) == (other == "go")


@pytest.mark.parametrize(("above", "breaks"), [("public", False), ("protected", True), ("private", True)])
@pytest.mark.parametrize("member", ["final Object lock = null;", "interface Lock {}"])
def test_a_member_that_is_now_inherited_breaks_no_client(review, member, above, breaks):
    base, path = "package app; public class Base {{ {} }}", APP.replace("App.", "Base.")
    files = {APP: java(f"public class App extends Base {{ public {member} }}"), path: base.format("")}
    found = review.of(files, (APP, f"public {member}", ""), files={path: base.format(f"{above} {member}")})
    assert any("[breaking]" in each for each in found.contracts("api")) == breaks
