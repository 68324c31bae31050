"""Sentences about rules that the comment and the log share. `quote` makes the repository's text fit for either."""

from collections.abc import Callable

from kg_action.analysis.review.model import in_words
from kg_action.report.model import LoosenedRule, RuleViolation, UnmatchedName
from kg_action.rule_settings import RuleKind
from kg_action.wording import listed

Quote = Callable[[str], str]


def what_it_does(violation: RuleViolation, quote: Quote) -> str:
    """Complete a sentence that starts with the violation's symbol."""
    if violation.verb:
        details = violation.details.shown
        said = [
            in_words(each.aspect, *(quote(text) if text else "" for text in (each.before, each.after)))
            for each in details
        ]
        return f"is {violation.verb.value}" + f": {listed(said, '; ')}" * bool(said)
    if violation.kind is RuleKind.NO_UNUSED:
        return "is unused" if violation.is_certain else "may be unused"
    place = violation.symbol.path, violation.symbol.line
    targets = [quote(each.target) for each in violation.uses.shown if (each.user.path, each.user.line) == place]
    cycle = f", which closes the cycle {' → '.join(map(quote, violation.cycle))}" * bool(violation.cycle)
    return f"{'uses' if violation.is_certain else 'may use'} {listed(targets)}{cycle}"


def how_it_is_eased(loosened: LoosenedRule, quote: Quote) -> str:
    """Complete a sentence that starts with the change."""
    shown, total = loosened.dropped.shown[:3], loosened.dropped.total
    more = f" and {total - len(shown):,} more" * (total > len(shown))
    dropped = f", which no longer covers {', '.join(map(quote, shown))}{more}" * bool(shown)
    return f"{loosened.easing.value} the rule {quote(loosened.rule)}{dropped}"


def why_it_is_idle(unmatched: UnmatchedName, quote: Quote) -> str:
    hint = f" (did you mean {quote(unmatched.nearest)}?)" if unmatched.nearest else ""
    return f"{quote(unmatched.name)} in the rule {quote(unmatched.rule)} {unmatched.cause.value}{hint}"
