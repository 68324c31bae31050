"""`kg-action check`, as a user runs it."""

import json

import pytest

from kg_action.cli.main import main
from kg_action.java import EXTRACTOR_REVISION
from tests.gate.support import (
    CART,
    NEW_CALL,
    SHOP,
    TAX,
    cart,
    follow_hint,
    head_is_fresh,
    install_hook,
    regenerate,
    restamp,
    try_commit,
)
from tests.support import Result, kg, run, write_files

STALE_MESSAGE = """\
error: the staged graph.json is stale: 1 edge added, 1 edge removed in 1 file
  src/shop/Cart.java
    + shop.Cart#total() calls shop.Tax#refund()
    - shop.Cart#total() calls shop.Tax#rate()
hint: run `kg-action check --staged --fix && git add graph.json`
"""


def test_stale_says_what_differs_and_how_to_fix_it(shop):
    shop.write(NEW_CALL)
    shop.git("add", CART)
    result = run(["kg-action", "check", "--staged"], shop.root)
    assert result == Result(1, "", STALE_MESSAGE)
    follow_hint(result, shop.root)
    assert shop.kg("check", "--staged") == Result(0, "the staged graph.json is fresh\n", "")


def test_each_snapshot_gets_the_fix_for_itself(shop):
    graph = shop.root / "graph.json"
    shop.write(cart("clear();"))
    shop.commit()
    shop.write(NEW_CALL)
    shop.git("add", CART)
    shop.write(cart("total();"))
    for options, call in [(["--rev", "HEAD"], "#clear()"), ([], "#total()"), (["--staged"], "shop.Tax#refund()")]:
        follow_hint(shop.kg("check", *options), shop.root)
        assert json.loads(graph.read_bytes())["files"][CART]["class shop.Cart"]["total()"] == [f"calls {call}"]


def test_comments_formatting_and_member_order_leave_the_graph_fresh(shop):
    shop.write({TAX: "package shop;\r\n/** Tax. */ class Tax { static void refund() {} static void rate() {} }"})
    before = (shop.root / "graph.json").read_bytes()
    assert shop.kg("check", "--fix") == Result(0, "graph.json is fresh\n", "")
    assert (shop.root / "graph.json").read_bytes() == before


def test_fix_repairs_the_file_on_disk_even_when_the_staged_one_is_fresh(shop):
    shop.write(NEW_CALL)
    regenerate(shop.root)
    assert shop.kg("check", "--staged", "--fix").code == 0
    assert shop.git("status", "--porcelain", "graph.json") == ""


def test_a_hand_edit_is_stale_whatever_the_cache_says(shop):
    assert shop.kg("check", "--staged").code == 0
    graph = shop.root / "graph.json"
    graph.write_bytes(graph.read_bytes().replace(b"#rate()", b"#rats()"))
    shop.git("add", "graph.json")
    assert shop.kg("check", "--staged").code == 1


def test_a_plain_folder_from_elsewhere_with_a_missing_then_truncated_graph(tmp_path):
    folder = tmp_path / "it's a shop"
    write_files(folder, SHOP)
    missing = kg("check", folder, cwd=tmp_path)
    assert (missing.code, missing.stderr.splitlines()[0]) == (1, "error: graph.json is stale: it is missing")
    follow_hint(missing, tmp_path)
    (folder / "graph.json").write_bytes((folder / "graph.json").read_bytes()[:120])
    truncated = kg("check", folder)
    assert truncated.code == 1
    assert "truncated" in truncated.stderr


def test_a_foreign_file_is_bad_input_and_survives_fix(shop):
    shop.write({"graph.json": '{"mine": 1}'})
    for options in (["--fix"], ["--staged", "--fix"]):
        result = shop.kg("check", *options)
        assert (result.code, len(result.stderr.splitlines())) == (2, 2)
        assert "is not a kg-action graph" in result.stderr
    assert (shop.root / "graph.json").read_text() == '{"mine": 1}'


def test_bad_input_gets_one_line_and_a_hint(shop):
    assert shop.kg("check", "nowhere").stderr.startswith("error: no such folder: nowhere\nhint: ")
    assert shop.kg("check", "--rev", "v9").stderr.startswith("error: no such commit: v9\nhint: ")
    shop.write({".kg-action.toml": "exlude = []"})
    expected = "error: unknown setting `exlude` in .kg-action.toml\nhint: did you mean `exclude`?\n"
    assert shop.kg("check") == Result(2, "", expected)


