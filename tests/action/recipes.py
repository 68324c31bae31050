"""The workflows that docs/action.md offers for copying."""

import re

import yaml

from tests.support import PROJECT

MANUAL = (PROJECT / "docs/action.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"(?ms)^```yaml\n(.*?)^```$", MANUAL)


def steps_of(workflow_text):
    return [step for job in yaml.safe_load(workflow_text)["jobs"].values() for step in job["steps"]]


def is_ours(step):
    return step.get("uses", "").startswith("OWNER/kg-action@")


def recipe_with(text):
    [recipe] = [recipe for recipe in RECIPES if text in recipe]
    return steps_of(recipe)
