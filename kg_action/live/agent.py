"""Start the headless agent for one prompt in one arm, and say how it ended."""

import json
import os
import shlex
import shutil
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from kg_action.errors import UserError
from kg_action.live import records
from kg_action.live.arms import FILE_TOOLS, SERVER, Arm
from kg_action.live.checkout import Checkout
from kg_action.live.process import error_log, run_to_end
from kg_action.live.transcript import Transcript, read_transcript

# Tool definitions load up front on every provider, and no run remembers another.
_PINNED_ENVIRONMENT = {"ENABLE_TOOL_SEARCH": "false", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}
# Before this, MCP servers could miss the first turn, and some builds ignored Grep and Glob in --tools.
_OLDEST_CLAUDE_CODE = (2, 1, 221)
_LIMITS = {"error_max_turns": records.MAX_TURNS, "error_max_budget_usd": records.BUDGET}


class Ending(NamedTuple):
    exit_reason: str
    detail: str
    seconds: float
    transcript: Transcript


class Agent(NamedTuple):
    command: list[str]
    environment: Mapping[str, str]
    timeout: float
    max_turns: int

    def ask(
        self, prompt: str, arm: Arm, checkout: Checkout, *, model: str | None, allowance: float | None, log: Path
    ) -> Ending:
        command = [*self.command, *self._flags(arm, checkout, model, allowance)]
        environment = {**self.environment, **_PINNED_ENVIRONMENT, "PWD": str(checkout.root)}
        started = time.monotonic()
        code, interrupted = None, False
        try:
            code = run_to_end(
                command, stdin=prompt, cwd=checkout.root, environment=environment, log=log, timeout=self.timeout
            )
        except KeyboardInterrupt:
            interrupted = True  # What it has spent still belongs on the record.
        except OSError as error:
            raise UserError(f"cannot run {command[0]}: {error.strerror}", "check --agent and --out") from error
        seconds = time.monotonic() - started
        with log.open("rb") as lines:
            transcript = read_transcript(lines)
        _refuse_old_agent(transcript.agent_version)
        reason = records.INTERRUPTED if interrupted else _exit_reason(code, transcript, arm)
        if reason == records.BUDGET and allowance is None:
            reason = records.AGENT_ERROR  # A limit of the agent's own, which resuming would only meet again.
        return Ending(reason, "" if reason == records.SUCCESS else _detail(transcript, log), seconds, transcript)

    def _flags(self, arm: Arm, checkout: Checkout, model: str | None, allowance: float | None) -> list[str]:
        built_in = list(FILE_TOOLS) if arm.file_tools else []
        allowed = [*built_in, f"mcp__{SERVER}"] if arm.graph_tools else built_in
        return [
            *("-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
            *("--tools", ",".join(built_in), "--allowedTools", ",".join(allowed)),
            *("--mcp-config", str(_write_mcp_config(arm, checkout)), "--strict-mcp-config"),
            *("--max-turns", str(self.max_turns)),
            *(("--model", model) if model else ()),
            *(("--max-budget-usd", f"{max(allowance, 0.0001):.4f}") if allowance is not None else ()),
        ]


def find_agent(text: str, environment: Mapping[str, str]) -> list[str]:
    """The command's words, with its files made absolute, because it will start in another folder."""
    hint = "install Claude Code, or give --agent a command that takes its flags"
    try:
        words = [word.strip('"') for word in shlex.split(text, posix=False)] if os.name == "nt" else shlex.split(text)
    except ValueError as error:
        raise UserError(f"cannot read the agent command: {error}", "check the quotes in --agent") from error
    program = shutil.which(words[0], path=environment.get("PATH", "")) if words else None
    if program is None:
        raise UserError(f"agent command not found: {words[0] if words else repr(text)}", hint)
    return [os.path.abspath(program), *(os.path.abspath(word) if os.path.isfile(word) else word for word in words[1:])]


def _refuse_old_agent(version: tuple[int, ...]) -> None:
    if version and version < _OLDEST_CLAUDE_CODE:
        found, needed = (".".join(map(str, numbers)) for numbers in (version, _OLDEST_CLAUDE_CODE))
        raise UserError(
            f"Claude Code {found} may withhold tools from an arm, so nothing that it measures would be fair",
            f"upgrade it to {needed} or later, and resume",
        )


def _write_mcp_config(arm: Arm, checkout: Checkout) -> Path:
    server = {
        "command": sys.executable,
        # -P keeps the measured repository's files from shadowing our modules.
        "args": ["-P", "-m", "kg_action", "serve", "--repo", str(checkout.root)],
        "env": {"KG_ACTION_CACHE": str(checkout.cache)},
    }
    path = checkout.scratch / "mcp.json"
    path.write_text(json.dumps({"mcpServers": {SERVER: server} if arm.graph_tools else {}}), "utf-8")
    return path


def _exit_reason(code: int | None, transcript: Transcript, arm: Arm) -> str:
    result = transcript.result
    subtype = str(result.get("subtype"))
    if code is None:
        return records.TIMEOUT
    if subtype in _LIMITS:
        return _LIMITS[subtype]
    if result and (subtype != "success" or result.get("is_error")):
        return records.AGENT_ERROR
    if code != 0:
        return records.CRASH
    if transcript.answer is None or not any(transcript.tokens):
        return records.MALFORMED
    return records.NO_SERVER if arm.graph_tools and not transcript.graph_connected else records.SUCCESS


def _detail(transcript: Transcript, log: Path) -> str:
    if transcript.result.get("is_error") and transcript.answer:
        return transcript.answer[:200]
    return error_log(log).read_text("utf-8", "replace").strip().rpartition("\n")[2][:200]
