"""A scripted stand-in for a headless agent: `stand_in.py JOURNAL [--fault F] FLAGS...`, with the prompt on stdin.

It takes Claude Code's flags, emits its stream-json events, and really starts and calls the configured MCP server.
A prompt such as "!crash" or "!crash-once" scripts a fault. Each start is noted in JOURNAL.

Its token counts are made up, so that a test can foretell the report:
1,000 for any run, 300 more with a graph server, 200 more with a CLAUDE.md, 5,000 for a search, 500 for a graph call.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

DOLLARS_PER_TOKEN = 1e-5
SLEEPER = [sys.executable, "-c", "import time; time.sleep(120)"]


def parse_flags():
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("journal", type=Path)
    for flag in ("-p", "--verbose", "--strict-mcp-config", "--no-session-persistence"):
        parser.add_argument(flag, action="store_true", required=True)
    for flag in ("--tools", "--allowedTools", "--mcp-config", "--max-turns"):
        parser.add_argument(flag, required=True)
    parser.add_argument("--output-format", choices=["stream-json"], required=True)
    parser.add_argument("--model")
    parser.add_argument("--max-budget-usd", type=float)
    parser.add_argument("--fault")
    return parser.parse_args()


def emit(kind, **fields):
    print(json.dumps({"type": kind, **fields}), flush=True)


class Server:
    """MCP over stdio, written out because importing the client library would double each run's cost."""

    def __init__(self, name, config, broken):
        self.name = name
        self.process = subprocess.Popen(
            [config["command"], *(["-c", "pass"] if broken else config["args"])],
            env={**os.environ, **config["env"]},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        client = {"name": "stand-in", "version": "1"}
        self.connected = self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        try:
            os.write(self.process.stdin.fileno(), json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        except OSError:
            self.connected = None

    def ask(self, method, **params):
        self.send({"id": method, "method": method, "params": params})
        replies = (json.loads(line) for line in self.process.stdout)
        return next((reply["result"] for reply in replies if reply.get("id") == method), None)


class Run:
    def __init__(self, flags, prompt, fault):
        self.flags, self.prompt, self.fault = flags, prompt, fault
        configs = json.loads(Path(flags.mcp_config).read_text())["mcpServers"]
        self.servers = [Server(name, config, fault == "broken-server") for name, config in configs.items()]
        self.tokens = 1000 + 300 * len(self.servers) + 200 * Path("CLAUDE.md").exists()
        self.model = flags.model or "stand-in-1"
        self.calls = 0
        statuses = [{"name": one.name, "status": "connected" if one.connected else "failed"} for one in self.servers]
        version = {"claude_code_version": "2.1.161" if fault == "old" else "2.1.221"}
        emit("system", subtype="init", model=self.model, tools=flags.tools.split(","), mcp_servers=statuses, **version)

    def use(self, tool, text, is_error=False):
        self.calls += 1
        call = f"call-{self.calls}"
        for block in ({"type": "text", "text": "Looking."}, {"type": "tool_use", "id": call, "name": tool}):
            emit("assistant", message={"id": call, "content": [block], "usage": {"input_tokens": 700}})
        result = {"type": "tool_result", "tool_use_id": call, "content": text, "is_error": is_error}
        emit("user", message={"content": [result]})
        return text

    def answer(self):
        quoted = re.search("`(.+?)`", self.prompt)
        if quoted is None or self.fault == "no-tools":
            return "OK"
        if "CLAUDE.md" in self.prompt:
            return f"Notes on {quoted[1]}"
        if self.servers and self.servers[0].connected:
            server = self.servers[0]
            tool = "graph_hierarchy" if "graph_hierarchy" in self.prompt else "graph_callers"
            assert f"mcp__{server.name}" in self.flags.allowedTools.split(",")
            reply = server.ask("tools/call", name=tool, arguments={"symbol": quoted[1]})
            self.tokens += 500
            return self.use(f"mcp__{server.name}__{tool}", reply["content"][0]["text"], reply.get("isError", False))
        self.tokens += 5000
        hits = [path for path in sorted(Path().rglob("*.java")) if f"{quoted[1]}(" in path.read_text()]
        self.use("Grep", str(hits))
        return "".join(self.use("Read", path.read_text()) for path in hits)

    def finish(self, subtype="success", is_error=False, **fields):
        counts = {"inputTokens": 100, "outputTokens": 50, "cacheCreationInputTokens": 150}
        usage = {self.model: {**counts, "cacheReadInputTokens": self.tokens - 300}}
        fields |= {"num_turns": self.calls + 1, "total_cost_usd": self.tokens * DOLLARS_PER_TOKEN}
        emit("result", subtype=subtype, is_error=is_error, usage={"input_tokens": 100}, modelUsage=usage, **fields)


def stall(journal):
    """With one child in our process group, and one in a session of its own, as MCP servers are."""
    children = [subprocess.Popen(SLEEPER), subprocess.Popen(SLEEPER, start_new_session=True)]
    scratch = journal.with_name("pids.tmp")
    scratch.write_text(json.dumps([os.getpid(), *(child.pid for child in children)]))
    scratch.replace(journal.with_name("pids"))
    time.sleep(120)


def note_start(flags, prompt):
    """Says whether this prompt was seen before."""
    earlier = flags.journal.read_text().splitlines() if flags.journal.exists() else []
    files = [path for path in Path().rglob("*") if path.is_file() and ".git" not in path.parts]
    entry = {
        "prompt": prompt,
        "pid": os.getpid(),
        "cwd": os.getcwd(),
        "files": {path.as_posix(): path.read_text() for path in files},
        "tools": flags.tools,
        "model": flags.model,
        "tool_search": os.environ.get("ENABLE_TOOL_SEARCH"),
    }
    with flags.journal.open("a") as stream:
        print(json.dumps(entry), file=stream)
    return any(json.loads(line)["prompt"] == prompt for line in earlier)


def main():
    flags, prompt = parse_flags(), sys.stdin.buffer.read().decode()
    repeated = note_start(flags, prompt)
    scripted = re.search(r"!(\w+)(-once)?", prompt)
    fault = scripted[1] if scripted and not (scripted[2] and repeated) else flags.fault
    run = Run(flags, prompt, fault)
    answer = run.answer()
    if fault == "stall":
        stall(flags.journal)
    elif fault == "crash":
        sys.exit("out of cheese")
    elif fault == "garbage":
        sys.stdout.buffer.write(b'\xff\xfe\n[1]\n{"type": "result", "subty')
    elif fault == "error":
        run.finish(is_error=True, result=f"Rate limit reached. {answer}")
    elif fault == "turns":
        run.finish("error_max_turns", is_error=True)
    elif flags.max_budget_usd is not None and run.tokens * DOLLARS_PER_TOKEN > flags.max_budget_usd:
        run.finish("error_max_budget_usd", is_error=True)
    else:
        if fault == "vandal":
            Path("left-behind.txt").write_text("from an earlier run")
            next(Path().rglob("*.java")).unlink()
            print("a stray line of logging", flush=True)
        run.finish(result=answer)


if __name__ == "__main__":
    main()
