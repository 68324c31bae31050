"""The graph in parts is still one graph, and any fault in a part makes it stale."""

import json
import shutil

import jsonschema
import pytest

from kg_action.gate import store
from kg_action.gate.verdict import judge
from kg_action.snapshot.project import find_project
from kg_action.snapshot.worktree import WorkTree
from tests.gate.support import NEW_CALL, SHOP, build_of, follow_hint, head_is_fresh, try_commit
from tests.support import PROJECT, posix_only, run

WEB = {"web/src/web/Page.java": "package web; class Page { void show() { shop.Tax.rate(); } }"}


@pytest.fixture
def split(repo):
    repo.write({**SHOP, **WEB})
    assert repo.kg("init", "--split").code == 0
    repo.commit()
    return repo


def part_holding(repo, text):
    [part] = [path for path in (repo.root / "graph.parts").iterdir() if text in path.read_text()]
    return part


def test_the_answers_are_those_of_one_file(split, tmp_path):
    (tmp_path / "whole.json").write_bytes(build_of(split.root).text())
    answers = [
        split.kg("callers", "Tax.rate", "--graph", graph).stdout for graph in ("graph.json", tmp_path / "whole.json")
    ]
    assert answers[0] == answers[1]
    assert "Page.java" in answers[0] and "Cart.java" in answers[0]


def test_the_files_follow_the_schema(split):
    schema = json.loads((PROJECT / "docs/graph.schema.json").read_bytes())
    manifest = json.loads((split.root / "graph.json").read_bytes())
    assert manifest["format"] == 2
    for name in ("graph.json", *manifest["parts"]):
        jsonschema.validate(json.loads((split.root / name).read_bytes()), schema)


def test_an_edit_is_blocked_and_its_fix_rewrites_one_part(split):
    before = {path: path.stat().st_ino for path in split.root.glob("graph.*/*")}
    split.write(NEW_CALL)
    blocked = try_commit(split.root, "-a")
    assert "+ shop.Cart#total() calls shop.Tax#refund()" in blocked.stderr
    follow_hint(blocked, split.root)
    assert try_commit(split.root, "-a").code == 0
    assert head_is_fresh(split.root)
    assert [path for path, inode in before.items() if path.stat().st_ino != inode] == [part_holding(split, "Cart.java")]


FAULTS = {
    "missing": lambda part: part.unlink(),
    "missing, of those that hold nothing": lambda part: next(
        each for each in part.parent.iterdir() if ".java" not in each.read_text()
    ).unlink(),
    "extra": lambda part: shutil.copy(part, part.with_name("old.json")),
    "edited": lambda part: part.write_text(part.read_text().replace("#rate", "#refund")),
    "truncated": lambda part: part.write_text(part.read_text()[:-9]),
    "emptied": lambda part: part.write_text(""),
    "in another's place": lambda part: shutil.copy(part, next(each for each in part.parent.iterdir() if each != part)),
    "not named": lambda part: (graph := part.parent.with_name("graph.json")).write_text(
        graph.read_text().replace(part.name, "no.json")
    ),
}


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_faulty_part_is_stale_everywhere_and_is_mended(split, fault):
    assert split.kg("check").code == 0
    fault(part_holding(split, "Cart.java"))
    split.git("add", "-A")
    assert try_commit(split.root, "--no-verify").code == 0

    results = [split.kg("check", *options) for options in ([], ["--rev", "HEAD"], ["--staged"])]

    assert [result.code for result in results] == [1, 1, 1]
    follow_hint(results[-1], split.root)
    assert try_commit(split.root).code == 0
    assert head_is_fresh(split.root)


def test_a_graph_file_that_lacks_a_part_answers_nothing(split):
    part_holding(split, "Page.java").unlink()
    result = split.kg("callers", "Tax.rate", "--graph", "graph.json")
    assert (result.code, "graph.parts/" in result.stderr) == (2, True)


@posix_only
def test_a_graph_file_cannot_name_a_part_elsewhere(split, tmp_path):
    part = part_holding(split, "Page.java")
    shutil.move(part, tmp_path / part.name)
    part.symlink_to(tmp_path / part.name)
    assert [split.kg(*command).code for command in (["callers", "rate", "--graph", "graph.json"], ["extract"])] == [
        2,
        2,
    ]
    graph = split.root / "graph.json"
    graph.write_text(graph.read_text().replace(f"graph.parts/{part.name}", f"../{part.name}"))
    assert split.kg("callers", "rate", "--graph", "graph.json").code == 2


def test_parts_as_editors_save_them_stay_fresh(split):
    part = part_holding(split, "Cart.java")
    for content in (
        part.read_bytes().replace(b"\n", b"\r\n"),
        json.dumps(json.loads(part.read_bytes())).encode("utf-16"),
    ):
        part.write_bytes(content)
        assert split.kg("check").code == 0


def test_switching_is_one_command_and_spares_what_is_not_ours(split):
    theirs = {"graph.parts/notes.json": "{}", "graph.parts/empty.json": "", "graph.parts/README": "Ours."}
    split.write(theirs)
    for option, parts in (("--no-split", 0), ("--split", 64), ("--no-split", 0)):
        assert [split.kg("init", option).code, split.kg("check").code] == [0, 0]
        assert len(list(split.root.glob("graph.parts/*"))) == parts + len(theirs)
        split.commit()
    assert json.loads((split.root / "graph.json").read_bytes())["format"] == 1

    split.write({"graph.parts/07.json": '{"mine": 1}'})
    before = run(["git", "status", "--porcelain"], split.root)
    assert split.kg("init", "--split").code == 2
    assert run(["git", "status", "--porcelain"], split.root) == before


@pytest.mark.parametrize(("before", "after"), [("true", "true"), ("false", "true"), ("true", "false")])
def test_a_write_that_is_interrupted_anywhere_is_stale(repo, before, after):
    repo.write({**SHOP, **WEB, ".kg-action.toml": f"split = {before}"})
    assert repo.kg("extract").code == 0
    repo.write(
        {**NEW_CALL, "web/src/web/Page.java": "package web; class Page {}", ".kg-action.toml": f"split = {after}"}
    )
    build = build_of(repo.root)
    rewrite = store.plan_rewrite(repo.root / "graph.json", build)
    steps = [store.Rewrite({path: pieces}, []) for path, pieces in rewrite.written.items()]
    steps += [store.Rewrite({}, [path]) for path in rewrite.removed]
    assert len(steps) > 1

    verdicts = []
    for step in steps:
        step.apply()
        verdicts.append(judge(WorkTree(find_project(repo.root)), build, "graph.json").fresh)

    assert verdicts == [False] * (len(steps) - 1) + [True]
