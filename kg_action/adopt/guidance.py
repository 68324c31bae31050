"""A few lines that tell coding agents when to ask the graph."""

import contextlib
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from kg_action.adopt.plan import Plan
from kg_action.snapshot.git import GitError

DEFAULT_FILE = "AGENTS.md"
# Where one of these exists, its agent reads it in place of AGENTS.md.
_OWN_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")
# Copilot reads this one everywhere, but AGENTS.md only in some editors and modes.
_COPILOT_FILE = ".github/copilot-instructions.md"
_USUAL_FILES = (DEFAULT_FILE, *_OWN_FILES, _COPILOT_FILE)
_MARK = "<!-- kg-action -->"
_GUIDANCE = f"""\
{_MARK}
## Java call graph

Ask the `kg-action` MCP server before you grep or read Java files. One question is usually enough:

- Where is the code that does something: `graph_search`, in plain words. Then `explore` shows a method's source.
- Who uses a method, a type, `table:NAME` or `property:KEY`: `graph_callers`. What implements it: `graph_hierarchy`.
- Which routes, listeners and jobs trigger it, through each caller: `graph_impact`, with `kind` for only one kind.
- What a route such as `POST /orders/7` runs and writes: `explore`. How it comes to some code: `graph_path`.
- Why a request may be refused: `graph_path` from its route to `*Exception`.
- Which tests to run: `graph_tests`, with `base` for a whole branch. What is dead: `graph_unused`.

`by` rolls a list up by class, package or module. An answer says what it may lack, so search only for that. Never read
or edit the graph's JSON file: `kg-action check --fix` regenerates it.
"""
# The SHA-256 of each paragraph that init has ever written, today's included, with its number of lines.
_WRITTEN = {
    "216570625ce07f9dc810314379286dbafcdf992168507378a3f5cb0d5d267137": 7,  # 0.1.0
    "8937064b3e84dfadbf7b92aad63cfe21355fa513a5ffd235efb2d3ad67c2f213": 8,  # 0.2.0
    "a44c815704f51acf8f320368640505b600b83be8fe9edf57fb6da4498ce961e4": 14,
}


def plan_guidance(plan: Plan, name: str) -> None:
    files = [plan.top / name, *(_other_agents_files(plan) if name == DEFAULT_FILE else ())]
    for file in _marked_files(plan, files):
        paragraphs = _unedited_paragraphs(plan, file)
        for paragraph in paragraphs:
            plan.write(file, (plan.read(file) or "").replace(paragraph, _GUIDANCE))
        if not paragraphs and file in files:
            plan.notes.append(f"the guidance in {plan.name(file)} is edited, so it stays: to renew it, delete it first")
    for file in files:
        if _MARK not in (plan.read(file) or ""):
            plan.append(file, _GUIDANCE, gap=True)


def remove_guidance(plan: Plan) -> list[Path]:
    """Return the files that were looked at."""
    for file in (marked := _marked_files(plan, [])):
        for paragraph in _unedited_paragraphs(plan, file):
            plan.take_back(file, paragraph, gap=True)
    return [*(plan.top / name for name in _USUAL_FILES), *marked]


def _other_agents_files(plan: Plan) -> Iterator[Path]:
    for name in (*_OWN_FILES, _COPILOT_FILE):
        is_there = plan.owns(file := plan.top / name) and file.is_file()
        if is_there and (name == _COPILOT_FILE or not re.search(r"(?<!\S)@[./]*AGENTS\.md", plan.read(file) or "")):
            yield file


def _marked_files(plan: Plan, named: list[Path]) -> list[Path]:
    """The usual files are looked at by name, since git may ignore them."""
    files = [*named, *(plan.top / name for name in _USUAL_FILES)]
    with contextlib.suppress(GitError):  # Exit code 1 means that no file has it.
        found = plan.repository.records("grep", "--untracked", "--no-color", "-I", "-l", "-z", "-F", "-e", _MARK)
        files += [plan.top / name for name in found]
    return [file for file in dict.fromkeys(files) if plan.holds(file, _MARK)]


def _unedited_paragraphs(plan: Plan, file: Path) -> list[str]:
    lines = re.findall(r".*\n", plan.read(file) or "")
    starts = (number for number, line in enumerate(lines) if line.rstrip() == _MARK)
    candidates = ("".join(lines[start : start + count]) for start in starts for count in set(_WRITTEN.values()))
    return [each for each in candidates if _digest(each) in _WRITTEN]


def _digest(paragraph: str) -> str:
    return hashlib.sha256(paragraph.replace("\r\n", "\n").encode(errors="surrogateescape")).hexdigest()
