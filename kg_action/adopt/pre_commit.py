"""Add our hooks to `.pre-commit-config.yaml`, pinned to the release."""

import re

from yaml import MappingNode, Node, SequenceNode

from kg_action.adopt import yaml_text
from kg_action.adopt.git_hooks import COMMIT, HOOK_TYPES, PUSH
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.adopt.yaml_text import child, items, quoted, scalar
from kg_action.errors import UserError
from kg_action.snapshot.git import as_operand

CONFIG_FILE = ".pre-commit-config.yaml"
# The first of each is what we add; a team that chose another keeps its choice.
_HOOKS = {COMMIT: ("kg-check", "kg-update", "kg-stage"), PUSH: ("kg-pre-push",)}
_DEFAULT_TYPES = "default_install_hook_types"


def plan_pre_commit(plan: Plan, release: Release, module: str) -> None:
    file = plan.top / CONFIG_FILE
    text = plan.read(file) or ""
    if _parse(text) is None:
        text += "\n" if text and not text.endswith("\n") else ""
        text += "repos:\n"
    text = _with_repository(text, release, module)
    for hook_ids in _HOOKS.values():
        text = _with_hook(text, release, hook_ids, module)
    plan.write(file, text)
    _plan_default_types(plan)


def checks_commits(plan: Plan, module: str) -> bool:
    """Whether the framework, once installed, runs the gate on each commit."""
    hooks = (hook for _, hook in _all_hooks(plan) if _is_ours(hook, _HOOKS[COMMIT], module))
    return any(_includes(child(hook, "stages"), COMMIT) for hook in hooks)


def stages_graph(plan: Plan, module: str) -> bool:
    return any(_is_ours(hook, ("kg-stage",), module) for _, hook in _all_hooks(plan))


def switch_hook(plan: Plan, module: str, old_ids: str, new_id: str) -> None:
    file = plan.top / CONFIG_FILE
    ours = [child(hook, "id") for _, hook in _all_hooks(plan) if _is_ours(hook, _HOOKS[COMMIT], module)]
    for node in reversed(ours):
        if node and re.fullmatch(old_ids, scalar(node)):
            plan.write(file, yaml_text.replace(plan.read(file) or "", node, new_id))
            plan.notes.append(f"{CONFIG_FILE} now has {new_id}: its `rev` must be a release that has that hook")


def may_run_others(plan: Plan, hook_type: str) -> bool:
    """A remote hook that names no stages here takes them from its own manifest, which we cannot see."""
    defaults = child(_planned(plan), "default_stages")
    ours = {hook_id for hook_ids in _HOOKS.values() for hook_id in hook_ids}
    return any(
        _includes(child(hook, "stages") or (defaults if location in ("local", "meta") else None), hook_type)
        for location, hook in _all_hooks(plan)
        if scalar(child(hook, "id")) not in ours
    )


def _with_repository(text: str, release: Release, module: str) -> str:
    if ours := _our_repository(text, release):
        rev = child(ours, "rev")
        if rev is None:
            return yaml_text.add_key(text, ours, "rev", quoted(release.ref))
        return text if scalar(rev) == release.ref else yaml_text.replace(text, rev, quoted(release.ref))
    entry = f"repo: {quoted(release.url)}\nrev: {quoted(release.ref)}\nhooks:\n"
    entry += "".join(_as_item(_hook_entry(hook_ids[0], module)) for hook_ids in _HOOKS.values())
    repositories = child(_parse(text), "repos")
    if isinstance(repositories, SequenceNode):
        return yaml_text.append_item(text, repositories, entry)
    if repositories is None or repositories.value != "":
        raise _misshapen("`repos`")
    return yaml_text.replace(text, repositories, "\n" + _as_item(entry).rstrip("\n"))


def _with_hook(text: str, release: Release, hook_ids: tuple[str, ...], module: str) -> str:
    hooks = child(_our_repository(text, release), "hooks")
    if not isinstance(hooks, SequenceNode):
        raise _misshapen(f"`hooks` of {release.name}")
    if any(_is_ours(hook, hook_ids, module) for hook in items(hooks)):
        return text
    return yaml_text.append_item(text, hooks, _hook_entry(hook_ids[0], module))


def _plan_default_types(plan: Plan) -> None:
    """Have a plain `pre-commit install` cover the gate in other clones, unless the team's hooks would then run too."""
    file = plan.top / CONFIG_FILE
    for hook_type in HOOK_TYPES:
        text, root = plan.read(file) or "", _planned(plan)
        listed = child(root, _DEFAULT_TYPES)
        if hook_type in (list(map(scalar, items(listed))) if listed else [COMMIT]):
            continue
        if may_run_others(plan, hook_type) or not isinstance(root, MappingNode):
            plan.notes.append(
                f"other clones get the {hook_type} hook from `kg-action init`. `pre-commit install` leaves it out, "
                f"since adding it to {_DEFAULT_TYPES} could change when your other hooks run"
            )
        elif isinstance(listed, SequenceNode):
            plan.write(file, yaml_text.append_item(text, listed, hook_type))
        elif listed is None:
            plan.write(file, yaml_text.add_key(text, root, _DEFAULT_TYPES, f"[{', '.join(HOOK_TYPES)}]"))
        else:
            raise _misshapen(f"`{_DEFAULT_TYPES}`")


def _is_ours(hook: Node, hook_ids: tuple[str, ...], module: str) -> bool:
    folders = [scalar(argument).removeprefix("./").rstrip("/") for argument in items(child(hook, "args"))]
    return scalar(child(hook, "id")) in hook_ids and (folders or [""]) == [module]


def _includes(stages: Node | None, hook_type: str) -> bool:
    """No stages means all of them. Before version 3.2 they were spelt without "pre-"."""
    return not items(stages) or any(
        scalar(stage) in (hook_type, hook_type.removeprefix("pre-")) for stage in items(stages)
    )


def _all_hooks(plan: Plan) -> list[tuple[str, Node]]:
    repositories = items(child(_planned(plan), "repos"))
    return [(scalar(child(each, "repo")), hook) for each in repositories for hook in items(child(each, "hooks"))]


def _planned(plan: Plan) -> Node | None:
    return _parse(plan.read(plan.top / CONFIG_FILE) or "")


def _our_repository(text: str, release: Release) -> MappingNode | None:
    for repository in items(child(_parse(text), "repos")):
        if isinstance(repository, MappingNode) and release.is_at(scalar(child(repository, "repo"))):
            return repository
    return None


def _hook_entry(hook_id: str, module: str) -> str:
    return f"id: {hook_id}\n" + (f"args: [{quoted(as_operand(module))}]\n" if module else "")


def _as_item(block: str) -> str:
    return "  - " + block.rstrip("\n").replace("\n", "\n    ") + "\n"


def _parse(text: str) -> Node | None:
    return yaml_text.parse(text, CONFIG_FILE)


def _misshapen(part: str) -> UserError:
    return UserError(f"{part} in {CONFIG_FILE} is not a list", "see what `pre-commit validate-config` says")
