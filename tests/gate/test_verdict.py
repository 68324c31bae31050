import codecs
import json
import random

import pytest

from kg_action.extract.builder import Builder
from kg_action.gate import compare
from kg_action.gate.verdict import State, judge, judge_content
from kg_action.graph import sections
from kg_action.graph.diff import diff_graphs
from kg_action.graph.reader import DamagedGraph, ForeignFile, read_graph
from kg_action.java import EXTRACTOR_REVISION
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from tests.gate.support import CART, NEW_CALL, SHOP, STAMP, TAX, build_of
from tests.support import write_files


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    write_files(folder, {**SHOP, "src/shop/package-info.java": "package shop;"})
    return build_of(folder)


def verdict_on(content, build):
    return judge_content(content, build, "graph.json")


def reversed_everywhere(value):
    if isinstance(value, dict):
        return {key: reversed_everywhere(value[key]) for key in reversed(value)}
    return value[::-1] if isinstance(value, list) else value


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n"),
        lambda text: text.decode().encode("utf-16"),
        lambda text: json.dumps(json.loads(text)).encode(),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode(),
        lambda text: json.dumps(reversed_everywhere(json.loads(text)), indent=1).encode(),
        lambda text: text.replace(STAMP, b'"extractor": 999,'),
    ],
    ids=["bom-crlf", "utf-16", "minified", "sorted-keys", "reversed", "other-revision"],
)
def test_layout_order_and_header_play_no_part(build, resave):
    assert verdict_on(resave(build.text()), build).fresh


def test_a_stale_graph_says_which_edges_differ(build):
    verdict = verdict_on(build.text().replace(b"calls shop.Tax#rate()", b"calls shop.Tax#refund()"), build)
    [change] = verdict.changes
    assert (verdict.state, change.path) == (State.STALE, CART)
    assert [edge.target for edge in change.added_edges] == ["shop.Tax#rate()"]
    assert [edge.target for edge in change.removed_edges] == ["shop.Tax#refund()"]


def test_only_the_sections_that_differ_are_parsed(build, monkeypatch):
    parsed, read_file_section = [], sections.read_file_section
    monkeypatch.setattr(compare, "read_graph", lambda *_: pytest.fail("parsed the whole file"))
    monkeypatch.setattr(sections, "read_file_section", lambda *args: parsed.append(args[0]) or read_file_section(*args))
    verdict = verdict_on(build.text().replace(b'"refund()"', b'"repay()"'), build)
    assert parsed == [change.path for change in verdict.changes] == [TAX]


def test_the_quick_comparison_agrees_with_a_full_parse_on_mangled_files(build):
    chance = random.Random(4)
    states = set()
    for _ in range(1500):
        lines = build.text().splitlines(keepends=True)
        start = chance.randrange(5, len(lines))
        stop = start + chance.choice([1, 1, 2, 3, 11])
        chunk = lines[start:stop]
        if chance.random() < 0.7:
            del lines[start:stop]
        if chance.random() < 0.7:
            position = chance.randrange(5, len(lines) + 1)
            lines[position:position] = chunk
        content = b"".join(lines)
        verdict = verdict_on(content, build)
        states.add(verdict.state)
        try:
            expected = diff_graphs(old=read_graph(content, "graph.json").graph, new=build.graph())
        except DamagedGraph:
            assert verdict.state is State.DAMAGED, content
        else:
            assert (verdict.fresh, list(verdict.changes)) == (not expected, expected), content
    assert states == {State.FRESH, State.STALE, State.DAMAGED}


def test_every_truncation_is_damage_and_not_a_foreign_file(build):
    text = build.text().rstrip()
    assert {verdict_on(text[:length], build).state for length in range(len(text))} == {State.DAMAGED}


@pytest.mark.parametrize("content", [b'{"nodes": [], "edges": []}', b"[]", b"hello", b"\x89PNG\0"])
def test_someone_elses_file_is_bad_input(build, content):
    with pytest.raises(ForeignFile):
        verdict_on(content, build)


@pytest.mark.parametrize("revision", [EXTRACTOR_REVISION - 1, EXTRACTOR_REVISION + 1])
def test_other_content_is_stale_under_an_older_revision_and_skew_under_a_newer(build, revision):
    content = build.text().replace(STAMP, b'"extractor": %d,' % revision).replace(b"#rate()", b"#refund()")
    verdict = verdict_on(content, build)
    assert (verdict.state, verdict.newer) == (
        (State.SKEW, True) if revision > EXTRACTOR_REVISION else (State.STALE, False)
    )
    assert f"revision {revision}," in verdict.cause
    assert verdict.cause.endswith(f"revision {EXTRACTOR_REVISION}")


def test_what_only_a_later_release_could_read_is_skew(build):
    later_format = build.text().replace(b'"format": 1', b'"format": 3')
    later_relation = build.text().replace(STAMP, b'"extractor": 999,').replace(b'"calls ', b'"reads ')
    for content in (later_format, later_relation):
        verdict = verdict_on(content, build)
        assert (verdict.state, verdict.newer) == (State.SKEW, True)


def test_equivalent_bytes_are_remembered_for_those_sources_alone(shop, tmp_path):
    graph = shop.root / "graph.json"
    graph.write_text(json.dumps(json.loads(graph.read_bytes())))

    def judged():
        snapshot = WorkTree(find_project(shop.root))
        build = Builder(tmp_path / "cache", workers=1).build(snapshot)
        return build.accepts(snapshot.content_id("graph.json")), judge(snapshot, build, "graph.json").state

    assert judged() == (False, State.FRESH)
    assert judged() == (True, State.FRESH)
    shop.write(NEW_CALL)
    assert judged() == (False, State.STALE)


def before(line, addition):
    return lambda text: text.replace(line, addition + line, 1)


STALE_MEMBER = b'    "total()": [\n     "calls shop.Tax#refund()"\n    ],\n'


@pytest.mark.parametrize(
    "mangle",
    [
        before(b'    "total()": [', STALE_MEMBER),
        before(b'   "class shop.Cart": {', b'   "class shop.Cart": {\n' + STALE_MEMBER[:-2] + b"\n   },\n"),
        before(b'  "src/shop/Cart.java": {', b'  "src/shop/Cart.java": {\n   "class shop.Gone": {\n   }\n  },\n'),
        before(b' "files": {', b' "files": {"Gone.java": {}},\n'),
        before(b' "files": {', b' "Gone.java": {"class Gone": {}},\n'),
        before(b' "files": {', b' "extractor": 999,\n'),
        lambda text: text.replace(
            b'[\n     "calls shop.Tax#rate()"\n    ]', b'{"calls shop.Tax#rate()": "calls X#y()"}'
        ),
        lambda text: text.replace(b'"clear()": [\n    ]', b'"clear()": ""'),
        *(lambda text, n=n: text.replace(STAMP, b'"extractor": %s,' % n) for n in (b"1e999", b"true", b'"1"', b"NaN")),
        lambda text: text.replace(b'"format": 1', b'"format": null'),
    ],
)
def test_nothing_hides_from_the_comparison_behind_a_repeated_or_misshapen_entry(build, mangle):
    content = mangle(build.text())
    assert content != build.text()
    for layout in (content, content.replace(b"\n ", b"\n")):
        assert verdict_on(layout, build).state is State.DAMAGED