def test_no_java_files_give_an_empty_graph_and_a_warning(repo):
    result = repo.kg("check", "--fix")
    assert result == Result(0, "wrote graph.json\n", "warning: found no Java files, so the graph is empty\n")
    assert json.loads((repo.root / "graph.json").read_bytes())["files"] == {}


def test_a_long_difference_is_cut_short(shop):
    methods = " ".join(f"void m{number}() {{}}" for number in range(30))
    shop.write({f"C{number}.java": f"class C{number} {{ {methods} }}" for number in range(30)})
    lines = shop.kg("check").stderr.splitlines()
    assert len(lines) < 40
    assert lines[-2] == "  and 25 more files"


def test_fix_regenerates_over_conflict_markers(shop):
    for branch, method in (("one", "first"), ("two", "second")):
        shop.git("switch", "-q", "-c", branch, "main")
        shop.write({f"src/shop/Z{method}.java": f"package shop; class Z{method} {{ void {method}() {{}} }}"})
        regenerate(shop.root)
        shop.commit()
    assert "CONFLICT" in run(["git", "merge", "one"], shop.root).stdout
    assert "has merge conflict markers" in shop.kg("check").stderr
    result = shop.kg("check", "--staged")
    assert result.code == 1
    follow_hint(result, shop.root)
    shop.git("commit", "-q", "--no-edit")
    assert head_is_fresh(shop.root)


def test_a_newer_tool_blocks_and_its_fix_moves_the_graph_on(shop):
    restamp(shop.root, EXTRACTOR_REVISION - 1)
    shop.write(NEW_CALL)
    result = shop.kg("check")
    assert result.code == 1
    assert "+ shop.Cart#total() calls shop.Tax#refund()" in result.stderr
    follow_hint(result, shop.root)
    assert json.loads((shop.root / "graph.json").read_bytes())["extractor"] == EXTRACTOR_REVISION


@pytest.fixture
def newer(shop):
    """A later release wrote the committed graph, and it differs from this one's."""
    restamp(shop.root, 999)
    shop.write(NEW_CALL)
    shop.commit()
    return shop


def test_an_older_tool_has_no_verdict_and_rewrites_nothing(newer):
    newer.write(cart("clear();"))
    newer.git("add", "-A")
    for command in ("hook check", "hook update", "hook stage", "check", "check --staged", "check --fix"):
        result = newer.kg(*command.split())
        assert result.code == 2
        assert f"revision 999, and this kg-action has revision {EXTRACTOR_REVISION}" in result.stderr
        assert "hint: upgrade kg-action" in result.stderr
    assert newer.git("diff") == ""


@pytest.mark.parametrize(
    ("path", "is_input"),
    [
        ("README.md", False),
        ("New.java", True),
        ("src/lombok.config", True),
        (".kg-action.toml", True),
        ("graph.json", True),
    ],
)
def test_an_older_tool_lets_through_only_what_cannot_change_the_graph(newer, tmp_path, path, is_input):
    newer.git("init", "-q", "--bare", tmp_path / "remote")
    newer.git("push", "-q", tmp_path / "remote", "main")
    for name in ("pre-commit", "pre-push"):
        install_hook(newer, name, name)
    with (newer.root / path).open("a") as file:
        file.write("\n")
    newer.git("add", "-A")
    assert try_commit(newer.root).code == is_input
    newer.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "Anyway")
    assert run(["git", "push", "-q", tmp_path / "remote", "main"], newer.root).code == is_input


def test_an_older_tool_does_not_pass_a_commit_that_is_only_being_checked(newer):
    assert newer.kg("hook", "check", env={"PRE_COMMIT": "1"}).code == 2


def test_an_older_tool_still_blocks_a_broken_graph(shop):
    restamp(shop.root, 999)
    graph = shop.root / "graph.json"
    graph.write_bytes(graph.read_bytes() + b"<<<<<<< ours\n")
    result = shop.kg("check")
    assert result.code == 1
    assert "upgrade kg-action" in result.stderr


def test_a_syntax_error_is_named_when_it_changes_the_graph(shop):
    shop.write(cart("Tax.refund(); int = ;"))
    assert shop.kg("check", "--fix").stderr.startswith(f"warning: {CART}:4: ")
    shop.write({"Other.java": "class Other {}"})
    assert "warning" not in shop.kg("check").stderr


def test_fix_warns_about_a_graph_near_githubs_limit(shop, monkeypatch, capsys):
    monkeypatch.setattr("kg_action.gate.cautions._WARN_FROM_BYTES", 100)
    shop.write(NEW_CALL)
    assert main(["check", str(shop.root), "--fix"]) == 0
    assert "GitHub warns at 50 MB" in capsys.readouterr().err
