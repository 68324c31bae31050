"""A large project gets coarser rules, which must select all that the full ones do, or say that they gave up."""

import pytest

from kg_action.analysis import selector
from tests.analysis.asking import project, selected
from tests.analysis.test_reach import CLIENTS, CONTROLLER, REACH, SPRING
from tests.analysis.test_runners import CASES, MAIN
from tests.answers.shop import view_in
from tests.answers.test_projects import PROJECTS
from tests.frameworks.asking import question


def assert_coarse_covers_full(make_view, monkeypatch):
    full = make_view()
    assert not full.selector.is_coarse
    monkeypatch.setattr(selector, "LARGE_PROJECT_FILES", 0)
    coarse = make_view()
    assert coarse.selector.is_coarse
    for node in full.index.whole_graph().nodes():
        by_full, by_coarse = (
            {each.test_class for each in view.selector.search([node.id]).tests()} for view in (full, coarse)
        )
        assert by_full <= by_coarse, node.id


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_coarse_rules_cover_each_runner(tmp_path, monkeypatch, case):
    assert_coarse_covers_full(lambda: project(tmp_path, MAIN, case[1], case[0]), monkeypatch)


@pytest.mark.parametrize("case", REACH.values(), ids=REACH)
def test_coarse_rules_cover_each_way_to_run_code(tmp_path, monkeypatch, case):
    tests = f"class A {{ @Test void t() {{ {case[1]} }} }}"
    assert_coarse_covers_full(lambda: project(tmp_path, MAIN + case[0], tests), monkeypatch)


@pytest.mark.parametrize(
    "folder", [each for each in PROJECTS if any(each.rglob("*Test*.java"))], ids=lambda each: each.name
)
def test_coarse_rules_cover_whole_projects(tmp_path, monkeypatch, folder):
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    assert_coarse_covers_full(lambda: view_in(tmp_path, files), monkeypatch)


@pytest.mark.parametrize(("most", "expected"), [(1000, {"A"}), (0, {"A", "B"})])
def test_a_wide_search_takes_any_request_for_the_route(tmp_path, monkeypatch, most, expected):
    monkeypatch.setattr(selector, "LARGE_PROJECT_FILES", 0)
    monkeypatch.setattr(selector, "_MOST_FOR_REQUESTS", most)
    tests = """class A { MockMvc m; @Test void t() { m.perform(post("/api/crates")); } }
      class B { MockMvc m; @Test void t() { m.perform(get("/api/crates/7")); } } class C { @Test void t() {} }"""
    assert selected(project(tmp_path, CONTROLLER, tests, CLIENTS, SPRING), "Crates.save") == expected


def test_a_search_that_ends_early_is_incomplete(tmp_path, monkeypatch):
    monkeypatch.setattr(selector, "LARGE_PROJECT_FILES", 0)
    monkeypatch.setattr(selector, "MOST_FOLLOWED", 5)
    chain = "".join(f"static void m{n + 1}() {{ m{n}(); }}" for n in range(9))
    tests = "class Near { @Test void t() { App.m0(); } } class Far { @Test void t() { App.m9(); } }"
    view = project(tmp_path, f"class App {{ static void m0() {{}} {chain} }}", tests)
    answers = [question(view, "tests", symbol) for symbol in ("App.m0", "App.m9")]
    found = [[row["id"] for section in each["sections"] for row in section["rows"]] for each in answers]
    assert found == [["app.Near#t()"], ["app.Far#t()"]]
    assert [each["classes"] for each in answers] == [["app.Far", "app.Near"], ["app.Far"]]
    assert [each["complete"] for each in answers] == [False, True]
