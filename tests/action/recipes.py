"""The workflows that docs/action.md offers for copying."""

import re

import yaml

from tests.support import PROJECT, run

MANUAL = (PROJECT / "docs/action.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"(?ms)^```yaml\n(.*?)^```$", MANUAL)


def steps_of(workflow_text):
    return [step for job in yaml.safe_load(workflow_text)["jobs"].values() for step in job["steps"]]


def is_ours(step):
    return step.get("uses", "").startswith("OWNER/kg-action@")


def recipe_with(text):
    [recipe] = [recipe for recipe in RECIPES if text in recipe]
    return steps_of(recipe)


def run_step(step, event, outputs, folder, env=None, set_up=""):
    """Run a `run:` step as the runner does, with its `env:` worked out."""

    def value_of(expression):
        python = re.sub(r"steps\.graph\.outputs\.([\w-]+)", r"outputs.get('\1', '')", expression[1])
        python = re.sub(r"secrets\.\w+", "'secret'", python).replace("github.event_name", "event")
        return eval(python.replace("&&", "and").replace("||", "or"), {"outputs": outputs, "event": event})

    variables = {name: re.sub(r"\$\{\{ (.*?) \}\}", value_of, value) for name, value in step["env"].items()}
    return run(["bash", "-e", "-c", set_up + step["run"]], folder, variables | (env or {}))
