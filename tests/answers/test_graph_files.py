import codecs
import json
import re

import pytest

from kg_action.analysis.view import View
from kg_action.answers.lookup.graph_file import parse_graph
from kg_action.answers.questions.completeness import NO_SOURCES
from kg_action.errors import UserError
from kg_action.store.graph_records import store_of_graph
from tests.answers.shop import FILES, text_of
from tests.support import kg


def node(node_id, file, line):
    return {
        "id": node_id,
        "kind": node_id.partition(":")[0],
        "name": node_id.rpartition(".")[2],
        "file": file,
        "line": line,
    }


def edge(source, relation, target, provenance="EXTRACTED"):
    return {"source": source, "target": target, "type": relation, "provenance": provenance}


FOREIGN = {
    "nodes": [
        node("file:src/a/Bank.java", "src/a/Bank.java", 1),
        node("interface:a.Payer", "src/a/Payer.java", 3),
        node("class:a.Bank", "src/a/Bank.java", 3),
        node("method:a.Bank.pay", "src/a/Bank.java", 5),
        node("method:a.Bank.Bank", "src/a/Bank.java", 9),
        node("class:a.Till", "src/a/Till.java", 3),
        node("method:a.Till.close", "src/a/Till.java", 4),
    ],
    "edges": [
        edge("file:src/a/Bank.java", "contains", "class:a.Bank"),
        edge("class:a.Bank", "implements", "interface:a.Payer"),
        edge("method:a.Till.close", "calls", "method:a.Bank.pay", "INFERRED"),
        edge("method:a.Till.close", "calls", "method:a.Bank.Bank"),
        edge("method:a.Till.close", "calls", "method:lib.Log.info"),
    ],
}


def view_from(content):
    return View(store_of_graph(parse_graph(content, "g.json")))


@pytest.mark.parametrize(
    "symbol", ["pay", "Bank.pay", "a.Bank#pay(int)", "method:a.Bank.pay", "Bank.java:7", "a.Bank#pay(...)"]
)
def test_ids_with_a_kind_in_front(symbol):
    assert text_of(view_from(json.dumps(FOREIGN).encode()), "callers", symbol) == (
        "Bank#pay(...): 1 caller in 1 file (1 direct).\n"
        "Declared at src/a/Bank.java:5\n"
        f"{NO_SOURCES}\n"
        "Direct:\n"
        "src/a/\n"
        " Till.java close(...)[inferred]"
    )


def test_every_query_works_on_a_foreign_graph_saved_on_windows():
    view = view_from(codecs.BOM_UTF8 + json.dumps(FOREIGN, indent=1).replace("\n", "\r\n").encode())
    assert "1 implementation" in text_of(view, "hierarchy", "Payer")
    assert "1 caller" in text_of(view, "explore", "new Bank")
    assert "(outside the project)\n  Log.info(...)" in text_of(view, "callees", "close")
    assert "reached by 1 member" in text_of(view, "impact", "Bank")


def test_numeric_ids_and_links():
    nodes = [
        {"id": n, "kind": "method", "name": name, "file": "A.java", "line": "7"}
        for n, name in enumerate(["go", "stop"])
    ]
    document = {"nodes": nodes, "links": [{"source": 0, "target": 1, "type": "CALLS"}]}
    text = text_of(view_from(json.dumps(document).encode()), "callers", "A.stop")
    assert "Declared at A.java:7" in text
    assert text.endswith(" A.java go(...)")


def test_our_two_forms_name_the_same_callers_as_the_sources(repo, tmp_path):
    repo.write(FILES)
    assert repo.kg("extract").code == 0
    (tmp_path / "flat.json").write_text(repo.kg("export", "--format", "node-link").stdout, encoding="utf-8")

    def callers(symbol, *options):
        answer = json.loads(repo.kg("callers", symbol, "--json", *options).stdout)
        calls = [section for section in answer["sections"] if section["kind"] in ("direct", "dispatch")]
        return sorted((row["id"], row["file"]) for section in calls for row in section["rows"])

    for symbol in ("Item", "OwnerRepository.save"):
        expected = callers(symbol)
        assert expected
        assert (
            callers(symbol, "--graph", "graph.json") == callers(symbol, "--graph", tmp_path / "flat.json") == expected
        )
    assert "Cart.java total(List) Line.cost()" in repo.kg("callers", "rate(String)", "--graph", "graph.json").stdout


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{\n"nodes": [', "is truncated or not valid JSON at line 2"),
        (b"\xff\x00", "is truncated or not valid JSON"),
        (b"[" * 100_000, "is truncated or not valid JSON"),
        (b'{"name": "left-pad"}', "is not a call graph"),
        (b'{"nodes": {}, "edges": []}', "must be lists"),
        (b'{"nodes": [3], "edges": []}', "node 0 has no id"),
        (b'{"nodes": [], "edges": [{"source": "a"}]}', "edge 0 lacks a source or a target"),
        (b'{"nodes": [{"id": "Paris"}], "edges": []}', "has no node whose `kind` is a type or a method"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        parse_graph(content, "g.json")


def test_a_missing_file_is_one_line_and_a_hint(tmp_path):
    result = kg("callers", "pay", "--graph", "none.json", cwd=tmp_path)
    assert (result.code, result.stdout) == (2, "")
    assert re.fullmatch(r"error: no graph at none.json\nhint: run `.* extract --out=none.json`.*\n", result.stderr)
