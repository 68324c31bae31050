"""Switch what `init` has an option for: whether the graph has parts, and whether the commit hook stages it."""

import json
import re
from pathlib import Path

from kg_action.adopt import lefthook, pre_commit
from kg_action.adopt.git_hooks import COMMIT, hook_call
from kg_action.adopt.hooks import scripts_of
from kg_action.adopt.plan import Plan
from kg_action.errors import UserError
from kg_action.settings import SETTINGS_FILE, Settings, parse_settings

SPLIT_LINE = "split = true\n"


def plan_split(plan: Plan, root: Path, settings: Settings, is_split: bool | None) -> Settings:
    """Return the settings as they will be."""
    if is_split in (None, settings.split):
        return settings
    file = root / SETTINGS_FILE
    # The first release refuses a setting that it does not know, so `false` is never written.
    others = re.sub(r"(?m)^[ \t]*[\"']?split[\"']?[ \t]*=.*\n?", "", plan.read(file) or "")
    text, wanted = SPLIT_LINE * bool(is_split) + others, settings._replace(split=bool(is_split))
    if parse_settings(text.encode(errors="surrogateescape"), root) != wanted:
        raise UserError(f"cannot edit `split` in {SETTINGS_FILE}", "set it there yourself, then run init again")
    plan.write(file, text)
    return wanted


def plan_staging(plan: Plan, module: str, stages: bool | None) -> None:
    """With no choice, a clone's plain hook follows the team's pre-commit settings, or it would block before them."""
    if stages is None and not pre_commit.stages_graph(plan, module):
        return
    old, new = ("(?:check|update)", "stage") if stages is not False else ("stage", "check")
    pre_commit.switch_hook(plan, module, f"kg-{old}", f"kg-{new}")
    operand = hook_call(COMMIT, module).removeprefix("hook check")
    # Lefthook's settings may hold the call as a JSON string.
    operands = "|".join(re.escape(each) for each in (operand, json.dumps(operand, ensure_ascii=False)[1:-1]))
    call = re.compile(rf"""(kg[-_]action\)?\\?"? hook ){old}(?=(?:{operands}) *(?:\|\||#|$))""", re.MULTILINE)
    for file in filter(None, [*scripts_of(plan, COMMIT), lefthook.find_settings(plan)]):
        if plan.owns(file) and (text := plan.read(file)):
            plan.write(file, call.sub(rf"\g<1>{new}", text))
