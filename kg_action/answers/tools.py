"""The MCP tools as plain data, so that the benchmark can count what they cost without loading the SDK."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from kg_action.answers.request import BY_CHOICES, TEST_CHOICES, Request
from kg_action.errors import UserError
from kg_action.settings import ENTRY_KINDS

INSTRUCTIONS = (
    "An exact graph of this repository's Java: one question replaces many greps and reads. A symbol is"
    " Type.method, Type#method(int), a stack frame, File.java:120, POST /orders/7, table:orders or property:a.b."
    " With none, use graph_search. Answers say what they may lack."
    " In a chain, A.b:12 > c means line 12 of b leads to c; ... repeats an earlier chain."
)

_PARAMETERS: dict[str, dict[str, Any]] = {
    "symbol": {"type": "string"},
    "tests": {"type": "string", "enum": list(TEST_CHOICES)},
    "path": {"type": "string"},
    "direct": {"type": "boolean"},
    "words": {"type": "string"},
    "scope": {"type": "string"},
    "from": {"type": "string"},
    "to": {"type": "string"},
    "by": {"enum": list(BY_CHOICES), "type": "string"},
    "all": {"type": "boolean"},
    "depth": {"type": "integer"},
    "base": {"type": "string"},
    "cursor": {"type": "string"},
    "kind": {"type": "string", "enum": list(ENTRY_KINDS)},
}
_FIELDS = {
    "words": "symbol",
    "scope": "symbol",
    "from": "symbol",
    "to": "target",
}  # A request has these arguments under other names.
_PYTHON_TYPES = {"string": str, "boolean": bool, "integer": int}
_ADDED_BY_CLIENTS = ("wait_for_previous",)  # Gemini CLI puts it in every tool's schema, and then forwards it.
_LIST_OPTIONS = ("symbol", "tests", "path", "by", "cursor")


class Tool(NamedTuple):
    query: str
    description: str
    parameters: tuple[str, ...]

    @property
    def required(self) -> list[str]:
        return [
            each
            for each in self.parameters
            if each in ("symbol", "words", "from", "to") and "base" not in self.parameters
        ]

    def arguments_about(self, symbol: str) -> dict[str, str]:
        return {each: symbol for each in self.parameters if _FIELDS.get(each, each) in ("symbol", "target")}


TOOLS = {
    "graph_callers": Tool(
        "callers",
        "Who uses a method, field, type, table or key, even a library's. path: folder or glob. by: roll up.",
        (*_LIST_OPTIONS, "direct"),
    ),
    "graph_callees": Tool("callees", "What it calls.", _LIST_OPTIONS),
    "graph_hierarchy": Tool("hierarchy", "Supertypes, implementations and overrides.", _LIST_OPTIONS),
    "explore": Tool(
        "explore",
        "A method's source and neighbours; only the sources of several; a route's chain to its tables; an outline.",
        ("symbol", "tests", "path", "cursor"),
    ),
    "graph_impact": Tool(
        "impact",
        "The routes, listeners and jobs that trigger a symbol, with chains; or what changed since git revision base.",
        (*_LIST_OPTIONS, "kind", "depth", "base"),
    ),
    "graph_tests": Tool(
        "tests", "The test classes to run for a symbol or base.", ("symbol", "base", "path", "by", "cursor")
    ),
    "graph_entry_points": Tool(
        "entry-points", "All routes, listeners, jobs and callbacks.", ("kind", "tests", "path", "cursor")
    ),
    "graph_path": Tool(
        "path",
        "How one symbol comes to run another. Names may have *: to=*Exception shows why a route may refuse.",
        ("from", "to", "cursor"),
    ),
    "graph_search": Tool("search", "Find code by what it does, in plain words.", ("words", "tests", "path", "cursor")),
    "graph_unused": Tool(
        "unused",
        "What nothing, or only tests, use in some types, packages or folders.",
        ("scope", "all", "cursor"),
    ),
}


def tool_list() -> list[dict[str, Any]]:
    """The `tools` of a `tools/list` result."""
    return [
        {
            "name": name,
            "description": tool.description,
            "inputSchema": {
                "type": "object",
                "properties": {parameter: _PARAMETERS[parameter] for parameter in tool.parameters},
                **({"required": tool.required} if tool.required else {}),
            },
            "annotations": {"readOnlyHint": True},
        }
        for name, tool in TOOLS.items()
    ]


def standing_bytes() -> int:
    """What a client puts into the model's context before any question: the tools and the instructions."""
    return len(json.dumps(tool_list(), separators=(",", ":")).encode()) + len(INSTRUCTIONS.encode())


def request_for(name: str, arguments: Mapping[str, object]) -> Request:
    """A misspelt argument is refused: ignoring it would answer another question than the one asked."""
    if name not in TOOLS:
        raise UserError(f"there is no tool {name!r}", f"the tools are {', '.join(TOOLS)}")
    tool = TOOLS[name]
    # JSON Schema counts 2.0 as an integer.
    given: dict[str, Any] = {
        key: int(value) if isinstance(value, float) and value.is_integer() else value
        for key, value in arguments.items()
        if value is not None and value != "" and key not in _ADDED_BY_CLIENTS
    }
    for key, value in given.items():
        if key not in tool.parameters:
            raise UserError(f"{name} has no argument {key[:80]!r}", f"it takes {', '.join(tool.parameters)}")
        expected = _PARAMETERS[key]["type"]
        if type(value) is not _PYTHON_TYPES[expected]:
            raise UserError(f"{key} has the wrong type", f"give it as a JSON {expected}")
    return Request(tool.query, **{_FIELDS.get(key, key): value for key, value in given.items()}).checked()
