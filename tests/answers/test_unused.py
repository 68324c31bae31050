"""`unused` lists only what is sure, counts what is in doubt, and agrees with `callers`."""

import json

import pytest

from kg_action.answers.request import Request
from kg_action.answers.workspace import Workspace
from kg_action.extract.builder import Builder
from tests.answers.shop import text_of, view_in
from tests.frameworks.asking import member, question, rows
from tests.support import write_files

MAIN = "src/main/java/p/"
RESOURCES = "src/main/resources/"
SERVICE = "@org.springframework.stereotype.Service"


def project(body, run="", tests="", others=None):
    """The body's classes stand in one file. A main method runs `run`, and a test runs `tests`."""
    return {
        f"{MAIN}Lamp.java": f"package p;\n{body}",
        f"{MAIN}Start.java": f"package p; class Start {{ public static void main(String[] a) {{ {run} }} }}",
        "src/test/java/p/LampTest.java": f"package p; class LampTest {{ @org.junit.Test void t() {{ {tests} }} }}",
        **(others or {}),
    }


def verdicts(view, scope=None, **options):
    answer = question(view, "unused", scope, all=True, **options)
    return {member(row["id"]): section["kind"] for section in answer["sections"] for row in section["rows"]}


def test_the_unused_is_apart_from_what_only_tests_or_unused_code_use(tmp_path):
    body = """class Lamp {
        static final String NAME = "NAME"; static final int WATTS = 1; private int spare; int level;
        Lamp() {} Lamp(int a, int b) {}
        void light() { level++; } void spin() { spin(); } void probe() { read(); } private void read() {}
        void repaint() { mix(WATTS); } private void mix(int n) { new Brush(); }
        void ping() { pong(); } void pong() { ping(); }
    }
    class Brush { void dip() {} }
    class Wick { Wick next; int getLength() { return trim(); } int trim() {} static class Tip {} }
    class Dummy { void fake() {} void forgotten() {} }"""
    view = view_in(tmp_path, project(body, "new Lamp().light();", "new Lamp().probe(); new Dummy().fake();"))
    unused = ("Lamp.NAME", "Lamp.spare", "Lamp.<init>", "Lamp.spin", "Lamp.repaint", "Wick", "Dummy.forgotten")
    assert verdicts(view) == {
        **dict.fromkeys(unused, "unused"),
        **dict.fromkeys(("Lamp.probe", "Dummy"), "only_tests"),
        **dict.fromkeys(("Lamp.mix", "Lamp.WATTS", "Brush", "Lamp.ping", "Lamp.pong"), "only_unused"),
    }


@pytest.mark.parametrize(
    ("body", "run"),
    [
        ("class Lamp { static void on() {} }", "Runnable r = Lamp::on;"),
        ("class Lamp { private Lamp() {} static void on() {} }", "Lamp.on();"),
        ("class Lamp implements java.io.Serializable { static final long serialVersionUID = 1; }", "new Lamp();"),
        ("class Lamp implements Runnable { public void run() { on(); } void on() {} }", "new Lamp();"),
        (
            "interface Light { void on(); } class Lamp implements Light { public void on() {} }",
            "Light l = new Lamp(); l.on();",
        ),
        ("interface Light { void on(); } class Lamp implements Light { public void on() {} }", "new Lamp().on();"),
        ("interface Light { void on(); }", "Light light = () -> {};"),
        ("class Lamp { static { warm(); } static void warm() {} }", "new Lamp();"),
        ("class Lamp { @jakarta.persistence.PrePersist void stamp() {} }", "new Lamp();"),
        ("class Lamp { @org.springframework.scheduling.annotation.Scheduled(fixedRate = 1) void on() {} }", ""),
        (f"{SERVICE} class Lamp {{ Lamp(int watts) {{}} void on() {{}} }}", "Lamp lamp = null; lamp.on();"),
        ("@lombok.Getter class Lamp { int watts; }", "new Lamp().getWatts();"),
        ("@interface Lit { int watts(); } @Lit(watts = 1) class Lamp {}", "new Lamp();"),
    ],
)
def test_what_is_used_without_a_plain_call_is_no_entry(tmp_path, body, run):
    view = view_in(tmp_path, project(body, run))
    assert verdicts(view) == {}
    assert "is used" in text_of(view, "unused", None)


