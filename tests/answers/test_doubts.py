"""An answer gives a bare zero only when no way remains, and otherwise names the way."""

import os
import re

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from tests.answers.shop import text_of, view_in
from tests.frameworks.asking import question
from tests.support import Repo

BEACON = "package p; public class Beacon { public void flash() {} }"


def test_a_zero_with_no_doubt_is_bare(tmp_path):
    files = {"Beacon.java": BEACON.replace("public void", '@Deprecated @SuppressWarnings("x") public void')}
    files |= {
        "Other.kt": "flashlight()",
        "a.xml": "<flashing/>",
        "Log.java": 'class Log { String s = "a flash of light"; }',
    }
    answer = ask(view_in(tmp_path, files), Request("callers", "flash"))
    assert answer.headline.endswith(": 0 callers.")
    assert len(answer.notes) == 1


@pytest.mark.parametrize(
    ("files", "symbol", "named"),
    [
        ({"Beacon.java": BEACON.replace("public void", "@lib.Scheduled public void")}, "flash", "@Scheduled"),
        ({"Beacon.java": BEACON.replace("flash()", "flash(@lib.Observes Object o)")}, "flash", "@Observes"),
        ({"Beacon.java": BEACON.replace("public class", "@lib.Endpoint public class")}, "flash", "@Endpoint"),
        ({"Beacon.java": BEACON.replace("Beacon {", "Beacon extends lib.Servlet {")}, "flash", "lib.Servlet"),
        ({"Beacon.java": BEACON.replace("Beacon {", "Beacon extends lib.Servlet {")}, "Beacon", "lib.Servlet"),
        (
            {
                "Beacon.java": BEACON.replace("Beacon {", "Beacon implements A {"),
                "A.java": "package p; interface A { @lib.Get void flash(); }",
            },
            "Beacon.flash",
            "@Get",
        ),
        ({"Watch.kt": "beacons.first().flash()"}, "flash", "Watch.kt"),
        ({"beans.xml": '<bean class="p.Beacon" init-method="flash"/>'.encode("utf-16")}, "flash", "beans.xml"),
        ({"res/META-INF/services/a.B": "p.Beacon"}, "Beacon", "services/a.B"),
        ({"U.java": 'class U {\n@lib.Allow("@beacon.flash()") void f() {} }'}, "flash", "U.java:2"),
        ({"U.java": 'class U { Object m = type.getMethod("flash"); }'}, "flash", "U.java:1"),
        ({"U.java": "class U { void f(Beacon_Proxy p) { p.flash(); } }"}, "flash", "U.java:1"),
        (
            {"old/U.java": "class U { void f() { x.flash(); } }", ".kg-action.toml": 'exclude = ["old"]'},
            "flash",
            "old/U.java",
        ),
        ({"Beacon.java": BEACON.replace("void flash", "int getColour")}, "getColour", "`colour`"),
        ({"Beacon.java": "import lombok.*; @Data class Beacon { int colour; }"}, "field:colour", "getColour"),
        (
            {"Beacon.java": "interface BeaconMBean { void f(); } class Beacon implements BeaconMBean { void f() {} }"},
            "Beacon.f",
            "JMX",
        ),
        (
            {"Beacon.java": "class Beacon { @lib.MethodSource void flash(int n) {} static void flash() {} }"},
            "flash()",
            "@MethodSource",
        ),
        ({"Beacon.java": "class Beacon { static Beacon valueOf(String s) {} }"}, "Beacon.valueOf", "reflection"),
        (
            {"Beacon.java": "class Beacon { Beacon(int n) {} }", "U.java": "class U { Beacon b; }"},
            "new Beacon(int)",
            "reflection",
        ),
        (
            {"Beacon.java": "class Beacon { void f(Lamp l) {} void f(Torch t) {} void g() { f(Lamp.lit()); } }"},
            "f(Torch)",
            "Beacon.java:1.",
        ),
    ],
)
@pytest.mark.parametrize("query", ["callers", "impact", "explore"])
def test_a_doubt_takes_the_place_of_a_zero(tmp_path, files, symbol, named, query):
    answer = ask(view_in(tmp_path, {"Beacon.java": BEACON} | files), Request(query, symbol))
    assert answer.status == "found"
    assert named in " ".join(answer.notes)
    assert not any(zero in answer.headline for zero in ("0 callers", "0 users", "0 members"))


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
@pytest.mark.parametrize("is_tracked", [False, True])
def test_skipped_repositories_and_links_are_named(repo, tmp_path, is_tracked):
    nested = Repo(repo.root / "kiosk")
    nested.write({"Booth.java": "class Booth {}"})
    nested.commit()
    repo.write({"Beacon.java": BEACON, "notes.txt": ""})
    for name, target in {"shared": tmp_path, "Linked.java": "Beacon.java", "README": "notes.txt"}.items():
        (repo.root / name).symlink_to(target)
    if is_tracked:
        repo.commit()
    for symbol in ("flash", "Booth"):
        assert ": Linked.java, kiosk, shared." in text_of(view_in(repo.root), "callers", symbol)


