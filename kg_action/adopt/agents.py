"""What coding agents read: the MCP client entry, and a few lines of guidance."""

import json
import re
from pathlib import Path

from kg_action.adopt.plan import Plan
from kg_action.adopt.workflow import module_key
from kg_action.errors import UserError
from kg_action.snapshot.git import as_operand

MCP_FILE = ".mcp.json"
_MARK = "<!-- kg-action -->"
_GUIDANCE = f"""\
{_MARK}
## Java call graph

Put structural questions to the `kg-action` MCP server before searching: who calls this (`graph_callers`), what it
calls (`graph_callees`), what implements or overrides it (`graph_hierarchy`), what a change reaches and which tests
cover it (`graph_impact`), or all of these at once (`explore`). For "why" questions, and for reflection, configuration
and comments, read the files. Never read or edit the graph's JSON file: `kg-action check --fix` regenerates it.
"""


def plan_mcp_entry(plan: Plan, module: str) -> None:
    file = plan.top / MCP_FILE
    text = plan.read(file) or ""
    try:
        document = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise UserError(f"{MCP_FILE} is not valid JSON: {error}", "correct it, then run init again") from error
    servers = document.setdefault("mcpServers", {}) if isinstance(document, dict) else None
    if not isinstance(servers, dict):
        raise UserError(f"{MCP_FILE} has no `mcpServers` object", "correct it, then run init again")
    name = f"kg-action-{module_key(module)}" if module else "kg-action"
    if name not in servers:
        arguments = ["serve", "--repo", as_operand(module)] if module else ["serve"]
        servers[name] = {"args": arguments, "command": "kg-action"}  # Sorted, as pretty-format-json demands.
        indent = re.search(r"^[ \t]+", text, re.MULTILINE)
        plan.write(file, json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n")


def plan_guidance(plan: Plan, file: Path) -> None:
    if _MARK not in (plan.read(file) or ""):
        plan.append(file, _GUIDANCE, gap=True)
