"""After `init` a stale commit is blocked, whichever real hook manager runs, and the user's hooks run as they did."""

import os
import shutil

import pytest

from tests.distribution import OFFLINE_PIP, source_repository
from tests.gate.support import NEW_CALL, SCRIPT, SHOP, TAX, follow_hint, path_without_the_tool, try_commit
from tests.support import PROJECT, Repo, posix_only, run, tool

pytestmark = posix_only
LOG = 'echo {} >> "$(git rev-parse --git-dir)/ran"'
ALARM = "NOT SURE TO BE BLOCKED"


@pytest.fixture
def shop(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", path_without_the_tool())
    repo.write(SHOP)
    repo.commit()
    repo.git("init", "-q", "--bare", tmp_path / "remote")
    repo.git("remote", "add", "origin", tmp_path / "remote")
    return repo


def executable(repo, files):
    repo.write(files)
    for name in files:
        (repo.root / name).chmod(0o755)


def init(repo, *options):
    result = repo.kg("init", *options)
    assert (result.code, result.stderr) == (0, "")
    repo.commit("Adopt the graph")
    assert repo.kg("init", *options).stdout.startswith("nothing to change")


def hooks_run_by_a_days_work(repo):
    """A commit, a merge and a push."""
    repo.write({".git/ran": "", "notes.txt": repo.git("rev-parse", "HEAD")})
    repo.git("switch", "-q", "-C", "topic")
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "--no-edit", "topic")
    repo.git("push", "-q", "origin", "main")
    return (repo.root / ".git/ran").read_text().split()


def assert_the_gate_is_shut(repo):
    start = repo.git("rev-parse", "HEAD")
    repo.git("rm", "-q", TAX)
    assert "is stale" in try_commit(repo.root).stderr
    repo.git("commit", "-qm", "Stale", "--no-verify")
    assert try_commit(repo.root, "--amend").code == 1
    repo.git("branch", "-f", "stale")
    repo.git("reset", "-q", "--hard", start)
    assert run(["git", "push", "-q", "origin", "stale"], repo.root).code == 1
    fresh = repo.git("commit-tree", "-p", "HEAD", "-m", "Fresh", "HEAD^{tree}")
    assert run(["git", "push", "-q", "origin", f"{fresh}:refs/heads/fresh", "stale"], repo.root).code == 1
    repo.write(NEW_CALL)
    follow_hint(try_commit(repo.root, "-a"), repo.root)
    assert try_commit(repo.root, "-a").code == 0
    repo.git("reset", "-q", "--hard", start)


@pytest.mark.parametrize("folder", [".husky", "web/.husky"])
@pytest.mark.parametrize("is_installed", [True, False], ids=["installed", "fresh clone"])
def test_husky(shop, folder, is_installed):
    install = [tool("husky"), folder]
    shop.write({f"{folder}/pre-commit": LOG.format("mine") + "\n"})
    shop.commit()
    if is_installed:
        run(install, shop.root)
    before = hooks_run_by_a_days_work(shop)
    assert before == ["mine"] * is_installed
    init(shop)
    assert hooks_run_by_a_days_work(shop) == before
    assert_the_gate_is_shut(shop)
    run(install, shop.root)  # As `npm install` does.
    assert shop.git("config", "core.hooksPath") == f"{folder}/_"
    assert_the_gate_is_shut(shop)
    assert hooks_run_by_a_days_work(shop) == ["mine"]


@pytest.mark.parametrize("others", [{}, {".githooks/commit-msg": "#!/bin/sh\n"}])
def test_husky_that_has_no_hooks_yet(shop, others):
    shop.write({"package.json": '{"scripts": {"prepare": "is-ci || husky"}}', **others})
    init(shop)
    run([tool("husky")], shop.root)
    assert_the_gate_is_shut(shop)


MINE = LOG.format("mine").replace('"', "")
LEFTHOOK_SETTINGS = {
    "lefthook.yml": f"# Ours.\npre-commit:\n  parallel: true\n  commands:\n    lint:\n      run: {MINE}\n\n# End.\n",
    ".lefthook.yaml": f"pre-commit:\n  skip: [merge, rebase]\n  jobs:\n    - run: {MINE}",
    ".config/lefthook.yml": f"{{pre-commit: {{commands: {{lint: {{run: '{MINE}'}}}}}}}}",
    "lefthook.toml": f"[pre-commit.commands.lint]\nrun = '{MINE}'\n",
    "lefthook.json": f'{{"pre-commit": {{"commands": {{"lint": {{"run": "{MINE}"}}}}}}}}',
}


