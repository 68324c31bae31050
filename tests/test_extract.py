"""`extract` and `export`, as a user runs them."""

import json

import pytest

from tests.support import kg, write_files

SHOP = {
    "src/shop/Cart.java": """package shop;
class Cart implements Priced {
    public int total() {
        return Tax.rate("NL".length())
            + Tax.rate(missing());
    }
}
""",
    "src/shop/Tax.java": "package shop;\ninterface Priced { int total(); }\nclass Tax {\n static int rate(int n){}}",
    "build/Broken.java": "class Broken { int missing = ; void missing() {} }",
}


def test_the_provenance_report(tmp_path):
    write_files(tmp_path, SHOP)
    result = kg("extract", tmp_path)
    assert result == (
        0,
        f"graph.json: written, {(tmp_path / 'graph.json').stat().st_size} bytes\n"
        "  nodes                 file 3, class 3, interface 1, enum 0, record 0, annotation 0, method 4, "
        "constructor 3, initializer 0\n"
        "  edges                 EXTRACTED 3, INFERRED 0, AMBIGUOUS 0\n"
        "  calls                 linked 2, external 1, unresolved 1\n"
        "  commonest external    length 1\n"
        "  commonest unresolved  missing 1\n"
        "  unresolved because    no such method 1\n"
        "  files with errors     build/Broken.java\n",
        "warning: build/Broken.java:1: syntax error; the rest of the file was read\n",
    )


def test_sites(tmp_path):
    write_files(tmp_path, SHOP)
    assert kg("export", tmp_path, "--format", "sites").stdout == (
        "src/shop/Cart.java\t4\tsrc/shop/Tax.java\t4\trate\tEXTRACTED\n"
        "src/shop/Cart.java\t5\tsrc/shop/Tax.java\t4\trate\tEXTRACTED\n"
    )


def test_node_link(tmp_path):
    write_files(tmp_path, SHOP)
    document = json.loads(kg("export", tmp_path, "--format", "node-link").stdout)
    rate = {"id": "shop.Tax#rate(int)", "kind": "method", "name": "rate", "file": "src/shop/Tax.java", "line": 4}
    assert rate in document["nodes"]
    assert [tuple(edge.values()) for edge in document["edges"]] == [
        ("shop.Cart", "shop.Priced", "implements", "EXTRACTED"),
        ("shop.Cart#total()", "shop.Tax#rate(int)", "calls", "EXTRACTED"),
        ("shop.Cart#total()", "shop.Priced#total()", "overrides", "EXTRACTED"),
    ]


def test_no_java_files_give_an_empty_graph_and_a_warning(tmp_path):
    result = kg("extract", "--quiet", "--out", "out/graph.json", cwd=tmp_path)
    assert result == (0, "", f"warning: no Java files in {tmp_path.resolve()}, so the graph is empty\n")
    assert json.loads((tmp_path / "out" / "graph.json").read_text())["files"] == {}


def test_someone_elses_file_is_replaced_only_on_request(tmp_path):
    write_files(tmp_path, {**SHOP, "graph.json": '{"mine": true}'})
    refused = kg("extract", tmp_path)
    assert (refused.code, (tmp_path / "graph.json").read_text()) == (2, '{"mine": true}')
    assert "is not a kg-action graph\nhint: " in refused.stderr
    assert kg("extract", tmp_path, "--force").code == 0
    assert kg("check", tmp_path).code == 0


@pytest.mark.parametrize(
    ("arguments", "files", "env", "message"),
    [
        (["nowhere"], {}, {}, "no such folder: nowhere"),
        (["A.java"], {"A.java": ""}, {}, "not a folder: A.java"),
        ([], {".kg-action.toml": "exlude = []"}, {}, "unknown setting `exlude` in .kg-action.toml"),
        ([], {}, {"KG_ACTION_WORKERS": "many"}, "KG_ACTION_WORKERS is 'many'"),
    ],
)
def test_bad_input_gets_one_line_and_a_hint(tmp_path, arguments, files, env, message):
    write_files(tmp_path, files)
    result = kg("extract", *arguments, cwd=tmp_path, env=env)
    error, hint = result.stderr.splitlines()
    assert (result.code, result.stdout, error, hint[:6]) == (2, "", f"error: {message}", "hint: ")
