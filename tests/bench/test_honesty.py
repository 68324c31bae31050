"""A wrong or incomplete graph must never score better than a right one."""

import pytest

from kg_action.analysis.view import View
from kg_action.bench.measure import Bench
from kg_action.bench.questions import dearest_for_grep, most_called, named_questions, ordinary_sample, split_symbols
from kg_action.bench.results import Saving, spread, tokens
from kg_action.bench.tables import as_text, saving_text
from kg_action.store.graph_records import store_of_graph
from tests.answers.shop import CART, FILES, MAIN, UNRESOLVED, crowd, view_in

RATE = "shop.Tax#rate(String)"
EXTRA = {
    MAIN + "Far.java": """package shop;

class Far {
    void aMethodWhoseNameIsFarLongerThanTheLineThatMakesTheCallAndThanThePathOfItsFileTakenTogether() {
Tax.rate("");
    }

    java.util.function.ToIntFunction<String> reference() {
        return Tax::rate;
    }

    double library(vendor.Meter meter) {
        return meter.rate();
    }
}
"""
}


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    return view_in(tmp_path_factory.mktemp("shop"), FILES | UNRESOLVED | EXTRA | crowd(1, 2, 2))


def row_for(view, symbol):
    return Bench().callers(view, named_questions(view, [symbol])).rows[0]


def with_file(view, path, **changes):
    graph = view.store.records.graph()
    files = {**graph.files, path: graph.files[path]._replace(**changes)}
    return View(store_of_graph(graph._replace(files=files)), view.sources)


def test_every_hit_is_accounted_for(view):
    assert row_for(view, RATE).hits == {
        "this_symbol": 6,
        "another_declaration": 4,
        "external": 1,
        "not_a_call": 3,
        "unresolved": 0,
    }


def test_an_unresolved_hit_is_charged_to_the_graph(view):
    row = row_for(view, "Chime.ring")
    assert (row.hits["unresolved"], row.files_opened) == (1, 1)
    assert row.unresolved_tokens == tokens(len(f"{MAIN}Bell.java:5:        other.ring();\n"))
    assert row.vs_grep_lines.graph == row.answer_tokens + row.unresolved_tokens


def test_a_missed_caller_never_improves_the_score(view):
    whole = row_for(view, RATE)
    callers = view.store.calls_to(RATE)
    assert len(callers) == 6
    for edge in callers:
        file = view.store.records.file_graph(view.store.node(edge.source).file)
        others = [other for other in file.edges if other != edge]
        row = row_for(with_file(view, file.path, edges=others), RATE)
        assert row.callers == whole.callers - 1
        assert row.vs_grep_lines.graph > whole.vs_grep_lines.graph, edge.source


@pytest.mark.parametrize(("path", "line"), [(CART, 8), (MAIN + "Item.java", 13), (CART, 999)])
def test_a_wrong_citation_fails_the_row_which_then_saves_nothing(view, path, line):
    """Line 13 names the method, but only in a string and a comment."""
    edges = [
        edge._replace(lines=(line,)) if edge.target == RATE else edge
        for edge in view.store.records.file_graph(path).edges
    ]
    broken = with_file(view, path, edges=edges)
    results = Bench().run(broken, named_questions(broken, [RATE]))
    [row] = results.callers.rows
    assert (row.status, row.problem) == ("failed", f"{path}:{line} holds no call of rate")
    assert row.vs_whole_files.multiple == row.vs_grep_lines.multiple == 1
    assert results.callers.every_declaration_vs_whole_files.multiple == 1
    assert "Tax#rate(String) [failed]" in as_text(results)


def test_a_wrong_definition_fails(view):
    nodes = view.store.records.file_graph(MAIN + "Tax.java").nodes
    broken = with_file(view, MAIN + "Tax.java", nodes=[node._replace(line=node.line + 1) for node in nodes])
    [row] = Bench().definitions(broken, named_questions(broken, [RATE])).rows
    assert row.status == "failed"
    assert row.saving.multiple <= 1


@pytest.mark.parametrize(
    ("symbol", "problem"),
    [
        ("rate", "names 2 declarations"),
        ("length", "is not in the graph"),
        ("Cart", "is a type; name one of its members"),
    ],
)
def test_an_unresolvable_row_stays_and_saves_nothing(view, symbol, problem):
    row = row_for(view, symbol)
    assert (row.status, row.problem, row.vs_whole_files.multiple) == ("unresolvable", problem, 1)


def test_a_question_chosen_on_the_base_is_marked_where_the_head_removed_it(tmp_path):
    base = view_in(tmp_path, FILES)
    head = view_in(tmp_path, {path: text.replace("rate(", "levy(") for path, text in FILES.items()})
    bench, questions = Bench(), most_called(base, 1)
    assert bench.callers(head, questions).rows[0].status == "unresolvable"
    assert bench.callers(base, questions) == Bench().callers(base, questions)


def test_selection(view):
    assert [question.symbol for question in most_called(view, 2)] == ["Tax#rate(String)", "Item#price()"]
    assert dearest_for_grep(view, 1)[0].symbol == "Tax#rate(int)"
    sample = ordinary_sample(view, leave_out=most_called(view, 2))
    assert sorted(question.name for question in sample) == ["later", "ring", "total"]
    assert split_symbols("a, B#c(int, Map<K, V>),\nd,") == ["a", "B#c(int, Map<K, V>)", "d"]


def test_aggregates_divide_sums_and_a_loss_is_a_loss():
    figures = spread([Saving(1000, 10), Saving(60, 30), Saving(10, 20)])
    assert (figures.total.multiple, figures.median, figures.lowest, figures.highest) == (1070 / 60, 2, 0.5, 100)
    assert figures.questions_to_repay(100) == 4
    assert spread([Saving(10, 20)]).questions_to_repay(100) is None
    assert [saving_text(Saving(1000, graph)) for graph in (250, 1001)] == ["75.0% 4.0x", "loss 0.99x"]