@pytest.mark.parametrize(
    ("name", "is_installed"), [("lefthook.yml", False), *((name, True) for name in LEFTHOOK_SETTINGS)]
)
def test_lefthook(shop, name, is_installed):
    install = [tool("lefthook"), "install"]
    shop.write({name: LEFTHOOK_SETTINGS[name]})
    shop.commit()
    if is_installed:
        assert run(install, shop.root).code == 0
    before = hooks_run_by_a_days_work(shop)
    assert before == ["mine"] * is_installed
    init(shop)
    assert hooks_run_by_a_days_work(shop) == before
    assert_the_gate_is_shut(shop)
    assert run(install, shop.root).code == 0
    assert "kg_action" not in (shop.root / ".git/hooks/pre-push").read_text()
    assert_the_gate_is_shut(shop)
    assert hooks_run_by_a_days_work(shop) == ["mine"]
    assert shop.kg("init", "--remove").code == 0
    assert [file.name for file in shop.root.glob(".git/hooks/*") if "kg-action" in file.read_text()] == []


def test_lefthook_is_not_made_to_take_over_a_script_of_the_users(shop):
    shop.write({"lefthook.yml": LEFTHOOK_SETTINGS["lefthook.yml"]})
    executable(shop, {".git/hooks/pre-push": f"#!/bin/sh\n{LOG.format('pushed')}\n"})
    init(shop)
    assert run([tool("lefthook"), "install"], shop.root).code == 0
    assert hooks_run_by_a_days_work(shop) == ["mine", "pushed"]
    assert_the_gate_is_shut(shop)


