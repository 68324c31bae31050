"""The verdict in the job's log, and as annotations on the lines that are broken or that the graph gets wrong."""

from kg_action.action.runner import ANNOTATIONS_PER_LEVEL, Runner
from kg_action.graph.flaws import PHRASES
from kg_action.report.model import Difference, Outcome, Report, Status, Symbol
from kg_action.report.text import wording
from kg_action.wording import listed

_LEVELS = {Outcome.FAIL: "error", Outcome.WARN: "warning"}
_HEADLINES = {Status.SKEW: "shows version skew", Status.FIRST_RUN: "is missing"}
# These are kept for the verdict, the budget, and for what there is to say about the comment and the graph's size.
_SPARE_ANNOTATIONS = {"error": 2, "warning": 4, "notice": 1}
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


def log_broken(report: Report, runner: Runner) -> None:
    for broken in report.broken.shown:
        symbol = broken.symbol
        sentence = f"{symbol.name} {PHRASES[broken.cause]} {broken.subject}."
        if not annotate_line(symbol, "error", [sentence], runner):
            runner.log(f"Broken: {symbol.path}:{symbol.line}: {sentence}")


def annotate_line(symbol: Symbol, wanted: str, lines: list[str], runner: Runner) -> bool:
    """The runner keeps only a few annotations of each level, so when one is full the next is used. Say if any was."""
    levels = list(_SPARE_ANNOTATIONS)
    if level := next((each for each in levels[levels.index(wanted) :] if _room_for(each, runner)), None):
        runner.annotate(level, *lines, file=symbol.path, line=symbol.line)
    return level is not None


def log_budget(report: Report, runner: Runner, *, is_enforced: bool) -> bool:
    """Return whether the budget fails the job."""
    budget = report.savings.budget
    if budget is None:
        return False
    if budget.within is False:
        grown = listed([f"{share.symbol.name} (+{share.tokens:,})" for share in budget.grown.shown])
        headline = f"The graph's answers cost {budget.growth_percent:.2f}% more, and the budget is {budget.percent:g}%."
        runner.annotate("error" if is_enforced else "warning", headline, f"These questions grew: {grown}.")
    elif budget.unmeasured.total:
        names = listed([symbol.name for symbol in budget.unmeasured.shown])
        runner.annotate(
            "warning", f"The budget does not cover {names}.", "In `symbols`, name one overload of a method."
        )
    elif budget.within is None:
        runner.log("The budget was not judged: no question could be put to both a base and the head.")
    return is_enforced and budget.within is False


def _room_for(level: str, runner: Runner) -> int:
    return max(ANNOTATIONS_PER_LEVEL - _SPARE_ANNOTATIONS[level] - runner.annotations[level], 0)


def _annotate_sources(report: Report, level: str, runner: Runner) -> None:
    by_line: dict[tuple[str, int], list[Difference]] = {}
    for difference in report.freshness.differences.shown:
        by_line.setdefault((difference.fact.path, difference.fact.line), []).append(difference)
    for (path, line), differences in list(by_line.items())[: _room_for(level, runner)]:
        facts = [
            f"{report.freshness.graph} {'lacks' if difference.missing else 'still has'}: {difference.fact.name}"
            for difference in differences[:_FACTS_PER_LINE]
        ]
        if len(differences) > _FACTS_PER_LINE:
            facts.append(f"and {len(differences) - _FACTS_PER_LINE} more")
        runner.annotate(level, *facts, file=path, line=line)
