"""A source counts as git stores it, unless the graph is under the same filter. What is not read is named."""

import os
import re

import pytest

from kg_action.extract.builder import Builder
from kg_action.snapshot.project import find_project
from kg_action.snapshot.stored import Index
from tests.gate.support import CART, NEW_CALL, SHOP, build_of, follow_hint, install_hook, try_commit
from tests.support import Repo, posix_only, run, tool

pytestmark = posix_only
SNAPSHOTS = ([], ["--staged"], ["--rev", "HEAD"])
GRAPH_TOO = "graph.json filter=secret\n"
ROT13 = "tr a-zA-Z n-za-mN-ZA-M"


def codes(repo):
    return [repo.kg("check", *options).code for options in SNAPSHOTS]


def filtered(repo, clean, smudge, attributes="*.java filter=secret\n" + GRAPH_TOO):
    repo.git("config", "filter.secret.clean", clean)
    repo.git("config", "filter.secret.smudge", smudge)
    repo.write({**SHOP, ".gitattributes": attributes})
    return committed_with_its_graph(repo)


def committed_with_its_graph(repo):
    """Files are made old, so that git vouches for them and does not read them again."""
    for file in repo.root.rglob("*.java"):
        os.utime(file, (1e9, 1e9))
    repo.git("add", "-A")
    extracted = repo.kg("extract", "--quiet")
    assert extracted.code == 0, extracted
    repo.commit()
    return extracted


def clone_of(repo):
    clone = Repo(repo.root.with_name("clone"))
    clone.git("pull", "-q", repo.root, "main")
    return clone


@pytest.mark.parametrize(
    ("clean", "smudge"),
    [("base64", "base64 -d"), (ROT13, ROT13), ("sed s/refund/REFUND/", "sed s/REFUND/refund/")],
    ids=["base64", "rot13", "still Java"],
)
def test_under_the_graphs_own_filter_a_source_is_read_as_a_checkout_has_it(repo, clean, smudge):
    assert filtered(repo, clean, smudge).stderr == ""
    assert "calls shop.Tax#rate()" in (repo.root / "graph.json").read_text()
    assert codes(repo) == [0, 0, 0]
    repo.write(NEW_CALL)
    repo.commit()
    assert codes(repo) == [1, 1, 1]
    follow_hint(repo.kg("check", "--staged"), repo.root)
    assert "calls shop.Tax#refund()" in repo.git("cat-file", "--filters", ":graph.json")
    repo.commit()
    assert codes(repo) == [0, 0, 0]


SECRET = {"src/shop/Secret.java": "package shop; class Secret { void buyAcme() { Tax.rate(); } }\n"}


@pytest.mark.parametrize(
    ("clean", "smudge", "attributes", "settings"),
    [
        ("base64", "base64 -d", "", ""),
        (ROT13, ROT13, "", ""),
        ("base64", "base64 -d", "graph.json filter=other\n", ""),
        ("base64", "base64 -d", GRAPH_TOO, "split = true\n"),
        ("sed s/buyAcme/redacted/", "sed s/redacted/buyAcme/", "", ""),
    ],
    ids=["base64", "rot13", "the graph has another filter", "its parts have none", "still Java"],
)
def test_what_a_filter_hides_reaches_no_graph_and_no_report(repo, clean, smudge, attributes, settings):
    repo.write({".kg-action.toml": settings})
    filtered(repo, clean, smudge, "Secret.java filter=secret\n" + attributes)
    install_hook(repo, "pre-commit-stage", "pre-commit")
    repo.write(SECRET)
    untracked = repo.kg("extract")
    graph = [file.read_text() for file in [*sorted(repo.root.glob("graph.*/*")), repo.root / "graph.json"]]
    repo.commit()

    assert "buyAcme" not in "".join(graph) + repo.kg("report", "--base", "HEAD~1").stdout
    assert run(["git", "grep", "--text", "buyAcme", "HEAD"], repo.root).code == 1
    assert codes(repo) == [0, 0, 0]
    if "redacted" not in clean:
        for said in (untracked.stderr, repo.kg("check", "--staged").stderr):
            assert re.match("warning: src/shop/Secret.java:1: not read: .*`secret`", said)
        assert "Secret.java" in repo.kg("callers", "Tax.rate").stdout
    if not settings:
        assert codes(clone_of(repo)) == [0, 0, 0]


def test_another_file_than_the_filtered_graph_gets_no_secret(repo):
    filtered(repo, "base64", "base64 -d", "Cart.java filter=secret\n" + GRAPH_TOO)
    assert repo.kg("extract", "--out", "docs/calls.json").code == 0
    assert ["total" in (repo.root / name).read_text() for name in ("graph.json", "docs/calls.json")] == [True, False]


