"""A change that the graph cannot follow runs as little as the build allows."""

import json

import pytest

from tests.analysis.asking import JUPITER, unit
from tests.project.support import needs, pom

MODULES = "<modules>" + "".join(f"<module>{each}</module>" for each in ("core", "web", "tool", "ui")) + "</modules>"
BOOT = (*JUPITER, "org.springframework.boot.test.context.SpringBootTest")
FEE, BEAN = "core/src/main/java/app/Fee.java", "tool/src/main/java/app/Meter.java"


def check(name, body="", head="", imports=JUPITER):
    return unit(f"{head} class {name} {{\n@Test void t() {{ {body} }} }}", *imports)


FILES = {
    "pom.xml": pom("root", MODULES, parent=None),
    "core/pom.xml": pom("core"),
    "web/pom.xml": pom("web", needs("core"), needs("ui")),
    "tool/pom.xml": pom("tool", "<properties><rules>${basedir}/../conf/rules.txt</rules></properties>"),
    "ui/pom.xml": pom("ui"),
    FEE: unit("public class Fee { public static int due() { return 1; } }"),
    BEAN: unit("@Component class Meter { Meter() { int n = 1; } }", "org.springframework.stereotype.Component"),
    "web/src/main/java/app/Page.java": unit("class Page {}"),
    "core/src/test/java/app/FeeTest.java": check("FeeTest", "Fee.due();"),
    "core/src/test/java/app/DataTest.java": check("DataTest", 'java.nio.file.Path.of("../data/" + 1 + ".csv");'),
    "web/src/test/java/app/WebTest.java": check("WebTest", head="@SpringBootTest", imports=BOOT),
    "tool/src/test/java/app/ToolTest.java": check("ToolTest", head="@SpringBootTest", imports=BOOT),
}
ALL = "DataTest FeeTest ToolTest WebTest"


@pytest.fixture
def reactor(repo):
    repo.write(FILES)
    repo.commit()
    return repo


def selected(repo):
    result = repo.kg("tests", "--base", "HEAD", "--json")
    assert result.code == 0, result.stderr
    return " ".join(name.removeprefix("app.") for name in json.loads(result.stdout)["classes"])


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("core/src/main/resources/rates.properties", "DataTest FeeTest WebTest"),
        ("core/src/test/resources/rates.properties", "DataTest FeeTest"),
        ("core/src/main/proto/fee.proto", "DataTest FeeTest WebTest"),
        ("core/src/main/kotlin/Sums.kt", "DataTest FeeTest WebTest"),
        ("web/pom.xml", "WebTest"),
        ("ui/package.json", "WebTest"),
        ("tool/config/application.yml", "ToolTest"),
        ("conf/rules.txt", "ToolTest"),
        ("data/1.csv", "DataTest"),
        ("data/Sample.java", "DataTest"),
        ("core/Dockerfile", ""),
        ("ci/deploy.groovy", ""),
        ("pom.xml", ALL),
        (".mvn/jvm.config", ALL),
        ("Dockerfile", ""),
        (".github/workflows/ci.yml", ""),
        ("core/README.md", ""),
    ],
)
def test_a_file_selects_those_who_see_it_or_name_it(reactor, path, expected):
    reactor.write({path: FILES.get(path, "") + "\n"})
    assert selected(reactor) == expected


def test_a_deleted_resource_still_selects_its_module(reactor):
    reactor.write({"tool/src/main/resources/a.txt": "a"})
    reactor.commit()
    (reactor.root / "tool/src/main/resources/a.txt").unlink()
    assert selected(reactor) == "ToolTest"


def test_a_container_makes_no_bean_that_its_module_cannot_see(reactor):
    reactor.write({BEAN: FILES[BEAN].replace("n = 1", "n = 2")})
    assert selected(reactor) == "ToolTest"


def test_code_that_names_a_class_sees_it_whatever_the_build_says(reactor):
    reactor.write({"tool/src/test/java/app/ToolTest.java": check("ToolTest", "Fee.due();")})
    reactor.commit()
    reactor.write({FEE: FILES[FEE].replace("return 1", "return 2")})
    assert selected(reactor) == "FeeTest ToolTest"


def test_scanners_and_unread_tests_run_with_their_module_only(reactor):
    rules = "@com.tngtech.archunit.junit.AnalyzeClasses class {} {{}}"
    for module in ("Web", "Tool"):
        folder = f"{module.lower()}/src/test"
        reactor.write({f"{folder}/java/app/{module}RulesTest.java": unit(rules.format(f"{module}RulesTest"))})
        reactor.write({f"{folder}/kotlin/Checks.kt": f"package app\ninternal class {module}Checks"})
    reactor.commit()
    reactor.write({FEE: FILES[FEE].replace("return 1", "return 2")})
    assert selected(reactor) == "FeeTest WebChecks WebRulesTest"


