"""Tell the project's MCP clients how to start the server.

The entry is committed, so it can name no path of this machine. `git kg-action` needs none: it runs this clone's alias,
or else the program `git-kg-action` from PATH.
"""

import contextlib
import os
import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Any

from kg_action.adopt.documents import Document
from kg_action.adopt.plan import Plan, Step
from kg_action.adopt.workflow import tool_name
from kg_action.errors import UserError
from kg_action.snapshot.git import as_operand

CLIENT_FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "cursor": ".cursor/mcp.json",
    "gemini": ".gemini/settings.json",
    "vscode": ".vscode/mcp.json",
}
_SERVERS_KEYS = {"codex": "mcp_servers", "vscode": "servers"}
# A release put a script in the entry, which followed a bookmark in this folder, at times to another repository.
_BOOKMARKS = "~/.local/state/kg-action"
_SCRIPT = re.compile(rf"alias\.kg-action=!.*{re.escape(_BOOKMARKS)}/([0-9a-f]{{16}})")


def plan_mcp_entries(plan: Plan, module: str, chosen: Collection[str]) -> None:
    """With none chosen: `.mcp.json`, and each client that already has a folder in the repository."""
    _remove_bookmarks(plan)
    for client, name in CLIENT_FILES.items():
        settings, keys = _place(plan, client, module)
        if not (client in chosen if chosen else settings.file.parent.is_dir()):
            continue
        try:
            # An entry that the user has changed is theirs.
            if settings.get(*keys) in (None, *_earlier_entries(client, module)):
                settings.set(keys, _entry(client, module))
        except UserError as error:
            if chosen or client == "claude":
                raise
            # Nobody asked for this client, and it may accept more than we can edit, such as comments in JSON.
            copy = f"copy the server's entry from {CLIENT_FILES['claude']} to `{keys[0]}` in {name}"
            plan.notes.append(f"{error.message}, so {copy}")
        if settings.file in plan.edits and _is_private(plan, name):
            # Such a file may hold secrets, so the advice is not to commit it.
            plan.notes.append(f"git ignores {name}, so each other clone needs its own `init --mcp {client}`")


def remove_mcp_entries(plan: Plan, module: str) -> None:
    _remove_bookmarks(plan)
    for client in CLIENT_FILES:
        settings, keys = _place(plan, client, module)
        with contextlib.suppress(UserError):  # The user is told of whatever is left.
            if settings.get(*keys) not in (_entry(client, module), *_earlier_entries(client, module)):
                continue
            if client == "vscode":
                settings.delete(keys)  # An empty `servers` is usually the user's, and may hold comments.
            else:
                settings.prune(keys)
            if "".join(settings.text.split()) in ("", "{}", '{"servers":{}}'):
                plan.remove(settings.file)


def _is_private(plan: Plan, name: str) -> bool:
    return plan.repository.ignores(name) and not plan.repository.git("ls-files", "--", name)


def _place(plan: Plan, client: str, module: str) -> tuple[Document, list[str]]:
    settings = Document(plan, plan.top / CLIENT_FILES[client], is_jsonc=client == "vscode")
    return settings, [_SERVERS_KEYS.get(client, "mcpServers"), tool_name(module)]


def _earlier_entries(client: str, module: str) -> list[dict[str, Any]]:
    """What earlier releases wrote. None of them set VS Code up."""
    return [] if client == "vscode" else [_entry_on_path(module)]


def _entry_on_path(module: str) -> dict[str, Any]:
    # The keys are sorted, as pretty-format-json demands.
    return {"args": ["serve", "--repo", as_operand(module)] if module else ["serve"], "command": "kg-action"}


def _entry(client: str, module: str) -> dict[str, Any]:
    # These two may start a server outside the project.
    folder = ["-C", "${workspaceFolder}"] if client in ("cursor", "vscode") else []
    entry = {"args": [*folder, "kg-action", *_entry_on_path(module)["args"]], "command": "git"}
    return entry | {"type": "stdio"} if client == "vscode" else entry


def _remove_bookmarks(plan: Plan) -> None:
    names: set[str] = set()
    for client in CLIENT_FILES:
        settings, (key, _) = _place(plan, client, "")
        with contextlib.suppress(UserError):  # It is reported if that client is set up.
            for server in servers if isinstance(servers := settings.get(key), dict) else ():
                arguments = settings.get(key, server, "args")
                for place, argument in enumerate(arguments if isinstance(arguments, list) else ()):
                    if script := _SCRIPT.match(str(argument)):
                        settings.set([key, server, "args"], arguments[: place - 1] + arguments[place + 1 :])
                        names.add(script[1])
    own = os.fsencode(plan.top.as_posix()) + b"\n"
    with contextlib.suppress(OSError):
        for bookmark in sorted(Path(os.path.expanduser(_BOOKMARKS)).iterdir()):
            if bookmark.name in names or bookmark.read_bytes() == own:
                plan.steps.append(Step(f"remove the bookmark {bookmark}", partial(_remove_bookmark, bookmark)))


def _remove_bookmark(bookmark: Path) -> None:
    with contextlib.suppress(OSError):  # No entry reads it any more, and its folder may hold other clones' bookmarks.
        bookmark.unlink()
        bookmark.parent.rmdir()