def test_taking_the_filter_off_the_graph_takes_the_secret_out_of_it(repo):
    filtered(repo, "base64", "base64 -d", "Cart.java filter=secret\n" + GRAPH_TOO)
    install_hook(repo, "pre-commit-stage", "pre-commit")
    repo.write({".gitattributes": "Cart.java filter=secret\n", "Other.java": "class Other {}"})
    repo.git("add", "Other.java")
    try_commit(repo.root)
    assert run(["git", "grep", "--text", "--cached", "total"], repo.root).code == 1
    repo.commit()
    assert ("total" in repo.git("show", "HEAD:graph.json"), codes(repo)) == (False, [0, 0, 0])


def test_a_clone_without_the_filter_is_told_which_file_and_which_filter(repo):
    filtered(repo, "base64", "base64 -d", "Cart.java filter=secret\n" + GRAPH_TOO)
    clone = clone_of(repo)
    for command in (*(["check", *options] for options in SNAPSHOTS), ["extract"]):
        result = clone.kg(*command)
        assert result.code == 2
        assert CART in result.stderr
        assert "`secret`" in result.stderr
    answer = clone.kg("callers", "Tax.rate")
    assert (answer.code, CART in answer.stdout) == (0, True)


def test_a_filter_that_failed_leaves_nothing_in_the_cache(repo, tmp_path):
    key = tmp_path / "key"
    filtered(repo, "base64", f"test -e {key} && base64 -d")
    assert repo.kg("check", "--staged").code == 2
    key.touch()
    assert repo.kg("check", "--staged").code == 0


def test_a_commit_is_read_by_its_own_attributes(repo):
    repo.write(SHOP)
    committed_with_its_graph(repo)
    filtered(repo, ROT13, ROT13)
    repo.git("add", "--renormalize", ".")
    repo.commit()
    assert "pynff" in repo.git("show", f"HEAD:{CART}")
    assert [repo.kg("check", "--rev", revision).code for revision in ("HEAD~2", "HEAD")] == [0, 0]


def test_a_filter_that_only_tidies_needs_no_set_up_elsewhere(repo):
    filtered(repo, "tr -s ' '", "cat", "*.java filter=secret\n")
    repo.write({"Empty.java": "", "Notes.java": "// Nothing yet.\n/* Nor here. */\n"})
    committed_with_its_graph(repo)
    assert codes(clone_of(repo)) == [0, 0, 0]


def test_real_git_crypt_unlocked_and_locked(repo):
    crypt = tool("git-crypt")
    assert run([crypt, "init"], repo.root).code == 0
    repo.write({**SHOP, ".gitattributes": "Cart.java filter=git-crypt\ngraph.json filter=git-crypt\n"})
    committed_with_its_graph(repo)
    assert codes(repo) == [0, 0, 0]
    repo.write(NEW_CALL)
    repo.commit()
    assert codes(repo) == [1, 1, 1]
    assert run([crypt, "lock"], repo.root).code == 0
    for hidden in (CART, "graph.json"):
        for options in SNAPSHOTS[:2]:
            result = repo.kg("check", *options)
            assert result.code == 2
            assert re.match(f"error: {hidden} .*`git-crypt`", result.stderr)
        repo.write({".kg-action.toml": 'exclude = "Cart.java"'})
        repo.git("add", ".kg-action.toml")


@pytest.fixture
def lfs(repo):
    tool("git-lfs")
    repo.git("lfs", "install", "--local", "--skip-repo")
    return repo


def test_a_graph_in_lfs_is_named_and_the_hint_takes_it_out(lfs):
    lfs.write(SHOP)
    lfs.git("lfs", "track", "*.json")
    committed_with_its_graph(lfs)
    refused = lfs.kg("check", "--staged")
    assert refused.code == 2
    assert "Git LFS" in refused.stderr
    assert "Git LFS" in clone_of(lfs).kg("extract").stderr
    line, _ = re.findall("`(.*?)`", refused.stderr)
    with (lfs.root / ".gitattributes").open("a") as attributes:
        attributes.write(line + "\n")
    follow_hint(refused, lfs.root / "src")
    assert lfs.kg("check", "--staged").code == 0


def test_a_source_in_lfs_is_named(lfs):
    lfs.write(SHOP)
    lfs.git("lfs", "track", "Cart.java")
    committed_with_its_graph(lfs)
    assert codes(lfs) == codes(clone_of(lfs)) == [0, 0, 0]
    assert re.match(f"warning: {CART}:1: not read: .*Git LFS", lfs.kg("check", "--staged").stderr)


