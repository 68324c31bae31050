"""Keep other tools off the graph: a size limit would reject it, and a formatter would undo its layout.

`graph` is always the path from the repository's top, with a slash at the end for the folder of its parts.
"""

import contextlib
import json
import re

from yaml import ScalarNode

from kg_action.adopt import yaml_text
from kg_action.adopt.documents import Document
from kg_action.adopt.plan import Plan
from kg_action.adopt.pre_commit import Hook, configs, hooks_in
from kg_action.errors import UserError
from kg_action.gate.attributes import literal_pattern

_PRETTIER_IGNORE = ".prettierignore"
_HOOK_IDS = re.compile(r"large-files|prettier|biome|dprint|json.*(?:format|fmt|sort)|(?:format|fmt|sort).*json")


def plan_exclusions(plan: Plan, graph: str) -> None:
    pattern = _pattern(graph)
    for config in configs(plan):
        for hook in _hooks_to_keep_off(config):
            if _matches(config.get("exclude"), graph) or _skips(config, hook, graph):
                continue
            before = config.text
            with contextlib.suppress(UserError):
                _widen(plan, config, hook, pattern)
                if _skips(config, hook, graph):
                    continue
            plan.write(config.file, before)
            plan.notes.append(f"add {pattern} to the `exclude` of {hook.id} in {config.name}")
    ignore_file, line = plan.top / _PRETTIER_IGNORE, literal_pattern(graph)
    uses_prettier = any(plan.top.glob(".prettier*")) or any(plan.top.glob("prettier.config.*"))
    if uses_prettier and not {line, graph} & set((plan.read(ignore_file) or "").splitlines()):
        plan.append(ignore_file, line + "\n")


def remove_exclusions(plan: Plan, graph: str) -> None:
    pattern = _pattern(graph)
    for config in configs(plan):
        for hook in _hooks_to_keep_off(config):
            keys, old = [*hook.keys, "exclude"], hook.settings.get("exclude")
            if old == pattern:
                config.delete(keys)
            elif isinstance(old, str) and f"|{pattern}" in old:
                if node := _in_yaml(config, hook):
                    spelt = _spelt(config, node).replace(_alternative(config, node, pattern), "", 1)
                    plan.write(config.file, yaml_text.replace(config.text, node, spelt))
                else:
                    config.set(keys, old.replace(f"|{pattern}", "", 1))
    plan.take_back(plan.top / _PRETTIER_IGNORE, literal_pattern(graph) + "\n")


def _pattern(graph: str) -> str:
    return f"^{re.escape(graph)}" + ("" if graph.endswith("/") else "$")


def _hooks_to_keep_off(config: Document) -> list[Hook]:
    return [hook for hook in hooks_in(config) if _HOOK_IDS.search(hook.id)]


def _widen(plan: Plan, config: Document, hook: Hook, pattern: str) -> None:
    old, node = hook.settings.get("exclude"), _in_yaml(config, hook)
    if not old:
        config.set([*hook.keys, "exclude"], pattern)
    elif config.file.suffix == ".toml" and isinstance(old, str):
        config.set([*hook.keys, "exclude"], f"{old}|{pattern}")
    elif node:
        spelt = _spelt(config, node)
        end = len(spelt) - (node.style in ("'", '"'))
        widened = spelt[:end] + _alternative(config, node, pattern) + spelt[end:]
        plan.write(config.file, yaml_text.replace(config.text, node, widened))


def _in_yaml(config: Document, hook: Hook) -> ScalarNode | None:
    """Leave out a pattern that is shared through an anchor: it also governs hooks that should still see the graph."""
    node = None if config.file.suffix == ".toml" else yaml_text.node_at(config.text, [*hook.keys, "exclude"])
    return node if isinstance(node, ScalarNode) and not _spelt(config, node).startswith("&") else None


def _spelt(config: Document, node: ScalarNode) -> str:
    return config.text[node.start_mark.index : node.end_mark.index].rstrip()


def _alternative(config: Document, node: ScalarNode, pattern: str) -> str:
    """Spell one more alternative in the style of the pattern that it joins."""
    if node.style in ("|", ">"):
        indent = re.search(r"\n *(?=\S)", _spelt(config, node))
        return f"{indent[0] if indent else ''}|{pattern}"
    if node.style == '"':
        return json.dumps(f"|{pattern}", ensure_ascii=False)[1:-1]
    return f"|{pattern}".replace("'", "''") if node.style == "'" else f"|{pattern}"


def _skips(config: Document, hook: Hook, graph: str) -> bool:
    return _matches(config.get(*hook.keys, "exclude"), graph)


def _matches(pattern: object, path: str) -> bool:
    try:
        return isinstance(pattern, str) and bool(pattern) and re.search(pattern, path) is not None
    except re.error:
        return False
