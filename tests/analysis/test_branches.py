"""`tests --base` for every kind of edit, and the arguments that it prints."""

import json
import shlex

import pytest

from tests.analysis.asking import JUPITER, unit
from tests.analysis.test_reach import CLIENTS, SPRING
from tests.support import posix_only, run

PRICES, CRATES = "src/main/java/app/Prices.java", "src/main/java/app/Crates.java"
RATE_TEST = "src/test/java/app/RateTest.java"
FILES = {
    "pom.xml": "<project/>\n",
    "README.md": "Prices\n",
    "src/main/java/app/package-info.java": "/** Prices. */ package app;\n",
    PRICES: unit("""class Prices {
        static final int LIMIT = 3;
        static int rate = 2;
        private Prices() {}
        /** Rounds. */
        static int round(int n) { return n; }
        static int limit() { return LIMIT; }
        static int rate() { return rate; }
    }"""),
    "src/main/java/app/Label.java": unit("class Label { public String toString() { return null; } }"),
    CRATES: unit(
        '@RestController @RequestMapping("/crates") class Crates {\n static final String ALL = "/all";\n'
        "@GetMapping(ALL) void all() {} }",
        *SPRING,
    ),
    "src/test/java/app/RoundTest.java": unit("class RoundTest { @Test void t() { Prices.round(1); } }", *JUPITER),
    "src/test/java/app/LimitTest.java": unit("class LimitTest { @Test void t() { int n = Prices.LIMIT; } }", *JUPITER),
    RATE_TEST: unit("class RateTest { @Test void t() { Prices.rate(); } }", *JUPITER),
    "src/test/java/app/LabelTest.java": unit(
        'class LabelTest { @Test void t() { var s = "" + new Label(); } }', *JUPITER
    ),
    "src/test/java/app/CratesIT.java": unit(
        'class CratesIT { MockMvc m; @Test void t() { m.perform(get("/crates/all")); } }', *CLIENTS
    ),
}
EDITS = {
    "a body": (PRICES, "return n;", "return -n;", "RoundTest"),
    "a constant": (PRICES, "LIMIT = 3", "LIMIT = 4", "LimitTest"),
    "a field's value": (PRICES, "rate = 2", "rate = 5", "RateTest"),
    "a static block, which runs when the class is first used": (
        PRICES,
        "rate = 2;",
        "rate = 2;\nstatic { rate(); }",
        "RateTest RoundTest",
    ),
    "a method's annotation": (PRICES, "static int round", "@lib.Cached static int round", "RoundTest"),
    "a removed override": (
        "src/main/java/app/Label.java",
        "public String toString() { return null; }",
        "",
        "LabelTest",
    ),
    "a class's mapping, so that the request leads nowhere": (CRATES, '"/crates"', '"/boxes"', "CratesIT"),
    "a constant in a mapping": (CRATES, '= "/all"', '= "/every"', "CratesIT"),
    "a test": (RATE_TEST, "Prices.rate();", "Prices.rate(); Prices.rate();", "RateTest"),
    "a comment": (PRICES, "Rounds.", "Rounds down.", ""),
    "a package's comment": ("src/main/java/app/package-info.java", "Prices.", "All prices.", ""),
    "a logger": (PRICES, "class Prices", "@lombok.extern.slf4j.Slf4j class Prices", ""),
    "a document": ("README.md", "Prices", "All prices", ""),
}


@pytest.fixture
def prices(repo):
    repo.write(FILES)
    repo.commit()
    return repo


def ask(repo, *options):
    result = repo.kg("tests", "--base", "HEAD", *options)
    assert result.code == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(("path", "old", "new", "expected"), EDITS.values(), ids=EDITS)
def test_an_edit_selects_what_it_can_break(prices, path, old, new, expected):
    prices.write({path: FILES[path].replace(old, new)})
    answer = json.loads(ask(prices, "--json"))
    assert (answer["classes"], answer["complete"]) == ([f"app.{name}" for name in expected.split()], True)


EVERY_CLASS = ["app.CratesIT", "app.LabelTest", "app.LimitTest", "app.RateTest", "app.RoundTest"]


