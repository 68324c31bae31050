"""Tell the project's MCP clients how to start the server."""

import json
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from kg_action.adopt.formats import json_like, toml_table
from kg_action.adopt.git_hooks import PROGRAM_SETTING
from kg_action.adopt.plan import Plan
from kg_action.adopt.workflow import tool_name
from kg_action.errors import UserError
from kg_action.snapshot.git import as_operand

CLIENT_FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "cursor": ".cursor/mcp.json",
    "gemini": ".gemini/settings.json",
}
# The entry is committed, so it can hold no path of this machine. Every user has git, which runs an alias from the
# repository's top, with a shell even on Windows. The last place to look is for those whom only pre-commit has served.
_ALIAS = (
    f'alias.kg-action=!start() {{ for program in "$(git config --path {PROGRAM_SETTING})" "$(command -v kg-action)" '
    '"$(ls -t "${PRE_COMMIT_HOME:-$HOME/.cache/pre-commit}"/repo*/py_env*/bin/kg-action 2>/dev/null | head -n 1)"; '
    'do test -x "$program" && exec "$program" "$@"; done; '
    "echo 'kg-action was not found: install it, then run kg-action init in the repository' >&2; exit 2; }; start"
)


def plan_mcp_entries(plan: Plan, module: str, chosen: Collection[str]) -> None:
    """With none chosen: `.mcp.json`, and each client that already has a folder in the repository."""
    serve = ["serve", "--repo", as_operand(module)] if module else ["serve"]
    for client, name in CLIENT_FILES.items():
        file = plan.top / name
        if not (client in chosen if chosen else file.parent.is_dir()):
            continue
        # Cursor may start a server outside the project, and fills this in.
        folder = ["-C", "${workspaceFolder}"] if client == "cursor" else []
        # The keys are sorted, as pretty-format-json demands.
        entry = {"args": [*folder, "-c", _ALIAS, "kg-action", *serve], "command": "git"}
        try:
            if file.suffix == ".toml":
                _plan_toml(plan, file, tool_name(module), entry)
            else:
                _plan_json(plan, file, tool_name(module), entry, outdated={"args": serve, "command": "kg-action"})
        except UserError as error:
            if chosen or client == "claude":
                raise
            # Nobody asked for this client, and it may accept more than we can edit, such as comments in JSON.
            plan.notes.append(f"{error.message}, so copy the server's entry there from {CLIENT_FILES['claude']}")


def _plan_json(plan: Plan, file: Path, name: str, entry: dict[str, Any], *, outdated: dict[str, Any]) -> None:
    """An entry that the user has changed is theirs. `outdated` is the one that needed kg-action on PATH."""
    text = plan.read(file) or ""
    try:
        document = json.loads(text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise UserError(f"{plan.name(file)} is not valid JSON: {error}", "correct it, then run init again") from error
    servers = document.setdefault("mcpServers", {}) if isinstance(document, dict) else None
    if not isinstance(servers, dict):
        raise UserError(f"{plan.name(file)} has no `mcpServers` object", "correct it, then run init again")
    if servers.get(name, outdated) == outdated:
        servers[name] = entry
        plan.write(file, json_like(text, document))


def _plan_toml(plan: Plan, file: Path, name: str, entry: dict[str, Any]) -> None:
    text, table = plan.read(file) or "", toml_table(["mcp_servers", name], entry)
    try:
        if name in tomllib.loads(text).get("mcp_servers", {}):
            return
        tomllib.loads(f"{text}\n{table}")
    except (TypeError, ValueError, RecursionError) as error:
        raise UserError(
            f"{plan.name(file)} cannot take a new table: {error}", "correct it, then run init again"
        ) from error
    plan.append(file, table, gap=True)
