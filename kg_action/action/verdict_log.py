"""The verdict in the job's log, and as annotations on the source lines that the graph gets wrong."""

from kg_action.action.runner import ANNOTATIONS_PER_LEVEL, Runner
from kg_action.report import wording
from kg_action.report.model import Difference, Outcome, Report, Status

_LEVELS = {Outcome.FAIL: "error", Outcome.WARN: "warning"}
_HEADLINES = {Status.SKEW: "shows version skew", Status.FIRST_RUN: "is missing"}
_SPARE_ANNOTATIONS = 3  # For the verdict itself, and for warnings about the comment and the graph's size.
_FACTS_PER_LINE = 5


def log_verdict(report: Report, runner: Runner) -> None:
    freshness = report.freshness
    if missing := report.missing_base:
        detail = f" ({missing.detail})" if missing.detail else ""
        runner.log(f"No deltas: {wording.NO_BASE_REASONS[missing.reason]}{detail}.")
    if freshness.outcome is Outcome.PASS:
        runner.log(f"{freshness.graph} is fresh.")
    elif freshness.outcome is Outcome.UPDATED:
        runner.log(f"{freshness.graph} was stale, and has been rewritten for a later step to commit or upload.")
    else:
        level = _LEVELS[freshness.outcome]
        headline = f"{freshness.graph} {_HEADLINES.get(freshness.status, 'is stale')}. {wording.cause(report)}"
        lines = [headline, freshness.problem, wording.remedy(report), wording.fix_command(report)]
        runner.annotate(level, *filter(None, lines))
        _annotate_sources(report, level, runner)


def _annotate_sources(report: Report, level: str, runner: Runner) -> None:
    by_line: dict[tuple[str, int], list[Difference]] = {}
    for difference in report.freshness.differences.shown:
        by_line.setdefault((difference.fact.path, difference.fact.line), []).append(difference)
    for (path, line), differences in list(by_line.items())[: ANNOTATIONS_PER_LEVEL - _SPARE_ANNOTATIONS]:
        facts = [
            f"{report.freshness.graph} {'lacks' if difference.missing else 'still has'}: {difference.fact.name}"
            for difference in differences[:_FACTS_PER_LINE]
        ]
        if len(differences) > _FACTS_PER_LINE:
            facts.append(f"and {len(differences) - _FACTS_PER_LINE} more")
        runner.annotate(level, *facts, file=path, line=line)