JAPANESE = "class J {{ void 合計() {{ {}(); }} void 税() {{}} void 表() {{}} }}\n"


@pytest.mark.parametrize("also", ["", "filter=secret"])
@pytest.mark.parametrize(
    ("encoding", "codec"), [("SHIFT-JIS", "shift_jis"), ("EUC-JP", "euc_jp"), ("UTF-16", "utf-16")]
)
def test_a_working_tree_encoding_gives_one_graph_however_a_file_is_reached(repo, encoding, codec, also):
    repo.git("config", "filter.secret.clean", "base64")
    repo.git("config", "filter.secret.smudge", "base64 -d")
    repo.write({"J.java": JAPANESE.format("税").encode(codec)})
    repo.write({".gitattributes": f"*.java working-tree-encoding={encoding} {also}\n{also and GRAPH_TOO}"})
    if also and codec == "utf-16":
        repo.write(
            {".gitattributes": "*.java filter=secret\n" + GRAPH_TOO}
        )  # Git cannot read the filter's output as UTF-16.
    committed_with_its_graph(repo)
    (repo.root / "J.java").touch()
    assert codes(repo) == [0, 0, 0]
    repo.write({"J.java": JAPANESE.format("表").encode(codec)})
    follow_hint(repo.kg("check"), repo.root)
    repo.commit()
    assert "calls #表()" in repo.git("cat-file", "--filters", "HEAD:graph.json")
    assert codes(repo) == [0, 0, 0]


def test_a_file_that_is_not_in_its_encoding_is_named_and_spares_the_answers_about_the_rest(shop):
    shop.write({".gitattributes": "J*.java working-tree-encoding=EUC-JP\n"})
    shop.write({"J.java": JAPANESE.format("税").encode("euc_jp"), "JBad.java": b"class JBad { /* \xff\xff */ }"})
    refused = shop.kg("extract")
    assert (refused.code, refused.stderr.split()[1]) == (2, "JBad.java")
    answer = shop.kg("callers", "J.税").stdout
    assert "合計:1" in answer
    assert "JBad.java" in answer


def test_an_encoding_that_would_garble_the_graph_is_named(hooked):
    hooked.write({"J.java": JAPANESE.format("税").encode("gbk"), ".gitattributes": "* working-tree-encoding=GBK\n"})
    hooked.git("add", "-A")
    blocked = try_commit(hooked.root)
    [line] = re.findall("`(.*?)`", blocked.stderr)
    hooked.write({".gitattributes": f"* working-tree-encoding=GBK\n{line}\n"})
    hooked.git("add", "-A")
    follow_hint(try_commit(hooked.root), hooked.root)
    assert try_commit(hooked.root).code == 0


@pytest.mark.parametrize(
    ("codec", "attributes"), [("utf-8", ""), ("utf-16", ""), ("utf-16", "working-tree-encoding=UTF-16")]
)
@pytest.mark.parametrize("excess", [0, 1])
def test_line_ends_never_move_a_file_across_the_size_limit(repo, monkeypatch, codec, attributes, excess):
    monkeypatch.setattr("kg_action.snapshot.limits.MOST_SOURCE_BYTES", 1000)
    length = 499 if codec == "utf-16" and not attributes else 1000
    repo.write({".gitattributes": f"*.java {attributes}\n"})
    for line_end in ("\n", "\r\n"):
        repo.write({"A.java": "class A {}".ljust(length + excess, "\n").replace("\n", line_end).encode(codec)})
        unread = [build_of(repo.root).unread]
        repo.git("add", "-A")
        unread.append(Builder(None).build(Index(find_project(repo.root))).unread)
        assert list(map(len, unread)) == [excess, excess]


@pytest.mark.parametrize("options", [[], ["--split"]])
@pytest.mark.parametrize("earlier", ["", "/graph.json linguist-generated=true text eol=lf\n"])
def test_inits_attributes_leave_ciphertext_as_it_is(repo, options, earlier):
    repo.git("config", "filter.secret.clean", r"printf '\0\r\n'; base64")
    repo.git("config", "filter.secret.smudge", "tail -c +4 | base64 -d")
    repo.write({**SHOP, ".gitattributes": f"{earlier}graph.parts/* filter=secret\n{GRAPH_TOO}"})
    assert repo.kg("init", *options).code == 0
    repo.commit()
    for path in repo.git("ls-files", "graph.*").splitlines():
        assert repo.git("cat-file", "--filters", f"HEAD:{path}") == (repo.root / path).read_text().strip()
