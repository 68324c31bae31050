"""The rules' verdict in the job's log, with an annotation on each line that breaks one."""

from kg_action.action.runner import Runner
from kg_action.action.verdict_log import annotate_line
from kg_action.analysis.rules.wording import REMEDIES
from kg_action.report.model import Report, RuleViolation
from kg_action.report.text.rule_wording import how_it_is_eased, what_it_does, why_it_is_idle
from kg_action.settings import SETTINGS_FILE
from kg_action.wording import count

_USES_SHOWN = 5


def log_rules(report: Report, runner: Runner, *, is_enforced: bool) -> bool:
    """Return whether a violation fails the job. With no base, none is known to be new."""
    if (rules := report.rules) is None:
        return False
    remarks = [f"This change {how_it_is_eased(each, _quote)}." for each in rules.loosened.shown]
    remarks += [f"{why_it_is_idle(each, _quote)}." for each in rules.unmatched.shown]
    if remarks:
        runner.annotate("warning", *remarks, file=f"{report.project}/{SETTINGS_FILE}".removeprefix("./"))
    if report.missing_base:
        if rules.certain:
            standing = f"The rules have {count(rules.certain, 'violation')}."
            runner.annotate("warning", standing, "With no base, none is known to be new, so none fails the job.")
        return False
    for violation in rules.violations.shown:
        symbol, lines = violation.symbol, _lines(violation)
        if not annotate_line(symbol, "error" if is_enforced and violation.is_certain else "warning", lines, runner):
            runner.log(f"{symbol.path}:{symbol.line}: {lines[0]}")
    runner.log(f"This change adds {count(rules.certain, 'violation')} of the rules.")
    return is_enforced and rules.certain > 0


def _lines(violation: RuleViolation) -> list[str]:
    symbol = violation.symbol
    others = [each for each in violation.uses.shown if (each.user.path, each.user.line) != (symbol.path, symbol.line)]
    uses = [("So does", each) for each in others[:_USES_SHOWN]] + [
        ("The way back is", each) for each in violation.way_back
    ]
    return [
        f"Rule {_quote(violation.rule)}: {symbol.name} {what_it_does(violation, str)}.",
        *(f"{start} {use.user.path}:{use.user.line}: {use.user.name} uses {use.target}." for start, use in uses),
        f"To fix it, {REMEDIES[violation.kind]}.",
    ]


def _quote(text: str) -> str:
    return f'"{text}"'