ON = "class Lamp { public void on() {} }"
NEW = "new Lamp();"
IN_DOUBT = [
    ("class Lamp { @lib.Hook void on() {} }", NEW, {}, "Lamp.on"),
    ("@lib.Hook @interface Mine {} class Lamp { @Mine void on() {} }", NEW, {}, "Lamp.on"),
    (f"@lib.Remote @interface Mine {{}} @Mine {ON}", NEW, {}, "Lamp.on"),
    (f"@jakarta.jws.WebService {ON}", NEW, {}, "Lamp.on"),
    ("class Lamp extends lib.Base { public void on() {} }", NEW, {}, "Lamp.on"),
    ("class Base extends lib.Base {} class Lamp extends Base {}", "", {}, "Lamp"),
    ("class Lamp { int getWatts() {} }", NEW, {}, "Lamp.getWatts"),
    ("class Lamp { private void setWatts(int watts) {} }", NEW, {}, "Lamp.setWatts"),
    ("record Lamp(int watts) { public int watts() {} }", "new Lamp(1);", {}, "Lamp.watts"),
    (f'{SERVICE} class Lamp {{ boolean isLit() {{}} }} @lib.If("@lamp.lit") class Door {{}}', NEW, {}, "Lamp.isLit"),
    ('class Lamp { @lib.Retry(otherwise = "dim") void on() {} void dim() {} }', NEW, {}, "Lamp.dim"),
    ("@lombok.Data class Lamp { boolean canEqual(Object o) {} }", NEW, {}, "Lamp.canEqual"),
    ("@jakarta.persistence.Entity class Lamp { private int watts; }", NEW, {}, "Lamp.watts"),
    ("class Lamp { private Bulb bulb; } class Bulb { private int watts; }", "x.read(Lamp.class);", {}, "Bulb.watts"),
    ("class Lamp { private int watts; }", "new com.google.gson.Gson().toJson(new Lamp());", {}, "Lamp.watts"),
    (
        "class Lamp { Lamp(int a) {} Lamp(int a, int b) {} }",
        "new Lamp(1); x.make(Lamp.class);",
        {},
        "new Lamp(int,int)",
    ),
    ("enum Lamp { RED }", "Lamp.values();", {}, "Lamp.RED"),
    ("enum Lamp { RED } class Room { Lamp lamp; }", "new Room().lamp = null;", {}, "Lamp.RED"),
    ("@lib.Constraint @interface Lit { String message(); } @Lit class Lamp {}", NEW, {}, "Lit.message"),
    (ON, "Lamp.class.getMethods();", {}, "Lamp.on"),
    (ON, 'new org.mvel2.ParserConfiguration().addImport("L", Lamp.class);', {}, "Lamp.on"),
    ("class Lamp { static int MAX = 1; Lamp() { getClass().getFields(); } }", NEW, {}, "Lamp.MAX"),
    (f"{ON} @org.mapstruct.Mapper(uses = Lamp.class) interface Maps {{}}", "", {}, "Lamp.on"),
    (ON, 'new lib.Adapter(new Lamp(), "on");', {}, "Lamp.on"),
    (f'{ON} class Door {{ @lib.Allow("#it.on()") void open() {{}} }}', NEW, {}, "Lamp.on"),
    (ON, f"{NEW} lib.Box.each(x -> x.on());", {}, "Lamp.on"),
    (ON, 'Class.forName("p.Lamp");', {}, "Lamp"),
    (ON, "", {f"{RESOURCES}META-INF/services/a.B": "p.Lamp\r\n"}, "Lamp"),
    ("class Lamp { static class Tip {} }", "", {f"{RESOURCES}a.properties": "tip=p.Lamp$Tip"}, "Lamp"),
    (ON, "", {f"{RESOURCES}Map.xml": '<select id="all" resultType="lamp"/>'}, "Lamp"),
    (ON, "", {"src/main/java/module-info.java": "module m { provides a.B with p.Lamp; }"}, "Lamp"),
    (ON, "", {"bin/RUN.BAT": "java -cp x p.Lamp"}, "Lamp"),
    (ON, NEW, {f"{RESOURCES}templates/a.html": '<p th:text="${it.on()}">'.encode("utf-16")}, "Lamp.on"),
    (ON, NEW, {f"{RESOURCES}a.vm": "$!thing.on()"}, "Lamp.on"),
    (ON, NEW, {f"{RESOURCES}flow.xml": '<call bean="x" method="on"/>'}, "Lamp.on"),
    (ON, NEW, {"src/main/kotlin/Room.kt": "fun f() = lamps.first().on()"}, "Lamp.on"),
    (ON, NEW, {f"{MAIN}Broken.java": "class Broken { void f() { ) lamp on ( } }"}, "Lamp.on"),
]


