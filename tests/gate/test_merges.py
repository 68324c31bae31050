"""Real merges and rebases, with the driver and without it, for a graph in one file and in parts."""

import random

import pytest

from kg_action.graph.merge import merge_graphs
from kg_action.graph.reader import read_graph
from tests.gate.support import CART, SHOP, STAMP, build_of, head_is_fresh
from tests.support import Repo, run, tool, write_files

HELPERS = "src/shop/Helpers.java"
SOURCE = """package shop;
class Helpers {
    void all() {
        first();

        second();
    }

    void first() {
        Tax.rate();

        second();
    }

    void second() {}
}
"""


@pytest.fixture(params=["--no-split", "--split"])
def team(request, repo):
    repo.write({**SHOP, HELPERS: SOURCE})
    assert repo.kg("init", "--stage", request.param).code == 0
    repo.commit()
    repo.is_split = request.param == "--split"
    return repo


def on_branch(repo, branch, *renames, files=None):
    repo.git("switch", "-qC", branch, "main")
    for old, new in renames:
        repo.write({HELPERS: (repo.root / HELPERS).read_text().replace(old, new)})
        repo.commit()
    repo.write(files or {})
    repo.commit()


def rename_different_helpers(repo):
    on_branch(repo, "one", ("first", "firstly"))
    on_branch(repo, "two", ("second", "secondly"), ("secondly", "secondary"))


@pytest.mark.parametrize("command", ["merge --no-edit one", "rebase one", "cherry-pick one~1"])
def test_branches_that_rename_different_helpers_come_together_fresh(team, command):
    rename_different_helpers(team)
    team.git(*command.split())
    assert head_is_fresh(team.root)
    assert team.kg("extract").code == 0
    assert team.git("status", "--porcelain") == ""


@pytest.mark.parametrize("command", ["merge --no-edit", "rebase"])
@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("src/shop/Aids.java", "Helpers", "Aids"),
        ("src/util/Helpers.java", "package shop;", "package util; import shop.*;"),
        ("other/src/shop/Helpers.java", "", ""),
    ],
)
def test_edits_follow_a_file_that_the_other_branch_moved(repo, command, path, old, new):
    source = SOURCE.replace("void second() {}", "void second() {}\n\n    class Inner { void go() { all(); } }")
    repo.write({**SHOP, HELPERS: source})
    assert repo.kg("init", "--stage").code == 0
    repo.commit()
    repo.git("switch", "-qc", "moved")
    repo.git("rm", "-q", HELPERS)
    repo.write({path: source.replace(old, new), "src/shop/New.java": "package shop; class New { void first() {} }"})
    repo.commit()
    on_branch(repo, "edited", ("{ all(); }", "{ second(); } void more() { go(); first(); }"))
    repo.git(*command.split(), "moved")
    assert head_is_fresh(repo.root)


def test_edits_to_a_deleted_file_do_not_follow_into_an_unlike_one(tmp_path):
    def graph(name, **sources):
        write_files(tmp_path / name, {f"{stem}.java": f"class {stem} {{ {body} }}" for stem, body in sources.items()})
        return build_of(tmp_path / name).text()

    base = graph("base", A="void a() {} void b() {} void c() {}")
    edited = graph("edited", A="void a() { b(); } void b() {} void c() {}")
    replaced = graph("replaced", B="void a() {} void y() {} void z() {}")
    assert b"".join(merge_graphs(base, edited, replaced)) == replaced


@pytest.mark.parametrize("lack", ["the driver", "the program"])
def test_git_merges_the_text_where_a_clone_lacks(team, lack):
    rename_different_helpers(team)
    on_branch(team, "far", files={CART: SHOP[CART].replace("rate", "refund")})
    if lack == "the driver":
        team.git("config", "--remove-section", "merge.kg-action")
    else:
        team.git("config", "kg-action.path", "/nowhere/kg-action")

    team.git("merge", "--no-edit", "one")
    assert head_is_fresh(team.root)

    assert run(["git", "merge", "two"], team.root).code == 1
    [conflicted] = team.git("diff", "--name-only", "--diff-filter=U").split()
    assert "\n<<<<<<< " in (team.root / conflicted).read_text()
    assert [team.kg("check", "--staged", *fix).code for fix in ([], ["--fix"])] == [1, 0]


