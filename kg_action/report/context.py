"""What a template sees: plain data in which every piece of repository text is already harmless Markdown."""

import dataclasses
import re
from enum import Enum
from typing import Any

from kg_action.report import markdown, wording
from kg_action.report.diagram import to_mermaid
from kg_action.report.model import LONGEST_LIST, ChangedMethod, Diagram, Listing, Report, Revision, Row, Symbol

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_WIDEST_CELL = 38
_NARROWEST_TYPE = 16


def template_context(report: Report, repository_url: str | None, longest_list: int) -> dict[str, Any]:
    context: dict[str, Any] = _Presenter(repository_url, longest_list).present(report)
    command = wording.fix_command(report)
    context["freshness"] |= {
        "cause": wording.cause(report),
        "remedy": wording.remedy(report),
        "command": markdown.shell_block(command) if command else None,
    }
    if report.missing_base:
        context["missing_base"]["explanation"] = wording.NO_BASE_REASONS[report.missing_base.reason]
    # The table is what the comment is for, so it is the last thing to be shortened.
    spared = _Presenter(repository_url, LONGEST_LIST if longest_list > 1 else 10)
    context["savings"] = spared.present(report.savings)
    return context


class _Presenter:
    def __init__(self, repository_url: str | None, longest_list: int) -> None:
        self._repository_url = repository_url
        self._longest_list = longest_list

    def present(self, value: object) -> Any:
        match value:
            case Enum():
                return value.value
            case str():
                return markdown.code(value)
            case Symbol():
                return self._link(value.name, "blob", value.commit, value.path, value.line)
            case Revision():
                return self._link(value.sha[:7], "commit", value.sha)
            case Diagram():
                return to_mermaid(value)
            case Listing():
                shown = [self.present(entry) for entry in value.shown[: self._longest_list]]
                return {"total": value.total, "shown": shown, "more": max(value.total - len(shown), 0)}
        if dataclasses.is_dataclass(value):
            fields = vars(value)
            if isinstance(value, Row | ChangedMethod):
                fields = {name: _narrowed(cell) if isinstance(cell, Symbol) else cell for name, cell in fields.items()}
            return {name: self.present(field) for name, field in fields.items()}
        return value

    def _link(self, text: str, page: str, commit: str | None, path: str = "", line: int = 0) -> str:
        """A link never leaves the repository, whatever a forged report says."""
        if not _COMMIT_ID.fullmatch(commit or "") or ".." in path.split("/"):
            return markdown.code(text)
        return markdown.link(text, self._repository_url, f"{page}/{commit}/{path}".rstrip("/"), line)


def _narrowed(symbol: Symbol) -> Symbol:
    """A name in a table cannot wrap, and a long one would push the figures out of sight."""
    name = symbol.name
    if len(name) > _WIDEST_CELL:
        name = re.sub(r"\([^()]+\)", "(…)", name)
    if len(name) > _WIDEST_CELL:
        owner, mark, member = name.rpartition("#")
        owner = markdown.shortened(owner, max(_WIDEST_CELL - len(mark + member), _NARROWEST_TYPE))
        name = markdown.shortened(owner + mark + member, _WIDEST_CELL)
    return dataclasses.replace(symbol, name=name)
