"""What `init` plans for files that a team already has: it adds to them, and a second run changes nothing."""

import codecs
import json
import os
import re

import pytest
import yaml
from pre_commit.clientlib import load_config, load_manifest

from kg_action.adopt.release import parse_release
from kg_action.adopt.setup import Choices, plan_setup
from kg_action.errors import UserError
from kg_action.settings import Settings
from kg_action.snapshot.project import find_project
from tests.support import PROJECT

CONFIG = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/kg-action.yml"


def set_up(repo, location="OWNER/kg-action@v1", module="", hook=None, guidance=None):
    arguments = find_project(repo.root / module), Settings(), Choices(parse_release(location, None), hook, guidance)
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
    assert not [note for note in set_up(repo).notes if "exclude" in note]
    paths = ["graph.json", "big/a.bin", "other/graph.json"]
    skipped = [[path for path in paths if re.search(hook.get("exclude", "^$"), path)] for _, hook in hooks_of(repo)]
    assert skipped[:3] == [["graph.json", "big/a.bin"], ["graph.json"], []]


def test_a_shared_exclusion_is_left_to_the_user(repo):
    hooks = "[{id: lint, exclude: &big ^big/}, {id: prettier, exclude: *big}]"
    repo.write({CONFIG: f"repos:\n- repo: https://example.invalid/lint\n  rev: v9\n  hooks: {hooks}\n"})
    assert rf"add ^graph\.json$ to the `exclude` of prettier in {CONFIG}" in set_up(repo).notes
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
    servers = json.loads((repo.root / ".mcp.json").read_bytes())["mcpServers"]
    assert (list(servers), servers["mine"]) == (["mine", "kg-action"], {"command": "é"})
    assert "*.jar binary\n/graph.json linguist-generated" in text_of(repo, ".gitattributes")
    assert text_of(repo, ".prettierignore").endswith("dist\n/graph.json\n")
    assert (repo.root / "AGENTS.md").read_bytes().startswith(b"# Caf\xe9\n\n<!-- kg-action -->")
    assert text_of(repo, WORKFLOW) == "name: Mine\n"
    assert "add the step `uses: OWNER/kg-action@v1`" in notes[-1]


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


@pytest.mark.parametrize(
    ("defaults", "other", "expected"),
    [
        ("", None, ["pre-commit", "pre-push"]),
        ("default_install_hook_types: [commit-msg]", None, ["commit-msg", "pre-commit", "pre-push"]),
        ("default_install_hook_types:\n- pre-commit", "{id: lint, stages: [commit]}", ["pre-commit", "pre-push"]),
        ("default_install_hook_types: [pre-commit]", "{id: lint, stages: [push]}", ["pre-commit"]),
        ("default_stages: [pre-commit]", "{id: lint}", ["pre-commit"]),  # Its manifest may name pre-push.
    ],
)
def test_other_clones_get_the_push_hook_unless_it_would_run_the_teams_hooks(repo, defaults, other, expected):
    repositories = f"{{repo: 'https://example.invalid/lint', rev: v9, hooks: [{other}]}}" if other else ""
    repo.write({CONFIG: f"{defaults}\nrepos: [{repositories}]\n"})
    notes = set_up(repo).notes
    assert load_config(str(repo.root / CONFIG))["default_install_hook_types"] == expected
    assert text_of(repo, CONFIG).count("default_stages") == defaults.count("default_stages")
    assert any("other clones" in note for note in notes) == ("pre-push" not in expected)


@pytest.mark.parametrize(
    ("own", "content", "gets_it"),
    [
        ("CLAUDE.md", "Mine\n", True),
        ("GEMINI.md", "Mine\n", True),
        (".claude/CLAUDE.md", "@../AGENTS.md\n", False),
        (".github/copilot-instructions.md", "See @AGENTS.md\n", True),
    ],
)
def test_guidance_also_reaches_an_agent_that_would_not_read_agents_md(repo, own, content, gets_it):
    repo.write({own: content})
    set_up(repo, guidance="AGENTS.md")
    assert ["graph_callers" in text_of(repo, name) for name in ("AGENTS.md", own)] == [True, gets_it]


@pytest.mark.parametrize("attribute", ["filter=lfs diff=lfs merge=lfs -text", "working-tree-encoding=UTF-16"])
def test_the_graph_is_kept_out_of_lfs_and_other_encodings(repo, attribute):
    repo.write({".gitattributes": f"*.json {attribute}\n"})
    set_up(repo)
    values = repo.git("check-attr", "filter", "merge", "working-tree-encoding", "--", "graph.json").splitlines()
    assert [value.rpartition(" ")[2] for value in values] == ["unspecified", "kg-action", "unspecified"]


@pytest.mark.parametrize(
    ("server", "runner"),
    [
        ("", "ubuntu-latest"),
        ("https://acme.ghe.com/", "ubuntu-latest"),
        ("https://git.example/", ["self-hosted", "linux"]),
    ],
)
def test_enterprise_server_has_no_hosted_runners(repo, server, runner):
    set_up(repo, f"{server}OWNER/kg-action@v1")
    assert yaml.safe_load(text_of(repo, WORKFLOW))["jobs"]["graph"]["runs-on"] == runner


def test_an_ignored_graph_is_pointed_out(repo):
    repo.write({".gitignore": "*.json\n"})
    assert "add `!/graph.json` to .gitignore" in set_up(repo).notes[-1]


@pytest.mark.parametrize(("remote_default", "expected"), [(None, "main"), ("release/2.x", "release/2.x")])
def test_the_workflow_runs_on_pushes_to_the_default_branch(repo, remote_default, expected):
    repo.commit()
    repo.git("switch", "-q", "-c", "adopt-the-graph")
    if remote_default:
        repo.git("update-ref", f"refs/remotes/origin/{remote_default}", "HEAD")
        repo.git("symbolic-ref", "refs/remotes/origin/HEAD", f"refs/remotes/origin/{remote_default}")
    set_up(repo)
    assert f"  push:\n    branches: [{expected}]\n" in text_of(repo, WORKFLOW)
