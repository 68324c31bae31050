"""Add our hooks to `.pre-commit-config.yaml`, pinned to the release."""

from yaml import MappingNode, Node, SequenceNode

from kg_action.adopt import yaml_text
from kg_action.adopt.plan import Plan
from kg_action.adopt.release import Release
from kg_action.adopt.yaml_text import child, items, quoted, scalar
from kg_action.errors import UserError
from kg_action.snapshot.git import as_operand

CONFIG_FILE = ".pre-commit-config.yaml"
# The first of each is what we add; a team that chose the other keeps its choice.
_HOOKS = (("kg-check", "kg-update"), ("kg-pre-push",))


def plan_pre_commit(plan: Plan, release: Release, module: str) -> None:
    file = plan.top / CONFIG_FILE
    text = plan.read(file) or ""
    if _parse(text) is None:
        text += "\n" if text and not text.endswith("\n") else ""
        text += "repos:\n"
    text = _with_repository(text, release, module)
    for hook_ids in _HOOKS:
        text = _with_hook(text, release, hook_ids, module)
    plan.write(file, _with_push_stage(text))


def _with_repository(text: str, release: Release, module: str) -> str:
    if ours := _our_repository(text, release):
        rev = child(ours, "rev")
        if rev is None:
            return yaml_text.add_key(text, ours, "rev", quoted(release.ref))
        return text if scalar(rev) == release.ref else yaml_text.replace(text, rev, quoted(release.ref))
    entry = f"repo: {quoted(release.url)}\nrev: {quoted(release.ref)}\nhooks:\n"
    entry += "".join(_as_item(_hook_entry(hook_ids[0], module)) for hook_ids in _HOOKS)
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
    for hook in items(hooks):
        folders = [scalar(argument).removeprefix("./").rstrip("/") for argument in items(child(hook, "args"))]
        if scalar(child(hook, "id")) in hook_ids and (folders or [""]) == [module]:
            return text
    return yaml_text.append_item(text, hooks, _hook_entry(hook_ids[0], module))


def _with_push_stage(text: str) -> str:
    """Have a plain `pre-commit install` cover pushes, without making every other hook run on them too."""
    root = _parse(text)
    if not isinstance(root, MappingNode) or child(root, "default_install_hook_types"):
        return text
    if not child(root, "default_stages"):
        text = yaml_text.add_key(text, root, "default_stages", "[pre-commit, manual]")
        return _with_push_stage(text)
    return yaml_text.add_key(text, root, "default_install_hook_types", "[pre-commit, pre-push]")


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