@pytest.mark.parametrize(("body", "run", "others", "symbol"), IN_DOUBT)
def test_a_doubt_is_counted_and_listed_only_on_request(tmp_path, body, run, others, symbol):
    view = view_in(tmp_path, project(body, run, others=others))
    plain, whole = question(view, "unused", symbol), question(view, "unused", symbol, all=True)
    asked = question(view, "callers", symbol)
    assert asked["symbol"]["id"] in [row["id"] for row in rows(whole, "doubtful")]
    assert plain["totals"]["doubtful"] and not rows(plain, "doubtful") and "`all`" in plain["headline"]
    assert not asked["headline"].endswith((": 0 callers.", ": 0 users."))


REPOSITORY = "interface Lamps extends org.springframework.data.jpa.repository.JpaRepository<Object, Long>"
SURE = [
    (f"{SERVICE} class Lamp {{ public int getWatts() {{}} }}", NEW, {}, "Lamp.getWatts"),
    ("class Lamp { static int getWatts() {} }", NEW, {}, "Lamp.getWatts"),
    ("class Lamp { @org.springframework.transaction.annotation.Transactional void on() {} }", NEW, {}, "Lamp.on"),
    (f"import org.springframework.stereotype.*; @Component {ON}", NEW, {}, "Lamp.on"),
    (f"@jakarta.persistence.Entity {ON}", NEW, {}, "Lamp.on"),
    (f"{REPOSITORY} {{ Object findByWatts(int watts); }}", "Lamps lamps;", {}, "Lamps.findByWatts"),
    ("interface Light { void on(); } class Lamp implements Light { public void on() {} }", NEW, {}, "Light.on"),
    ("class Lamp extends RuntimeException {}", "", {}, "Lamp"),
    ("enum Lamp { RED, BLUE }", "Object o = Lamp.RED;", {}, "Lamp.BLUE"),
    ('class Lamp { void turnOn() { System.out.println("turnOn() called"); } }', NEW, {}, "Lamp.turnOn"),
    (ON, "org.slf4j.LoggerFactory.getLogger(Lamp.class);", {}, "Lamp.on"),
    (ON, NEW, {".github/ci.yml": "on: push", "README.md": "Lamp.on()", "web/a.js": "socket.on('x')"}, "Lamp.on"),
    (ON, "", {f"{RESOURCES}messages.properties": "hint=The Lamp is lit"}, "Lamp"),
    (
        "interface Lamps { int countLit(); }",
        "Lamps lamps;",
        {f"{RESOURCES}Lamps.xml": '<mapper namespace="p.Lamps"><select id="countLit">select 1</select></mapper>'},
        "Lamps.countLit",
    ),
]


@pytest.mark.parametrize(("body", "run", "others", "symbol"), SURE)
def test_no_needless_doubt_hides_an_entry_and_callers_agrees(tmp_path, body, run, others, symbol):
    view = view_in(tmp_path, project(body, run, others=others))
    assert verdicts(view)[symbol] == "unused"
    assert question(view, "callers", symbol)["headline"].endswith((": 0 callers.", ": 0 users."))


@pytest.mark.parametrize(
    ("run", "verdict"),
    [
        ("lib.Box.each(one -> one.dim());", "unused"),
        ("lib.Box.each(one -> one.dim(1));", "doubtful"),
        ("lib.Box.each(one -> { one.dim(); lib.Box.each(one::dim); });", "doubtful"),
        ("new Lamp().dim();", "doubtful"),
    ],
)
def test_a_call_on_an_unknown_object_is_a_doubt_only_if_its_arguments_can_fit(tmp_path, run, verdict):
    view = view_in(tmp_path, project("class Lamp { void dim(int level) {} }", NEW + run))
    assert verdicts(view)["Lamp.dim"] == verdict


def test_what_a_doubtful_member_uses_is_not_listed(tmp_path):
    body = "class Lamp { @lib.Hook void on() { warm(); } private void warm() {} }"
    assert verdicts(view_in(tmp_path, project(body, NEW))) == {"Lamp.on": "doubtful"}