def test_an_answer_about_a_type_is_not_filled_with_unresolved_calls_of_common_names(tmp_path):
    files = {
        "Beacon.java": "class Beacon { public boolean equals(Object o) { return true; } void flash() {} }",
        "Near.java": "class Near { Beacon b; void near(lib.Box box) { box.each(x -> { x.flash(); x.equals(1); }); } }",
        "Far.java": "class Far { void far(lib.Box box) { box.each(x -> x.flash()); } }",
    }
    unresolved = ask(view_in(tmp_path, files), Request("callers", "Beacon")).sections[-1]
    assert [(row.node.name, row.note.partition(":")[0]) for row in unresolved.rows] == [("near", "flash")]


LADDER = """package p; public class Ladder {
    public int getRungCount() {} public void setRungCount(int count) {} public boolean isOpen() {}
    public void setOpen(boolean open) {} public String getURLPath() {} public void climb(int rungs) {}
    private int getWeight() {} public static void make() {} @lombok.Getter private int height;
    void use() { getRungCount(); setRungCount(1); isOpen(); setOpen(true); getURLPath(); climb(1); make(); }
}"""
CHORES = '''package q
val a = shed.ladder.rungCount
fun b() { shed.ladder?.rungCount = 3 }
fun c() { shed.ladder.rungCount += 1 }
val d = "${shed.ladder.isOpen} shed.climb(1)" // ladder.rungCount
/* ladder.isOpen
   ladder.climb(1) */ fun e() { it.isOpen = true }
val f = all.map(shed.ladder::climb) + """
    it.rungCount """ + it.urlPath
fun g(rungCount: Int) = with(shed.ladder) { climb(rungCount) }
val h = it.weight + it.make() + Hill.climb(1) + it.climb() + it.height
'''


def lines_of_chores(view, query, symbol):
    found = re.search(r"Chores\.kt:([\d,]+)", " ".join(ask(view, Request(query, symbol)).notes))
    return [int(each) for each in found[1].split(",")] if found else []


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_kotlin_uses_are_named_with_their_lines_beside_java_callers(tmp_path, line_end):
    view = view_in(tmp_path, {"Ladder.java": LADDER, "Chores.kt": CHORES.replace("\n", line_end)})
    expected = {"getRungCount": [2, 4], "setRungCount": [3, 4], "isOpen": [5], "setOpen": [7], "getURLPath": [9]}
    expected |= {"climb": [8, 10], "getWeight": [], "make": [], "field:height": [11]}
    for query in ("callers", "explore", "impact"):
        assert {symbol: lines_of_chores(view, query, symbol) for symbol in expected} == expected


def test_kotlin_counts_only_where_its_module_sees_the_class(tmp_path):
    test = "class %sTest { @org.junit.Test public void runs() {} }"
    files = {
        "settings.gradle": "include 'shed', 'near', 'far'",
        "shed/build.gradle": "",
        "near/build.gradle": "dependencies { implementation project(':shed') }",
        "far/build.gradle": "",
        "shed/src/main/java/p/Ladder.java": LADDER,
        **{f"{each}/src/main/kotlin/q/Chores.kt": CHORES for each in ("near", "far")},
        **{f"{each}/src/test/java/{each.title()}Test.java": test % each.title() for each in ("near", "far")},
    }
    view = view_in(tmp_path, files)
    notes = " ".join(ask(view, Request("callers", "getRungCount")).notes)
    assert "near/src" in notes and "far/src" not in notes
    assert question(view, "tests", "getRungCount")["classes"] == ["NearTest"]
