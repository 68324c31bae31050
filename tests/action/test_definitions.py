"""action.yml, the code, the manual and the workflows agree, and pass their linters."""

import re
import sys

import pytest
import yaml

from kg_action import __version__
from kg_action.action.inputs import DEFAULTS
from kg_action.bench.questions import DEFAULT_QUESTIONS
from tests.action.hub import ACTION
from tests.action.recipes import MANUAL, RECIPES, is_ours, recipe_with, steps_of
from tests.report.shop import ROUND_TOTAL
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
    assert len(files) == 5
    return [tmp_path / name for name in files]


def test_inputs_are_in_step():
    declared = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
    assert declared == documented("Inputs") == DEFAULTS | {"token": "${{ github.token }}"}
    assert declared["questions"] == str(DEFAULT_QUESTIONS)


def test_outputs_are_in_step(local_hub):
    outputs = local_hub.run("schedule", {}, local_hub.first).outputs
    assert set(outputs) == set(ACTION["outputs"]) == set(documented("Outputs"))


def test_recipes_use_this_release_and_its_names():
    for recipe in RECIPES:
        [step] = filter(is_ours, steps_of(recipe))
        assert step["uses"] == f"OWNER/kg-action@v{__version__}"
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
def test_release_tags_an_action_that_pulls_and_leaves_main_alone(repo, tmp_path):
    scripts = {
        step.get("name"): step.get("run") for step in steps_of((WORKFLOWS[0].parent / "release.yml").read_text())
    }
    repo.write({name: (PROJECT / name).read_bytes() for name in ("action.yml", "kg_action/__init__.py")})
    main = repo.commit()
    env = {"GITHUB_ENV": str(tmp_path / "env"), "GITHUB_REPOSITORY": "Acme/kg-action", "REGISTRY": "registry.invalid"}

    def step(name, **variables):
        return run(["bash", "-e", "-c", scripts[name]], repo.root, env | variables).code

    tag, image = f"v{__version__}", "registry.invalid/acme/kg-action"
    assert step("Name the release") == 0
    assert (tmp_path / "env").read_text() == f"TAG={tag}\nIMAGE={image}\n"
    assert step("Tag an action.yml that pulls it", TAG=tag, PINNED=f"{image}@sha256:00") == 0
    assert yaml.safe_load(repo.git("show", f"{tag}:action.yml"))["runs"]["image"] == f"docker://{image}@sha256:00"
    assert repo.git("rev-parse", "main") == main
    assert step("Name the release") == 1


@needs_linux
def test_auto_update_recipe_pushes_a_fresh_graph(local_hub):
    _, ours, commit = recipe_with("mode: update")
    head = local_hub.commit("topic", ROUND_TOTAL, extract=False)
    merged = local_hub.merge("topic")
    workspace = local_hub.checkout(head)
    step = local_hub.run("pull_request", local_hub.pull_request_payload(), merged, ours["with"], workspace)
    assert (step.code, step.outputs["fresh"]) == (0, "false")

    setup = 'gh() { :; }; git switch -qc topic; git config push.default current; git remote set-url origin "$ORIGIN"\n'
    env = {"GRAPH": step.outputs["graph"], "ORIGIN": str(local_hub.origin.root)}
    assert run(["bash", "-e", "-c", setup + commit["run"]], workspace, env).code == 0
    assert local_hub.pull_request().outputs["fresh"] == "true"
