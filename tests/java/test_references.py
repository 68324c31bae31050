"""Every bound name leaves a reference, and the graph's calls are a view of those."""

import pytest

from kg_action.graph import ids
from kg_action.graph.model import CALLS
from kg_action.graph.references import PROJECT, call_views, each_reference
from tests.java.graphs import build, references
from tests.java.test_properties import SOURCES

TOLLS = """
    class Toll<T> { int total() { return 1; } static void open() {} private void own() {} }
    interface Paid { default int fee() { return 0; } }
"""


@pytest.mark.parametrize(
    ("call", "receiver", "dispatch"),
    [
        ("one.total()", "Toll<java.lang.String>", "virtual"),
        ("total()", "Main", "this"),
        ("this.total()", "Main", "this"),
        ("super.total()", "Toll<Main>", "super"),
        ("Paid.super.fee()", "Paid", "super"),
        ("java.util.function.IntSupplier s = super::total", "Toll<Main>", "super"),
        ("java.util.function.IntSupplier s = this::total", "Main", "this"),
        ("Toll.open()", "Toll", "direct"),
        ("new Toll<Main>()", "Toll<Main>", "direct"),
        ("any.total()", "Toll", "virtual"),
    ],
)
def test_a_call_records_its_receiver_and_how_it_dispatches(call, receiver, dispatch):
    source = f"""class Main extends Toll<Main> implements Paid {{ <A extends Toll<?>> void f(Toll<String> one, A any) {{
        {call}; }} }}"""
    found = [each.binding for each in references({"Main.java": source, "Tolls.java": TOLLS}) if each.line == 2]
    assert [(each.receiver, each.dispatch) for each in found if each.use == CALLS] == [(receiver, dispatch)]


@pytest.mark.parametrize(
    ("statement", "uses"),
    [
        ("int n = count", ["reads Main#count"]),
        ("count = 1", ["writes Main#count"]),
        ("this.count += 1", ["reads Main#count", "writes Main#count"]),
        ("count--", ["reads Main#count", "writes Main#count"]),
        ("int count = 0; count++", []),
        ("next.count = 1", ["reads Main#next", "writes Main#count"]),
        ("all[0] = 1", ["reads Main#all"]),
        ("switch (side) { case LEFT: }", ["reads Main#side", "reads Main.Side#LEFT"]),
        ("boolean b = next instanceof Side", ["reads Main#next", "uses Main.Side"]),
        ("Main.Side[] sides", ["uses Main", "uses Main.Side"]),
        ("java.util.List<? extends Side> list", ["uses Main.Side", "uses java.util.List"]),
        (
            "@Mark(on = Side.LEFT) int n",
            ["reads Main.Side#LEFT", "sets Main.Mark#on()", "uses Main.Mark", "uses Main.Side"],
        ),
        ("Page.start(Page.SIZE)", ["calls lib.Page#start(?)", "reads lib.Page#SIZE", "uses lib.Page"]),
        ('"".trim()', ["calls java.lang.String#trim(?)"]),
    ],
)
def test_fields_types_and_annotations_have_references(statement, uses):
    source = f"""import lib.Page; class Main {{
        enum Side {{ LEFT }} @interface Mark {{ Side on(); }} int count; int[] all; Main next; Side side;
        void run() {{
            {statement}; }}
    }}"""
    found = [each for each in references(source) if each.line == 4]
    assert sorted({f"{each.binding.use} {each.binding.target}" for each in found}) == uses
    assert {each.source for each in found} <= {"Main#run()"}


def test_a_name_in_a_declaration_belongs_to_that_declaration():
    source = "@T class Main<A extends T> implements T { T field = (T) null; T method(T t) throws T {} } @interface T {}"
    sources = [each.source for each in references(source) if each.binding.target == "T"]
    assert sorted(sources) == [*["Main"] * 3, "Main#field", "Main#field=", *["Main#method(T)"] * 3]


def test_every_target_in_the_project_is_declared_and_every_call_edge_has_its_references():
    built = build(SOURCES)
    graph = built.graph()
    declared = {node.id for file in map(built.outline, graph.files) for node in (*file.nodes, *file.other_nodes)}
    seen = 0
    for file, table in zip(graph.files.values(), map(built.references, graph.files), strict=True):
        found = table.references()
        targets = {each.binding.target for each in each_reference(found) if each.binding.origin == PROJECT}
        assert {target for target in targets if not ids.is_library_member(target)} <= declared
        assert sorted(call_views(found).edges) == sorted(edge for edge in file.edges if edge.relation == CALLS)
        seen += len(targets)
    assert seen > 300
