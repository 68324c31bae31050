"""`map` and `explore` of the whole project, as text and as JSON."""

import json

import pytest

from tests.rules.yard import sources

CORE = {
    "yard.core.Item": "public class Item { public void use() {} }",
    "yard.core.rules.Rule": "public class Rule { yard.core.Item item; }",
}
APP = {
    "yard.app.web.Page": """public class Page { void f(yard.core.Item item) {
      item.use(); item.use();
      new yard.app.db.Rows();
      new yard.app.db.Rows(); } }""",
    "yard.app.db.Rows": "public class Rows {\n yard.app.web.Page page; }",
}


@pytest.fixture
def modules(repo):
    repo.write(sources(CORE, "core/src/main/java") | sources(APP, "app/src/main/java"))
    repo.write(sources({"yard.core.T": "class T { yard.app.db.Rows rows; }"}, "core/src/test/java"))
    repo.write({"core/pom.xml": "<project><artifactId>yard-core</artifactId></project>"})
    repo.commit()
    return repo


def mapped(repo, *options):
    result = repo.kg("map", "--json", *options)
    assert result.code == 0, result
    found = json.loads(result.stdout)
    layers = [[each["name"] for each in layer] for layer in found["layers"]]
    return layers, {(each["from"], each["to"]): each["weight"] for each in found["dependencies"]}, found


def test_modules_in_layers_without_their_tests(modules):
    assert mapped(modules)[:2] == ([["app"], ["core"]], {("app", "core"): 2})
    assert mapped(modules, "--tests", "include")[2]["cycles"][0]["breaks"] == [{"from": "core", "to": "app"}]


@pytest.mark.parametrize("scope", ["app", "yard.app", "app/src/main/java"])
def test_a_scope_has_its_packages_and_what_breaks_their_cycle(modules, scope):
    layers, weights, found = mapped(modules, scope)
    assert layers == [["yard.app.web"], ["yard.app.db"]]
    assert weights == {("yard.app.web", "yard.app.db"): 2, ("yard.app.db", "yard.app.web"): 1}
    assert found["cycles"][0]["breaks"] == [{"from": "yard.app.db", "to": "yard.app.web"}]
    assert "Rows.java:2" in modules.kg("map", scope).stdout


def test_other_units(modules):
    assert mapped(modules, "yard-core")[0] == [["yard.core.rules"], ["yard.core"]]
    assert mapped(modules, "yard.app.db")[0] == [["yard.app.db.Rows"]]
    assert len(mapped(modules, "--by", "package")[1]) == 4


def test_a_base_marks_what_is_new(modules):
    modules.write(sources({"yard.app.log.Log": "class Log { yard.app.db.Rows rows; }"}, "app/src/main/java"))
    found = mapped(modules, "app", "--base", "HEAD")[2]
    assert [each["from"] for each in found["dependencies"] if each["new"]] == ["yard.app.log"]
    assert "Log.java:1" in modules.kg("map", "app", "--base", "HEAD").stdout


def test_a_scope_that_matches_nothing_gets_the_nearest(modules):
    result = modules.kg("map", "yard.ap")
    assert (result.code, "`yard.app`" in result.stderr) == (2, True)


def test_the_projects_own_module_has_a_name(repo):
    repo.write(sources(CORE))
    assert " . " in repo.kg("map", "--by", "module").stdout


def test_an_empty_project(repo):
    assert mapped(repo)[:2] == ([], {})


def test_explore_gives_the_same_layers_and_stays_short(repo):
    for number in range(150):
        fields = "".join(f" yard.p{other}.C f{other};" for other in range(max(number - 12, 0), min(number + 2, 150)))
        repo.write(sources({f"yard.p{number}.C": f"public class C {{{fields} }}"}))
    text, whole = repo.kg("explore", ".").stdout, repo.kg("map").stdout
    first = text.splitlines()[2].partition(" and ")[0]
    assert " > " in first and first in whole
    assert len(text) < 4000 < len(whole)
