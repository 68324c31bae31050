"""What a template sees: plain data in which every piece of repository text is already harmless Markdown."""

import dataclasses
import re
from enum import Enum
from typing import Any

from kg_action.analysis.review.model import in_words
from kg_action.analysis.rules.wording import REMEDIES
from kg_action.analysis.selection.reasons import EXPLANATIONS
from kg_action.graph.flaws import PHRASES
from kg_action.report.model import (
    LONGEST_LIST,
    BrokenPlace,
    ChangedMethod,
    ContractChange,
    Diagram,
    Listing,
    LoosenedRule,
    Reach,
    Report,
    ReportedDetail,
    ReportedDoubt,
    Revision,
    RuleViolation,
    Savings,
    Symbol,
    TestClass,
    UnmatchedName,
)
from kg_action.report.text import markdown, wording
from kg_action.report.text.mermaid import to_mermaid
from kg_action.report.text.naming import Names
from kg_action.report.text.rule_wording import how_it_is_eased, what_it_does, why_it_is_idle

_COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
# The symbols in these stand in tables and in the unfolded lines.
_WITH_SHORT_NAMES = (Savings, ChangedMethod, Reach, TestClass, BrokenPlace, ContractChange, RuleViolation)


def template_context(report: Report, repository_url: str | None, longest_list: int) -> dict[str, Any]:
    names = Names(report)
    context: dict[str, Any] = _Presenter(repository_url, longest_list, names).present(report)
    command = wording.fix_command(report)
    context["freshness"] |= {
        "cause": wording.cause(report),
        "remedy": wording.remedy(report),
        "command": markdown.shell_block(command) if command else None,
    }
    if report.missing_base:
        context["missing_base"]["explanation"] = wording.NO_BASE_REASONS[report.missing_base.reason]
    # The table is what the comment is for, so it is the last thing to be shortened.
    spared = _Presenter(repository_url, LONGEST_LIST if longest_list > 1 else 10, names)
    context["savings"] = spared.present(report.savings)
    return context


class _Presenter:
    def __init__(self, repository_url: str | None, longest_list: int, names: Names) -> None:
        self._names = names
        self._repository_url = repository_url
        self._longest_list = longest_list

    def present(self, value: object, *, short: bool = False) -> Any:
        match value:
            case Enum():
                return value.value
            case str():
                return markdown.code(value)
            case Symbol():
                return self._link(
                    self._names.short(value) if short else value.name, "blob", value.commit, value.path, value.line
                )
            case Revision():
                return self._link(value.sha[:7], "commit", value.sha)
            case Diagram():
                return to_mermaid(value)
            case list():
                return [self.present(entry, short=short) for entry in value[:LONGEST_LIST]]
            case Listing():
                shown = [self.present(entry, short=short) for entry in value.shown[: self._longest_list]]
                return {"total": value.total, "shown": shown, "more": max(value.total - len(shown), 0)}
        if dataclasses.is_dataclass(value):
            short = short or isinstance(value, _WITH_SHORT_NAMES)
            fields = {name: self.present(field, short=short) for name, field in vars(value).items()}
            return fields | _explained(value, fields)
        return value

    def _link(self, text: str, page: str, commit: str | None, path: str = "", line: int = 0) -> str:
        """A link never leaves the repository, whatever a forged report says."""
        if not _COMMIT_ID.fullmatch(commit or "") or ".." in path.split("/"):
            return markdown.code(text)
        return markdown.link(text, self._repository_url, f"{page}/{commit}/{path}".rstrip("/"), line)


def _explained(value: object, fields: dict[str, Any]) -> dict[str, str]:
    match value:
        case ReportedDoubt():
            return {"explanation": EXPLANATIONS[value.reason]}
        case BrokenPlace():
            return {"explanation": f"{PHRASES[value.cause]} {fields['subject']}"}
        case RuleViolation():
            return {"explanation": what_it_does(value, markdown.code), "remedy": REMEDIES[value.kind]}
        case LoosenedRule():
            return {"explanation": how_it_is_eased(value, markdown.code)}
        case UnmatchedName():
            return {"explanation": why_it_is_idle(value, markdown.code)}
        case ReportedDetail():
            return {"explanation": in_words(value.aspect, fields["before"] or "", fields["after"] or "")}
    return {}
