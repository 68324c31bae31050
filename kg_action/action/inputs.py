"""The step's `with:` values. A bad one is refused by name before any work starts."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kg_action.action.workspace import Workspace
from kg_action.bench.questions import split_symbols
from kg_action.errors import UserError
from kg_action.report.tokens.deltas import read_budget
from kg_action.settings import checked_graph_path

# A test keeps these in step with action.yml and docs/action.md.
DEFAULTS = {
    "path": ".",
    "graph": "",
    "token": "",
    "mode": "check",
    "questions": "8",
    "symbols": "",
    "budget": "",
    "comment": "on-change",
    "comment-key": "",
    "template": "",
    "map": "",
    "cache": "",
    "artifact": "",
}
MODES = ("check", "warn", "update")
COMMENT_POLICIES = ("on-change", "always", "never")
MOST_QUESTIONS = 100
_LONGEST_KEY = 200


@dataclass(frozen=True)
class Inputs:
    path: Path
    graph: str | None
    token: str = field(repr=False)
    mode: str
    questions: int
    symbols: list[str]
    budget: float | None
    comment: str
    comment_key: str
    template: Path | None
    map: Path | None
    cache: Path | None
    artifact: Path | None


def read_inputs(environ: Mapping[str, str], workspace: Workspace) -> Inputs:
    # The runner upper-cases the names and keeps their hyphens.
    values = {name: environ.get(f"INPUT_{name.upper()}", "").strip() or default for name, default in DEFAULTS.items()}

    def location(name: str) -> Path | None:
        return workspace.locate(values[name], f"input `{name}`") if values[name] else None

    path = location("path") or workspace.root
    if not path.is_dir() and not values["artifact"]:
        raise UserError(
            f"input `path` is not a folder: {values['path']!r}", "run actions/checkout first, and check the spelling"
        )
    return Inputs(
        path=path,
        graph=checked_graph_path(values["graph"], "input `graph`", path) if values["graph"] else None,
        token=_token(values["token"]),
        mode=_choice("mode", values["mode"], MODES),
        questions=_questions(values["questions"]),
        symbols=_symbols(values["symbols"]),
        budget=read_budget(values["budget"], "input `budget`"),
        comment=_choice("comment", values["comment"], COMMENT_POLICIES),
        comment_key=_key(values["comment-key"]) or workspace.relative(path),
        template=location("template"),
        map=_page(location("map"), workspace),
        cache=_cache(location("cache"), workspace),
        artifact=_artifact(location("artifact"), workspace),
    )


def _choice(name: str, value: str, choices: tuple[str, ...]) -> str:
    if value.lower() in choices:
        return value.lower()
    near = difflib.get_close_matches(value.lower(), choices, n=1)
    hint = f"did you mean `{near[0]}`?" if near else f"use one of {', '.join(choices)}"
    raise UserError(f"input `{name}` is {value!r}", hint)


def _questions(value: str) -> int:
    if not (value.isdecimal() and len(value) < 10 and 1 <= int(value) <= MOST_QUESTIONS):
        raise UserError(f"input `questions` is {value!r}", f"use a whole number from 1 to {MOST_QUESTIONS}")
    return int(value)


def _symbols(value: str) -> list[str]:
    symbols = split_symbols(value)
    if len(symbols) > MOST_QUESTIONS:
        raise UserError(f"input `symbols` names {len(symbols):,} methods", f"name at most {MOST_QUESTIONS}")
    return symbols


def _token(value: str) -> str:
    # An HTTP library would refuse such a header, and quote it in its error.
    if not all("!" <= char <= "~" for char in value):
        raise UserError("input `token` has characters that no token has", "pass the token alone, or leave it out")
    return value


def _key(value: str) -> str:
    if len(value) > _LONGEST_KEY:
        raise UserError(f"input `comment-key` has {len(value)} characters", f"use at most {_LONGEST_KEY}")
    return value


def _page(file: Path | None, workspace: Workspace) -> Path | None:
    if file and (file.suffix.lower() not in (".html", ".htm") or file.is_dir()):
        raise UserError(f"input `map` is not an HTML file: {workspace.relative(file)!r}", "use a name such as map.html")
    return file


def _cache(folder: Path | None, workspace: Workspace) -> Path | None:
    if folder and (folder == workspace.root or folder.is_file()):
        raise UserError(
            f"input `cache` is not a folder of its own: {workspace.relative(folder)!r}", "use .git/kg-action"
        )
    return folder


def _artifact(path: Path | None, workspace: Workspace) -> Path | None:
    return workspace.locate(str(path / "report.json"), "input `artifact`") if path and path.is_dir() else path
