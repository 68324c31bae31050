import json
import re
import zipfile
from pathlib import Path

import jsonschema
import pytest

from kg_action.graph.model import Edge
from kg_action.graph.reader import DamagedGraph, ForeignFile, NewerFormat, read_graph
from kg_action.graph.writer import file_pieces, file_section
from kg_action.java import EXTRACTOR_REVISION
from tests.gate.support import SHOP
from tests.java.graphs import CASES, build, sources_in
from tests.java.test_libraries import program
from tests.java.test_nodes_and_ids import EVERY_KIND
from tests.support import PROJECT

SCHEMA = json.loads((PROJECT / "docs" / "graph.schema.json").read_text())
# Written by a release, and never to be regenerated: every later release must read it.
RELEASED = Path(__file__).with_name("released") / "format-1.json"


def rewritten(graph, extractor=1):
    return b"".join(file_pieces(map(file_section, graph.files.values()), extractor))


def test_what_we_write_follows_the_schema():
    files = {"a b/Cart.java": EVERY_KIND, "c/Cart.java": EVERY_KIND, "Main.java": program("carts.save(cart);")}
    for sources in ({}, files, sources_in(CASES)):
        jsonschema.validate(json.loads(build(sources).text()), SCHEMA)


def test_the_documented_example_is_laid_out_as_we_write():
    example = re.search(r"```json\n(.*?)```", (PROJECT / "docs" / "graph-format.md").read_text(), re.DOTALL)[1].encode()
    jsonschema.validate(json.loads(example), SCHEMA)
    assert rewritten(read_graph(example, "example").graph, extractor=EXTRACTOR_REVISION) == example


def test_a_released_file_opens_whole():
    stored = read_graph(RELEASED.read_bytes(), RELEASED.name)
    assert stored.extractor == 1
    assert {
        Edge("shop.Base#size()", "overrides", "shop.Sized#size()"),
        Edge("shop.Cart#TAX=", "calls", "shop.Cart#rate()"),
        Edge("shop.Cart#save(Carts)", "calls", "shop.Carts#save(?)", "INFERRED"),
        Edge("shop.Cart#save(Carts)/new-Sized", "implements", "shop.Sized"),
    } <= set(stored.graph.edges())
    assert rewritten(stored.graph) == RELEASED.read_bytes()


def test_a_released_graph_in_parts_opens_whole(repo):
    with zipfile.ZipFile(RELEASED.with_name("format-2.zip")) as archive:
        archive.extractall(repo.root)
    assert "Cart.java total" in repo.kg("callers", "Tax.rate", "--graph", "graph.json").stdout
    repo.write({**SHOP, ".kg-action.toml": "split = true"})
    assert repo.kg("check").code == 0


@pytest.mark.parametrize(
    ("change", "error"),
    [
        (lambda text: text[:200], DamagedGraph),
        (lambda text: b"", DamagedGraph),
        (lambda text: text.replace(b'"calls ', b'"pokes '), DamagedGraph),
        (lambda text: text.replace(b'"class ', b'"struct '), DamagedGraph),
        (lambda text: text.replace(b'"format": 1', b'"format": 3'), NewerFormat),
        (lambda text: b'{"nodes": [], "links": []}', ForeignFile),
        (lambda text: b"\x89PNG\r\n", ForeignFile),
    ],
)
def test_other_files_are_told_apart(change, error):
    with pytest.raises(error):
        read_graph(change(RELEASED.read_bytes()), "graph.json")
