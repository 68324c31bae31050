import random
from collections import Counter

import pytest

from kg_action.answers.answer import as_json
from kg_action.answers.ask import ask
from kg_action.answers.request import Request
from kg_action.answers.tools import TOOLS
from kg_action.extract.builder import Build, Builder
from tests.answers.shop import CART, FILES, MAIN, UNRESOLVED, crowd, view_in

SYMBOLS = ["Tax.rate(String)", "Item.price", "Priced", "price", "Chime.ring", "OwnerRepository.save", "Cart"]


def answers(view):
    return [
        as_json(tool.query, ask(view, Request(tool.query, symbol))) for tool in TOOLS.values() for symbol in SYMBOLS
    ]


def test_a_derived_index_answers_as_a_new_one_and_leaves_the_old_one_alone(tmp_path):
    variants = {path: [text, "\n" + text, None] for path, text in (FILES | UNRESOLVED).items()}
    variants[CART].append(FILES[CART].replace('"cart"', "7"))
    variants[MAIN + "Gift.java"].append("package shop; class Gift implements Priced { public int price() {} }")
    builder, chance = Builder(None, workers=1), random.Random(5)
    view = view_in(tmp_path, FILES | UNRESOLVED | crowd(1, 40, 1), builder)
    for _ in range(30):
        before = answers(view)
        path = chance.choice(sorted(variants))
        text = chance.choice(variants[path])
        (tmp_path / path).unlink(missing_ok=True)
        derived = view_in(tmp_path, {path: text} if text else {}, builder, view)
        assert answers(derived) == answers(view_in(tmp_path, builder=builder))
        assert answers(view) == before
        view = derived


def test_a_question_reads_only_the_files_concerned(tmp_path, monkeypatch):
    view = view_in(tmp_path, FILES | crowd(1, 40, 1))
    read = set()
    real = Build.value
    monkeypatch.setattr(Build, "value", lambda build, table, path: read.add(path) or real(build, table, path))
    answer = ask(view, Request("callers", "OwnerRepository.save"))
    assert answer.totals["callers"] == 1
    assert read == {answer.subject.file, *(row.node.file for section in answer.sections for row in section.rows)}


@pytest.mark.parametrize("order", [list, reversed])
def test_two_views_read_a_file_that_they_share_once_whichever_asks_first(tmp_path, monkeypatch, order):
    builder, files = Builder(None, workers=1), FILES | crowd(1, 40, 1)
    head = view_in(tmp_path / "head", files, builder)
    base = view_in(tmp_path / "base", files | {CART: "\n" + FILES[CART]}, builder, head)
    read, real = Counter(), Build.outline
    monkeypatch.setattr(Build, "outline", lambda build, path: read.update([path]) or real(build, path))
    outlines = {view: {path: view.store.file(path).outline for path in files} for view in order([head, base])}
    assert read == dict.fromkeys(files, 1) | {CART: 2}
    assert outlines[base][CART].nodes[0].line == outlines[head][CART].nodes[0].line + 1


def test_a_view_still_answers_after_other_builds_have_pushed_it_out_of_the_cache(tmp_path):
    builder = Builder(None, workers=1)
    expected, view = answers(view_in(tmp_path / "old", FILES)), view_in(tmp_path / "old", builder=builder)
    for number in range(20):
        view_in(tmp_path / "new", {"A.java": f"class A{number} {{}}"}, builder)
    assert answers(view) == expected