def in_githubs_place(folder):
    key = f"url.{folder.as_uri()}/.insteadOf"
    return {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": key, "GIT_CONFIG_VALUE_0": "https://github.com/"}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """kg-action, a repository of other hooks, and one pre-commit cache for all the cases, since filling it is slow."""
    folder = tmp_path_factory.mktemp("published")
    lint = Repo(folder / "lint")
    entry = "language: system, always_run: true, pass_filenames: false, entry: sh -c '{}'".format
    hooks = f"- {{id: any, name: any, {entry(LOG.format('any'))}}}\n"
    hooks += f"- {{id: listed, name: listed, stages: [pre-commit, pre-push], {entry(LOG.format('listed'))}}}\n"
    lint.write({".pre-commit-hooks.yaml": hooks})
    config = f"repos:\n- repo: {lint.root}\n  rev: '{lint.commit()}'\n  hooks: [{{id: any}}, {{id: listed}}]\n"
    commit = source_repository(folder / "OWNER/kg-action").git("rev-parse", "HEAD")
    variables = {**OFFLINE_PIP, "PRE_COMMIT_HOME": str(folder / "cache"), **in_githubs_place(folder)}
    return config, f"OWNER/kg-action@{commit}", variables


@pytest.mark.parametrize(
    ("installed", "is_located"),
    [
        ([], True),
        (["pre-commit"], True),
        (["pre-commit"], False),
        (["pre-commit", "pre-merge-commit", "pre-push"], True),
    ],
)
def test_pre_commit(shop, tmp_path, monkeypatch, published, installed, is_located):
    config, location, variables = published
    with_framework("pre-commit", tmp_path, monkeypatch, variables)
    shop.write({".pre-commit-config.yaml": config})
    shop.commit()

    def install():
        for hook_type in installed:
            assert run(["pre-commit", "install", "-t", hook_type], shop.root).code == 0

    install()
    before = hooks_run_by_a_days_work(shop)
    assert len(before) == {0: 0, 1: 2, 3: 5}[len(installed)]
    init(shop, *(["--action", location] if is_located else []))
    install()
    assert hooks_run_by_a_days_work(shop) == before
    assert_the_gate_is_shut(shop)


def with_framework(framework, tmp_path, monkeypatch, variables):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / framework).symlink_to(tool(framework))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def published_as_system_hooks(tmp_path_factory):
    """Our manifest, run from this installation: prek would fetch the dependencies to make an environment."""
    source = Repo(tmp_path_factory.mktemp("system") / "OWNER/kg-action")
    manifest = (PROJECT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")
    source.write({".pre-commit-hooks.yaml": manifest.replace("entry: kg-action", f"entry: {SCRIPT}")})
    return f"OWNER/kg-action@{source.commit()}", in_githubs_place(source.root.parents[1])


PREK_HOOK = """id = "mine", name = "mine", language = "system", always_run = true, pass_filenames = false"""
PREK_HOOK += f""", stages = ["pre-commit"], entry = '''sh -c "{MINE}"'''"""
PREK_SETTINGS = {
    "prek.toml": f'# Ours.\n[[repos]]\nrepo = "local"\nhooks = [{{ {PREK_HOOK} }}]\n',
    "pyproject.toml": f'[tool.prek]\nrepos = [{{ repo = "local", hooks = [{{ {PREK_HOOK} }}] }}]\n',
}


@pytest.mark.parametrize(
    ("name", "is_installed", "is_located"),
    [("prek.toml", False, True), ("prek.toml", True, True), ("prek.toml", True, False), ("pyproject.toml", True, True)],
)
def test_prek(shop, tmp_path, monkeypatch, published_as_system_hooks, name, is_installed, is_located):
    location, variables = published_as_system_hooks
    with_framework("prek", tmp_path, monkeypatch, variables)
    shop.write({name: PREK_SETTINGS[name]})
    shop.commit()
    if is_installed:
        assert run(["prek", "install"], shop.root).code == 0
    before = hooks_run_by_a_days_work(shop)
    assert before == ["mine"] * is_installed
    init(shop, *["--action", location] * is_located)
    assert not (shop.root / ".pre-commit-config.yaml").exists()
    assert hooks_run_by_a_days_work(shop) == before
    assert_the_gate_is_shut(shop)
    assert run(["prek", "install", *["--overwrite"] * is_located], shop.root).code == 0
    shop.write(NEW_CALL)
    assert try_commit(shop.root, "-a").code == 1
    assert shop.kg("init", "--stage").code == 0
    assert try_commit(shop.root, "-a").code == 0


@pytest.mark.parametrize("framework", ["pre-commit", "prek"])
def test_a_framework_that_init_switches_on_spares_an_older_branch_and_goes_with_init(
    shop, tmp_path, monkeypatch, published_as_system_hooks, framework
):
    location, variables = published_as_system_hooks
    others = (each for each in os.environ["PATH"].split(os.pathsep) if not shutil.which("pre-commit", path=each))
    monkeypatch.setenv("PATH", os.pathsep.join(others))
    with_framework(framework, tmp_path, monkeypatch, variables)
    mine = f"#!/bin/sh\n{LOG.format('mine')}\n"
    executable(shop, {".git/hooks/pre-commit": mine})
    shop.git("branch", "release")
    init(shop, "--action", location)
    assert f"generated by {framework}" in (shop.root / ".git/hooks/pre-commit").read_text()
    assert hooks_run_by_a_days_work(shop) == ["mine"]
    assert_the_gate_is_shut(shop)

    shop.git("switch", "-q", "release")
    shop.write(NEW_CALL)
    assert try_commit(shop.root, "-a").code == 0

    shop.git("switch", "-q", "main")
    assert shop.kg("init", "--remove").code == 0
    assert (shop.root / ".git/hooks/pre-commit").read_text() == mine
    assert hooks_run_by_a_days_work(shop) == ["mine"]


@pytest.mark.parametrize("module", ["", "web app"])
@pytest.mark.parametrize(
    ("files", "install"),
    [({".husky/pre-commit": "true\n"}, "husky"), ({"lefthook.yml": ""}, "lefthook install")],
    ids=["husky", "lefthook"],
)
def test_a_colleague_without_the_program_is_stopped_only_at_the_graphs_inputs(shop, tmp_path, files, install, module):
    shop.write({**files, **{f"web app/{path}": text for path, text in SHOP.items()}})
    init(shop, *filter(None, [module]), "--action", f"OWNER/kg-action@{'a' * 40}")
    assert shop.kg("init", *filter(None, [module])).stdout.startswith("nothing to change")
    shop.git("push", "-q", "origin", "main")
    shop.git("clone", "-q", "-b", "main", tmp_path / "remote", tmp_path / "colleague")
    colleague, (program, *arguments) = Repo(tmp_path / "colleague"), install.split()
    assert run([tool(program), *arguments], colleague.root).code == 0

    colleague.write({"site.css": "a {}", **({"Elsewhere.java": "class Elsewhere {}"} if module else {})})
    colleague.commit()
    colleague.git("push", "-q", "origin", "main", "main:new-branch")

    for path in (f"web app/{TAX}", "lombok.config", f"{module}/.kg-action.toml".lstrip("/")):
        colleague.write({path: "# Changed.\n"})
        colleague.git("add", "-A")
        blocked = try_commit(colleague.root)
        colleague.git("commit", "-qm", "Anyway", "--no-verify")
        for result in (blocked, run(["git", "push", "-q", "origin", "main"], colleague.root)):
            assert result.code == 1
            assert f"pipx install git+https://github.com/OWNER/kg-action@{'a' * 40}" in result.stdout + result.stderr
        colleague.git("reset", "-q", "--hard", "HEAD~1")


@pytest.mark.parametrize(
    ("files", "hooks_path"),
    [
        ({"../everyone/pre-commit": "#!/bin/sh\nkg-action hook check || exit\n"}, "../everyone"),
        ({".git/hooks/pre-commit": "#!/usr/bin/env python3\nrun(['kg-action', 'hook', 'check'], check=True)\n"}, None),
        ({"package.json": '{"simple-git-hooks": {"pre-commit": "kg-action hook stage"}}'}, None),
    ],
)
def test_init_succeeds_once_the_user_has_done_what_it_asked(shop, files, hooks_path):
    executable(shop, files)
    if hooks_path:
        shop.git("config", "core.hooksPath", hooks_path)
    assert shop.kg("init").code == 0


def test_a_folder_of_hooks_that_a_set_up_step_switches_on_later(shop):
    executable(shop, {".githooks/commit-msg": "#!/bin/sh\n"})
    init(shop)
    assert_the_gate_is_shut(shop)
    shop.git("config", "core.hooksPath", ".githooks")
    assert_the_gate_is_shut(shop)


@pytest.mark.parametrize(
    "line", ["# kg-action hook check || exit", "kg-action hook check", "kg-action hook check || exit 0"]
)
def test_a_call_that_could_not_block_is_not_taken_for_the_gate(shop, line):
    executable(shop, {".git/hooks/pre-commit": f"#!/bin/sh\n{line}\ntrue\n"})
    init(shop)
    assert_the_gate_is_shut(shop)


@pytest.mark.parametrize(
    ("files", "hooks_path", "named"),
    [
        ({}, "../everyone", "outside this repository"),
        ({}, os.devnull, "outside this repository"),
        ({".git/hooks/pre-commit": "#!/bin/sh\n"}, None, "switched off"),
        ({".husky/pre-commit": "npm test\n"}, ".husky/_", "npx husky"),
        ({"lefthook.jsonc": "// Ours.\n{}"}, None, "lefthook.jsonc"),
        ({"lefthook.yml": "pre-commit:\n  skip: true\n"}, None, "skips pre-commit"),
        ({"lefthook.yml": "pre-commit:\n  skip: [merge, {ref: main}]\n"}, None, "skips pre-commit"),
        ({"lefthook.yml": "pre-commit:\n  skip: merge-commit\n"}, None, "skips pre-commit"),
        ({"package.json": '{"simple-git-hooks": {}}'}, None, "simple-git-hooks"),
    ],
)
def test_what_cannot_be_arranged_is_the_last_thing_that_init_says(shop, tmp_path, files, hooks_path, named):
    shop.write(files)
    if hooks_path:
        shop.git("config", "core.hooksPath", hooks_path)
    code, said, _ = run(["sh", "-c", '"$0" init 2>&1', SCRIPT], shop.root)
    assert (code, shop.kg("init", "--dry-run").code) == (2, 2)
    alarm = said.partition(ALARM)[2]
    assert named in alarm
    assert "next:" not in alarm
    assert not (tmp_path / "everyone").exists()


def test_a_hook_in_another_language_is_left_alone_with_the_alarm(shop):
    script = "#!/usr/bin/env python3\nprint()\n"
    executable(shop, {".git/hooks/pre-commit": script})
    assert "make it run `kg-action hook check`" in shop.kg("init").stderr.partition(ALARM)[2]
    assert (shop.root / ".git/hooks/pre-commit").read_text() == script


def test_a_framework_that_fails_to_install_raises_the_alarm(shop, tmp_path, monkeypatch):
    programs = Repo(tmp_path / "bin")
    executable(programs, {"pre-commit": "#!/bin/sh\necho No module named pre_commit; exit 1\n"})
    monkeypatch.setenv("PATH", str(programs.root), prepend=os.pathsep)
    result = shop.kg("init", "--action", f"OWNER/kg-action@{'a' * 40}")
    assert (result.code, "No module named" in result.stderr.partition(ALARM)[2]) == (2, True)