def test_the_push_hook_catches_a_merge_that_is_stale(team, tmp_path):
    on_branch(team, "one", ("second", "next"))
    on_branch(
        team, "two", files={"src/shop/Till.java": "package shop; class Till { void go(Helpers h) { h.second(); } }"}
    )
    team.git("merge", "--no-edit", "one")
    team.git("init", "-q", "--bare", tmp_path / "remote")
    pushed = run(["git", "push", tmp_path / "remote", "two"], team.root)
    assert (pushed.code, "stale" in pushed.stderr) == (1, True)


def test_neighbouring_files_need_the_driver_only_in_one_file(team):
    for branch in ("Aa", "Ab"):
        on_branch(
            team,
            branch,
            files={f"src/shop/{branch}{n}.java": f"package shop; class {branch}{n} {{}}" for n in range(9)},
        )
    without = run(
        ["git", "-c", "merge.kg-action.driver=git merge-file %A %O %B", "merge-tree", "--write-tree", "Aa", "Ab"],
        team.root,
    )
    assert without.code == (not team.is_split)
    team.git("merge", "--no-edit", "Aa")
    assert head_is_fresh(team.root)


def test_searches_leave_the_graph_out_and_a_diff_still_applies(team):
    edit = {HELPERS: (team.root / HELPERS).read_text() + "class Firstly { void firstly() { firstly(); } }\n"}
    team.write(edit)
    assert team.kg("extract").code == 0
    shown = run([tool("rg"), "firstly", "."], team.root).stdout
    assert "firstly()" in shown and "calls #" not in shown
    patch = run(["git", "diff"], team.root).stdout
    team.git("restore", ".")
    assert run(["git", "apply"], team.root, stdin=patch.encode()).code == 0
    assert ((team.root / HELPERS).read_text(), team.kg("check").code) == (edit[HELPERS], 0)


def test_a_repository_of_the_first_release_works_untouched_and_init_adds_the_rest(tmp_path):
    repo = Repo(tmp_path / "old")
    repo.write({**SHOP, HELPERS: SOURCE, ".gitattributes": "/graph.json linguist-generated=true text eol=lf\n"})
    repo.write({"graph.json": build_of(repo.root).text().replace(STAMP[:-1], b'"extractor": 1')})
    repo.commit()
    assert (repo.kg("hook", "check").code, repo.git("status", "--porcelain")) == (0, "")

    assert repo.kg("init", "--stage").code == 0
    repo.commit()
    rename_different_helpers(repo)
    repo.git("merge", "--no-edit", "one")
    assert head_is_fresh(repo.root)


@pytest.mark.parametrize("seed", range(12))
def test_independent_edits_merge_into_the_graph_of_both(tmp_path, seed):
    """Each side turns some calls, members and initializers on or off."""
    chance = random.Random(seed)
    switches = [(member, call) for member in ("a", "b", "c", "static") for call in range(3)] + ["x", "y", "z"]
    base = {each for each in switches if chance.random() < 0.5}
    chance.shuffle(switches)
    ours, theirs = set(switches[:4]), set(switches[4:8])

    def graph(on):
        def body(member):
            return "".join(f"t{call}();" for call in range(3) if (member, call) in on)

        members = [f"static void t{call}() {{}}" for call in range(3)] + [f"static {{ {body('static')} }}"]
        members += [f"void {name}() {{ {body(name)} }}" for name in "abc"] + [
            f"void {name}() {{}}" for name in "xyz" if name in on
        ]
        write_files(tmp_path, {"A.java": f"class A {{ {' '.join(members)} }}"})
        return build_of(tmp_path).text()

    def facts(content):
        stored = read_graph(content, "graph.json").graph
        return sorted(stored.nodes()), sorted(stored.edges())

    merged = b"".join(merge_graphs(graph(base), graph(base ^ ours), graph(base ^ theirs)))
    assert facts(merged) == facts(graph(base ^ ours ^ theirs))