def test_an_override_that_must_stay_is_in_doubt(tmp_path):
    body = """interface Light { void on(); }
    class Lamp implements Light { public void on() {} } class Torch implements Light { public void on() {} }"""
    assert verdicts(view_in(tmp_path, project(body, "new Lamp().on(); new Torch();"))) == {"Torch.on": "doubtful"}


def test_a_doubt_from_the_tests_leaves_it_to_the_tests(tmp_path):
    files = project(ON, NEW, 'new Lamp().on(); Lamp.class.getMethod("on");')
    assert verdicts(view_in(tmp_path, files)) == {"Lamp.on": "only_tests"}


def test_scopes_are_types_members_packages_and_folders(tmp_path):
    files = {
        "old code/a/Axe.java": "package a; class Axe {}",
        "core/b/Bow.java": "package b; class Bow {}",
        "core/b/c/Cog.java": "package b.c; class Cog { public static void main() {} void f(int a, int b) {} }",
        "core/src/test/java/d/Dud.java": "package d; class Dud {} class T { @org.junit.Test void runs() {} }",
    }
    view = view_in(tmp_path, files)
    expected = {
        None: {"Axe", "Bow", "Cog.f"},
        "Axe, Bow": {"Axe", "Bow"},
        "Axe Axe b.c": {"Axe", "Cog.f"},
        "old code Bow": {"Axe", "Bow"},
        "Cog#f(int, int),Bow.java": {"Cog.f", "Bow"},
        "core b": {"Bow", "Cog.f"},
        "core/src/test": {"Dud"},
    }
    assert {scope: set(verdicts(view, scope)) for scope in expected} == expected
    assert set(verdicts(view, tests="only")) == {"Dud"}
    assert set(verdicts(view, path="old code")) == {"Axe"}
    missed = question(view, "unused", "Axe Boww")
    assert missed["status"] == "not_found"
    assert [row["name"] for row in rows(missed, "suggestions")][:1] == ["Bow"]


def test_a_server_sees_a_resource_that_changed(tmp_path):
    write_files(tmp_path, project(ON, others={f"{RESOURCES}a.properties": ""}))
    workspace = Workspace(str(tmp_path), None, lambda _: Builder(None, workers=1))
    view = workspace.load(workspace.find_project())
    assert workspace.answer(view, Request("unused")).totals["doubtful"] == 0
    write_files(tmp_path, {f"{RESOURCES}a.properties": "light=p.Lamp"})
    assert workspace.answer(view, Request("unused")).totals["doubtful"] == 1


def test_a_graph_file_cannot_know(tmp_path):
    node = {"id": "method:p.Lamp.on", "kind": "method", "name": "on", "file": "Lamp.java", "line": 1}
    write_files(tmp_path, {"graph.json": json.dumps({"nodes": [node], "edges": []})})
    view = Workspace(None, str(tmp_path / "graph.json"), lambda _: Builder(None)).load(None)
    answer = question(view, "unused")
    assert "cannot" in answer["headline"]
    assert (answer["totals"], answer["sections"]) == ({}, [])


def test_a_static_method_is_not_in_doubt_for_a_namesake_in_sql_or_in_a_script(tmp_path):
    body = """class Lamp { static void light() {} static void concat() {} static void toText() {}
        @lib.Query("select concat(a, b) from #{#lamp}") interface Rows {} }"""
    others = {f"{RESOURCES}widget.js": "value.toText();"}
    found = verdicts(view_in(tmp_path, project(body, "Lamp.light();", others=others)))
    assert (found["Lamp.concat"], found["Lamp.toText"]) == ("unused", "unused")


def test_a_name_after_a_dollar_is_found_however_many_were_searched_for(tmp_path):
    many = "".join(f"class Spare{n} {{}}" for n in range(150))
    body = f"{many} class Lamp {{ static void light() {{}} static class ZincWick {{}} }}"
    view = view_in(tmp_path, project(body, 'Lamp.light(); lib.Loader.load("p.Lamp$ZincWick");'))
    assert verdicts(view)["Lamp.ZincWick"] == "doubtful"


def test_a_class_without_a_row_is_named_as_judged(tmp_path):
    view = view_in(
        tmp_path, project("class Lamp { void on() {} } class Bulb { void off() {} }", "new Lamp().on(); new Bulb();")
    )
    text = text_of(view, "unused", "Lamp Bulb")
    assert "Lamp" in text and "off" in text and "on:" not in text
