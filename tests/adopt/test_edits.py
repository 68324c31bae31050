"""What `init` plans for files that a team already has: it adds to them, and a second run changes nothing."""

import codecs
import json
import os
import re

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest

from kg_action import __version__
from kg_action.adopt.release import parse_release
from kg_action.adopt.setup import Choices, plan_setup
from kg_action.errors import UserError
from kg_action.snapshot.project import find_project
from tests.support import PROJECT

CONFIG = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/kg-action.yml"


def set_up(repo, location="OWNER/kg-action@v1", module="", hook=None, guidance=None):
    arguments = find_project(repo.root / module), "graph.json", Choices(parse_release(location), hook, guidance)
    plan, _ = plan_setup(*arguments)
    for file in plan.edits:
        plan.apply(file)
    assert plan_setup(*arguments)[0].edits == {}
    return plan


def text_of(repo, name):
    return (repo.root / name).read_text(encoding="utf-8")


def hooks_of(repo):
    """As pre-commit itself reads them."""
    config = load_config(str(repo.root / CONFIG))
    return [(entry.get("rev"), hook) for entry in config["repos"] for hook in entry["hooks"]]


OTHER = "repo: https://example.invalid/lint\n{0}rev: v9\n{0}hooks:\n{0}- id: lint"


@pytest.mark.parametrize(
    "before",
    [
        "# Only a comment",
        "repos:\n",
        "repos: # Nothing yet.\n",
        "---\nrepos: []\n...\n",
        "repos:\n- " + OTHER.format("  "),
        "repos:\n-   " + OTHER.format("    ") + "  # Why.\n\n# About ci.\nci:\n  autofix_prs: false\n",
        "repos:\n  -\n    " + OTHER.format("    ") + "\n",
        "fail_fast: true\nrepos:\n  - " + OTHER.format("    ") + "\n      exclude: |\n        (?x)^a\n        # é\n",
        "exclude: &skip ^a\nrepos:\n- " + OTHER.format("  ") + "\n    exclude: *skip\n",
        "{repos: [{repo: 'https://example.invalid/lint', rev: v9, hooks: [{id: lint}]},]}",
    ],
)
def test_our_hooks_join_a_configuration_of_any_style(repo, before):
    repo.write({CONFIG: before})
    set_up(repo)
    after = text_of(repo, CONFIG)
    characters = iter(after)
    assert all(character in characters for character in before), "something was removed"
    old, new = yaml.safe_load(before) or {}, yaml.safe_load(after)
    assert new["repos"][:-1] == (old.pop("repos", None) or [])
    assert old.items() <= new.items()
    assert [(rev, hook["id"]) for rev, hook in hooks_of(repo)[-2:]] == [("v1", "kg-check"), ("v1", "kg-pre-push")]


def test_the_hooks_and_inputs_that_init_names_exist(repo):
    repo.write({"web/A.java": ""})
    set_up(repo, module="web")
    shipped = {hook["id"] for hook in load_manifest(str(PROJECT / ".pre-commit-hooks.yaml"))}
    assert {hook["id"] for _, hook in hooks_of(repo)} < shipped
    step = yaml.safe_load(text_of(repo, ".github/workflows/kg-action-web.yml"))["jobs"]["graph"]["steps"][-1]
    assert step["with"].keys() <= yaml.safe_load((PROJECT / "action.yml").read_bytes())["inputs"].keys()


def test_a_new_release_moves_both_pins_and_keeps_the_teams_choices(repo):
    config = "repos:\n- repo: git@github.com:OWNER/kg-action.git\n  rev: v1 # Pinned.\n  hooks:\n  - id: kg-update\n"
    ci = "on: push\njobs:\n  a:\n    steps:\n      - uses: 'owner/kg-action@v1' # Ours.\n        with: {mode: warn}\n"
    repo.write({CONFIG: config, ".github/workflows/ci.yaml": ci})
    set_up(repo, "OWNER/kg-action@1.10")
    assert [(rev, hook["id"]) for rev, hook in hooks_of(repo)] == [("1.10", "kg-update"), ("1.10", "kg-pre-push")]
    assert text_of(repo, ".github/workflows/ci.yaml") == ci.replace("'owner/kg-action@v1'", "OWNER/kg-action@1.10")
    assert not (repo.root / WORKFLOW).exists()


def test_each_module_gets_its_own_hooks_job_and_server(repo):
    modules = ["web", "apps/it's [new]"]
    for module in modules:
        repo.write({f"{module}/A.java": ""})
        set_up(repo, module=module)
        assert repo.git("check-attr", "linguist-generated", f"{module}/graph.json").endswith(": true")
    assert [hook["args"] for _, hook in hooks_of(repo) if hook["id"] == "kg-check"] == [[module] for module in modules]
    workflows = [yaml.safe_load(file.read_bytes()) for file in (repo.root / ".github/workflows").iterdir()]
    assert {workflow["jobs"]["graph"]["steps"][-1]["with"]["path"] for workflow in workflows} == set(modules)
    assert [server["args"][-1] for server in json.loads(text_of(repo, ".mcp.json"))["mcpServers"].values()] == modules


