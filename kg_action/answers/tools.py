"""The MCP tools as plain data, so that the benchmark can count what they cost without loading the SDK."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from kg_action.answers.request import TEST_CHOICES, Request
from kg_action.errors import UserError
from kg_action.settings import ENTRY_KINDS

INSTRUCTIONS = (
    "A call graph of this repository's Java code. Ask it structural questions: who calls what, what implements what,"
    ' where something is defined, what a change affects. For "why" questions, and for comments, strings and'
    " configuration, read the files. A symbol is join, StringUtils.join, StringUtils#join(Iterable, String),"
    " a qualified name, a stack frame, File.java:120 or a route such as POST /orders/7."
    " Answers list folder, file, then member:line."
)

_PARAMETERS: dict[str, dict[str, Any]] = {
    "symbol": {"type": "string"},
    "tests": {"type": "string", "enum": list(TEST_CHOICES)},
    "path": {"type": "string"},
    "direct": {"type": "boolean"},
    "words": {"type": "string"},
    "scope": {"type": "string"},
    "all": {"type": "boolean"},
    "depth": {"type": "integer"},
    "base": {"type": "string"},
    "cursor": {"type": "string"},
    "kind": {"type": "string", "enum": list(ENTRY_KINDS)},
}
_FIELDS = {"words": "symbol", "scope": "symbol"}  # A request has these arguments under other names.
_PYTHON_TYPES = {"string": str, "boolean": bool, "integer": int}
_ADDED_BY_CLIENTS = ("wait_for_previous",)  # Gemini CLI puts it in every tool's schema, and then forwards it.
_LIST_OPTIONS = ("symbol", "tests", "path", "cursor")


class Tool(NamedTuple):
    query: str
    description: str
    parameters: tuple[str, ...]

    @property
    def required(self) -> list[str]:
        return [each for each in self.parameters if each in ("symbol", "words") and "base" not in self.parameters]

    def arguments_about(self, symbol: str) -> dict[str, str]:
        return {each: symbol for each in self.parameters if _FIELDS.get(each, each) == "symbol"}


TOOLS = {
    "graph_callers": Tool(
        "callers",
        "Who uses a Java method, field, type or annotation, even a library's, with lines. symbol: Type.method or"
        " Type#method(int). path: folder or glob. direct: omit calls through supertypes.",
        (*_LIST_OPTIONS, "direct"),
    ),
    "graph_callees": Tool("callees", "What a Java method or type calls.", _LIST_OPTIONS),
    "graph_hierarchy": Tool("hierarchy", "Supertypes, subtypes, implementations and overrides.", _LIST_OPTIONS),
    "explore": Tool(
        "explore",
        "A Java symbol's location, source, callers, callees and blast radius, or a package's or folder's outline.",
        _LIST_OPTIONS,
    ),
    "graph_impact": Tool(
        "impact",
        "The routes, listeners, jobs, transitive callers and tests that reach a symbol,"
        " or all that changed since git revision base.",
        (*_LIST_OPTIONS, "depth", "base"),
    ),
    "graph_tests": Tool(
        "tests",
        "The tests to run for a symbol, or for all that changed since git revision base, nearest first.",
        ("symbol", "base", "path", "cursor"),
    ),
    "graph_entry_points": Tool(
        "entry-points",
        "What frameworks call: HTTP routes, RPC handlers, listeners, schedules, lifecycle methods, callbacks.",
        ("kind", "tests", "path", "cursor"),
    ),
    "graph_search": Tool("search", "Find code by what it does, in plain words.", ("words", "tests", "path", "cursor")),
    "graph_unused": Tool(
        "unused",
        "What nothing uses in a type, package or folder, and what only tests use. all: the doubtful too.",
        ("scope", "path", "all", "cursor"),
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
