"""The four arms. `init` and `available` each add one thing to `baseline`; `forced` takes one from `available`."""

from typing import NamedTuple

from kg_action.errors import UserError

SERVER = "kg-action"
GRAPH_TOOL_PREFIX = f"mcp__{SERVER}__"
FILE_TOOLS = ("Read", "Grep", "Glob")


class Arm(NamedTuple):
    name: str
    file_tools: bool = True
    graph_tools: bool = False
    generated_context: bool = False

    def offers(self, tool: str) -> bool:
        return self.graph_tools if tool.startswith(GRAPH_TOOL_PREFIX) else self.file_tools and tool in FILE_TOOLS


BASELINE = Arm("baseline")
INIT = Arm("init", generated_context=True)
AVAILABLE = Arm("available", graph_tools=True)
FORCED = Arm("forced", file_tools=False, graph_tools=True)
ARMS = {arm.name: arm for arm in (BASELINE, INIT, AVAILABLE, FORCED)}


def parse_arms(text: str) -> list[Arm]:
    names = [name.strip() for name in text.split(",")]
    for name in names:
        if name not in ARMS:
            raise UserError(f"unknown arm {name!r}", f"choose from {','.join(ARMS)}")
    return [arm for arm in ARMS.values() if arm.name in names]
