"""`init --remove` takes back what `init` did, to the byte, and nothing else."""

import codecs

import pytest

from tests.gate.support import NEW_CALL, SHOP, path_without_the_tool, try_commit
from tests.support import Repo, posix_only, write_files

pytestmark = posix_only
PIN = ("--action", f"OWNER/kg-action@{'a' * 40}")
CLIENTS = ("claude", "codex", "gemini", "vscode")
EVERYTHING = (*PIN, "--guidance", "--split", "--stage", *(f"--mcp={name}" for name in CLIENTS))
LINT = "repos:\n- repo: https://example.invalid/lint\n  rev: v9 # Pinned.\n  hooks:\n"
TEAMS = {
    "nothing": {},
    "a little of everything": {
        ".gitattributes": "*.json filter=lfs\r\n*.jar binary",
        ".ignore": "build/\n",
        ".prettierignore": "dist",
        ".kg-action.toml": 'exclude = ["generated"]\n',
        ".mcp.json": '{\n\t"mcpServers": {\n\t\t"mine": {\n\t\t\t"command": "é"\n\t\t}\n\t}\n}',
        ".codex/config.toml": '# Mine.\nmodel = "x"\n\n[mcp_servers.mine]\ncommand = "y"\n',
        ".gemini/settings.json": '{\n  "theme": "dark"\n}\n',
        "AGENTS.md": codecs.BOM_UTF8 + b"# Rules\r\n",
        "CLAUDE.md": b"# Caf\xe9\n\n",
        ".github/workflows/ci.yml": "on: push\n",
        ".git/hooks/pre-push": "#!/bin/bash\necho mine\n",
    },
    "pre-commit": {
        ".pre-commit-config.yaml": LINT
        + "  - id: check-added-large-files\n    exclude: ^big/ # Why.\n  - id: pretty-format-json\n"
        + '  - {id: prettier, exclude: "^a"}\n  - id: biome\n    exclude: |\n      (?x)^a\n  - {id: dprint}\n'
        + "\n# About ci.\nci:\n  autofix_prs: false\n"
    },
    "pre-commit, on commits only": {".pre-commit-config.yaml": LINT + "  - {id: lint, stages: [pre-commit]}\n"},
    "pre-commit, with no hooks": {
        ".pre-commit-config.yaml": "default_install_hook_types: [pre-commit, commit-msg]\nrepos: []\n"
    },
    "prek": {
        "prek.toml": '# Ours.\n[[repos]]\nrepo = "builtin"\nhooks = [\n  { id = "check-added-large-files" },\n]\n'
    },
    "husky": {".husky/pre-commit": "npm test"},
    "lefthook.yml": {"lefthook.yml": "# Ours.\npre-commit:\n  commands:\n    lint:\n      run: 'true'\n\n# End.\n"},
    "lefthook.toml": {"lefthook.toml": "[pre-commit.commands.lint]\nrun = 'true'\n"},
}


@pytest.fixture(autouse=True)
def no_framework(monkeypatch):
    monkeypatch.setenv("PATH", path_without_the_tool())


def state_of(repo):
    paths = [*repo.root.glob(".git/hooks/*"), *(path for path in repo.root.rglob("*") if ".git" not in path.parts)]
    files = {path.relative_to(repo.root).as_posix(): path.is_file() and path.read_bytes() for path in paths}
    return files, repo.git("config", "--local", "--list"), (repo.root / ".git/kg-action").exists()


@pytest.mark.parametrize("team", TEAMS)
def test_all_is_as_it_was(repo, team):
    repo.write(SHOP | TEAMS[team])
    for script in repo.root.glob(".git/hooks/pre-push"):
        script.chmod(0o755)
    before = state_of(repo)
    assert repo.kg("init", *EVERYTHING).code == 0
    set_up = state_of(repo)
    assert "would remove graph.json" in repo.kg("init", "--remove", "--dry-run").stdout
    assert state_of(repo) == set_up

    removed = repo.kg("init", "--remove")

    assert (removed.code, "still names" in removed.stdout) == (0, False)
    assert state_of(repo) == before
    assert repo.kg("init", "--remove").stdout == "nothing to change\n"


def test_what_the_user_has_added_or_changed_stays(repo):
    repo.write(SHOP)
    assert repo.kg("init", *EVERYTHING).code == 0
    added = {".gitattributes": "*.png binary\n", "AGENTS.md": "Be brief.\n", "graph.parts/notes.json": "{}\n"}
    edited = [".github/workflows/kg-action.yml", ".git/hooks/pre-commit"]
    for name, text in (added | dict.fromkeys(edited, "# Mine.\n")).items():
        with (repo.root / name).open("a") as file:
            file.write(text)

    said = repo.kg("init", "--remove").stdout

    assert {name: (repo.root / name).read_text() for name in added} == added
    assert (repo.root / edited[1]).read_text() == "#!/bin/sh\n# Mine.\n"
    assert f"next: {edited[0]}" in said


def test_someone_elses_file_at_the_graphs_path_stays(repo):
    repo.write({"graph.json": '{"mine": 1}'})
    assert repo.kg("init", "--remove").stdout == "nothing to change\n"
    assert repo.kg("init", "--remove", "--stage").code == 2


def test_another_module_keeps_its_gate(repo):
    for module in ("web", "web-admin"):
        write_files(repo.root / module, SHOP)
    assert repo.kg("init", "web-admin", *EVERYTHING).code == 0
    alone = state_of(repo)
    assert repo.kg("init", "web", *EVERYTHING).code == 0
    assert repo.kg("init", "web", "--remove").code == 0
    assert state_of(repo) == alone


def test_a_colleagues_hooks_let_the_graph_go(repo, tmp_path):
    repo.write(SHOP)
    repo.kg("init", "--stage")
    repo.commit()
    colleague = Repo(tmp_path / "colleague")
    colleague.git("pull", "-q", repo.root, "main")
    colleague.kg("init", "--stage")
    repo.kg("init", "--remove")
    repo.commit()

    colleague.git("pull", "-q", repo.root, "main")
    colleague.write(NEW_CALL)

    assert (try_commit(colleague.root, "-a").code, colleague.git("ls-files", "graph.json")) == (0, "")
