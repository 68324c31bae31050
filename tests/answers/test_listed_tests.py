"""`impact` and `tests` list the same tests, and a short first page loses none of them."""

import re

import pytest

from kg_action.answers.ask import ask
from kg_action.answers.questions import listed_tests
from kg_action.answers.request import Request
from kg_action.answers.text.pages import render_page
from kg_action.graph.model import METHOD
from tests.analysis.asking import JUPITER, unit
from tests.answers.shop import view_in
from tests.frameworks.asking import question
from tests.link.harbour import FILES
from tests.link.test_incremental import cold_view


def test_impact_and_tests_agree_on_every_method():
    view = cold_view(FILES)
    nodes = (
        node for path in view.store.paths if not view.is_test(path) for node in view.store.file(path).outline.nodes
    )
    sizes = set()
    for node in (node for node in nodes if node.kind == METHOD and not view.suites.is_test(node)):
        impact, tests = (
            [
                row
                for section in question(view, query, node.id)["sections"]
                if section["kind"] == "tests"
                for row in section["rows"]
            ]
            for query in ("impact", "tests")
        )
        assert impact == tests, node.id
        sizes.add(len(tests))
    assert len(sizes) > 2


@pytest.mark.parametrize("query", ["tests", "impact"])
def test_a_first_page_that_is_cut_short_leads_on_to_every_test(tmp_path, monkeypatch, query):
    monkeypatch.setattr(listed_tests, "_COSTLY_SEARCH", 12)
    links = "".join(f"static void m{n}() {{ m{n - 1}(); }}\n" for n in range(1, 30))
    tests = {
        f"src/test/java/app/T{n}.java": unit(f"class T{n} {{ @Test void at{n}() {{ Line.m{n}(); }} }}", *JUPITER)
        for n in range(30)
    }
    view = view_in(
        tmp_path, tests | {"src/main/java/app/Line.java": unit(f"class Line {{ static void m0() {{}} {links} }}")}
    )
    answer = ask(view, Request(query, "Line.m0", is_first_page=True))
    first = render_page(answer)
    whole, cursor, found = ask(view, Request(query, "Line.m0")), first.next_cursor, []
    while cursor:
        text, cursor = render_page(whole, cursor)
        found += re.findall(r"\bat(\d+):", text)
    assert answer.unfinished and found == list(map(str, range(30)))
    assert "30 classes" in answer.headline and "T0" in first.text
    assert query == "impact" or len(answer.plan().classes()) == 30