def test_a_test_that_enters_unread_code_may_come_out_anywhere(reactor):
    reactor.write({"web/src/main/kotlin/Front.kt": "package app.front\nobject Front { fun go() = app.Relay.on() }"})
    reactor.write(
        {"web/src/test/java/app/WebTest.java": check("WebTest", "app.front.Front.INSTANCE.go(new app.front.Key());")}
    )
    reactor.write({"web/src/test/java/app/IdleTest.java": check("IdleTest")})
    reactor.commit()
    reactor.write({FEE: FILES[FEE].replace("return 1", "return 2")})
    assert selected(reactor) == "FeeTest WebTest"


@pytest.mark.parametrize("glob", ["ToolTest", "app.Tool*", "tool/**", "**/ToolTest.java"])
def test_always_goes_by_name_or_by_file(reactor, glob):
    reactor.write({".kg-action.toml": f'[tests]\nalways = ["{glob}"]\n'})
    assert selected(reactor) == "ToolTest"


def test_a_glob_that_matches_no_test_is_named(reactor):
    reactor.write({".kg-action.toml": '[tests]\nalways = ["Tool*", "SmokeTset"]\n'})
    notes = " ".join(json.loads(reactor.kg("tests", "Fee.due", "--json").stdout)["notes"])
    assert "SmokeTset" in notes and "Tool*" not in notes


def test_ignored_files_select_nothing(reactor):
    reactor.write({".kg-action.toml": '[tests]\nignore = ["*.properties", "tool/src/main"]\n'})
    reactor.write({"core/src/main/resources/rates.properties": "", BEAN: FILES[BEAN].replace("n = 1", "n = 2")})
    assert selected(reactor) == ""


def test_a_module_of_tests_alone_may_request_any_application(reactor):
    route = "tool/src/main/java/app/Dials.java"
    handler = '@RestController class Dials { @GetMapping("/dials") int all() { return 1; } }'
    sends = check("OutsideTest", "new okhttp3.OkHttpClient().newCall(null);")
    reactor.write({route: unit(handler, "org.springframework.web.bind.annotation.*")})
    reactor.write({"outside/pom.xml": pom("outside"), "outside/src/test/java/app/OutsideTest.java": sends})
    reactor.commit()
    reactor.write({route: (reactor.root / route).read_text().replace("return 1", "return 2")})
    assert selected(reactor) == "OutsideTest"


def test_the_report_says_why_a_whole_module_runs(reactor):
    resource = "tool/src/main/resources/rates.properties"
    reactor.write({resource: "rate=2"})
    report = reactor.kg("report", "--base", "main", "--json", reactor.root / ".git/report.json")
    to_run = json.loads((reactor.root / ".git/report.json").read_bytes())["tests_to_run"]
    assert (to_run["maven"].split()[0], to_run["gaps"]["total"]) == ("-Dtest=app.ToolTest", 0)
    assert to_run["widenings"]["shown"][0]["examples"]["shown"] == [resource]
    assert "rates.properties" in report.stdout


def test_an_ignored_file_selects_nothing_when_its_shape_changes(reactor):
    meter = FILES[BEAN].replace("Meter() {", "void a() {}\nvoid b() {}\nMeter() {")
    reactor.write({".kg-action.toml": '[tests]\nignore = ["tool/src/main"]\n', BEAN: meter})
    reactor.commit()
    reactor.write({BEAN: meter.replace("a() {}\nvoid b", "b() {}\nvoid a").replace("@Component", "")})
    assert selected(reactor) == ""


def test_code_in_a_folder_that_only_a_plugin_compiles_is_no_script(reactor):
    reactor.write({"web/kotlin/Front.kt": "package app.front\nobject Front { fun go() = app.Relay.on() }"})
    reactor.write({"web/src/test/java/app/WebTest.java": check("WebTest", "new app.front.Front();")})
    reactor.commit()
    reactor.write({FEE: FILES[FEE].replace("return 1", "return 2")})
    assert "WebTest" in selected(reactor)


@pytest.mark.parametrize(("link", "target"), [("rates.txt", "kept/rates.txt"), ("all", "kept")])
def test_a_file_counts_wherever_a_link_leads_to_it(reactor, link, target):
    reactor.write({"kept/rates.txt": "1", "tool/src/main/resources/other.txt": ""})
    (reactor.root / "tool/src/main/resources" / link).symlink_to(f"../../../../{target}")
    reactor.commit()
    reactor.write({"kept/rates.txt": "2"})
    assert selected(reactor) == "ToolTest"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (FEE, "one.lib.*", "two.lib.*"),
        (FEE, "static one.Sums.*", "static two.Sums.*"),
        ("core/src/test/java/app/FeeTest.java", "one.lib.*", "two.lib.*"),
    ],
)
def test_a_wildcard_import_decides_what_the_names_of_libraries_mean(reactor, path, old, new):
    uses = FILES[path].replace("return 1;", "return Adder.add(sum());").replace("Fee.due();", "Adder.add();")
    reactor.write({path: uses.replace("package app;", f"package app; import {old};")})
    reactor.commit()
    reactor.write({path: uses.replace("package app;", f"package app; import {new};")})
    assert "FeeTest" in selected(reactor)
