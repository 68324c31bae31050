"""action.yml, the code, the manual and the workflows agree, and pass their linters."""

import re
import sys

import pytest
import yaml

from kg_action import __version__
from kg_action.action.inputs import DEFAULTS
from kg_action.bench.questions import DEFAULT_QUESTIONS
from tests.action.hub import ACTION
from tests.action.recipes import MANUAL, RECIPES, is_ours, steps_of
from tests.distribution import source_repository
from tests.support import PROJECT, run, tool, write_files

WORKFLOWS = sorted((PROJECT / ".github/workflows").glob("*.yml"))
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="the script is written for a Linux runner")


def documented(heading):
    section = MANUAL.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return dict(re.findall(r"(?m)^\| `([\w-]+)` \| ?`?([^|`]*)", section))


@pytest.fixture
def recipe_files(tmp_path):
    files = {f".github/workflows/recipe-{number}.yml": recipe for number, recipe in enumerate(RECIPES)}
    write_files(tmp_path, files)
    assert len(files) == 7
    return [tmp_path / name for name in files]


def test_inputs_are_in_step():
    declared = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
    assert declared == documented("Inputs") == DEFAULTS | {"token": "${{ github.token }}"}
    assert declared["questions"] == str(DEFAULT_QUESTIONS)


def test_outputs_are_in_step(local_hub):
    outputs = local_hub.run("schedule", {}, local_hub.first).outputs
    assert set(outputs) == set(ACTION["outputs"]) == set(documented("Outputs"))


def test_recipes_name_no_release_and_only_real_inputs_and_outputs():
    for recipe in RECIPES:
        [step] = filter(is_ours, steps_of(recipe))
        assert step["uses"] == "OWNER/kg-action@REF"
        assert set(step.get("with", {})) <= set(ACTION["inputs"])
        assert set(re.findall(r"steps\.graph\.outputs\.([\w-]+)", recipe)) <= set(ACTION["outputs"])


def test_action_yml_follows_its_schema():
    result = run([tool("check-jsonschema"), "--builtin-schema", "vendor.github-actions", PROJECT / "action.yml"])
    assert result.code == 0, result.stdout


def test_workflows_pass_actionlint(recipe_files):
    result = run([tool("actionlint"), *WORKFLOWS, *recipe_files], PROJECT)
    assert result.code == 0, result.stdout


def test_our_workflows_pass_zizmor():
    files = [*WORKFLOWS, PROJECT / "action.yml", PROJECT / ".github/dependabot.yml"]
    result = run([tool("zizmor"), "--offline", "--strict-collection", *files])
    assert result.code == 0, result.stdout + result.stderr


def test_recipes_pass_zizmor(recipe_files, tmp_path):
    # Our own workflows pin commits. The recipes name release tags, which readers can tell apart and pin as they like.
    policy = tmp_path / "zizmor.yml"
    policy.write_text(yaml.safe_dump({"rules": {"unpinned-uses": {"config": {"policies": {"*": "ref-pin"}}}}}))
    result = run([tool("zizmor"), "--offline", "--strict-collection", "--config", policy, *recipe_files])
    assert result.code == 0, result.stdout + result.stderr


@needs_linux
def test_a_release_pulls_its_image_and_is_found_by_autoupdate_while_main_goes_on_building(repo, tmp_path):
    scripts = {
        step.get("name"): step.get("run") for step in steps_of((WORKFLOWS[0].parent / "release.yml").read_text())
    }
    source, remote = source_repository(tmp_path / "source"), tmp_path / "remote"
    first = source.git("rev-parse", "HEAD")
    source.git("clone", "-q", "--bare", ".", remote)
    source.git("remote", "add", "origin", remote)
    tag, image = f"v{__version__}", "registry.invalid/acme/kg-action"
    env = {"GITHUB_ENV": str(tmp_path / "env"), "GITHUB_REPOSITORY": "Acme/kg-action", "REGISTRY": "registry.invalid"}
    env |= {"GITHUB_REF": "refs/heads/main", "TAG": tag, "PINNED": f"{image}@sha256:00"}

    def step(name):
        return run(["bash", "-e", "-c", "gh() { :; }\n" + scripts[name]], source.root, env).code

    def image_at(revision):
        return yaml.safe_load(source.git("--git-dir", remote, "show", f"{revision}:action.yml"))["runs"]["image"]

    assert step("Name the release") == 0
    assert (tmp_path / "env").read_text() == f"TAG={tag}\nIMAGE={image}\n"
    assert (step("Tag an action.yml that pulls it"), step("Publish the release")) == (0, 0)
    assert (image_at(tag), image_at("main")) == (f"docker://{image}@sha256:00", "Dockerfile")
    assert step("Name the release") == 1

    config = repo.root / ".pre-commit-config.yaml"
    config.write_text(f"repos:\n- repo: {remote}\n  rev: '{first}'\n  hooks: [{{id: kg-check}}]\n")
    home = {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}
    assert run(["timeout", "60", sys.executable, "-m", "pre_commit", "autoupdate"], repo.root, home).code == 0
    assert yaml.safe_load(config.read_text())["repos"][0]["rev"] == tag
