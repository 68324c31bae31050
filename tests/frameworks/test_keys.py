"""Configuration keys lead to their readers and their settings, and their values are never shown."""

import json

import pytest

from kg_action.answers.answer import as_json
from kg_action.answers.ask import ask
from kg_action.answers.questions.key_values import without_values
from kg_action.answers.request import Request
from tests.frameworks.asking import PACKAGES, application, java, member, question, rows

IMPORTS = (
    *(f"{each}.*" for each in PACKAGES),
    *("org.springframework.boot.context.properties.*", "org.springframework.boot.autoconfigure.condition.*"),
    *("org.springframework.core.env.Environment", "org.eclipse.microprofile.config.inject.ConfigProperty"),
    *("java.util.*", "lombok.Data", "com.zaxxer.hikari.HikariDataSource"),
)
YAML, PROPERTIES = "src/main/resources/application.yml", "src/main/resources/application.properties"
TARIFF = """@RestController class Tariff {
    @Value("${yard.daily-rate:SECRET}") int dailyRate;
    @GetMapping("/rate") int rate() { return dailyRate; }
    @GetMapping("/other") int other() { return 0; }
    @Scheduled(cron = "${yard.cron:SECRET}") void bill() {} }"""


def readers(view, key, kind="reads"):
    answer = question(view, "callers", f"property:{key}")
    return {member(row["id"]) for row in rows(answer, kind)}


def settings(view, key):
    return [(row["file"], *row["lines"]) for row in rows(question(view, "callers", f"property:{key}"), "sets")]


def test_annotations_and_calls_read_keys(tmp_path):
    body = """
        interface Keys { String RATE = "${yard.rate}"; }
        class Injected { @Value(Keys.RATE) int a; @Value("${other.x:${yard.rate}}") int b; int c;
            Injected(@Value("#{${yard.rate} * 2}") int c) { this.c = c; }
            @ConfigProperty(name = "yard.rate") int d; @Value("${yard.rates}") int unrelated; }
        @ConditionalOnProperty(prefix = "yard", name = {"rate", "open"}) class ByProperty {}
        @ConditionalOnExpression("${yard.rate} > 1") @interface Costly {}
        @Costly class ByExpression {}
        class Asking { Environment environment;
            void direct() { environment.getProperty("yard.rate"); }
            void system() { Integer.getInteger("yard." + "rate"); }
            String wrapper(String key) { return System.getProperty(key); }
            void wrapped() { wrapper("yard.rate"); }
            void other(Map<String, String> map) { map.get("yard.rate"); } }"""
    view = application(tmp_path, body, *IMPORTS)
    assert readers(view, "yard.rate") == {
        *(f"Injected.{each}" for each in ("a", "b", "c", "d", "<init>")),
        *("ByProperty", "Costly", "ByExpression", "Asking.direct", "Asking.system", "Asking.wrapped"),
    }
    assert "Injected.unrelated" in readers(view, "yard")


def test_bound_classes(tmp_path):
    body = """
        @ConfigurationProperties("yard") @Data class Yard {
            int graceMinutes; Crane crane; Map<String, Gate> gates; List<Gate> spares; Map<String, String> labels;
            Yard next;
            static class Crane { private int load;
                int getMaxLoad() { return load; } void setMaxLoad(int v) { load = v; } }
            record Gate(int width, int height) {} }
        class Pools { @Bean @ConfigurationProperties(prefix = "pool") HikariDataSource pool() { return null; } }
        @RestController class Desk { Yard yard;
            @GetMapping("/grace") int grace() { return yard.getGraceMinutes(); }
            @GetMapping("/load") int load() { return yard.getCrane().getMaxLoad(); }
            @GetMapping("/width") int width() { return yard.getGates().get("north").width(); } }"""
    view = application(tmp_path, body, *IMPORTS)
    for key, reader, route in (
        ("yard.GRACE_MINUTES", "Yard.graceMinutes", "grace"),
        ("YARD_GRACEMINUTES", "Yard.graceMinutes", "grace"),
        ("yard.crane.max-load", "Yard.Crane.load", "load"),
        ("yard.gates.north.width", "Yard.Gate.width", "width"),
        ("yard.gates[far.north].width", "Yard.Gate.width", "width"),
        ("yard.spares[0].width", "Yard.Gate.width", "width"),
    ):
        assert reader in readers(view, key) and readers(view, key, "through_fields") == {f"Desk.{route}"}
        entries = rows(question(view, "impact", f"property:{key}"), "entry_points")
        assert [row["trigger"] for row in entries] == [f"GET /{route}"]
    assert readers(view, "yard.labels.a.b") == {"Yard.labels"}
    assert readers(view, "pool.maximum-pool-size") == {"Pools.pool"}
    assert (
        rows(question(view, "callers", "property:yard.grace-minuts"), "suggestions")[0]["name"] == "yard.grace-minutes"
    )


