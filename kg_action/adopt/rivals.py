"""Keep other tools off the graph: a size limit would reject it, and a formatter would undo its layout."""

import re

from yaml import MappingNode, Node, ScalarNode

from kg_action.adopt import yaml_text
from kg_action.adopt.plan import Plan
from kg_action.adopt.pre_commit import CONFIG_FILE
from kg_action.adopt.yaml_text import child, items, quoted, scalar
from kg_action.errors import UserError
from kg_action.gate.attributes import literal_pattern

_RIVAL_IDS = re.compile(r"large-files|prettier|biome|dprint|json.*(?:format|fmt|sort)|(?:format|fmt|sort).*json")


def plan_rivals(plan: Plan, graph: str) -> None:
    """`graph` is the path from the repository's top, with a slash at the end for the folder of its parts."""
    file = plan.top / CONFIG_FILE
    if text := plan.read(file):
        for position in range(len(_rival_hooks(text))):
            text = _with_exclusion(text, position, graph, plan)
        plan.write(file, text)
    ignore_file = plan.top / ".prettierignore"
    if any(plan.top.glob(".prettier*")) or any(plan.top.glob("prettier.config.*")):
        pattern = literal_pattern(graph)
        if not {pattern, graph} & set((plan.read(ignore_file) or "").splitlines()):
            plan.append(ignore_file, pattern + "\n")


def _rival_hooks(text: str) -> list[MappingNode]:
    repositories = items(child(yaml_text.parse(text, CONFIG_FILE), "repos"))
    hooks = [hook for repository in repositories for hook in items(child(repository, "hooks"))]
    return [hook for hook in hooks if isinstance(hook, MappingNode) and _RIVAL_IDS.search(scalar(child(hook, "id")))]


def _with_exclusion(text: str, position: int, graph: str, plan: Plan) -> str:
    hook = _rival_hooks(text)[position]
    exclude = child(hook, "exclude")
    if _matches(exclude, graph) or _matches(child(yaml_text.parse(text, CONFIG_FILE), "exclude"), graph):
        return text
    pattern = f"^{re.escape(graph)}" + ("" if graph.endswith("/") else "$")
    if exclude is None and not child(hook, "<<"):
        return yaml_text.add_key(text, hook, "exclude", quoted(pattern))
    # A pattern shared through an anchor also governs hooks that should go on seeing the graph.
    if isinstance(exclude, ScalarNode) and not text.startswith("&", exclude.start_mark.index):
        widened = _widened(text, exclude, pattern)
        try:
            if _matches(child(_rival_hooks(widened)[position], "exclude"), graph):
                return widened
        except UserError:
            pass
    plan.notes.append(f"add {pattern} to the `exclude` of {scalar(child(hook, 'id'))} in {CONFIG_FILE}")
    return text


def _widened(text: str, exclude: ScalarNode, pattern: str) -> str:
    if exclude.style not in ("|", ">"):
        value = f"{exclude.value}|{pattern}" if exclude.value else pattern
        return yaml_text.replace(
            text, exclude, (" " if not exclude.value and not exclude.style else "") + quoted(value)
        )
    # A verbose pattern over several lines gets one more line.
    block = text[exclude.start_mark.index : exclude.end_mark.index].rstrip()
    first_line = next(filter(str.strip, block.split("\n")[1:]), "")
    indent = first_line[: len(first_line) - len(first_line.lstrip())]
    return yaml_text.replace(text, exclude, f"{block}\n{indent}|{pattern}") if "(?x)" in block else text


def _matches(pattern: Node | None, path: str) -> bool:
    try:
        return bool(scalar(pattern)) and re.search(scalar(pattern), path) is not None
    except re.error:
        return False
