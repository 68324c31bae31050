"""Tell the project's MCP clients how to start the server."""

import contextlib
import json
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from kg_action.adopt.formats import json_like, toml_table
from kg_action.adopt.mcp_launch import bookmark_file, bookmark_name, git_arguments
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


def plan_mcp_entries(plan: Plan, module: str, chosen: Collection[str]) -> None:
    """With none chosen: `.mcp.json`, and each client that already has a folder in the repository."""
    serve = ["serve", "--repo", as_operand(module)] if module else ["serve"]
    files = {client: plan.top / name for client, name in CLIENT_FILES.items()}
    bookmark = bookmark_name(_text_of(plan, files.values()))
    for client, file in files.items():
        if not (client in chosen if chosen else file.parent.is_dir()):
            continue
        # Cursor may start a server outside the project. It fills this in, so that no bookmark is needed.
        folder = ["-C", "${workspaceFolder}"] if client == "cursor" else []
        # The keys are sorted, as pretty-format-json demands.
        entry = {"args": [*folder, *git_arguments(CLIENT_FILES[client], bookmark), *serve], "command": "git"}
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
    if bookmark in _text_of(plan, files.values()):
        plan.bookmark = bookmark_file(bookmark)


def _text_of(plan: Plan, files: Iterable[Path]) -> str:
    texts = []
    for file in files:
        with contextlib.suppress(UserError):  # It is reported if that client is set up.
            texts.append(plan.read(file) or "")
    return "".join(texts)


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
