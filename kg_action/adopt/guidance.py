"""A few lines that tell coding agents when to ask the graph."""

import contextlib
import re
from pathlib import Path

from kg_action.adopt.plan import Plan
from kg_action.snapshot.git import GitError

DEFAULT_FILE = "AGENTS.md"
# Where one of these exists, its agent reads it in place of AGENTS.md.
_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
_MARK = "<!-- kg-action -->"
_GUIDANCE = f"""\
{_MARK}
## Java call graph

Put structural questions to the `kg-action` MCP server before searching: who calls this (`graph_callers`), what it
calls (`graph_callees`), what implements or overrides it (`graph_hierarchy`), what a change reaches (`graph_impact`),
which tests to run (`graph_tests`), or a summary of a symbol (`explore`). A route such as `POST /orders/7` is a symbol,
and `graph_entry_points` lists routes, listeners and jobs. For "why" questions, and for reflection, configuration and
comments, read the files. Never read or edit the graph's JSON file: `kg-action check --fix` regenerates it.
"""


def plan_guidance(plan: Plan, name: str) -> None:
    _add_to(plan, plan.top / name)
    for file in (plan.top / own for own in _OWN_FILES if name == DEFAULT_FILE):
        if plan.owns(file) and file.is_file() and not re.search(r"(?<!\S)@[./]*AGENTS\.md", plan.read(file) or ""):
            _add_to(plan, file)


def _add_to(plan: Plan, file: Path) -> None:
    if _MARK not in (plan.read(file) or ""):
        plan.append(file, _GUIDANCE, gap=True)


def remove_guidance(plan: Plan) -> list[Path]:
    """Return the files that were looked at."""
    files = [plan.top / name for name in (DEFAULT_FILE, *_OWN_FILES)]
    with contextlib.suppress(GitError):  # Exit code 1 means that no file has it.
        found = plan.repository.records("grep", "--untracked", "--no-color", "-I", "-l", "-z", "-F", "-e", _MARK)
        files += [plan.top / name for name in found]
    for file in dict.fromkeys(files):
        plan.take_back(file, _GUIDANCE, gap=True)
    return files