def test_files_set_keys_and_no_answer_shows_a_value(tmp_path):
    files = {
        YAML: "version: @project.version@\nbase: &base\n  dailyRate: ${fees.base:SECRET}\nyard:\n  <<: *base\n---\n"
        "spring.config.activate.on-profile: SECRET\nyard.daily_rate: SECRET\n",
        PROPERTIES: "\ufeff# yard.daily-rate=1\r\nfees.base = SECRET \\\r\n  yard.daily-rate=2\r\n"
        "yard.daily-rate:SECRET\r\n",
        "src/main/resources/beans.xml": '<beans>\n<bean name="${yard.cron:SECRET}"/></beans>',
        "src/main/resources/application-a.yml": "yard:\n  daily-rate: *SECRET\n",
        "src/main/resources/application-b.yml": "yard:\n  daily-rate: SECRET: [\n",
    }
    view = application(tmp_path, TARIFF, *IMPORTS, files=files)
    assert settings(view, "yard.dailyRate") == [(PROPERTIES, 4), (YAML, 3, 8)]
    assert "beans.xml:2" in " ".join(question(view, "callers", "yard.cron")["notes"])
    assert readers(view, "fees.base") == {"Tariff.dailyRate"}
    assert "application-b.yml is malformed YAML at line 2" in " ".join(
        question(view, "callers", "yard.daily-rate")["notes"]
    )
    for query in ("callers", "explore", "impact", "tests"):
        for key in ("yard.daily-rate", "yard.cron", "yard", "fees.base", "yard.daily", "yard.cron=SECRET"):
            answer = without_values(ask(view, Request(query, f"property:{key}")))
            assert "SECRET" not in json.dumps(as_json(query, answer))


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
        "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)),
        "a0: &a {x: *a}",
        "a0: " + "[" * 100_000,
    ],
    ids=["aliases", "merges", "a cycle", "nesting"],
)
def test_yaml_that_would_not_end_is_left_out_and_named(tmp_path, text):
    answer = question(application(tmp_path, TARIFF, *IMPORTS, files={YAML: text}), "callers", "property:a0")
    assert answer["status"] == "not_found" and YAML in answer["notes"][0]


def test_impact_of_a_branch_follows_keys(repo):
    def changed(files):
        repo.write(files)
        result = repo.kg("impact", "--base", "main", "--json")
        assert result.code == 0 and "SECRET" not in result.stdout + result.stderr
        answer = json.loads(result.stdout)
        repo.git("checkout", "--", ".")
        reached = [row["trigger"] for row in rows(answer, "entry_points")]
        return {row["name"]: row["note"].partition(";")[0] for row in rows(answer, "changed")}, reached

    messages = "src/main/resources/messages.properties"
    source = java(TARIFF, *IMPORTS)
    repo.write({"src/main/java/app/Tariff.java": source, YAML: "yard:\n  daily-rate: 4\n  name: a\n", messages: "hi=a"})
    repo.commit()
    rate = "yard.daily-rate"
    assert changed({YAML: "yard:\n  daily-rate: SECRET\n  name: a\n"}) == ({rate: "edited"}, ["GET /rate"])
    assert changed({YAML: "yard:\n  name: a\n  size: 1\n"}) == ({rate: "removed", "yard.size": "added"}, ["GET /rate"])
    assert changed({YAML: "# Why\nyard.name: 'a'\nyard:\n  dailyRate: 4 # so\n", messages: "hi=b"}) == ({}, [])
    assert changed({YAML: "yard: SECRET: ["}) == ({}, [])
    repo.write({YAML: "yard:\n  daily-rate: 5\n  name: a\n"})
    assert "Tariff" in repo.kg("impact", "--base", "main").stdout
