"""Neither git's variables, nor its configuration, nor the shape of a clone changes a verdict or breaks a hint."""

import shutil

import pytest

from kg_action.errors import UserError
from kg_action.snapshot.git import git
from tests.gate.support import CART, NEW_CALL, SHOP, follow_hint, head_is_fresh, install_hook, regenerate, try_commit
from tests.support import KG, Repo, kg, posix_only, run, write_files


@pytest.mark.parametrize("kind", ["blob", "commit"])
def test_replace_refs_change_nothing(shop, kind):
    shop.write(NEW_CALL)
    shop.commit()
    shop.git("config", "core.useReplaceRefs", "true")
    suffix = f":{CART}" if kind == "blob" else ""
    shop.git("replace", *(shop.git("rev-parse", f"{name}{suffix}") for name in ("HEAD", "HEAD~1")))
    assert "rate()" in shop.git("show", f"HEAD:{CART}")
    assert [shop.kg("check", *options).code for options in (["--rev", "HEAD"], ["--staged"], [])] == [1, 1, 1]


@posix_only
def test_a_file_monitor_that_misses_an_edit(shop):
    shop.write({".git/monitor": "#!/bin/sh\nprintf 'token\\0'\n"})
    (shop.root / ".git/monitor").chmod(0o755)
    shop.git("config", "core.fsmonitor", ".git/monitor")
    shop.git("update-index", "--fsmonitor")
    shop.git("update-index", "--fsmonitor-valid", CART)
    shop.write(NEW_CALL)
    assert shop.git("diff-files", "--name-only") == ""
    assert shop.kg("check").code == 1


@pytest.fixture
def stale(tmp_path):
    other = Repo(tmp_path / "stale")
    other.write(SHOP)
    regenerate(other.root)
    other.write(NEW_CALL)
    other.commit()
    return other


@pytest.mark.parametrize("names", ["GIT_INDEX_FILE", "GIT_DIR", "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE"])
def test_one_repositorys_variables_do_not_speak_for_another(shop, stale, names):
    values = {"GIT_DIR": shop.root / ".git", "GIT_WORK_TREE": shop.root, "GIT_INDEX_FILE": shop.root / ".git/index"}
    env = {name: str(values[name]) for name in names.split()}
    for options in (["--staged"], ["--rev", "HEAD"]):
        assert shop.kg("check", *options, env=env).code == 0
        assert shop.kg("check", stale.root, *options, env=env).code == 1


def test_a_git_dir_that_contradicts_the_checkout_is_named(shop, stale):
    result = stale.kg("check", "--staged", env={"GIT_DIR": str(shop.root / ".git")})
    assert (result.code, result.stderr.split()[1]) == (2, "GIT_DIR")


def test_a_repository_that_is_kept_apart_from_its_files(stale, tmp_path):
    (stale.root / ".git").rename(tmp_path / "apart")
    env = {"GIT_DIR": "../../apart", "GIT_WORK_TREE": ".."}
    assert "the staged graph.json is stale" in kg("check", "--staged", cwd=stale.root / "src", env=env).stderr


def test_a_module_under_literal_pathspecs_still_leaves_out_what_is_ignored(repo):
    write_files(repo.root / "web", {**SHOP, ".gitignore": "Ignored.java\n"})
    regenerate(repo.root / "web")
    repo.write({"web/Ignored.java": "class Ignored {}"})
    assert repo.kg("check", "web", env={"GIT_LITERAL_PATHSPECS": "1"}).code == 0


def test_a_stray_variable_of_pre_commit_does_not_hide_the_pushed_branch(shop, stale):
    shop.git("fetch", "-q", stale.root, "main")
    line = f"refs/heads/x {stale.git('rev-parse', 'HEAD')} refs/heads/x {'0' * 40}\n"
    assert run([*KG, "hook", "pre-push"], shop.root, {"PRE_COMMIT": "1"}, line.encode()).code == 1


@pytest.mark.parametrize(
    "set_up",
    [
        "sparse-checkout set src",
        "sparse-checkout set --sparse-index src",
        "update-index --assume-unchanged docs/graph.json",
        "update-index --skip-worktree docs/graph.json",
        "config core.excludesFile .git/ignore",
        "config core.safecrlf true",
    ],
)
@pytest.mark.parametrize("hook", ["pre-commit", "pre-push"])
def test_the_hint_stages_a_graph_that_a_plain_git_add_would_not(repo, tmp_path, set_up, hook):
    repo.write({**SHOP, ".kg-action.toml": 'graph = "docs/graph.json"', ".git/ignore": "docs\n"})
    repo.kg("extract")
    repo.commit()
    repo.write({".git/info/attributes": "graph.json text eol=crlf\n"} if "crlf" in set_up else {})
    install_hook(repo, hook, hook)
    repo.git(*set_up.split())
    repo.write(NEW_CALL)
    repo.git("add", CART)
    attempt = ["git", "commit", "-qm", "Change"]
    if hook == "pre-push":
        run(attempt, repo.root)
        repo.git("init", "-q", "--bare", tmp_path / "remote")
        attempt = ["git", "push", "-q", tmp_path / "remote", "main"]
    follow_hint(run(attempt, repo.root / "src"), repo.root / "src")
    assert run(attempt, repo.root).code == 0
    assert "calls shop.Tax#refund()" in repo.git("show", "HEAD:docs/graph.json")


def test_an_ignored_graph_can_be_committed_for_the_first_time(repo):
    install_hook(repo, "pre-commit", "pre-commit")
    repo.write({**SHOP, ".gitignore": "*.json\n"})
    repo.git("add", "-A")
    follow_hint(try_commit(repo.root), repo.root)
    assert try_commit(repo.root).code == 0
    assert head_is_fresh(repo.root)


@pytest.fixture(params=["blob:none", "tree:0"])
def partial_clone(request, shop, tmp_path):
    shop.write({f"far/F{number}.java": f"class F{number} {{}}" for number in range(30)})
    regenerate(shop.root)
    shop.commit()
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", f"--filter={request.param}", "--sparse", shop.root.as_uri(), tmp_path / "clone")
    return tmp_path / "clone"


@pytest.mark.parametrize("options", [[], ["--staged"], ["--rev", "HEAD"]])
def test_a_partial_clone_fetches_its_sources_at_once(partial_clone, options):
    packs = partial_clone / ".git/objects/pack"
    before = len(list(packs.glob("*.pack")))
    assert kg("check", *options, cwd=partial_clone).code == 0
    assert len(list(packs.glob("*.pack"))) == before + 1


def test_a_partial_clone_that_cannot_fetch_says_so(partial_clone, shop):
    shutil.rmtree(shop.root)
    result = kg("check", "--staged", cwd=partial_clone)
    assert result.code == 2
    assert "partial clone lacks 32 " in result.stderr


@posix_only
def test_git_has_a_deadline(repo):
    with pytest.raises(UserError, match="git hang did not finish"):
        git(repo.root, "-c", "alias.hang=!sleep 3", "hang", seconds=0.1)