@pytest.mark.parametrize("is_alone", [True, False], ids=["alone", "beside an edit that has tests"])
def test_unread_code_that_may_use_a_change_makes_every_format_run_its_module(prices, is_alone):
    total = "src/main/java/app/Total.java"
    prices.write({total: unit("class Total { int sum() { return 1; } }")})
    prices.write({"src/main/kotlin/app/Sums.kt": "fun all(total: Total) = total.sum()"})
    prices.commit()
    prices.git("branch", "-f", "before")
    prices.write({total: unit("class Total { int sum() { return 2; } }")})
    prices.write({} if is_alone else {PRICES: FILES[PRICES].replace("return n;", "return 0;")})

    def asked(*options):
        return prices.kg("tests", "--base", "before", *options).stdout

    answer = json.loads(asked("--json"))
    assert (answer["classes"], answer["complete"]) == (EVERY_CLASS, False)
    assert "Sums.kt" in asked()
    assert asked("--format", "classes").split() == EVERY_CLASS
    assert ("-Dtest" in asked("--format", "maven"), asked("--format", "gradle").split()) == (False, ["test"])
    prices.kg("report", "--base", "before", "--json", prices.root / ".git/report.json")
    to_run = json.loads((prices.root / ".git/report.json").read_bytes())["tests_to_run"]
    assert ("-Dtest" in to_run["maven"], to_run["gradle"], to_run["gaps"]["total"]) == (False, "test", 1)


def test_a_list_of_classes_has_the_tests_of_other_languages_and_unknown_runners(prices):
    prices.write({"src/test/kotlin/FeeTest.kt": "package app.fees\nclass FeeTest"})
    prices.write({"src/test/java/app/LayersTest.java": "package app; class LayersTest extends lib.Checks {}"})
    prices.commit()

    def classes():
        return prices.kg("tests", "--base", "HEAD", "--format", "classes").stdout.split()

    assert classes() == []
    prices.write({PRICES: FILES[PRICES].replace("return n;", "return 0;")})
    assert classes() == ["app.RoundTest", "app.fees.FeeTest"]
    prices.write({"pom.xml": "<project/>"})
    assert set(classes()) == {*EVERY_CLASS, "app.fees.FeeTest", "app.LayersTest"}


def test_a_deleted_test_is_not_selected(prices):
    (prices.root / RATE_TEST).unlink()
    assert ask(prices, "--format", "classes").split() == []


@pytest.mark.parametrize("path", ["pom.xml", "src/main/resources/notes.md", "src/main/java/module-info.java"])
def test_other_files_make_the_runners_run_everything(prices, path):
    prices.write({path: "module app {}\n", PRICES: FILES[PRICES].replace("return n;", "return 0;")})

    answer = json.loads(ask(prices, "--json"))

    assert (answer["classes"], answer["complete"]) == (EVERY_CLASS, False)
    assert ask(prices, "--format", "classes").split() == EVERY_CLASS
    assert path in " ".join(answer["notes"])
    assert "-Dtest" not in ask(prices, "--format", "maven")
    assert ask(prices, "--format", "gradle").split() == ["test"]


def test_an_integration_test_goes_to_failsafe_alone(prices):
    prices.write({CRATES: FILES[CRATES].replace("all() {}", "all() { int n; }")})
    options = dict(each.split("=") for each in shlex.split(ask(prices, "--format", "maven")))
    assert options["-Dit.test"] == "app.CratesIT"
    assert options["-Dtest"] and "Crates" not in options["-Dtest"]


@posix_only
def test_names_stay_text_in_the_shell(prices):
    folder = "it's $(touch ran) here"
    prices.write(
        {f"{folder}/src/test/java/app/Cost$HOMETest.java": unit("class Cost$HOMETest { @Test void t() {} }", *JUPITER)}
    )
    expected = [f":{folder}:test", "--tests", "app.Cost$HOMETest"]

    printed = ask(prices, "--format", "gradle")

    assert run(["sh", "-c", f"printf '%s\\n' {printed}"], prices.root).stdout.splitlines() == expected
    assert run(["xargs", "printf", "%s\\n"], stdin=printed.encode()).stdout.splitlines() == expected
    assert not (prices.root / "ran").exists()