@pytest.mark.parametrize(
    "hook",
    [
        "id: check-added-large-files\n    exclude: ^big/ # Why.",
        "id: pretty-format-json\n    args: [--autofix]\n    exclude: '(?i)^BIG/'",
        "exclude: |\n      (?x)^(\n        big/.*\n      )$  # Why.\n    id: prettier",
        "id: prettier\n    exclude: >-\n      (?x)\n      ^big/",
        '{id: check-added-large-files, exclude: "^big/"}',
    ],
)
def test_a_rival_hook_skips_the_graph_as_well_as_what_it_skipped(repo, hook):
    hooks = f"  - {hook}\n  - id: pretty-format-json\n  - id: check-json\n"
    repo.write({CONFIG: f"repos:\n- repo: https://example.invalid/lint\n  rev: v9\n  hooks:\n{hooks}"})
    assert set_up(repo).notes == []
    paths = ["graph.json", "big/a.bin", "other/graph.json"]
    skipped = [[path for path in paths if re.search(hook.get("exclude", "^$"), path)] for _, hook in hooks_of(repo)]
    assert skipped[:3] == [["graph.json", "big/a.bin"], ["graph.json"], []]


def test_a_shared_exclusion_is_left_to_the_user(repo):
    hooks = "[{id: lint, exclude: &big ^big/}, {id: prettier, exclude: *big}]"
    repo.write({CONFIG: f"repos:\n- repo: https://example.invalid/lint\n  rev: v9\n  hooks: {hooks}\n"})
    assert set_up(repo).notes == [rf"add ^graph\.json$ to the `exclude` of prettier in {CONFIG}"]
    assert hooks in text_of(repo, CONFIG)


def test_existing_files_keep_their_content_marks_and_line_ends(repo):
    mine = {
        CONFIG: "repos:\r\n- repo: meta\r\n  hooks:\r\n  - id: identity\r\n",
        ".mcp.json": '{\r\n\t"mcpServers": {\r\n\t\t"mine": {"command": "é"}\r\n\t}\r\n}\r\n',
        ".gitattributes": "*.png binary\r\n*.jar binary",
        ".prettierignore": "dist\r\n",
    }
    repo.write({name: codecs.BOM_UTF8 + text.encode() for name, text in mine.items()})
    repo.write({"AGENTS.md": b"# Caf\xe9\n", WORKFLOW: "name: Mine\n"})
    notes = set_up(repo, guidance="AGENTS.md").notes
    for name in mine:
        content = (repo.root / name).read_bytes()
        assert content.startswith(codecs.BOM_UTF8)
        assert content.count(b"\n") == content.count(b"\r\n")
    assert json.loads((repo.root / ".mcp.json").read_bytes())["mcpServers"] == {
        "mine": {"command": "é"},
        "kg-action": {"command": "kg-action", "args": ["serve"]},
    }
    assert "*.jar binary\n/graph.json linguist-generated" in text_of(repo, ".gitattributes")
    assert text_of(repo, ".prettierignore").endswith("dist\n/graph.json\n")
    assert (repo.root / "AGENTS.md").read_bytes().startswith(b"# Caf\xe9\n\n<!-- kg-action -->")
    assert text_of(repo, WORKFLOW) == "name: Mine\n"
    assert "add the step `uses: OWNER/kg-action@v1`" in notes[0]


@pytest.mark.skipif(os.name == "nt", reason="symbolic links need privileges on Windows")
def test_a_link_is_kept_inside_the_repository_and_refused_out_of_it(repo, tmp_path):
    repo.write({"AGENTS.md": "Mine\n"})
    (repo.root / "ALIAS.md").symlink_to("AGENTS.md")
    set_up(repo, guidance="ALIAS.md")
    assert (repo.root / "ALIAS.md").is_symlink()
    assert "graph_callers" in text_of(repo, "AGENTS.md")
    (repo.root / "OUT.md").symlink_to(tmp_path / "outside")
    with pytest.raises(UserError, match="link out of the repository"):
        set_up(repo, guidance="OUT.md")


def test_hooks_that_other_repositories_share_are_left_alone(repo, tmp_path):
    repo.git("config", "core.hooksPath", tmp_path / "everyone")
    assert "other repositories may share" in set_up(repo).notes[0]
    assert not (tmp_path / "everyone").exists()


def test_a_hook_in_another_language_is_left_alone(repo):
    script = "#!/usr/bin/env python3\nprint()\n"
    repo.write({".git/hooks/pre-commit": script})
    assert "make it run `kg-action hook check`" in set_up(repo, hook="git").notes[0]
    assert text_of(repo, ".git/hooks/pre-commit") == script


def test_husky_gets_the_hook_where_it_will_not_regenerate_it(repo):
    repo.write({".husky/pre-commit": "npm test\n"})
    repo.git("config", "core.hooksPath", ".husky/_")
    set_up(repo)
    assert text_of(repo, ".husky/pre-commit").endswith("hook check || exit\n# <<< kg-action <<<\nnpm test\n")


def test_an_ignored_graph_is_pointed_out(repo):
    repo.write({".gitignore": "*.json\n"})
    assert "add `!/graph.json` to .gitignore" in set_up(repo).notes[0]


@pytest.mark.parametrize(("remote_default", "expected"), [(None, "main"), ("release/2.x", "release/2.x")])
def test_the_workflow_runs_on_pushes_to_the_default_branch(repo, remote_default, expected):
    repo.commit()
    repo.git("switch", "-q", "-c", "adopt-the-graph")
    if remote_default:
        repo.git("update-ref", f"refs/remotes/origin/{remote_default}", "HEAD")
        repo.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{remote_default}")
    set_up(repo)
    assert f"  push:\n    branches: [{expected}]\n" in text_of(repo, WORKFLOW)


def test_locations():
    assert parse_release("a/kg.x") == ("a/kg.x", "https://github.com/a/kg.x", f"v{__version__}")
    assert parse_release("https://git.example/a/b.git@v2") == ("a/b", "https://git.example/a/b", "v2")
    for location in ("kg-action", "a/b/c", "a/b@", "a/b@v1\nrun: x", ""):
        with pytest.raises(UserError, match="--action"):
            parse_release(location)
