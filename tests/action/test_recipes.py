"""Every `run:` line of the manual's workflows is run."""

import os
import sys

import pytest

from tests.action.recipes import RECIPES, recipe_with, run_step, steps_of
from tests.report.shop import ROUND_TOTAL
from tests.support import write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are written for a Linux runner")
ECHO_AND_FAIL = '#!/bin/sh\nprintf "%s\\n" "$@"\nexit 1\n'


def test_no_recipe_has_a_script_that_is_not_run_here():
    run_here = [recipe_with(text)[-1] for text in ("maven-tests", "gradle-tests", "mode: update")]
    assert [step for recipe in RECIPES for step in steps_of(recipe) if "run" in step] == run_here


@pytest.mark.parametrize("settings", ["", "split = true"])
def test_auto_update_pushes_a_fresh_graph(local_hub, settings):
    _, ours, commit = recipe_with("mode: update")
    head = local_hub.commit("topic", ROUND_TOTAL, files={".kg-action.toml": settings}, extract=False)
    merged = local_hub.merge("topic")
    workspace = local_hub.checkout(head)
    step = local_hub.run("pull_request", local_hub.pull_request_payload(), merged, ours["with"], workspace)
    assert (step.code, step.outputs["fresh"]) == (0, "false")

    set_up = 'gh() { :; }; git switch -qc topic; git config push.default current; git remote set-url origin "$ORIGIN"\n'
    assert (
        run_step(commit, "pull_request", step.outputs, workspace, {"ORIGIN": str(local_hub.origin.root)}, set_up).code
        == 0
    )
    assert local_hub.pull_request().outputs["fresh"] == "true"


@pytest.mark.parametrize(
    ("output", "selected", "everything"),
    [("maven-tests", "-Dtest=shop.CartTest", ["--batch-mode", "verify"]), ("gradle-tests", "shop.CartTest", ["check"])],
)
def test_a_pull_request_runs_its_selection_and_a_push_everything(local_hub, tmp_path, output, selected, everything):
    _, ours, tests = recipe_with(output)
    write_files(tmp_path / "bin", dict.fromkeys(("mvn", "gradlew"), ECHO_AND_FAIL))
    for program in (tmp_path / "bin").iterdir():
        program.chmod(0o755)

    def arguments(event, outputs):
        result = run_step(tests, event, outputs, tmp_path / "bin", {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"})
        assert result.code != 0
        return result.stdout.splitlines()

    local_hub.commit("topic", ROUND_TOTAL)
    assert selected in arguments("pull_request", local_hub.pull_request(inputs=ours["with"]).outputs)
    assert arguments("push", local_hub.push("refs/heads/topic", local_hub.first, ours["with"]).outputs) == everything
    assert arguments("pull_request", {}) == everything


def test_without_a_base_the_outputs_run_everything(local_hub):
    outputs = local_hub.run("schedule", {}, local_hub.first).outputs
    assert ("-Dtest" in outputs["maven-tests"], outputs["gradle-tests"]) == (False, "test")


def test_a_module_in_a_nested_repository_makes_the_outputs_run_everything(local_hub):
    nested, origin = "src/test/java/vendored", local_hub.origin
    (origin.root / nested).mkdir()
    origin.git("update-index", "--add", "--cacheinfo", f"160000,{local_hub.first},{nested}")
    local_hub.commit("main")
    local_hub.commit("topic", ROUND_TOTAL)
    outputs = local_hub.pull_request().outputs
    assert ("-Dtest" in outputs["maven-tests"], outputs["gradle-tests"]) == (False, "test")
