"""What an agent's stream-json events say about one run. Whatever it printed, reading never fails."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from kg_action.live.arms import GRAPH_TOOL_PREFIX, SERVER

_USAGE_FIELDS = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_MODEL_USAGE_FIELDS = ("inputTokens", "outputTokens", "cacheCreationInputTokens", "cacheReadInputTokens")


@dataclass
class Transcript:
    model: str | None = None
    agent_version: tuple[int, ...] = ()  # Claude Code's. Other agents give none.
    server_status: str = "absent"
    result: dict[str, Any] = field(default_factory=dict)
    malformed_lines: int = 0
    _tool_names: dict[str, str] = field(default_factory=dict)  # By the call's id.
    _answered_calls: set[str] = field(default_factory=set)
    _message_usage: dict[str, dict[str, Any]] = field(default_factory=dict)  # By the message's id.

    @property
    def tools(self) -> Counter[str]:
        return Counter(self._tool_names.values())

    @property
    def graph_answered(self) -> bool:
        return any(self._tool_names.get(call, "").startswith(GRAPH_TOOL_PREFIX) for call in self._answered_calls)

    @property
    def graph_connected(self) -> bool:
        """A server may still be starting when the first event is written."""
        return self.server_status == "connected" or (self.server_status == "pending" and self.graph_answered)

    @property
    def answer(self) -> str | None:
        text = self.result.get("result")
        return text if isinstance(text, str) else None

    @property
    def cost(self) -> float | None:
        return _amount(self.result.get("total_cost_usd"))

    @property
    def turns(self) -> int:
        return int(_amount(self.result.get("num_turns")) or len(self._message_usage))

    @property
    def tokens(self) -> list[int]:
        """Input, output, cache writes and cache reads. `usage` omits subagents, so `modelUsage` comes first."""
        by_model = _totals(_object(self.result.get("modelUsage")).values(), _MODEL_USAGE_FIELDS)
        overall = _totals([self.result.get("usage")], _USAGE_FIELDS)
        # A run that died has only its messages, whose output counts are placeholders: a lower bound.
        by_message = _totals(self._message_usage.values(), _USAGE_FIELDS)
        return next(filter(any, (by_model, overall)), by_message)

    def add(self, event: dict[str, Any]) -> None:
        kind, message = event.get("type"), _object(event.get("message"))
        if kind == "system" and event.get("subtype") == "init":
            self.model = event["model"] if isinstance(event.get("model"), str) else None
            self.agent_version = tuple(map(int, re.findall(r"\d{1,9}", str(event.get("claude_code_version")))[:3]))
            for server in _objects(event.get("mcp_servers")):
                if server.get("name") == SERVER:
                    self.server_status = str(server.get("status"))
        elif kind == "result":
            self.result = event
        elif kind == "assistant":
            # A message is repeated, with the same usage, for each of its blocks.
            self._message_usage[str(message.get("id", len(self._message_usage)))] = _object(message.get("usage"))
        for block in _objects(message.get("content")):
            if block.get("type") == "tool_use":
                self._tool_names[str(block.get("id", len(self._tool_names)))] = str(block.get("name"))
            elif block.get("type") == "tool_result" and not block.get("is_error"):
                self._answered_calls.add(str(block.get("tool_use_id")))


def read_transcript(lines: Iterable[bytes]) -> Transcript:
    transcript = Transcript()
    for line in filter(bytes.strip, lines):
        try:
            event = json.loads(line)
        except (ValueError, RecursionError):
            event = None
        if isinstance(event, dict):
            transcript.add(event)
        else:
            transcript.malformed_lines += 1
    return transcript


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[dict[str, Any]]:
    return list(map(_object, value)) if isinstance(value, list) else []


def _amount(value: object) -> float | None:
    return value if isinstance(value, int | float) and 0 <= value < math.inf else None


def _totals(usages: Iterable[object], fields: tuple[str, ...]) -> list[int]:
    objects = list(map(_object, usages))
    return [sum(int(_amount(usage.get(name)) or 0) for usage in objects) for name in fields]
